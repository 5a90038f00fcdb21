"""The commands that read a log."""

import re
from itertools import islice
from typing import Annotated, Any, Unpack

import houseedge
from games.errors import InputError
from houseedge.cli.flags import OUTPUT, Flag, LogArgument, argument, flag, option
from houseedge.cli.outputs import outputs
from houseedge.cli.running import FAILED_AUDIT
from houseedge.display.numbers import counted
from houseedge.display.results import print_result
from houseedge.display.terminal import print_blocks, print_json, print_table, say, warn
from houseedge.inputs.options import SetupOptions
from houseedge.stats.summary import notices

_STRATEGY = "Play this strategy, or FILE.py:Class, on the logged rolls. Default: the logged one."
_OTHER_LOG: Any = Flag(
    "LOG", "Another log. Without it, two players in LOG are compared.", bare=True
)
_ROWS = "Write a row for each session; of a what-if, beside the logged one."
_PLAYERS = "Compare only this player. Give it twice to name one in each. Default: all."
MAX_ROWS_SHOWN = 1000
_REPORT = "Where to write the page. Default: beside the log, ending in .html."


def replay_command(
    log: LogArgument,
    session: str | None = option("N", "Print this session, or the worst, best or median one."),
    strategy: Annotated[str | None, flag(_STRATEGY)] = None,
    player: str | None = None,
    table: str | None = option("NAME", "Seat a newcomer at this table of a floor."),
    save_log: str | None = option("FILE", "Write a log of the what-if.", OUTPUT),
    csv: Annotated[str | None, flag(_ROWS)] = None,
    overwrite: bool = False,
    json: bool = False,
    **options: Unpack[SetupOptions],
) -> int:
    """The exit status is 1 if the log is damaged or incomplete. Any flag of play plays the logged
    rolls again, with only that changed: the defaults below do not apply.

    Example:
        houseedge simulate --strategy martingale --sessions 10 --log run.jsonl
        houseedge replay run.jsonl --session worst
    """
    from houseedge.logs.page import log_painters
    from houseedge.logs.replaying import audited_log, describe_replay, problems, summary_of
    from houseedge.logs.story_text import print_story
    from houseedge.stats.sampled import read_session

    changed = strategy is not None or bool(options or table or save_log)
    what_if = changed or bool(player and session is None and csv is None)
    asked = None if session is None else read_session(session)
    with outputs({"CSV": csv, "Log": save_log}, overwrite, [log, strategy]) as files:
        found = houseedge.replay(log, progress=True)
        other = story = None
        try:
            if what_if:
                where: Any = {"player": player, "table": table, "log": save_log}
                other = found.play(strategy, **where, overwrite=overwrite, **options)
                files.save("CSV", (other.paired if other.difference else other).to_csv)
            elif csv is not None:
                files.save("CSV", summary_of(found, player).to_csv)
            if asked is not None:
                story = other.session(asked) if other else found.session(asked, player)
        except InputError as error:
            if found.ok:
                raise
            warn(error)
            files.paths.clear()
        if other and (json or story):
            print_blocks(notices([other]))
        if json:
            result = found.to_dict()
            if other:
                result |= other.to_dict() | {"warnings": [*found.warnings, *other.warnings]}
            print_json(result | ({"session": story.to_dict()} if story else {}))
        else:
            if story:  # under other rules, the logged game's pictures would be wrong
                print_story(story, {} if options.get("rule") else log_painters(audited_log(found)))
            else:
                print_blocks(describe_replay(found, other))
            files.name()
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
    player: Annotated[list[str] | None, flag(_PLAYERS)] = None,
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
