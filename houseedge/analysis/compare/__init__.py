"""How strategies and options differ: `compare` and `sweep`."""
