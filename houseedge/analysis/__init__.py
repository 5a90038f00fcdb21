"""A folder for each question that users ask."""
