"""`write_report`: the HTML page."""
