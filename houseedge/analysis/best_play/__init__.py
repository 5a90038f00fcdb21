"""`solve`: the best possible play, by dynamic programming."""
