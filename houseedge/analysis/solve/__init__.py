"""The best possible play, by dynamic programming: `solve`."""
