from typing import Annotated, Unpack

import houseedge
from games.money import Number
from houseedge.cli.flags import argument, flag
from houseedge.cli.outputs import finish, outputs
from houseedge.inputs.options import WorkOptions

_HOURS = "Close after so long. Default: when the last player has left."


def command(
    model: Annotated[str, argument("FILE.py:function", "A function that furnishes a Casino.")],
    sessions: int = 1000,
    hours: Annotated[Number | None, flag(_HOURS)] = None,
    chip: Number | None = None,
    csv: Annotated[str | None, flag("Write a row for each player, and one for the house.")] = None,
    chart: str | None = None,
    report: str | None = None,
    json: bool = False,
    **options: Unpack[WorkOptions],
) -> None:
    """The function is given a Casino, and opens its tables and seats its players.

    Example: houseedge casino model.py:evening --sessions 20 --hours 2
    """
    paths = {"CSV": csv, "Chart": chart, "Report": report, "Log": options.get("log")}
    with outputs(paths, options.get("overwrite", False)) as files:
        runs = houseedge.simulate_casino(
            model, sessions=sessions, hours=hours, chip=chip, **options
        )
        finish(files, runs, json)
