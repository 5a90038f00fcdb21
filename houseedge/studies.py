"""What a scenario needs besides the simulation: flags, a folder, printing and figures."""

from collections.abc import Mapping
from typing import Any

from games.errors import HouseEdgeError
from houseedge.cli.running import command_line
from houseedge.exact_answers import Exact, exact
from houseedge.files import new_folder
from houseedge.floor.terminal import floor_figure, print_reserve
from houseedge.loading import GameLike
from houseedge.options import StudyOptions, TableOptions, WorkOptions
from houseedge.report.charts import BLUE, ORANGE, new_figure, save_figure
from houseedge.report.console import print_json, print_table, say, warn
from houseedge.report.findings import Known, contrast, matters
from houseedge.report.terminal import (
    print_side_by_side,
    print_simulated_beside_exact,
    print_warnings,
)
from houseedge.report.words import amount, percent
from houseedge.strategy_loading import StrategyLike
from houseedge.summary import Summary

__all__ = [
    "BLUE",
    "ORANGE",
    "Known",
    "StudyOptions",
    "WorkOptions",
    "amount",
    "cell",
    "command_line",
    "contrast",
    "floor_figure",
    "matters",
    "new_figure",
    "new_folder",
    "percent",
    "print_json",
    "print_reserve",
    "print_side_by_side",
    "print_simulated_beside_exact",
    "print_table",
    "print_warnings",
    "quick_exact",
    "save_figure",
    "say",
    "warn",
]

_QUICK_BUDGET = 8_000_000


def quick_exact(game: GameLike, strategy: StrategyLike, options: Mapping[str, Any]) -> Exact | None:
    """The exact answer or bounds under a study's options, if it takes a second or two at most."""
    table = {name: options[name] for name in options.keys() & TableOptions.__annotations__}
    try:
        return exact(game, strategy, budget=_QUICK_BUDGET, **table)
    except HouseEdgeError:
        return None


def cell(run: Summary, answer: Exact | None, **labels: Any) -> dict[str, Any]:
    """One of a study's JSON `cells`: the run's summary and labels, with the exact one inside."""
    return run.to_dict() | labels | {"exact": answer and answer.to_dict(distribution=False)}
