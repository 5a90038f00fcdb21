"""The `exact` engine: probability, in place of sessions, moves through the strategy's table."""
