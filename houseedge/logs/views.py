"""The SQL views over a log. Their text takes from the log only digits and fields' plain names."""

from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from pathlib import Path

import msgspec

from agents.events import AMOUNTS
from houseedge.journal.reading import EVENTS
from houseedge.logs.rounds import PlayerRound, PlayerVisit

VIEWS = (
    "bets",
    "rounds",
    "rolls",
    "balances",
    "sessions",
    "cards",
    "actions",
    "transfers",
    "notes",
    "series",
    "tables",
    "events",
)
FILES = {name: f"{name}.jsonl.zst" for name in ("events", "tables", "rounds", "sessions", "rolls")}
"""What the views read, in a folder of our own."""
_MAX_PLACES = 18
_TOO_LARGE = "an amount has more than 38 digits, which SQL cannot hold exactly; use replay"
_NOT_NAMED = "write out the name of each view in full"
_WHERE = 'session, "table" AS table_number, round, time'
ROLL_COLUMNS = {"session", "table_number", "round", "time", "outcome", "player"}
_WALKED_AMOUNTS = {*AMOUNTS, "staked", "transferred", "drawdown", "final_balance"}


def column_for(field: str) -> str:
    """What `rolls` calls a field of the outcome."""
    return f"outcome_{field}" if field.lower() in ROLL_COLUMNS else field


def _types(*kinds: type[msgspec.Struct], amounts: Collection[str] = AMOUNTS) -> dict[str, str]:
    """Every field of these records, and the type that it is read as."""
    types = {}
    for kind in kinds:
        for field in msgspec.structs.fields(kind):
            is_count = field.type in (int, int | None) and field.name not in amounts
            types[field.name] = "BIGINT" if is_count else "VARCHAR"
    return types


def literal(path: Path) -> str:
    """A path of our own making, as SQL."""
    return "'{}'".format(str(path).replace("'", "''"))


def _exactly(value: str) -> str:
    refusal = f"CASE WHEN {value} IS NOT NULL THEN error('{_TOO_LARGE}') END"
    return f"coalesce(try_cast({value} AS DECIMAL(38, 0)), {refusal})"


def statements(
    folder: Path, chip: Fraction, filled: Collection[str], outcome: Mapping[str, str]
) -> Iterator[str]:
    """Amounts are read as text, so that one too large stops only the queries that use it.

    `filled` names the files that were written, and `outcome` has the types of the outcomes' fields.
    """
    fields = {"seq": "BIGINT", "event": "VARCHAR"} | _types(*EVENTS)
    places = next((n for n in range(_MAX_PLACES + 1) if 10**n % chip.denominator == 0), None)

    def credits(chips: str) -> str:
        if places is None:
            return f"({_exactly(chips)}::DOUBLE * {chip.numerator} / {chip.denominator})"
        units, rest = divmod(int(chip * 10**places), 10**places)
        return f"{_exactly(chips)} * '{units}.{rest:0{places}}'::DECIMAL(38, {places})"

    def read(file: str, /, **types: str) -> str:
        source = f"""read_json({literal(folder / FILES[file])}, format = 'newline_delimited',
            columns = {types}, hive_partitioning = false)"""
        if file in filled:
            return source
        # It fails only if it is used, as by a query that puts a view's name together from pieces.
        return (
            f"(SELECT s.* FROM (SELECT 1 WHERE error('{_NOT_NAMED}')) LEFT JOIN {source} s ON true)"
        )

    def walked(view: str, kind: type[msgspec.Struct]) -> str:
        return read(view, **_types(kind, amounts=_WALKED_AMOUNTS))

    def in_credits(*names: str) -> str:
        return ", ".join(f"{credits(f'w.{name}')} AS {name}" for name in names)

    yield "CREATE SCHEMA private"
    yield f"CREATE VIEW private.lines AS FROM {read('events', **fields)}"
    columns = ", ".join(
        '"table" AS table_number' if f == "table" else f'{_exactly(f) * (f in AMOUNTS)} "{f}"'
        for f in fields
    )
    yield f"CREATE VIEW events AS SELECT {columns} FROM private.lines"
    tables = read("tables", table_number="BIGINT", name="VARCHAR", game="VARCHAR")
    yield f"CREATE VIEW tables AS FROM {tables}"
    if "rolls" in filled:
        place = dict.fromkeys(("session", "table", "round", "time"), "BIGINT")
        struct = ", ".join(f'"{name}" {kind}' for name, kind in outcome.items())
        rolls = read("rolls", **place, outcome="VARCHAR", player="VARCHAR", of=f"STRUCT({struct})")
        more = ", ".join(f'r."of"."{name}" AS "{column_for(name)}"' for name in outcome)
        yield f"CREATE VIEW rolls AS SELECT {_WHERE}, outcome, player, {more} FROM {rolls} r"
    else:
        yield f"""CREATE VIEW rolls AS
            SELECT {_WHERE}, outcome, player FROM private.lines WHERE event = 'roll'"""
    yield f"""CREATE VIEW rounds AS
        SELECT session, table_number, round, time, seq, player, outcome,
            {in_credits("staked", "net", "transferred", "balance", "drawdown")}, streak
        FROM {walked("rounds", PlayerRound)} w ORDER BY session, seq, player"""
    yield f"""CREATE VIEW bets AS
        SELECT {_WHERE}, player, wager, {credits("stake")} AS stake, {credits("net")} AS net
        FROM private.lines WHERE event = 'settlement' AND (stays IS NULL OR net <> '0')"""
    yield f"""CREATE VIEW balances AS
        SELECT {_WHERE}, seq, player, {credits("change")} AS change,
            {credits("balance")} AS balance,
            CASE earlier WHEN 'bet' THEN 'stake' WHEN 'action' THEN 'stake'
                WHEN 'settlement' THEN 'payout' WHEN 'take_down' THEN 'take-down'
                WHEN 'transfer' THEN 'transfer' END AS cause
        FROM (SELECT *, lag(event) OVER () AS earlier FROM private.lines)
        WHERE event = 'balance'"""
    yield f"""CREATE VIEW cards AS
        SELECT {_WHERE}, seq, shoe, player, wager, spot, hand, "to" AS dealt_to, card,
            card[1] AS rank, card[2] AS suit, face_down::BOOLEAN AS face_down
        FROM (
            SELECT * REPLACE (
                max(shoe) OVER (PARTITION BY session, "table" ORDER BY seq) AS shoe)
            FROM private.lines WHERE event IN ('shuffle', 'card')
        ) WHERE event = 'card' ORDER BY session, seq"""
    yield f"""CREATE VIEW actions AS
        SELECT {_WHERE}, seq, player, wager, spot, hand, action, {credits("stake")} AS stake
        FROM private.lines WHERE event = 'action'"""
    yield f"""CREATE VIEW transfers AS
        SELECT {_WHERE}, seq, player, {credits("amount")} AS amount, reason, counterparty
        FROM private.lines WHERE event = 'transfer'"""
    yield f"""CREATE VIEW notes AS
        SELECT {_WHERE}, seq, player, level, text, fields::JSON AS fields
        FROM private.lines WHERE event = 'note'"""
    yield """CREATE VIEW series AS
        SELECT session, time, time / 60000 AS minutes, seq, series AS name, value::DOUBLE AS value
        FROM private.lines WHERE event = 'sample'"""
    yield f"""CREATE VIEW sessions AS
        SELECT session, table_number, player, kind, {in_credits("bankroll", "final_balance")},
            {credits("w.final_balance")} - {credits("w.bankroll")} AS net, {in_credits("staked")},
            rounds, ending, arrived, departed, {in_credits("drawdown")}
        FROM {walked("sessions", PlayerVisit)} w ORDER BY session, number"""
