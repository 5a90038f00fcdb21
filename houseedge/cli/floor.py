from typing import Annotated, Any, Unpack

import typer

import houseedge
from games.errors import InputError, quote
from houseedge.cli.flags import CHART, argument, option
from houseedge.cli.outputs import outputs
from houseedge.display.charts import save_figure
from houseedge.display.shown import print_result
from houseedge.inputs.options import WorkOptions

_RISK = "The share of nights on which a reserve may fall short."
_TABLES = "Replace the file's count of these: one number, or 1,2,2 by hour. Repeatable."
_CSV = "Write a row for the floor, and for each table, kind of player and hour."
_STRATEGY = "Your own, for the file to name. Repeatable."


def command(
    file: Annotated[str, argument("FILE.toml", "The floor.")],
    sessions: Annotated[str, typer.Option(metavar="N", help="How many nights to play.")] = "100",
    risk: Annotated[str, typer.Option(metavar="SHARE", help=_RISK)] = "0.05",
    tables: list[str] | None = option("NAME=N", _TABLES),
    bank: str | None = option("CREDITS", "Replace the file's reserve, or unlimited."),
    strategy: list[str] | None = option("NAME=FILE.py:Class", _STRATEGY),
    csv: str | None = option("FILE", _CSV),
    chart: str | None = CHART,
    report: str | None = None,
    json: bool = False,
    **options: Unpack[WorkOptions],
) -> None:
    """Play many nights of a whole casino floor."""
    paths = {"CSV": csv, "Chart": chart, "Report": report, "Log": options.get("log")}
    counts: dict[str, Any] = {
        name: count.strip("[]").split(",") if "," in count else count
        for name, count in _by_name(tables, "--tables NAME=N").items()
    }
    with outputs(paths, options.get("overwrite", False), [file]) as files:
        run = houseedge.simulate_floor(
            file,
            sessions=sessions,  # type: ignore[arg-type]
            risk=risk,
            tables=counts,
            bank=bank,
            strategies=_by_name(strategy, "--strategy NAME=FILE.py:Class"),
            **options,
        )
        files.save("CSV", run.to_csv)
        files.save("Chart", lambda *where: save_figure(run.figure(), *where))
        files.save("Report", lambda *where: houseedge.write_report(run, *where))
        print_result(run, json)
        if not json:
            files.name()


def _by_name(texts: list[str] | None, form: str) -> dict[str, str]:
    for text in texts or []:
        if not all(text.partition("=")):
            raise InputError(f"{quote(text)} is not enough; write it as {form}")
    return {name.strip(): value.strip() for name, value in (t.split("=", 1) for t in texts or [])}
