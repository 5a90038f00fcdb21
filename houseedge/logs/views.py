"""The SQL views over a log. Nothing in their text comes from the log but the chip, as digits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec

from agents.events import AMOUNTS, Arrival, Departure, Move, Roll
from houseedge.journal.reading import EVENTS

VIEWS = (
    "bets",
    "rolls",
    "balances",
    "sessions",
    "cards",
    "actions",
    "transfers",
    "notes",
    "tables",
    "events",
)
EVENTS_FILE, TABLES_FILE, ROUNDS_FILE = "events.jsonl.zst", "tables.jsonl", "rounds.jsonl"
"""What the views read, in a folder of our own."""
_MAX_PLACES = 18
_TOO_LARGE = "an amount has more than 38 digits, which SQL cannot hold exactly; use replay"
_OF_SEATS = {EVENTS[kind] for kind in (Arrival, Departure, Move, Roll)}
_WHERE = 'session, "table" AS table_number, round, time'


class RoundCounter:
    """Counts each player's rounds, which SQL cannot: it depends on who came and went, in order.

    One who sits down while a round is open waits for the next, unless all who were in it leave.
    """

    def __init__(self) -> None:
        self._begin(None)

    def _begin(self, session: int | None) -> None:
        self._session = session
        self._rounds: Counter[str] = Counter()
        self._rolled: Counter[int] = Counter()
        self._first_rounds: dict[int, dict[str, int]] = defaultdict(dict)
        """By table, the first round that each seated player is in."""

    def follow(self, batch: Iterable[Any]) -> Iterator[dict[str, object]]:
        """A row for each player who leaves."""
        for event in [event for event in batch if type(event) in _OF_SEATS]:
            if event.session != self._session:
                self._begin(event.session)
            player, seated = event.player, self._first_rounds[event.table]
            if isinstance(event, Roll):
                self._rolled[event.table] = event.round
                for name, first in seated.items():
                    self._rounds[name] += first <= event.round and player in (None, name)
            elif isinstance(event, Arrival):
                seated[player] = event.round + 1
            elif isinstance(event, Move):
                self._vacate(event)
                self._first_rounds[event.to_table][player] = event.to_round + 1
            else:
                self._vacate(event)
                rounds = self._rounds.pop(player, 0)
                yield {"session": event.session, "player": player, "rounds": rounds}

    def _vacate(self, event: Move | Departure) -> None:
        seated, round = self._first_rounds[event.table], event.round
        seated.pop(event.player, None)
        if round > self._rolled[event.table] and all(first > round for first in seated.values()):
            seated.update(dict.fromkeys(seated, round))


def _fields() -> dict[str, str]:
    """Every field of every event, and the type that it is read as."""
    fields = {"seq": "BIGINT", "event": "VARCHAR"}
    for kind in EVENTS:
        for field in msgspec.structs.fields(kind):
            is_count = field.type in (int, int | None) and field.name not in AMOUNTS
            fields[field.name] = "BIGINT" if is_count else "VARCHAR"
    return fields


def literal(path: Path) -> str:
    """A path of our own making, as SQL."""
    return "'{}'".format(str(path).replace("'", "''"))


def _exactly(value: str) -> str:
    refusal = f"CASE WHEN {value} IS NOT NULL THEN error('{_TOO_LARGE}') END"
    return f"coalesce(try_cast({value} AS DECIMAL(38, 0)), {refusal})"


def statements(folder: Path, chip: Fraction) -> Iterator[str]:
    """Amounts are read as text, so that one too large stops only the queries that use it."""
    fields = _fields()
    places = next((n for n in range(_MAX_PLACES + 1) if 10**n % chip.denominator == 0), None)

    def credits(chips: str) -> str:
        if places is None:
            return f"({_exactly(chips)}::DOUBLE * {chip.numerator} / {chip.denominator})"
        units, rest = divmod(int(chip * 10**places), 10**places)
        return f"{_exactly(chips)} * '{units}.{rest:0{places}}'::DECIMAL(38, {places})"

    def read(file: str, /, **types: str) -> str:
        return f"""read_json({literal(folder / file)}, format = 'newline_delimited',
            columns = {types}, hive_partitioning = false)"""

    yield "CREATE SCHEMA private"
    yield f"CREATE VIEW private.lines AS FROM {read(EVENTS_FILE, **fields)}"
    columns = ", ".join(
        '"table" AS table_number' if f == "table" else f'{_exactly(f) * (f in AMOUNTS)} "{f}"'
        for f in fields
    )
    yield f"CREATE VIEW events AS SELECT {columns} FROM private.lines"
    tables = read(TABLES_FILE, table_number="BIGINT", name="VARCHAR", game="VARCHAR")
    yield f"CREATE VIEW tables AS FROM {tables}"
    yield f"""CREATE VIEW rolls AS
        SELECT {_WHERE}, outcome, player FROM private.lines WHERE event = 'roll'"""
    yield f"""CREATE VIEW bets AS
        SELECT {_WHERE}, player, wager, {credits("stake")} AS stake, {credits("net")} AS net
        FROM private.lines WHERE event = 'settlement' AND (stays IS NULL OR net <> '0')"""
    yield f"""CREATE VIEW balances AS
        SELECT {_WHERE}, seq, player, {credits("change")} AS change, {credits("balance")} AS balance
        FROM private.lines WHERE event = 'balance'"""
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
        SELECT {_WHERE}, seq, player, {credits("amount")} AS amount, reason
        FROM private.lines WHERE event = 'transfer'"""
    yield f"""CREATE VIEW notes AS
        SELECT {_WHERE}, seq, player, level, text, fields::JSON AS fields
        FROM private.lines WHERE event = 'note'"""
    rounds = read(ROUNDS_FILE, session="BIGINT", player="VARCHAR", rounds="BIGINT")
    yield f"""CREATE VIEW sessions AS
        WITH visits AS (
            SELECT session, player,
                any_value("table") FILTER (event = 'arrival') AS table_number,
                any_value(kind) FILTER (event = 'arrival') AS kind,
                any_value(balance) FILTER (event = 'arrival') AS bankroll,
                any_value(balance) FILTER (event = 'departure') AS cashed_out,
                any_value(reason) FILTER (event = 'departure') AS ending,
                any_value(time) FILTER (event = 'arrival') AS arrived,
                any_value(time) FILTER (event = 'departure') AS departed,
                min(seq) AS first_seq,
                sum(CASE event WHEN 'bet' THEN {credits("stake")}
                    WHEN 'take_down' THEN -{credits("stake")} ELSE 0 END) AS staked,
                arg_max(balance, seq) FILTER (event IN ('departure', 'balance')) AS last_balance
            FROM private.lines
            WHERE event IN ('arrival', 'bet', 'take_down', 'balance', 'departure')
            GROUP BY session, player
        ), played AS (
            SELECT session, player, sum(rounds)::BIGINT AS rounds FROM {rounds} GROUP BY ALL
        ), ended AS (
            SELECT *, CASE WHEN cashed_out IS NOT NULL THEN last_balance END AS closing
            FROM visits LEFT JOIN played USING (session, player)
        )
        SELECT session, table_number, player, kind,
            {credits("e.bankroll")} AS bankroll, {credits("closing")} AS final_balance,
            {credits("closing")} - {credits("e.bankroll")} AS net, staked,
            rounds, ending, arrived, departed
        FROM ended e ORDER BY session, first_seq"""
