"""Everything that happens at a table, as frozen records. Amounts are whole chips."""

from collections.abc import Callable

import msgspec


class Event(msgspec.Struct, frozen=True, gc=False, tag_field="event"):
    """Where and when: simulated milliseconds, and the round as the table counts it."""

    time: int
    session: int
    table: int
    round: int


class Arrival(Event, frozen=True, tag="arrival"):
    """A player sits down. `kind` names the terms of the visit; credit of None is unlimited."""

    player: str
    kind: str
    seat: int
    balance: int
    credit: int | None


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


class Roll(Event, frozen=True, tag="roll"):
    outcome: str


class Settlement(Event, frozen=True, tag="settlement"):
    """A bet is paid, lost, pushed or moved. One that the roll leaves alone has no record."""

    player: str
    wager: str
    stake: int
    net: int
    stays: str | None


class BalanceChange(Event, frozen=True, tag="balance"):
    """Follows each bet, take-down or settlement that moves a player's money."""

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


Recorder = Callable[[Event], object]
Stamp = tuple[int, int, int, int]
"""The four fields that every event starts with."""
