import re
from typing import Any, Unpack

import houseedge
from games.errors import InputError, quote
from houseedge.cli.flags import CHART, FLAGS, option
from houseedge.display.charts import save_figure
from houseedge.display.shown import print_result
from houseedge.display.terminal import name_files
from houseedge.files.paths import check_outputs
from houseedge.inputs.calls import read_value, split_list
from houseedge.inputs.grids import option_name
from houseedge.inputs.options import DEFAULT_GAME, RunOptions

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
    strategy: list[str] | None = option("NAME", _STRATEGY),
    sweep: list[str] | None = option("K=V1,V2", _SWEEP),
    csv: str | None = option("FILE", "Write a row for each run."),
    chart: str | None = CHART,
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

    swept = houseedge.sweep(game, strategy or "flat", over, **options) if over else None
    comparison = swept.comparison if swept else houseedge.compare(game, strategy or [], **options)
    result = swept or comparison
    # The figures come first, so that a file that cannot be written does not lose them.
    print_result(result, json)
    if csv:
        result.to_csv(csv, overwrite)
    if chart:
        from houseedge.analysis.comparison_charts import overview

        save_figure(overview(result.plot, 0 if swept else len(comparison)), chart, overwrite)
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
