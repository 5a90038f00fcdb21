from typing import Annotated, Unpack

import houseedge
from games.money import Number
from houseedge.cli.flags import CHART, argument, option
from houseedge.display.charts import save_figure
from houseedge.display.shown import print_result
from houseedge.display.terminal import name_files
from houseedge.files.paths import check_outputs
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
    overwrite = options.get("overwrite", False)
    files = {"CSV": csv, "Chart": chart, "Report": report, "Log": options.get("log")}
    check_outputs(files, overwrite)
    runs = houseedge.simulate_casino(
        model, sessions=sessions, hours=read_number(hours), chip=chip, **options
    )
    print_result(runs, json)
    if csv is not None:
        runs.to_csv(csv, overwrite)
    if chart is not None:
        save_figure(runs.figure(), chart, overwrite)
    if report is not None:
        houseedge.write_report(runs, report, overwrite)
    if not json:
        name_files(files)
