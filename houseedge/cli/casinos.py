"""The commands that model a casino."""

from typing import Annotated, Any, Unpack

import houseedge
from games.errors import InputError
from games.money import Number
from houseedge.cli.flags import OUTPUT, PLAY, Shared, argument, by_name, flag, option
from houseedge.cli.outputs import finish, outputs, rows_to_save
from houseedge.inputs.calls import read_value
from houseedge.inputs.grids import read_sweeps
from houseedge.inputs.options import WorkOptions
from houseedge.inputs.strategies import keyword

_TABLES = "Replace the file's count of these: one number, or 1,2,2 by hour. Repeatable."
_CSV = "Write a row for the floor, and for each table, kind of player and hour."
_STRATEGY = "Your own, for the file to name. Repeatable."
_PARAM = "A keyword argument of the function. Repeatable."
_SWEEP = (
    "Repeat for each value of a keyword argument, such as guests=2,4 or rebate=0..0.3:0.1. "
    "Repeatable, for every combination."
)
_BEST = (
    "Pick the sweep's best cell by this, such as house.mean_net or a measure, and measure it on a "
    "fresh seed."
)
_SUMMARY = "Write a row for each player and one for the house, or for each cell of a sweep."
_ROWS = "Write the sessions, visits, series or summary to FILE.csv or .parquet. Repeatable."
_HOURS = "Close after so long. Default: once players and processes are done."


def floor_command(
    file: Annotated[str, argument("FILE.toml", "The floor.")],
    sessions: Annotated[int, flag("How many nights to play.")] = 100,
    risk: Number | str = 0.05,
    tables: list[str] | None = option("NAME=N", _TABLES, PLAY),
    bank: Annotated[Number | None, flag("Replace the file's reserve, or unlimited.")] = None,
    strategy: Annotated[list[str] | None, Shared(_STRATEGY, "NAME=FILE.py:Class")] = None,
    csv: Annotated[str | None, flag(_CSV)] = None,
    chart: str | None = None,
    report: str | None = None,
    json: bool = False,
    **options: Unpack[WorkOptions],
) -> None:
    """`python -m scenarios.casino_night` names a floor that you can copy and edit.

    Example: houseedge floor floor.toml --sessions 20 --tables roulette=2
    """
    paths = {"CSV": csv, "Chart": chart, "Report": report, "Log": options.get("log")}
    counts: dict[str, Any] = {
        name: count.strip("[]").split(",") if "," in count else count
        for name, count in by_name(tables, "--tables NAME=N").items()
    }
    with outputs(paths, options.get("overwrite", False), [file]) as files:
        run = houseedge.simulate_floor(
            file,
            sessions=sessions,
            risk=risk,
            tables=counts,
            bank=bank,
            strategies=by_name(strategy, "--strategy NAME=FILE.py:Class"),
            **options,
        )
        finish(files, run, json)


def casino_command(
    model: Annotated[str, argument("FILE.py:function", "A function that furnishes a Casino.")],
    param: Annotated[dict[str, Any] | None, flag(_PARAM)] = None,
    sweep: Annotated[list[str] | None, flag(_SWEEP)] = None,
    best: Annotated[str | None, flag(_BEST)] = None,
    sessions: int = 1000,
    hours: Annotated[Number | None, flag(_HOURS)] = None,
    chip: Number | None = None,
    csv: Annotated[str | None, flag(_SUMMARY)] = None,
    rows: list[str] | None = option("ROWS=FILE", _ROWS, OUTPUT),
    chart: str | None = None,
    report: str | None = None,
    json: bool = False,
    **options: Unpack[WorkOptions],
) -> None:
    """The function is given a Casino, and opens its tables and seats its players.

    Example: houseedge casino model.py:evening --sessions 20 --hours 2
    """
    over = read_sweeps(sweep or [], keyword, lambda _, text: read_value(text))
    if best is not None and not over:
        raise InputError("--best picks a sweep's best cell; add a --sweep, such as guests=2,4")
    asked: Any = {"param": param, "sessions": sessions, "hours": hours, "chip": chip, **options}
    paths = {"CSV": csv, "Chart": chart, "Report": report, "Log": options.get("log")}
    with outputs(paths | rows_to_save(rows), options.get("overwrite", False)) as files:
        if over:
            finish(files, houseedge.sweep_casino(model, over, best=best, **asked), json)
        else:
            finish(files, houseedge.simulate_casino(model, **asked), json)
