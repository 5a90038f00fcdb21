"""The SQL views over a log. Nothing in their text comes from the log but the chip, as digits."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import msgspec

from houseedge.journal.reading import EVENTS

VIEWS = ("bets", "rolls", "balances", "sessions", "events")
_COUNTS = ("seq", "time", "session", "table", "round", "seat")
_MAX_PLACES = 18
_TOO_LARGE = "an amount has more than 38 digits, which SQL cannot hold exactly; use replay"
_NO_DECIMAL = "the chip is no short decimal, so credits would not be exact; query chips, in events"
_WHERE = 'session, "table" AS table_number, round, time'


def _fields() -> dict[str, bool]:
    """Every field of every event, and whether it is an amount."""
    fields = {"seq": False, "event": False}
    for kind in EVENTS:
        for field in msgspec.structs.fields(kind):
            fields[field.name] = field.type in (int, int | None) and field.name not in _COUNTS
    return fields


def literal(path: Path) -> str:
    """A path of our own making, as SQL."""
    return "'{}'".format(str(path).replace("'", "''"))


def _exactly(value: str) -> str:
    refusal = f"CASE WHEN {value} IS NOT NULL THEN error('{_TOO_LARGE}') END"
    return f"coalesce(try_cast({value} AS DECIMAL(38, 0)), {refusal})"


def statements(spool: Path, chip: Fraction) -> Iterator[str]:
    """Amounts are read as text, so that one too large stops only the queries that use it."""
    fields = _fields()
    places = next((n for n in range(_MAX_PLACES + 1) if 10**n % chip.denominator == 0), None)

    def credits(chips: str) -> str:
        if places is None:
            return f"CASE WHEN {chips} IS NOT NULL THEN error('{_NO_DECIMAL}') END::DECIMAL(38, 0)"
        units, rest = divmod(int(chip * 10**places), 10**places)
        return f"{_exactly(chips)} * '{units}.{rest:0{places}}'::DECIMAL(38, {places})"

    types = ", ".join(f"'{f}': '{'BIGINT' if f in _COUNTS else 'VARCHAR'}'" for f in fields)
    yield "CREATE SCHEMA private"
    yield f"""CREATE VIEW private.lines AS FROM read_json(
        {literal(spool)}, format = 'newline_delimited', columns = {{{types}}},
        hive_partitioning = false)"""
    columns = ", ".join(
        '"table" AS table_number' if f == "table" else f'{_exactly(f) if amount else f} AS "{f}"'
        for f, amount in fields.items()
    )
    yield f"CREATE VIEW events AS SELECT {columns} FROM private.lines"
    yield f"""CREATE VIEW rolls AS
        SELECT {_WHERE}, outcome FROM private.lines WHERE event = 'roll'"""
    yield f"""CREATE VIEW bets AS
        SELECT {_WHERE}, player, wager, {credits("stake")} AS stake, {credits("net")} AS net
        FROM private.lines WHERE event = 'settlement' AND (stays IS NULL OR net <> '0')"""
    yield f"""CREATE VIEW balances AS
        SELECT {_WHERE}, seq, player, {credits("change")} AS change, {credits("balance")} AS balance
        FROM private.lines WHERE event = 'balance'"""
    yield f"""CREATE VIEW sessions AS
        WITH visits AS (
            SELECT session, "table", player,
                any_value(kind) FILTER (event = 'arrival') AS kind,
                any_value(balance) FILTER (event = 'arrival') AS bankroll,
                any_value(balance) FILTER (event = 'departure') AS final_balance,
                any_value(reason) FILTER (event = 'departure') AS ending,
                any_value(time) FILTER (event = 'arrival') AS arrived,
                any_value(time) FILTER (event = 'departure') AS departed,
                min(seq) AS first_seq,
                any_value(seq) FILTER (event = 'departure') AS last_seq,
                sum(CASE event WHEN 'bet' THEN {credits("stake")}
                    WHEN 'take_down' THEN -{credits("stake")} ELSE 0 END) AS staked
            FROM private.lines WHERE event IN ('arrival', 'bet', 'take_down', 'departure')
            GROUP BY ALL
        ), rolled AS (
            SELECT session, "table", seq, round FROM private.lines WHERE event = 'roll'
        )
        SELECT v.session, v."table" AS table_number, player, kind,
            {credits("bankroll")} AS bankroll, {credits("v.final_balance")} AS final_balance,
            {credits("v.final_balance")} - {credits("v.bankroll")} AS net, staked,
            CASE WHEN last_seq IS NOT NULL
                THEN coalesce(latest.round, 0) - coalesce(earlier.round, 0) END AS rounds,
            ending, arrived, departed
        FROM visits v
        ASOF LEFT JOIN rolled earlier
            ON v.session = earlier.session AND v."table" = earlier."table"
            AND first_seq > earlier.seq
        ASOF LEFT JOIN rolled latest
            ON v.session = latest.session AND v."table" = latest."table" AND last_seq > latest.seq
        ORDER BY v.session, first_seq"""
