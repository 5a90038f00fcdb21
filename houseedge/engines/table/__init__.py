"""The `table` engine: a compiled kernel that plays sessions from a strategy's lookup table."""
