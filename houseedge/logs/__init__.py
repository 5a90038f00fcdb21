"""What users do with a log: `replay` and `query`."""
