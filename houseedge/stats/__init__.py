"""Tallies, intervals, summaries, differences and warnings."""
