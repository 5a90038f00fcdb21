"""The questions that users ask: `simulate`, `exact`, `compare`, `sweep` and `odds`."""
