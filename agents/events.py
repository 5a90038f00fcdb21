"""Everything that happens at a table, as frozen records. Amounts are whole chips."""

from collections.abc import Callable
from typing import Any, Literal, Self

import msgspec


class Event(msgspec.Struct, frozen=True, gc=False, tag_field="event"):
    """Where and when: simulated milliseconds, and the round as the table counts it."""

    time: int
    session: int
    table: int
    round: int


class Arrival(Event, frozen=True, tag="arrival", omit_defaults=True):
    """A player sits down. `kind` names the terms of the visit; credit of None is unlimited.

    `leaves_at` is the time at which their stay is up, if it has a length.
    """

    player: str
    kind: str
    seat: int
    balance: int
    credit: int | None
    leaves_at: int | None = None


class Restart(Event, frozen=True, tag="restart"):
    """A strategy starts afresh, because its stake was `short` or `capped`."""

    player: str
    reason: str


class Adjustment(Event, frozen=True, tag="adjustment"):
    """The table's rules changed a stake. `asked` is in credits, as the strategy gave it."""

    player: str
    wager: str
    asked: str
    stake: int
    reason: str


class Refusal(Event, frozen=True, tag="refusal"):
    """A request was turned down."""

    player: str
    wager: str
    asked: str
    reason: str


class BetPlaced(Event, frozen=True, tag="bet"):
    player: str
    wager: str
    stake: int


class TakenDown(Event, frozen=True, tag="take_down"):
    """A standing bet goes back to the player undecided."""

    player: str
    wager: str
    stake: int


class Roll(Event, frozen=True, tag="roll", omit_defaults=True):
    """What came up: for the whole table, or for one `player` where each seat has its own."""

    outcome: str
    player: str | None = None


class Settlement(Event, frozen=True, tag="settlement"):
    """A bet is paid, lost, pushed or moved. One that the roll leaves alone has no record."""

    player: str
    wager: str
    stake: int
    net: int
    stays: str | None


class BalanceChange(Event, frozen=True, tag="balance"):
    """Follows each bet, action, take-down or settlement that moves a player's money."""

    player: str
    change: int
    balance: int


class Departure(Event, frozen=True, tag="departure"):
    player: str
    reason: str
    balance: int


class BankBroke(Event, frozen=True, tag="bank_broke"):
    """The house has too little left to take any bet."""

    reserve: int


LOBBY = -1
"""The `table` of an event that happens at none. Its `round` is 0."""


class Queued(Event, frozen=True, tag="queued"):
    """A visitor to a floor finds no seat, and waits for one."""

    player: str
    kind: str


class Lost(Event, frozen=True, tag="lost"):
    """A visitor leaves a floor without playing: `turned-away`, `gave-up` or `shut-out`."""

    player: str
    kind: str
    reason: str


class Transfer(Event, frozen=True, tag="transfer", omit_defaults=True):
    """A player is paid apart from any bet, or pays if the amount is negative.

    With no `counterparty` the other side is the house. Between two players, each has a record at
    their own table, and the payer's comes first.
    """

    player: str
    amount: int
    reason: str
    counterparty: str | None = None


class Note(Event, frozen=True, tag="note"):
    """A line from a strategy or a model. With no player, it is the casino's."""

    player: str | None
    level: str
    text: str
    fields: dict[str, str | int | float | bool | None]


class SampleTaken(Event, frozen=True, tag="sample"):
    """A model records a value of one of its series."""

    series: str
    value: float


class CreditChange(Event, frozen=True, tag="credit"):
    player: str
    credit: int | None


class LimitsChange(Event, frozen=True, tag="limits"):
    """New limits for everyone at the table, from this round on."""

    table_min: int
    table_max: int | None


class Move(Event, frozen=True, tag="move"):
    """A player takes a seat at another table, whose round and limits these are."""

    player: str
    to_table: int
    to_round: int
    seat: int
    table_min: int
    table_max: int | None


class ChosenRolls(Event, frozen=True, tag="chosen_rolls"):
    """From here on in this session, the table's rolls are its Croupier's and not the seed's."""


class Closing(Event, frozen=True, tag="closing"):
    """In this session the table closes at another time than the header's, or with None never."""

    closes: int | None


class Resume(Event, frozen=True, tag="resume"):
    """Recorded play goes on from another point of its record: in this `state`, on any shoe."""

    state: int


class Shuffle(Event, frozen=True, tag="shuffle"):
    """Before a round's bets, a new `shoe`, counted from 1. Within a round, only its `discards`."""

    shoe: int
    discards: bool


class CardDealt(Event, frozen=True, tag="card"):
    """A card goes `to` a `spot`, or to a hand of the house's such as the `dealer`.

    Spots are numbered from 0 in each round, in the order dealt, and `hand` tells split hands apart.
    A spot with no `player` and no `wager` has no stake on it.
    """

    player: str | None
    wager: str | None
    spot: int | None
    hand: int
    to: str
    card: str
    face_down: bool


class Action(Event, frozen=True, tag="action"):
    """A decision on a hand. `stake` is what it adds to the bet."""

    player: str | None
    wager: str | None
    spot: int
    hand: int
    action: str
    stake: int


class Terms(msgspec.Struct, frozen=True, omit_defaults=True):
    """The rules for one kind of player. An arrival names its kind. No `count` means Hi-Lo.

    `built_in` says that `strategy` and its `arguments` are all that it takes to build it again.
    Logs before format 3 have neither.
    """

    strategy: str
    table_min: int
    table_max: int | None
    bankroll: int
    credit: int | None
    rounds: int | None
    when_short: Literal["all-in", "restart", "stop"]
    when_capped: Literal["cap", "restart", "stop"]
    stop_win: int | None
    stop_loss: int | None
    count: str | None = None
    arguments: dict[str, Any] | None = None
    built_in: bool = False
    shoes: int | None = None
    shooters: int | None = None


# A log's line is flat, and a struct cannot take fields from two parents.
_WithTerms: Any = msgspec.defstruct(
    "_WithTerms",
    [("kind", str), *((f.name, f.type, f.default) for f in msgspec.structs.fields(Terms))],
    bases=(Event,),
    frozen=True,
)


class NewTerms(_WithTerms, frozen=True, tag="terms", omit_defaults=True):  # type: ignore[misc, call-arg]
    """For the rest of the session, the `Terms` of a `kind` of player, in place of the header's."""

    @classmethod
    def before(cls, arrival: Arrival, terms: Terms) -> Self:
        at = arrival.time, arrival.session, arrival.table, arrival.round
        return cls(*at, arrival.kind, *msgspec.structs.astuple(terms))

    @property
    def terms(self) -> Terms:
        return Terms(*(getattr(self, name) for name in Terms.__struct_fields__))


Recorder = Callable[[Event], object]
Stamp = tuple[int, int, int, int]
"""The four fields that every event starts with."""


def both(first: Recorder | None, second: Recorder) -> Recorder:
    """A recorder that tells one and then the other."""
    return second if first is None else lambda event: (first(event), second(event))


AMOUNTS = frozenset(
    "stake net change balance credit reserve amount bankroll "
    "table_min table_max stop_win stop_loss".split()
)
"""The fields that hold chips. An event's other integers are counts."""
