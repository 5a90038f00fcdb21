"""What a scenario needs besides the simulation: flags, a folder, printing and figures."""

from collections.abc import Mapping
from typing import Any

from games.errors import HouseEdgeError
from houseedge.analysis.simulate.exact import Exact, exact_setup, work_out
from houseedge.cli.flags import argument, flag, option, switch
from houseedge.cli.outputs import study_outputs
from houseedge.cli.running import command_line
from houseedge.display.charts import BLUE, ORANGE, new_figure, save_figure
from houseedge.display.numbers import amount, percent
from houseedge.display.terminal import print_json, print_table, say, warn
from houseedge.files.paths import check_outputs
from houseedge.files.writing import new_folder
from houseedge.floor.results import print_reserve
from houseedge.floor.text import floor_figure
from houseedge.inputs.games import GameLike
from houseedge.inputs.options import StudyOptions, TableOptions, UnloggedOptions, WorkOptions
from houseedge.inputs.strategies import StrategyLike
from houseedge.stats.findings import Known, contrast, matters
from houseedge.stats.summary import Summary
from houseedge.stats.tables import (
    print_side_by_side,
    print_simulated_beside_exact,
    print_warnings,
)

__all__ = [
    "BLUE",
    "ORANGE",
    "Known",
    "StudyOptions",
    "UnloggedOptions",
    "WorkOptions",
    "amount",
    "argument",
    "cell",
    "check_outputs",
    "command_line",
    "contrast",
    "flag",
    "floor_figure",
    "matters",
    "new_figure",
    "new_folder",
    "option",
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
    "study_outputs",
    "switch",
    "warn",
]

_QUICK_BUDGET = 8_000_000


def quick_exact(
    game: GameLike, strategy: StrategyLike, options: Mapping[str, object], estimate: bool = True
) -> Exact | None:
    """The `Exact` answer under a study's options, or None if it takes over a second or two.

    If the answer is only bounds, its mean is estimated. Without `estimate` it is their middle,
    which saves time where only the bounds are shown.
    """
    table = {name: options[name] for name in options.keys() & TableOptions.__annotations__}
    try:
        return work_out(exact_setup(game, strategy, table), _QUICK_BUDGET, estimate)
    except HouseEdgeError:
        return None


def cell(run: Summary, answer: Exact | None, **labels: Any) -> dict[str, Any]:
    """An entry for a study's JSON: the run's summary, the labels and the exact answer."""
    return run.to_dict() | labels | {"exact": answer and answer.to_dict(distribution=False)}
