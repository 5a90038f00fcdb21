"""Results in a notebook: what `show` would print, as HTML."""

from collections.abc import Sequence

from houseedge.report.console import Page, page
from houseedge.report.markup import Html, table, tag


class Shown:
    """A result that can print itself, and that a notebook displays the same way."""

    __slots__ = ()

    def show(self) -> None:
        """Print what the command line would."""
        raise NotImplementedError

    def _repr_html_(self) -> str:
        cell = _Cell()
        token = page.set(cell)
        try:
            self.show()
        finally:
            page.reset(token)
        # The classes keep MathJax from reading a name with dollar signs as a formula.
        return str(tag("div", cell.parts, class_="tex2jax_ignore mathjax_ignore"))


class _Cell(Page):
    def __init__(self) -> None:
        self.parts: list[Html] = []

    def paragraph(self, text: object, strong: bool = False) -> None:
        if text != "":
            self.parts.append(tag("p", tag("strong", str(text)) if strong else str(text)))

    def table(self, headings: Sequence[str], rows: Sequence[Sequence[tuple[object, ...]]]) -> None:
        def lines(cell: tuple[object, ...]) -> list[Html]:
            return [tag("div", str(line)) for line in cell]

        self.parts.append(table(headings, ([lines(cell) for cell in row] for row in rows)))
