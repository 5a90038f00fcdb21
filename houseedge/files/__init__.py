"""Reading text and TOML as people save them, and writing files without losing any."""
