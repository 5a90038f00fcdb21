"""What a wager is worth: `odds`."""
