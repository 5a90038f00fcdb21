"""Poker against the house: stud games and draw games, each played from its description."""
