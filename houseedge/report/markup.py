"""Builds HTML. Whatever is not already `Html` is text, and is escaped."""

import html
from collections.abc import Iterable, Sequence

from houseedge.report.console import printable

_LONGEST_NAME = 120
_VOID = frozenset({"img", "input", "link", "meta"})


class Html(str):
    __slots__ = ()


def clipped(name: object, most: int = _LONGEST_NAME) -> str:
    """A user's text, on one line and of bounded length."""
    text = printable(str(name)[: most + 1])
    return text if len(text) <= most else f"{text[: most - 3]}..."


def _markup(child: object) -> str:
    if isinstance(child, Html):
        return child
    if isinstance(child, Iterable) and not isinstance(child, str):
        return "".join(map(_markup, child))
    return "" if child is None else html.escape(printable(child))


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    """An element. `class_` is `class`, and `aria_label` is `aria-label`.

    >>> tag("p", "a < b", tag("b", "!"), class_="note")
    '<p class="note">a &lt; b<b>!</b></p>'
    """
    pairs = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{html.escape(str(value))}"'
        for key, value in attributes.items()
    )
    return Html(f"<{name}{pairs}>" + ("" if name in _VOID else f"{_markup(children)}</{name}>"))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Html:
    """Each row opens with its own heading. A wide table scrolls, and the page does not."""
    head = tag("thead", tag("tr", (tag("th", heading, scope="col") for heading in headings)))
    body = (
        tag("tr", tag("th", first, scope="row"), (tag("td", cell) for cell in rest))
        for first, *rest in rows
    )
    return tag("div", tag("table", head if headings else None, tag("tbody", body)), class_="scroll")
