"""What the agents say to each other, and the mailboxes that carry it.

Each agent is a SimPy process that reads its own mailbox. Messages are served in the order sent,
which is part of what a seed gives when several tables act at the same moment.
"""

from collections import deque
from collections.abc import Generator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import attrs
import simpy

from games.game import Outcome
from games.settlement import Bets, Settled

if TYPE_CHECKING:  # a seat has a mailbox, so this import would be circular
    from agents.table import Seat

Steps = Generator[simpy.Event, Any, None]
"""A SimPy process, or a part of one."""
Message = TypeVar("Message")


class Mailbox(Generic[Message]):
    """A queue with one reader. Unlike a `simpy.Store`, it never makes the sender wait."""

    def __init__(self, env: simpy.Environment) -> None:
        self._env = env
        self._letters: deque[tuple[Message, simpy.Event | None]] = deque()
        self._reader: simpy.Event | None = None
        self._sender: simpy.Event | None = None

    def tell(self, message: Message) -> None:
        """Send a message that needs no reply."""
        self._post(message, None)

    def ask(self, message: Message) -> simpy.Event:
        """Send a message. The event brings the reply."""
        self._post(message, reply := simpy.Event(self._env))
        return reply

    def next(self) -> simpy.Event:
        """For the reader: an event that brings the next message."""
        event = simpy.Event(self._env)
        if self._letters:
            message, self._sender = self._letters.popleft()
            return event.succeed(message)
        self._reader = event
        return event

    def reply(self, answer: object = None) -> None:
        """For the reader: answer the message last read."""
        assert self._sender, "nobody is waiting for a reply"
        self._sender.succeed(answer)

    def _post(self, message: Message, sender: simpy.Event | None) -> None:
        if reader := self._reader:
            self._reader, self._sender = None, sender
            reader.succeed(message)
        else:
            self._letters.append((message, sender))


# From the Croupier to a Player


@attrs.define
class PlaceYourBets:
    """Betting has opened. The Player leaves an order at their seat."""


@attrs.define
class StartAgain:
    """The table's rules restart the strategy. The reply is its new order."""


@attrs.define
class RoundOver:
    """How the round went for this player, in chips. The Bank has paid by now."""

    net: int
    settled: list[Settled]
    outcome: Outcome
    pool: Bets | None = None
    """At a pooled game, what the whole table had on each wager."""
    ends_span: bool = False
    """Whether it was the last round of a shoe, or of a shooter."""


@attrs.define
class Goodbye:
    """The player's account is closed, and the seat is free."""


ToPlayer = PlaceYourBets | StartAgain | RoundOver | Goodbye


# To the Bank


@attrs.define
class OpenAccount:
    """From a Player who has arrived."""

    seat: "Seat"


@attrs.define
class MoveBets:
    """Chips to put on each wager, or to take off if negative. The reply lists those refused."""

    seat: "Seat"
    moves: list[tuple[str, int]]


@attrs.define
class Payout:
    """What a roll did to each of one player's bets, and the bets that it left standing."""

    seat: "Seat"
    settled: list[Settled]
    standing: dict[str, int]


@attrs.define
class SettleRound:
    """From the Croupier, after a roll."""

    payouts: list[Payout]


@attrs.define
class CloseAccount:
    """From the Croupier, for a player who is leaving."""

    seat: "Seat"


ToBank = OpenAccount | MoveBets | SettleRound | CloseAccount


@attrs.define
class RefusedBet:
    wager: str
    chips: int
    reason: str
