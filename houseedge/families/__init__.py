"""A folder for each family of games, with all that is particular to it. See `houseedge.family`."""
