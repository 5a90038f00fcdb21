"""Options, games and strategies as users give them, checked once and turned into records."""
