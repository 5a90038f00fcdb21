"""Arguments and prompts only. Heavy imports wait until a command runs."""
