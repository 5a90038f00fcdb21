from pathlib import Path
from typing import Annotated

import typer

import houseedge
from houseedge.report.console import say


def command(
    log: Annotated[str, typer.Argument(metavar="LOG", help="The log to report on.")],
    overwrite: bool = False,
) -> None:
    """Write a log's figures, charts and sessions as one HTML page."""
    say(f"Report: {houseedge.write_report(log, Path(log).with_suffix('.html'), overwrite)}")
