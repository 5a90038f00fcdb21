from typing import Annotated, Unpack

import houseedge
from games.money import Number
from houseedge.cli.flags import CHART, argument, option
from houseedge.cli.outputs import outputs
from houseedge.display.charts import save_figure
from houseedge.display.shown import print_result
from houseedge.inputs.calls import read_number
from houseedge.inputs.options import WorkOptions


def command(
    model: Annotated[str, argument("FILE.py:function", "A function that furnishes a Casino.")],
    sessions: int = 1000,
    hours: str | None = option("N", "Close after so long. Default: when the last player has left."),
    chip: Number | None = None,
    csv: str | None = option("FILE", "Write a row for each player, and one for the house."),
    chart: str | None = CHART,
    report: str | None = None,
    json: bool = False,
    **options: Unpack[WorkOptions],
) -> None:
    """Play many sessions of your own model of a casino."""
    paths = {"CSV": csv, "Chart": chart, "Report": report, "Log": options.get("log")}
    with outputs(paths, options.get("overwrite", False)) as files:
        runs = houseedge.simulate_casino(
            model, sessions=sessions, hours=read_number(hours), chip=chip, **options
        )
        files.save("CSV", runs.to_csv)
        files.save("Chart", lambda *where: save_figure(runs.figure(), *where))
        files.save("Report", lambda *where: houseedge.write_report(runs, *where))
        print_result(runs, json)
        if not json:
            files.name()
