"""What a Croupier and its Players share: the table, a seat at it, and what is said there."""

from collections.abc import Callable

import attrs
import simpy

from agents.asking import Order
from agents.ledger import PlayerAccount
from agents.mailbox import Mailbox
from agents.rules import Rules
from agents.streams import Rolls
from agents.visit import Ending
from games.game import Game, Outcome, State
from games.settlement import Settled


@attrs.frozen
class Pace:
    """How long a round takes, in milliseconds: betting, then the roll and the payouts."""

    betting: int = 30_000
    settling: int = 30_000
    each_player: int = 0
    """Added to the settling time for each player seated."""


@attrs.frozen
class Table:
    """One table for one session. It closes after `last_round`, or at the time `closes`.

    `opens` and `seats` are for a floor's Host, who sends nobody too early or to a full table.
    """

    game: Game
    rolls: Rolls
    session: int = 0
    number: int = 0
    pace: Pace = Pace()
    last_round: int | None = None
    opens: int = 0
    closes: int | None = None
    seats: int = 1


@attrs.define
class PlaceYourBets:
    state: State


@attrs.define
class StartAfresh:
    """The strategy must restart. `reply` brings its new order."""

    state: State
    reply: simpy.Event


@attrs.define
class RoundOver:
    net: int
    settled: list[Settled]
    outcome: Outcome


@attrs.define
class Farewell:
    ending: Ending
    balance: int


Call = PlaceYourBets | StartAfresh | RoundOver | Farewell


@attrs.define(eq=False)
class Seat:
    """A player's place at the table."""

    number: int
    account: PlayerAccount
    rules: Rules
    inbox: Mailbox[Call]
    blame: Callable[[Exception], Exception]
    """Turns a fault in an order into an error that names the player's strategy."""
    order: Order | None = None
    order_arrives: int = 0
    staked: int = 0
    missed: int = 0
    """Rounds in which the player's bets came too late."""
    leaving: Ending | None = None
    """Once set, the player makes no new bets, and goes when none stands."""
