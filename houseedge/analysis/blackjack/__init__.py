"""What is particular to blackjack: its odds, `advise` and `count`."""
