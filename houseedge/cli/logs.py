"""The commands that read a log."""

import re
from itertools import islice
from typing import Annotated, Any, Unpack

import houseedge
from games.errors import InputError
from games.money import whole
from houseedge.cli.flags import Flag, LogArgument, argument, flag, option
from houseedge.cli.outputs import outputs
from houseedge.cli.running import FAILED_AUDIT
from houseedge.display.blocks import Notice
from houseedge.display.numbers import counted
from houseedge.display.results import print_result
from houseedge.display.terminal import print_blocks, print_json, print_table, say, warn
from houseedge.inputs.options import SetupOptions
from houseedge.stats.summary import notices

_STRATEGY = "Play this strategy, or FILE.py:Class, on the logged rolls. Default: the logged one."
_OTHER_LOG: Any = Flag(
    "LOG", "Another log. Without it, two players in LOG are compared.", bare=True
)
MAX_ROWS_SHOWN = 1000
_REPORT = "Where to write the page. Default: beside the log, ending in .html."


def replay_command(
    log: LogArgument,
    session: str | None = option("N", "Print this session round by round."),
    strategy: Annotated[str | None, flag(_STRATEGY)] = None,
    player: str | None = option(
        "KIND", "Whose limits and strategy to take. Default: the first at the table."
    ),
    table: str | None = option("NAME", "Whose rolls to play on, if a floor has several."),
    json: bool = False,
    **options: Unpack[SetupOptions],
) -> int:
    """The exit status is 1 if the log is damaged or incomplete. Any flag of play plays the logged
    rolls again, with only that changed: the defaults below do not apply.

    Example:
        houseedge simulate --strategy martingale --sessions 10 --log run.jsonl
        houseedge replay run.jsonl --session 0
    """
    from houseedge.logs.replaying import audited_log, describe_replay, problems
    from houseedge.logs.story_text import print_story
    from houseedge.logs.what_if import WhatIf

    what_if = strategy is not None or bool(options or player or table)
    number = None if session is None else whole(session, "the session's number")
    found = houseedge.replay(log, progress=True)
    other = story = None
    try:
        if what_if and number is not None:
            again = WhatIf(audited_log(found), strategy, player, table, None, options)
            story = again.story(number)
            print_blocks(map(Notice, again.checks.caveats(again.setup.name)))
        elif what_if:
            other = found.play(strategy, player=player, table=table, **options)
        elif number is not None:
            story = found.session(number)
    except InputError as error:
        if found.ok:
            raise
        warn(error)
    if json:
        result = found.to_dict()
        if other:
            print_blocks(notices([other]))
            result |= other.to_dict() | {"warnings": [*found.warnings, *other.warnings]}
        print_json(result | ({"session": story.to_dict()} if story else {}))
    elif story:
        print_story(story)
    else:
        print_blocks(describe_replay(found, other))
    print_blocks(problems(found))
    return 0 if found.ok else FAILED_AUDIT


def query_command(
    log: LogArgument,
    sql: Annotated[str, argument("SQL", "DuckDB's SQL, in quotes.")],
    csv: Annotated[str | None, flag("Write the rows as CSV.")] = None,
    parquet: str | None = option("FILE", "Write the rows as Parquet."),
    overwrite: bool = False,
    json: bool = False,
) -> int:
    """The views hold credits, but `events` has every line, in chips. To see a view's
    columns, use "DESCRIBE bets".

    Example:
        houseedge simulate --strategy martingale --sessions 10 --log run.jsonl
        houseedge query run.jsonl "SELECT session, max(stake) FROM bets GROUP BY ALL"
    """
    with outputs({"CSV": csv, "Parquet": parquet}, overwrite, [log]) as files:
        answer = houseedge.query(log, sql)
        files.save("CSV", answer.to_csv)
        files.save("Parquet", answer.to_parquet)
        if json:
            print_json(answer.to_dict())
        elif files.paths:
            written = " and ".join(map(str, files.paths.values()))
            say(f"Wrote {counted(len(answer), 'row')} to {written}.")
        else:
            _print_rows(answer)
        if answer.problem:
            warn(f"{answer.problem}; nothing after it was queried", "audit")
    return 0 if answer.ok else FAILED_AUDIT


def _print_rows(answer: "houseedge.Answer") -> None:
    from houseedge.logs.querying import in_digits

    rows = list(islice(answer, MAX_ROWS_SHOWN))
    texts = [isinstance(value, str) for row in rows[:1] for value in row]
    cells = [["NULL" if v is None else str(in_digits(v)) for v in row] for row in rows]
    print_table(answer.columns, cells, left=[*texts, False].index(False))
    if len(answer) > len(rows):
        say(f"The first {len(rows):,} of {len(answer):,} rows. For all, use --csv or --json.")


def diff_command(
    log: LogArgument,
    other: str | None = _OTHER_LOG,
    player: list[str] | None = option(
        "NAME", "Compare only this player. Give it twice to name one in each. Default: all."
    ),
    json: bool = False,
) -> None:
    """It shows that round for both, and the inputs that differ. Bets, cards, outcomes, payouts and
    transfers count; times, notes and the log's format do not.

    Example:
        houseedge simulate --strategy martingale --sessions 10 --seed 1 --log a.jsonl
        houseedge simulate --strategy martingale --sessions 10 --seed 1 --stop-loss 30 --log b.jsonl
        houseedge diff a.jsonl b.jsonl
    """
    print_result(houseedge.diff(log, other, players=player or (), progress=True), json)


def report_command(
    log: LogArgument,
    report: Annotated[str | None, flag(_REPORT)] = None,
    overwrite: bool = False,
    json: bool = False,
) -> int:
    """The exit status is 1 if the log is damaged or incomplete; the page then says so.

    Example:
        houseedge simulate --strategy martingale --sessions 10 --log run.jsonl
        houseedge report run.jsonl
    """
    from houseedge.logs.replaying import problems

    if report is None:
        report = re.sub(r"(?i)(\.jsonl)?(\.gz|\.zst)?$", "", log) + ".html"
    with outputs({"Report": report}, overwrite, [log]) as files:
        found = houseedge.replay(log, progress=True)
        page = files.save("Report", lambda *where: houseedge.write_report(found, *where))
        if json:
            print_json({"ok": found.ok, "problem": found.problem, "report": page and str(page)})
        elif page:
            say(f"Report: {page}")
        print_blocks(problems(found))
    return 0 if found.ok else FAILED_AUDIT
