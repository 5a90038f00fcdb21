"""The `table` engine: a strategy, tabulated as it is met, and walked by a compiled kernel."""
