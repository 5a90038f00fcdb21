"""A floor's page."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from houseedge.display.charts import Axes
from houseedge.display.numbers import counted
from houseedge.display.pages import Beside, Chart, Headlines, Page, Section
from houseedge.floor import text

if TYPE_CHECKING:
    from houseedge.floor.results import FloorRun

_KEY = (
    "Under a figure is its 95% interval. Amounts are credits. "
    "The theoretical win is the stakes times their edge."
)


def floor_page(run: "FloorRun", plots: Iterable[Callable[[Axes], object]]) -> Page:
    about = f"{counted(run.sessions, 'night')}, seed {run.seed}. {text.tables_and_reserve(run)}"
    results = Section(
        "Results", [Headlines(text.headlines(run)), _KEY, Beside([*map(Chart, plots)])]
    )
    sections = [Section(heading, list(blocks)) for heading, blocks in text.sections(run)]
    return Page(run.name, about, [results, *sections], warnings=run.warnings)
