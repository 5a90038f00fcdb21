"""A whole casino floor in simulated time: its file, its nights and its figures."""
