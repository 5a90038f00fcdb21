"""How one strategy's sessions end: by `simulate`, or by `exact`."""
