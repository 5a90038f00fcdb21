"""Turns a strategy into a lookup table, which the `table` and `exact` engines share."""
