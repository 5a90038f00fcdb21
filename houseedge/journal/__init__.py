"""The log: its records, and writing, reading, auditing and querying them."""
