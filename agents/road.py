"""Baccarat's scoreboard, for a strategy to keep."""

from itertools import groupby

from agents.view import Result
from games.baccarat import BANKER, PLAYER
from games.errors import InputError, quote
from games.spellings import words

RED, BLUE = words("red", "blue")
_BANKER, _PLAYER = 1, 2


class Road:
    """The Big Road of one shoe, and its three derived roads. Ties leave no mark on them.

    A derived road's mark is `red` if the Big Road repeats the column one, two or three before,
    and otherwise `blue`. A long column counts as one, however a display would bend it.

    Attributes:
        winners: The winner of each coup that was no tie: `banker` or `player`.
        streak: The depth of the Big Road's last column, or 0 at the start of a shoe.
        big_eye_boy: The marks that compare with one column before.
        small_road: The same for two columns.
        cockroach_pig: The same for three.

    >>> road = Road()
    >>> for winner in ["banker", "banker", "tie", "player", "player", "player"]:
    ...     road.add(winner)
    >>> road.big_road, road.big_eye_boy
    ([['banker', 'banker'], ['player', 'player', 'player']], ['red', 'blue'])
    >>> road.ask("player")
    ('red', None, None)
    """

    _histories = ("winners", "big_eye_boy", "small_road", "cockroach_pig")
    """The lists that only grow. A trace keeps as many of their last items as are read."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        """Start a new shoe."""
        self.winners: list[str] = []
        self.big_eye_boy: list[str] = []
        self.small_road: list[str] = []
        self.cockroach_pig: list[str] = []
        self.streak = self._side = 0
        self._one_back = self._two_back = self._three_back = 0

    def update(self, result: Result) -> None:
        """Add a round's coup, or `clear` the road if the shoe is now shuffled."""
        if result.shuffled:
            self.clear()
        else:
            self.add(result.outcome)

    def add(self, coup: object) -> None:
        """Add a `Coup`, or just its winner."""
        if not (side := _side_of(coup)):
            return
        roads = self.big_eye_boy, self.small_road, self.cockroach_pig
        for road, mark in zip(roads, self._marks(side), strict=True):
            if mark is not None:
                road.append(mark)
        self.winners.append(BANKER if side == _BANKER else PLAYER)
        if side != self._side:
            self._three_back, self._two_back = self._two_back, self._one_back
            self._one_back, self.streak, self._side = self.streak, 0, side
        self.streak += 1

    def ask(self, winner: str) -> tuple[str | None, ...]:
        """The mark that this winner would add to each derived road, or None for no mark."""
        return self._marks(side) if (side := _side_of(winner)) else (None, None, None)

    @property
    def big_road(self) -> list[list[str]]:
        """Its columns, each a run of one winner. A strategy that reads this is not compiled."""
        return [list(column) for _, column in groupby(self.winners)]

    def _marks(self, side: int) -> tuple[str | None, ...]:
        """To be as deep as the earlier column is to repeat it, so going deeper breaks it."""
        level, uneven = (BLUE, RED) if side == self._side else (RED, BLUE)
        marks = [
            None if not depth else level if depth == self.streak else uneven
            for depth in (self._one_back, self._two_back, self._three_back)
        ]
        return marks[0], marks[1], marks[2]


def _side_of(coup: object) -> int:
    if coup == "banker":
        return _BANKER
    if coup == "player":
        return _PLAYER
    if coup == "tie":
        return 0
    raise InputError(f"a road takes banker, player, tie or a coup of baccarat, not {quote(coup)}")
