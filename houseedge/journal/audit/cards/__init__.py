"""The audit of a card table: its shoe, the order of the deal, each action and each payout."""
