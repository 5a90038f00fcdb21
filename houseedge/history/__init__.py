"""Recorded spins and throws: reading them, and testing them against a game."""
