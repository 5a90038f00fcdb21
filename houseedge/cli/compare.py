import re
from pathlib import Path
from typing import Annotated, Any, Unpack

import typer

import houseedge
from games.errors import InputError, quote
from houseedge.calls import read_value, split_list
from houseedge.cli.flags import FLAGS
from houseedge.files import refuse_existing
from houseedge.grids import option_name
from houseedge.options import DEFAULT_GAME, RunOptions
from houseedge.report.console import print_json, say

_STRATEGY = (
    "A strategy from `houseedge list`, FILE.py:Class, or either with arguments, as in "
    "'flat(on=17)'. Repeatable; each is set against the first."
)
_SWEEP = (
    "Repeat for each value of an option, such as table-max=16,64, param.NAME=... or "
    "rule.NAME=... Repeatable, for every combination."
)


def command(
    game: str = DEFAULT_GAME,
    strategy: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_STRATEGY)] = None,
    sweep: Annotated[list[str] | None, typer.Option(metavar="K=V1,V2", help=_SWEEP)] = None,
    csv: Annotated[
        str | None, typer.Option("--csv", metavar="FILE", help="Write a row for each run.")
    ] = None,
    chart: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw a chart to FILE.png, .svg or .pdf.")
    ] = None,
    report: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write a report to FILE.html.")
    ] = None,
    json: bool = False,
    **options: Unpack[RunOptions],
) -> None:
    """Play several strategies, or several values of an option, on the same rolls."""
    over, overwrite = _read_sweeps(sweep or []), options.get("overwrite", False)
    if not over and len(strategy or []) < 2:
        raise InputError("nothing to compare; give --strategy twice or more, or a --sweep")
    files = {"CSV": csv, "Chart": chart, "Report": report, "Log": options.get("log")}
    _check_files([str(path) for path in files.values() if path is not None], chart, overwrite)

    from houseedge.report import comparisons
    from houseedge.report.charts import save_figure
    from houseedge.report.comparison_charts import overview

    swept = houseedge.sweep(game, strategy or "flat", over, **options) if over else None
    comparison = swept.comparison if swept else houseedge.compare(game, strategy or [], **options)
    result = swept or comparison
    # The figures come first, so that a file that cannot be written does not lose them.
    if json:
        print_json(result.to_dict())
    elif swept:
        comparisons.print_sweep(swept)
    else:
        comparisons.print_comparison(comparison)
    comparisons.print_all_warnings(comparison)
    if csv:
        result.to_csv(csv, overwrite)
    if chart:
        save_figure(overview(result, 0 if swept else len(comparison)), chart, overwrite)
    if report:
        houseedge.write_report(comparison, report, overwrite=overwrite)
    for kind, path in files.items():
        if path and not json:
            say(f"{kind}: {path}")


def _read_sweeps(texts: list[str]) -> dict[str, list[Any]]:
    over: dict[str, list[Any]] = {}
    for text in texts:
        typed, _, listed = text.partition("=")
        if not (values := split_list(listed)):
            raise InputError(f"{quote(text)} is not a sweep; write it as NAME=V1,V2,...")
        name = option_name(typed)
        if any(re.fullmatch(r"0\d\d", value) for value in values):
            raise InputError(f"commas part the values in {quote(text)}; write 1,000 as 1000")
        read = FLAGS[name].read if name in FLAGS else read_value
        over.setdefault(name, []).extend(map(read, values))
    return over


def _check_files(paths: list[str], chart: str | None, overwrite: bool) -> None:
    if chart is not None and Path(chart).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"cannot draw to {quote(chart)}; end its name in .png, .svg or .pdf")
    if len({Path(path).expanduser().resolve() for path in paths}) < len(paths):
        raise InputError("two outputs name the same file; give each its own")
    for path in paths:
        if Path(path).expanduser().is_dir():
            raise InputError(f"{quote(path)} is a folder; name a file")
        refuse_existing(path, overwrite)
