"""Recorded spins and throws: reading them, `backtest` and `fairness`."""
