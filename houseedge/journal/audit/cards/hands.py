"""The cards on a table, and the steps in which a referee says what the rules call for next."""

from collections.abc import Generator, Mapping
from typing import NamedTuple

import attrs


class Stake(NamedTuple):
    """A bet as it stood when the deal began. A spot that nobody has bet on has no `player`."""

    player: str | None = None
    wager: str | None = None
    chips: int = 0


NO_STAKE = Stake()


@attrs.define(eq=False)
class Hand:
    """A hand of a `spot`, or with none, the house's hand that `to` names.

    `number` tells a spot's split hands apart. `face_down` holds positions in `cards`.
    """

    to: str
    spot: int | None = None
    stake: Stake = NO_STAKE
    number: int = 0
    cards: list[str] = attrs.Factory(list)
    face_down: list[int] = attrs.Factory(list)
    actions: list[str] = attrs.Factory(list)
    split: bool = False


class Deal(NamedTuple):
    """The next line must deal a card to this hand."""

    hand: Hand
    face_down: bool = False


class Ask(NamedTuple):
    """The next line must be one of these actions."""

    hand: Hand
    actions: tuple[str, ...]


class Verdict(NamedTuple):
    """The outcome that the roll must name, and the chips that each bet wins."""

    outcome: str
    nets: Mapping[Stake, int]


Steps = Generator[Deal | Ask, None, Verdict]
"""One round. By the time it is resumed, the card or the action has been added to the hand."""
