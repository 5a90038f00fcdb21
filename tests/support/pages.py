"""What a report holds."""

import html
import json
import re

from houseedge import write_report


def page_of(source, folder):
    return write_report(source, folder / "page.html", overwrite=True).read_text("utf-8")


def sessions_in(source, folder):
    """The stepper's JSON."""
    return json.loads(
        re.search(r'type="application/json">(.*?)</script>', page_of(source, folder))[1]
    )


def inputs_in(source, folder):
    """The section's text, with a bar between its pieces."""
    section = re.search(r'<section id="inputs">(.*?)</section>', page_of(source, folder), re.DOTALL)
    return html.unescape(re.sub(r"\s*(<[^>]*>\s*)+", "|", section[1]))
