"""What a sweep of strategies and a sweep of a model both give: cells, a printout and JSON."""

from collections.abc import Iterator
from typing import Any, Generic

import attrs

from games.errors import InputError
from houseedge.analysis.compare.best_cell import Best, describe_best
from houseedge.analysis.compare.cells import Cell, Gap, Played
from houseedge.display.blocks import Block, Notice
from houseedge.display.results import Displayable, Reportable, as_json


@attrs.frozen(repr=False)
class Swept(Displayable, Reportable, Generic[Played, Gap]):
    cells: tuple[Cell[Played, Gap], ...]
    warnings: tuple[str, ...]
    best: Best[Played] | None = None

    @property
    def differences(self) -> tuple[Gap, ...]:
        """The `difference` of each cell that has one."""
        return tuple(cell.difference for cell in self.cells if cell.difference is not None)

    def _json_of(self, cell: Cell[Played, Gap]) -> dict[str, Any]:
        raise NotImplementedError

    def _tables(self) -> Iterator[Block]:
        raise NotImplementedError

    def _all_warnings(self) -> list[str]:
        """With those of the cells."""
        raise NotImplementedError

    def _warnings_of(self, run: Played) -> list[str]:
        raise NotImplementedError

    @property
    def _seed(self) -> int | None:
        return getattr(self.cells[0].run, "seed", None)

    @property
    def _results(self) -> list[dict[str, Any]]:
        return [self._json_of(cell) | {"settings": cell.settings} for cell in self.cells]

    @property
    def _differences(self) -> list[dict[str, Any]]:
        compared = (cell for cell in self.cells if cell.difference is not None)
        return [as_json(cell.difference) | {"settings": cell.settings} for cell in compared]

    def _describe(self) -> Iterator[Block]:
        yield from self._tables()
        if best := self.best:
            yield ""
            yield from describe_best(best)
            known = self._warnings_of(best._cell.run)
            yield from (Notice(each) for each in self._warnings_of(best.run) if each not in known)
        yield from map(Notice, self._all_warnings())

    def __repr__(self) -> str:
        over = ", ".join(self.cells[0].settings)
        return f"<{type(self).__name__} over {over}: {len(self.cells)} cells>"


def refuse_a_log(options: Any) -> None:
    if "log" in options or "logger" in options:
        raise InputError("a sweep cannot be logged, as it has many tables; log one point by itself")
