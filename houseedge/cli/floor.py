from typing import Annotated, Unpack

import typer

import houseedge
from games.errors import InputError, quote
from houseedge.cli.flags import CHART, argument, option
from houseedge.cli.outputs import outputs
from houseedge.display.charts import save_figure
from houseedge.display.shown import print_result
from houseedge.inputs.options import WorkOptions

_RISK = "The share of nights on which a reserve may fall short."
_TABLES = "Replace the file's count of these. Repeatable."
_STRATEGY = "Your own, for the file to name. Repeatable."


def command(
    file: Annotated[str, argument("FILE.toml", "The floor.")],
    sessions: Annotated[str, typer.Option(metavar="N", help="How many nights to play.")] = "100",
    risk: Annotated[str, typer.Option(metavar="SHARE", help=_RISK)] = "0.05",
    tables: list[str] | None = option("NAME=N", _TABLES),
    bank: str | None = option("CREDITS", "Replace the file's reserve, or unlimited."),
    strategy: list[str] | None = option("NAME=FILE.py:Class", _STRATEGY),
    chart: str | None = CHART,
    json: bool = False,
    **options: Unpack[WorkOptions],
) -> None:
    """Play many nights of a whole casino floor."""
    paths = {"Chart": chart, "Log": options.get("log")}
    with outputs(paths, options.get("overwrite", False), [file]) as files:
        run = houseedge.simulate_floor(
            file,
            sessions=sessions,  # type: ignore[arg-type]
            risk=risk,
            tables=_by_name(tables, "--tables NAME=N"),  # type: ignore[arg-type]
            bank=bank,
            strategies=_by_name(strategy, "--strategy NAME=FILE.py:Class"),
            **options,
        )
        files.save("Chart", lambda *where: save_figure(run.figure(), *where))
        print_result(run, json)
        if not json:
            files.name()


def _by_name(texts: list[str] | None, form: str) -> dict[str, str]:
    for text in texts or []:
        if not all(text.partition("=")):
            raise InputError(f"{quote(text)} is not enough; write it as {form}")
    return {name.strip(): value.strip() for name, value in (t.split("=", 1) for t in texts or [])}
