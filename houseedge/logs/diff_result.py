"""What `diff` finds, and how it is put in words."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

import attrs

from games.money import show
from houseedge.display.blocks import Block, TextTable
from houseedge.display.numbers import counted, signed
from houseedge.display.results import Displayable
from houseedge.logs.diff_inputs import DifferingInput
from houseedge.logs.played_rounds import Play, PlayedRound
from houseedge.logs.rounds import PlayerVisit
from houseedge.logs.story_text import fate


@attrs.frozen
class FirstDifference:
    """The first round that differs, in a `Diff`.

    Attributes:
        session: The session's number.
        round: The round's number at its table; 0 if neither player met a roll.
        what: What differs first, in words.
        player_a: The player's name in A, or None if there is no such player.
        player_b: The same for B.
        a: The `PlayedRound` in A, or None if the player was not in it.
        b: The same for B.
    """

    session: int
    round: int
    what: str
    player_a: str | None
    player_b: str | None
    a: PlayedRound | None
    b: PlayedRound | None


@attrs.frozen(repr=False)
class Diff(Displayable):
    """Where the play of A and B first parts, from `diff`.

    Attributes:
        a: What A is: a log, or a player in one.
        b: What B is.
        same: Whether both have the same sessions, with the same play in every round.
        first: The `FirstDifference`, or None. It is in the lowest session that both have and that
            differs, or else in the lowest that only one has.
        sessions: How many sessions both have.
        inputs: A `DifferingInput` for each setting that is not the same in the two headers.
    """

    a: str
    b: str
    same: bool
    first: FirstDifference | None
    sessions: int
    inputs: tuple[DifferingInput, ...]

    def _describe(self) -> Iterator[Block]:
        yield f"A is {self.a}, and B is {self.b}."
        if first := self.first:
            yield f"They first part in session {first.session}, round {first.round}: {first.what}."
            yield ""
            yield TextTable(["", "A", "B"], _side_by_side(first), left=3)
        else:
            yield f"The play is the same in every round of {counted(self.sessions, 'session')}."
        yield ""
        if self.inputs:
            rows = [(each.name, each.a, each.b) for each in self.inputs]
            yield TextTable(["Inputs that differ", "A", "B"], rows, left=3)
        else:
            yield "No input differs, of those that both logs record."

    def __repr__(self) -> str:
        if self.first is None:
            return "<Diff: the same play>"
        return f"<Diff: session {self.first.session}, round {self.first.round}: {self.first.what}>"


def what_differs(plays: Sequence[Play | None], visits: Sequence[PlayerVisit | None]) -> str:
    """The earliest part of a round that is not the same for A and B."""
    a, b = plays
    for side, other, play, visit in zip("AB", "BA", plays, visits, strict=True):
        if visit is None:
            return f"only {other} has this player"
        if play is None and all(visits):
            played = counted(visit.rounds or 0, "round")
            return f"{side} has left after {played} ({visit.ending}), and {other} plays on"
    assert a
    assert b
    if a.round != b.round:
        return f"the player next plays in round {a.round} in A, and in round {b.round} in B"
    if a.bets != b.bets:
        return "the bets differ"
    for ours, theirs in zip_longest(a.deal, b.deal, fillvalue=("card",)):
        if ours != theirs:
            return f"the {'decisions' if ours[0] == theirs[0] == 'decision' else 'cards'} differ"
    if a.outcome != b.outcome:
        return "the outcomes differ"
    return "the payouts differ" if a.results != b.results else "the transfers differ"


_LINES: dict[str, Callable[[PlayedRound], list[str]]] = {
    "Changes": lambda played: list(played.changes),
    "Bets": lambda played: [
        f"{show(stake)} on {wager}" if stake > 0 else f"{show(-stake)} on {wager} taken down"
        for wager, stake in played.bets.items()
    ],
    "Hands": lambda played: [f"{name}: {hand}" for name, hand in played.hands.items()],
    "Outcome": lambda played: [played.outcome] if played.outcome else [],
    "Results": lambda played: [f"{show(r.stake)} on {r.wager} {fate(r)}" for r in played.results],
    "Net": lambda played: [signed(played.net)],
    "Transfers": lambda played: [signed(played.transferred)] if played.transferred else [],
    "Balance": lambda played: [show(played.balance)],
}


def _side_by_side(first: FirstDifference) -> list[list[object]]:
    sides = first.a, first.b
    rows: list[list[object]] = [["Player", first.player_a or "none", first.player_b or "none"]]
    rows.append(["Round", *(f"{s.round} at {s.table}" if s else "not played" for s in sides)])
    for heading, lines in _LINES.items():
        cells = [tuple(lines(played) or ["none"]) if played else ("",) for played in sides]
        if any(played and lines(played) for played in sides):
            rows.append([heading, *cells])
    return rows
