"""A result's paragraphs and tables as JSON, for `drawParts` in `static/dom.js`."""

from collections.abc import Iterable
from typing import Any

from houseedge.display.blocks import Notice, TextTable
from houseedge.display.pages import Beside, Headlines, NamedValues, Part, Section


def parts_as_json(parts: Iterable[Part]) -> list[dict[str, Any]]:
    """Charts are left out: the page draws its own."""
    found: list[dict[str, Any]] = []
    for part in parts:
        match part:
            case str() if part:
                found.append({"text": part})
            case Notice():
                found.append({"warning": str(part.text)})
            case TextTable():
                rows = [[list(map(str, cell)) for cell in row] for row in part.cells]
                found.append({"headings": list(part.headings), "rows": rows, "left": part.left})
            case Headlines(named) | NamedValues(named):
                found += parts_as_json([TextTable([], list(named.items()))])
            case Beside():
                found += parts_as_json(part.parts)
            case Section():
                found += [{"heading": part.heading}] * bool(part.heading)
                found += parts_as_json(part.parts)
    return found
