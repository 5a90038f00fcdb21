import re
from typing import Annotated, Any, Unpack

import typer

import houseedge
from games.errors import InputError, quote
from houseedge.calls import read_value, split_list
from houseedge.cli.flags import FLAGS
from houseedge.files import check_outputs
from houseedge.grids import option_name
from houseedge.options import DEFAULT_GAME, RunOptions
from houseedge.report.console import name_files, print_json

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
    report: str | None = None,
    json: bool = False,
    **options: Unpack[RunOptions],
) -> None:
    """Play several strategies, or several values of an option, on the same rolls."""
    over, overwrite = _read_sweeps(sweep or []), options.get("overwrite", False)
    if not over and len(strategy or []) < 2:
        raise InputError("nothing to compare; give --strategy twice or more, or a --sweep")
    files = {"CSV": csv, "Chart": chart, "Report": report, "Log": options.get("log")}
    check_outputs(files, overwrite)

    from houseedge.report import comparisons
    from houseedge.report.charts import save_figure
    from houseedge.report.comparison_charts import overview

    swept = houseedge.sweep(game, strategy or "flat", over, **options) if over else None
    comparison = swept.comparison if swept else houseedge.compare(game, strategy or [], **options)
    result = swept or comparison
    # The figures come first, so that a file that cannot be written does not lose them.
    if json:
        print_json(result.to_dict())
        comparisons.print_all_warnings(comparison)
    else:
        result.show()
    if csv:
        result.to_csv(csv, overwrite)
    if chart:
        save_figure(overview(result, 0 if swept else len(comparison)), chart, overwrite)
    if report:
        houseedge.write_report(comparison, report, overwrite=overwrite)
    if not json:
        name_files(files)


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
