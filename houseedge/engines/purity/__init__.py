"""Shows that a strategy depends on nothing but its own attributes and what it is shown."""
