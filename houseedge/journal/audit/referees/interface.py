"""What the audit asks of a family's referee, and the terms in which it answers."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

import attrs


class Stake(NamedTuple):
    """A bet as it stood when the deal began. A spot that nobody has bet on has no `player`."""

    player: str | None = None
    wager: str | None = None
    chips: int = 0


NO_STAKE = Stake()


@attrs.define(eq=False)
class AuditedHand:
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
    shared: Sequence[str] | None = ()
    """The common cards that count in it too. None if it has no value, as with discards."""

    @property
    def valued(self) -> list[str]:
        return [] if self.shared is None else [*self.cards, *self.shared]


class Deal(NamedTuple):
    """The next line must deal a card to this hand."""

    hand: AuditedHand
    face_down: bool = False


class Ask(NamedTuple):
    """The next line must be one of these actions."""

    hand: AuditedHand
    actions: tuple[str, ...]


class Verdict(NamedTuple):
    """The outcome that the roll must name, the chips that each bet wins, and each spot's result."""

    outcome: str
    nets: Mapping[Stake, int]
    results: Sequence[str] = ()


Steps = Generator[Deal | Ask, None, Verdict]
"""One round. By the time it is resumed, the card or the action has been added to the hand."""


class CardReferee(Protocol):
    """A card game's rules of play. msgspec makes it from the game's `settings` in the header.

    `spot_wagers`, `costs` and `most_won` are what the header's `cards` must say.
    """

    @property
    def spot_wagers(self) -> Sequence[str]: ...

    @property
    def costs(self) -> Mapping[str, Fraction]: ...

    @property
    def most_won(self) -> Mapping[str, Fraction]: ...

    def total(self, cards: Sequence[str], split: bool) -> str:
        """What a hand is worth, in words."""

    def round(self, hands: list[AuditedHand], bets: Sequence[Stake]) -> Steps:
        """`hands` holds one for each spot. The referee adds any others."""


class DescribedReferee(CardReferee, Protocol):
    """For a game whose rules of play are all in the header, and which has a new deck each round.

    Each player with any bet is dealt one hand.
    `deck` is in the order that a shuffle starts from. `cover` is how many first stakes a player
    needs, in order to bet on a spot.
    """

    deck: list[str]
    cover: int


class Paid(NamedTuple):
    """What a roll pays, in stakes, and whether it also wins what a jackpot's meter has grown by."""

    win: Fraction
    meter: bool = False


class RollReferee(Protocol):
    """For a game of one `wager` whose rolls are too many to list.

    `top_win` is the most that a finite bank sets aside for, in stakes, if the header gives it.
    `contribution` is the share of each stake that goes on a jackpot's meter, which machines with
    the same `link` share. `on_trust` says that the header cannot tell what a roll pays.
    """

    wager: str
    top_win: Fraction | None
    has_meter: bool
    contribution: Fraction
    link: str | None
    on_trust: bool

    def win(self, outcome: str, bits: Callable[[int], int] | None) -> Paid:
        """`bits` gives the round's draws, if there is a seed."""


class PoolReferee(Protocol):
    """For a game whose payouts depend on everyone's bets. The header lists its outcomes."""

    def shares(self, winner: str, table: Iterable[Mapping[str, int]]) -> dict[str, Fraction]:
        """What comes back for each chip on a wager, given each player's chips by wager."""


class SpotReferee(Protocol):
    """For `wagers` whose spots the header does not list. States and outcomes go by name."""

    @property
    def wagers(self) -> Sequence[str]: ...

    def __init__(self, description: Any, /) -> None: ...

    def is_open(self, state: str) -> bool: ...

    def ends_turn(self, state: str, outcome: str) -> bool:
        """Whether the dice pass to a new shooter."""

    def best_odds(self, spot: str) -> Fraction: ...

    def settle(self, state: str, spot: str, outcome: str) -> tuple[Fraction, str | None]:
        """The net odds, and the spot on which the bet then stands."""


class TargetReferee(Protocol):
    """For a game in which neither the wagers nor the outcomes are listed. No bet stands."""

    def __init__(self, description: Any, /) -> None: ...

    def drawn(self, bits: int) -> str:
        """The outcome that a round's draw gives."""

    def check(self, outcome: str) -> None:
        """Raise `Expected` if it cannot come up."""

    def odds(self, wager: str) -> Fraction | None:
        """The net odds of a win, or None if there is no such wager."""

    def wins(self, wager: str, outcome: str) -> bool: ...
