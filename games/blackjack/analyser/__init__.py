"""Exact blackjack: the value of every action, by summing over every card that can come.

Nothing here states a rule. What is allowed, when the dealer draws and what a hand wins are all
asked of `BlackjackRules`. These modules load NumPy, so import them on first use.
"""
