"""How a user's model of a casino turns out: `simulate_casino`."""
