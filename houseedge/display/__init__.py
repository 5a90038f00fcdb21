"""Paragraphs, tables, numbers and charts, for a terminal or a notebook. It knows no result."""
