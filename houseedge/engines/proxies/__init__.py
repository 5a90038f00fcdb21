"""Objects that take the place of a strategy's values, to record or to rule out their use."""
