import sys
from itertools import islice
from typing import Annotated

import typer

import houseedge
from houseedge.cli.replay import FAILED_AUDIT
from houseedge.files import refuse_existing
from houseedge.report.console import print_json, print_table, printable, say, write

MOST_ROWS_SHOWN = 1000


def command(
    log: Annotated[str, typer.Argument(metavar="LOG", help="A file written by --log.")],
    sql: Annotated[str, typer.Argument(metavar="SQL", help="DuckDB's SQL, in quotes.")],
    csv: Annotated[str | None, typer.Option(metavar="FILE", help="Write the rows as CSV.")] = None,
    parquet: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write the rows as Parquet.")
    ] = None,
    overwrite: bool = False,
    json: bool = False,
) -> int:
    """Run SQL over a log's bets, rolls, balances and sessions.

    Those four views hold credits; the view `events` has every line, in chips. To see a view's
    columns, use "DESCRIBE bets".
    """
    from houseedge.querying import in_digits

    files = [file for file in (csv, parquet) if file is not None]
    for file in files:
        refuse_existing(file, overwrite)
    answer = houseedge.query(log, sql)
    if csv is not None:
        answer.to_csv(csv, overwrite)
    if parquet is not None:
        answer.to_parquet(parquet, overwrite)
    if json:
        print_json(answer.to_dict())
    elif files:
        say(f"Wrote {len(answer):,} row{'s' * (len(answer) != 1)} to {' and '.join(files)}.")
    else:
        rows = list(islice(answer, MOST_ROWS_SHOWN))
        texts = [isinstance(value, str) for row in rows[:1] for value in row]
        cells = [["NULL" if v is None else str(in_digits(v)) for v in row] for row in rows]
        print_table(answer.columns, cells, left=[*texts, False].index(False))
        if len(answer) > len(rows):
            say(f"The first {len(rows):,} of {len(answer):,} rows. For all, use --csv or --json.")
    if answer.problem:
        write(f"audit: {printable(answer.problem)}; nothing after it was queried", sys.stderr)
    return 0 if answer.ok else FAILED_AUDIT
