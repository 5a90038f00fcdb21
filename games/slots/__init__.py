"""Slot machines: their design, what a window pays, and the exact chances of a round."""
