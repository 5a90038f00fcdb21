from itertools import islice
from typing import Annotated

import houseedge
from houseedge.cli.flags import LogArgument, argument, flag, option
from houseedge.cli.outputs import outputs
from houseedge.cli.running import FAILED_AUDIT
from houseedge.display.numbers import counted
from houseedge.display.terminal import print_json, print_table, say, warn

MAX_ROWS_SHOWN = 1000


def command(
    log: LogArgument,
    sql: Annotated[str, argument("SQL", "DuckDB's SQL, in quotes.")],
    csv: Annotated[str | None, flag("Write the rows as CSV.")] = None,
    parquet: str | None = option("FILE", "Write the rows as Parquet."),
    overwrite: bool = False,
    json: bool = False,
) -> int:
    """Those four views hold credits; the view `events` has every line, in chips. To see a view's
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
