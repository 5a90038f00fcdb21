from typing import Annotated, Unpack

import typer

import houseedge
from games.errors import InputError, quote
from houseedge.files import check_outputs
from houseedge.options import WorkOptions
from houseedge.report.console import name_files, print_result


def command(
    file: Annotated[str, typer.Argument(metavar="FILE.toml", help="The floor.")],
    sessions: Annotated[str, typer.Option(metavar="N", help="How many nights to play.")] = "100",
    risk: Annotated[
        str,
        typer.Option(
            metavar="SHARE", help="The share of nights on which a reserve may fall short."
        ),
    ] = "0.05",
    tables: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=N", help="Replace the file's count of these. Repeatable."),
    ] = None,
    bank: Annotated[
        str | None,
        typer.Option(metavar="CREDITS", help="Replace the file's reserve, or unlimited."),
    ] = None,
    strategy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=FILE.py:Class", help="Your own, for the file to name. Repeatable."
        ),
    ] = None,
    chart: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save the charts as .png, .svg or .pdf.")
    ] = None,
    json: bool = False,
    **options: Unpack[WorkOptions],
) -> None:
    """Play many nights of a whole casino floor."""
    from houseedge.report.charts import save_figure

    overwrite = options.get("overwrite", False)
    files = {"Chart": chart, "Log": options.get("log")}
    check_outputs(files, overwrite)
    run = houseedge.simulate_floor(
        file,
        sessions=sessions,  # type: ignore[arg-type]
        risk=risk,
        tables=_by_name(tables, "--tables NAME=N"),  # type: ignore[arg-type]
        bank=bank,
        strategies=_by_name(strategy, "--strategy NAME=FILE.py:Class"),
        **options,
    )
    print_result(run, json)
    if chart is not None:
        save_figure(run.figure(), chart, overwrite)
    if not json:
        name_files(files)


def _by_name(texts: list[str] | None, form: str) -> dict[str, str]:
    for text in texts or []:
        if not all(text.partition("=")):
            raise InputError(f"{quote(text)} is not enough; write it as {form}")
    return {name.strip(): value.strip() for name, value in (t.split("=", 1) for t in texts or [])}
