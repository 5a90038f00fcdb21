"""Blackjack: a hand's state, the table's settings, and the round."""
