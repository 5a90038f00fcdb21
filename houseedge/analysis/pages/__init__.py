"""What the pages of runs, models and logs share."""
