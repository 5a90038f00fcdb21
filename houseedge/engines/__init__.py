"""Ways to play sessions. They differ in how they walk, never in what a bet pays."""
