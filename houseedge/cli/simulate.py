from pathlib import Path
from typing import Annotated, Unpack

import typer

import houseedge
from games.errors import InputError, quote
from houseedge.files import refuse_existing
from houseedge.options import DEFAULT_GAME, RunOptions
from houseedge.report.console import print_json, say


def command(
    game: str = DEFAULT_GAME,
    strategy: str = "flat",
    report: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write a report to FILE.html.")
    ] = None,
    json: bool = False,
    **options: Unpack[RunOptions],
) -> None:
    """Play many sessions of one strategy."""
    from houseedge.report.terminal import print_summary, print_warnings

    overwrite = options.get("overwrite", False)
    if report is not None:
        page = Path(report).expanduser().resolve()
        if page.is_dir():
            raise InputError(f"{quote(report)} is a folder; name a file")
        if "log" in options and page == Path(options["log"]).expanduser().resolve():
            raise InputError("the report and the log name the same file; give each its own")
        refuse_existing(report, overwrite)
    run = houseedge.simulate(game, strategy, **options)
    if json:
        print_json(run.to_dict())
    else:
        say(f"{run.strategy} at {run.game}: {run.sessions:,} sessions, seed {run.seed}.")
        say(run.rules)
        say()
        print_summary(run)
        if "log" in options:
            say(f"Log: {options['log']}")
    print_warnings([run])
    if report is not None:
        houseedge.write_report(run, report, overwrite)
        if not json:
            say(f"Report: {report}")
