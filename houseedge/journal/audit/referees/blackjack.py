"""Blackjack's deal, its legal actions and its payouts, stated afresh."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal

import msgspec

from houseedge.journal.audit.referees.interface import (
    Ask,
    AuditedHand,
    CardReferee,
    Deal,
    Stake,
    Steps,
    Verdict,
)

_PIPS = dict(zip("A23456789TJQK", (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10), strict=True))
_DOUBLES_ON = {"any": range(21), "9-11": range(9, 12), "10-11": range(10, 12)}
_HALF = Fraction(1, 2)
_ODDS = r"\A[1-9][0-9]{0,999}:[1-9][0-9]{0,999}\Z"


def _count(cards: Sequence[str]) -> tuple[int, bool]:
    """The total, and whether an ace counts 11 in it."""
    pips = [_PIPS[card[0]] for card in cards]
    hard = sum(pips)
    return (hard + 10, True) if hard <= 11 and 1 in pips else (hard, False)


def _total(hand: AuditedHand) -> int:
    return _count(hand.cards)[0]


def _natural(hand: AuditedHand) -> bool:
    return len(hand.cards) == 2 and not hand.split and _total(hand) == 21


class BlackjackReferee(msgspec.Struct, frozen=True, dict=True):
    """Made from the header's settings."""

    soft17: Literal["stand", "hit"]
    pays: Annotated[str, msgspec.Meta(pattern=_ODDS)]
    double: Literal["any", "9-11", "10-11"]
    double_after_split: bool
    split_hands: Literal[1, 2, 3, 4]
    resplit_aces: bool
    hit_split_aces: bool
    surrender: Literal["none", "late", "early"]
    peek: bool

    @property
    def spot_wagers(self) -> Sequence[str]:
        return ("hand", "hand-2", "hand-3", "hand-4", "hand-5", "hand-6", "hand-7")

    @property
    def costs(self) -> Mapping[str, Fraction]:
        return {"double": Fraction(1), "split": Fraction(1), "insure": _HALF}

    @property
    def most_won(self) -> Mapping[str, Fraction]:
        all_split = self.split_hands * (2 if self.double_after_split else 1)
        return dict.fromkeys(self.spot_wagers, max(self._natural_pays, Fraction(max(2, all_split))))

    @cached_property
    def _natural_pays(self) -> Fraction:
        return Fraction(self.pays.replace(":", "/"))

    def total(self, cards: Sequence[str], split: bool) -> str:
        total, soft = _count(cards)
        if total == 21:
            return "blackjack" if len(cards) == 2 and not split else "21"
        return f"{total}, bust" if total > 21 else f"soft {total}" if soft else str(total)

    def round(self, hands: list[AuditedHand], bets: Sequence[Stake]) -> Steps:
        """`hands` has one for each spot. The dealer's and the split ones are added to it."""
        firsts, dealer = list(hands), AuditedHand("dealer")
        hands.append(dealer)
        for hand in (*firsts, dealer, *firsts):
            yield Deal(hand)
        if self.peek:
            yield Deal(dealer, face_down=True)
        up = _PIPS[dealer.cards[0][0]]
        if self.surrender == "early" and self.peek and up in (1, 10):
            yield from (Ask(h, ("surrender", "decline")) for h in firsts if not _natural(h))
        if up == 1:
            yield from (
                Ask(h, ("insure", "decline")) for h in firsts if "surrender" not in h.actions
            )
        spots = [[hand] for hand in firsts]
        for spot in spots:
            if not _natural(dealer) and "surrender" not in spot[0].actions:
                yield from self._play(spot, hands)
        yield from self._dealer_draws(dealer, hands[:-1])
        return self._verdict(spots, dealer)

    def _play(self, spot: list[AuditedHand], table: list[AuditedHand]) -> Iterator[Deal | Ask]:
        """A split puts its second card beside the hand, to be played next."""
        for hand in spot:
            if hand.number:
                yield Deal(hand)
            while actions := self._actions(hand, len(spot)):
                yield Ask(hand, actions)
                action = hand.actions[-1]
                if action in ("stand", "surrender"):
                    break
                if action == "split":
                    half = AuditedHand("spot", hand.spot, hand.stake, cards=[hand.cards.pop()])
                    spot.insert(hand.number + 1, half)
                    table.insert(table.index(hand) + 1, half)
                    for number, each in enumerate(spot):
                        each.number, each.split = number, True
                yield Deal(hand)
                if action == "double":
                    break

    def _actions(self, hand: AuditedHand, hands: int) -> tuple[str, ...]:
        total, cards = _total(hand), hand.cards
        if total >= 21:
            return ()
        if len(cards) > 2:
            return ("stand", "hit")
        split_ace = hand.split and cards[0][0] == "A"
        splits = _PIPS[cards[0][0]] == _PIPS[cards[1][0]] and hands < self.split_hands
        split = ("split",) * (splits and (self.resplit_aces or not split_ace))
        if split_ace and not self.hit_split_aces:
            return ("stand", *split) if split else ()
        doubles = total in _DOUBLES_ON[self.double] and (self.double_after_split or not hand.split)
        surrenders = self.surrender != "none" and not hand.split
        return ("stand", "hit", *("double",) * doubles, *split, *("surrender",) * surrenders)

    def _dealer_draws(self, dealer: AuditedHand, hands: list[AuditedHand]) -> Iterator[Deal]:
        live = [hand for hand in hands if _total(hand) <= 21 and "surrender" not in hand.actions]
        if not all(map(_natural, live)):
            while _total(dealer) < 17 or (
                self.soft17 == "hit" and _count(dealer.cards) == (17, True)
            ):
                yield Deal(dealer)
        # With no hole card, a natural would still push another, and pay the insurance.
        could_be_natural = len(dealer.cards) == 1 and _total(dealer) >= 10
        if could_be_natural and (live or any("insure" in hand.actions for hand in hands)):
            yield Deal(dealer)

    def _odds(self, hand: AuditedHand, dealer: AuditedHand) -> int | Fraction:
        if "surrender" in hand.actions:
            return -_HALF
        if _natural(hand):
            return 0 if _natural(dealer) else self._natural_pays
        stakes, own, house = 1 + ("double" in hand.actions), _total(hand), _total(dealer)
        if own > 21 or _natural(dealer) or own < house <= 21:
            return -stakes
        return 0 if own == house else stakes

    def _verdict(self, spots: list[list[AuditedHand]], dealer: AuditedHand) -> Verdict:
        """The roll names the result of the first spot that has a stake, or else of the first."""
        nets, names = {}, []
        for spot in spots:
            first, odds = spot[0], sum([self._odds(hand, dealer) for hand in spot])
            name, net = _name(first, odds), first.stake.chips * odds // 1
            if "insure" in first.actions:
                name += ", insurance wins" if _natural(dealer) else ", insurance loses"
                net += first.stake.chips // 2 * (2 if _natural(dealer) else -1)
            names.append(name)
            nets[first.stake] = net
        staked = (name for name, spot in zip(names, spots, strict=True) if spot[0].stake.chips)
        return Verdict(next(staked, names[0]), nets, names)


def _name(first: AuditedHand, odds: int | Fraction) -> str:
    if "surrender" in first.actions:
        return "surrender"
    if not odds:
        return "push"
    if _natural(first):
        return "blackjack"
    size = max(odds, -odds)
    return ("win" if odds > 0 else "lose") + f" {size}" * (size > 1)


REFEREE: type[CardReferee] = BlackjackReferee
