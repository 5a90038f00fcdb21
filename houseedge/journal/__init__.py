"""The log's schema, writer and reader."""
