"""Wires the agents together, and plays a session with them."""
