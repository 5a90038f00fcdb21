"""A blackjack table's settings, and the rules that follow from them. Each is stated here alone."""

import re
from fractions import Fraction

import attrs

from games.blackjack.hands import HandState
from games.errors import InputError, quote
from games.money import positive

STAND, HIT, DOUBLE, SPLIT, SURRENDER = ACTIONS = ("stand", "hit", "double", "split", "surrender")
INSURE = "insure"
INSURANCE_COST = Fraction(1, 2)
INSURANCE_PAYS = 2
SURRENDER_ODDS = Fraction(-1, 2)
DOUBLE_ON = {"any": None, "9-11": (9, 10, 11), "10-11": (10, 11)}


@attrs.frozen(kw_only=True, cache_hash=True)
class BlackjackRules:
    """The settings that bear on one round. `decks` is None for an infinite deck."""

    decks: int | None = 6
    soft17: str = "stand"
    pays: Fraction = Fraction(3, 2)
    double: str = "any"
    double_after_split: bool = True
    split_hands: int = 4
    resplit_aces: bool = False
    hit_split_aces: bool = False
    surrender: str = "none"
    peek: bool = True

    def __attrs_post_init__(self) -> None:
        if self.resplit_aces and self.split_hands < 3:
            raise InputError(
                f"resplit_aces needs a third hand, and split_hands is {self.split_hands}; "
                "raise split_hands, or leave out resplit_aces"
            )
        if self.hit_split_aces and self.split_hands < 2:
            raise InputError(
                "hit_split_aces needs a split, which split_hands=1 forbids; leave out one of them"
            )
        if self.surrender == "late" and not self.peek:
            raise InputError(
                "late surrender comes after the dealer's peek, and peek is false; "
                "use surrender=early, or leave out peek"
            )

    def allowed(self, hand: HandState, hands: int = 1) -> tuple[str, ...]:
        """What may be done with two or more cards, when their spot holds `hands` hands.

        Empty if there is nothing to decide: a hand stands by itself on 21.
        """
        if hand.total >= 21:
            return ()
        splits = hand.pair and hands < self.split_hands
        if hand.split_ace:
            splits = splits and self.resplit_aces
            if not self.hit_split_aces:
                return (STAND, SPLIT) if splits else ()
        totals = DOUBLE_ON[self.double]
        doubles = hand.size == 2 and (self.double_after_split or not hand.split)
        doubles = doubles and (totals is None or hand.total in totals)
        surrenders = self.surrender != "none" and hand.size == 2 and not hand.split
        open_to = (True, True, doubles, splits, surrenders)
        return tuple(action for action, is_open in zip(ACTIONS, open_to, strict=True) if is_open)

    def peeks_under(self, up: int) -> bool:
        """Whether the dealer looks for a natural before the hands are played."""
        return self.peek and up >= 10

    def dealer_hits(self, dealer: HandState) -> bool:
        return dealer.total < 17 or (dealer.total == 17 and dealer.soft and self.soft17 == "hit")

    def odds(self, hand: HandState, dealer: HandState) -> int | Fraction:
        """What a finished hand wins for each unit on it."""
        if hand.natural:
            return 0 if dealer.natural else self.pays
        if hand.bust or dealer.natural:
            return -1
        return 1 if dealer.bust else (hand.total > dealer.total) - (hand.total < dealer.total)


def read_odds(odds: object) -> Fraction:
    """
    >>> read_odds("6:5"), read_odds("3 to 2"), read_odds(1.5)
    (Fraction(6, 5), Fraction(3, 2), Fraction(3, 2))
    """
    try:
        won, *staked = (
            positive(part, "pays") for part in re.split(":|to", str(odds).lower(), maxsplit=1)
        )
        pays = Fraction(won, *staked)
    except InputError:
        pays = Fraction(0)
    if not 0 < pays <= 1000:
        raise InputError(f"pays must be odds such as 3:2 or 6:5, up to 1000:1, not {quote(odds)}")
    return pays
