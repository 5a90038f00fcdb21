"""What a Croupier and its Players share: the table, and what is said there."""

import attrs
import simpy

from agents.shoe import Shoe
from agents.streams import Rolls
from agents.visit import Ending
from games.game import Game, Outcome, State
from games.settlement import Settled

SECOND, MINUTE, HOUR, DAY = 1000, 60_000, 3_600_000, 86_400_000
"""The agents' clock counts milliseconds."""


@attrs.frozen
class Pace:
    """How long a round takes, in milliseconds: betting, then the roll and the payouts."""

    betting: int = 30 * SECOND
    settling: int = 30 * SECOND
    each_player: int = 0
    """Added to the settling time for each player seated."""


@attrs.define(eq=False)
class Table:
    """One table for one session. It closes after `last_round`, or at the time `closes`.

    `opens` and `seats` are for whoever shows players in. At a `screened` table, no player sees
    the others.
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
    screened: bool = False
    limits: tuple[int, int | None] = (1, None)
    """The minimum and the maximum for a newcomer, in chips."""
    shoe: Shoe | None = None
    """At a card table, it takes the place of `rolls`. Only the Croupier deals from it."""
    direct: bool = False
    """Whether the Croupier may call the other agents, where a message would come to the same.

    It needs a casino in which no process, subscriber or subclass of a user's can step in between.
    """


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
