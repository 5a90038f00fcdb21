"""Poker games that solve in an instant. The benchmarks need them too, and cannot import tests."""

from benchmarks.short_decks import DRAW, FILES, STUD, game_file, small, small_file

__all__ = ["DRAW", "FILES", "STUD", "game_file", "small", "small_file"]
