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
_DOUBLES_ON = {"any": range(21), "9-11": range(9, 12), "10-11": range(10, 12), "none": ()}
_SIDE_BETS = {"21+3": "plus3_", "perfect-pairs": "pair_", "lucky-ladies": "ladies_"}
"""How the names of each one's pays begin."""
_HALF = Fraction(1, 2)
_ODDS = r"\A[1-9][0-9]{0,999}:[1-9][0-9]{0,999}\Z"
_Pay = Annotated[int, msgspec.Meta(ge=1)]
_RUNS = [set("A23456789TJQKA"[start : start + 3]) for start in range(12)]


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
    double: Literal["any", "9-11", "10-11", "none"]
    double_after_split: bool
    split_hands: Literal[1, 2, 3, 4]
    resplit_aces: bool
    hit_split_aces: bool
    surrender: Literal["none", "late", "early", "early-ten"]
    peek: bool | Literal["ace"]
    original_bets_only: bool = False
    charlie: Literal[5, 6, 7] | None = None
    plus3_flush: _Pay = 9
    plus3_straight: _Pay = 9
    plus3_trips: _Pay = 9
    plus3_straight_flush: _Pay = 9
    plus3_suited_trips: _Pay = 9
    pair_mixed: _Pay = 6
    pair_coloured: _Pay = 12
    pair_perfect: _Pay = 25
    ladies_any: _Pay = 4
    ladies_suited: _Pay = 9
    ladies_matched: _Pay = 19
    ladies_queens: _Pay = 125
    ladies_natural: _Pay = 1000

    @property
    def spot_wagers(self) -> Sequence[str]:
        return ("hand", "hand-2", "hand-3", "hand-4", "hand-5", "hand-6", "hand-7")

    @property
    def costs(self) -> Mapping[str, Fraction]:
        return {"double": Fraction(1), "split": Fraction(1), "insure": _HALF}

    @property
    def most_won(self) -> Mapping[str, Fraction]:
        doubled = 1 if self.double == "none" else 2
        stakes = max(doubled, self.split_hands * (doubled if self.double_after_split else 1))
        most = dict.fromkeys(self.spot_wagers, max(self._natural_pays, Fraction(stakes)))
        for wager, prefix in _SIDE_BETS.items():
            pays = (getattr(self, n) for n in self.__struct_fields__ if n.startswith(prefix))
            most[wager] = Fraction(max(pays))
        return most

    @cached_property
    def _natural_pays(self) -> Fraction:
        return Fraction(self.pays.replace(":", "/"))

    def total(self, cards: Sequence[str], split: bool) -> str:
        total, soft = _count(cards)
        if self._is_charlie(cards):
            return f"{total}, Charlie"
        if total == 21:
            return "blackjack" if len(cards) == 2 and not split else "21"
        return f"{total}, bust" if total > 21 else f"soft {total}" if soft else str(total)

    def _is_charlie(self, cards: Sequence[str]) -> bool:
        return len(cards) == self.charlie and _count(cards)[0] <= 21

    def round(self, hands: list[AuditedHand], bets: Sequence[Stake]) -> Steps:
        """`hands` has one for each spot. The dealer's and the split ones are added to it."""
        firsts, dealer = list(hands), AuditedHand("dealer")
        hands.append(dealer)
        for hand in (*firsts, dealer, *firsts):
            yield Deal(hand)
        if self.peek:
            yield Deal(dealer, face_down=True)
        up = _PIPS[dealer.cards[0][0]]
        dealt = [(hand.cards[0], hand.cards[1]) for hand in firsts]
        peeks = up in {True: (1, 10), "ace": (1,), False: ()}[self.peek]
        surrenders = self.surrender != "none" and not (self.surrender == "early-ten" and up == 1)
        if peeks and surrenders and self.surrender != "late":
            yield from (Ask(h, ("surrender", "decline")) for h in firsts if not _natural(h))
        if up == 1:
            yield from (
                Ask(h, ("insure", "decline")) for h in firsts if "surrender" not in h.actions
            )
        spots = [[hand] for hand in firsts]
        for spot in spots:
            if not (peeks and _natural(dealer)) and "surrender" not in spot[0].actions:
                yield from self._play(spot, hands, surrenders)
        yield from self._dealer_draws(dealer, hands[:-1])
        side_nets = {}
        for bet in (bet for bet in bets if bet.wager in _SIDE_BETS):
            own = [n for n, hand in enumerate(firsts) if hand.stake.player == bet.player]
            staked = [n for n, hand in enumerate(firsts) if hand.stake.chips]
            cards = dealt[(own or staked or [0])[0]]
            side_nets[bet] = bet.chips * self._side_odds(bet.wager, *cards, dealer)
        verdict = self._verdict(spots, dealer)
        return verdict._replace(nets={**verdict.nets, **side_nets})

    def _side_odds(self, wager: str | None, one: str, other: str, dealer: AuditedHand) -> int:
        """The first prize that the cards make, from the top."""
        if wager == "21+3":
            ranks, suits = ({card[n] for card in (one, other, dealer.cards[0])} for n in (0, 1))
            flush, run, trips = len(suits) == 1, ranks in _RUNS, len(ranks) == 1
            prizes = [
                (trips and flush, self.plus3_suited_trips),
                (run and flush, self.plus3_straight_flush),
                (trips, self.plus3_trips),
                (run, self.plus3_straight),
                (flush, self.plus3_flush),
            ]
        elif wager == "perfect-pairs" and one[0] == other[0]:
            prizes = [
                (one == other, self.pair_perfect),
                ({one[1], other[1]} in ({"h", "d"}, {"s", "c"}), self.pair_coloured),
                (True, self.pair_mixed),
            ]
        elif wager == "lucky-ladies" and _count([one, other])[0] == 20:
            prizes = [
                (one == other == "Qh" and _natural(dealer), self.ladies_natural),
                (one == other == "Qh", self.ladies_queens),
                (one == other, self.ladies_matched),
                (one[1] == other[1], self.ladies_suited),
                (True, self.ladies_any),
            ]
        else:
            return -1
        return next((pay for made, pay in prizes if made), -1)

    def _play(
        self, spot: list[AuditedHand], table: list[AuditedHand], surrenders: bool
    ) -> Iterator[Deal | Ask]:
        """A split puts its second card beside the hand, to be played next."""
        for hand in spot:
            if hand.number:
                yield Deal(hand)
            while actions := self._actions(hand, len(spot), surrenders and not hand.split):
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

    def _actions(self, hand: AuditedHand, hands: int, surrenders: bool) -> tuple[str, ...]:
        total, cards = _total(hand), hand.cards
        if total >= 21 or self._is_charlie(cards):
            return ()
        if len(cards) > 2:
            return ("stand", "hit")
        split_ace = hand.split and cards[0][0] == "A"
        splits = _PIPS[cards[0][0]] == _PIPS[cards[1][0]] and hands < self.split_hands
        split = ("split",) * (splits and (self.resplit_aces or not split_ace))
        if split_ace and not self.hit_split_aces:
            return ("stand", *split) if split else ()
        doubles = total in _DOUBLES_ON[self.double] and (self.double_after_split or not hand.split)
        return ("stand", "hit", *("double",) * doubles, *split, *("surrender",) * surrenders)

    def _dealer_draws(self, dealer: AuditedHand, hands: list[AuditedHand]) -> Iterator[Deal]:
        live = [hand for hand in hands if _total(hand) <= 21 and "surrender" not in hand.actions]
        live = [hand for hand in live if not self._is_charlie(hand.cards)]
        if not all(map(_natural, live)):
            while _total(dealer) < 17 or (
                self.soft17 == "hit" and _count(dealer.cards) == (17, True)
            ):
                yield Deal(dealer)
        # With no hole card, a natural would still push another, and pay the insurance. It may
        # also return the doubles and splits that have bust.
        could_be_natural = len(dealer.cards) == 1 and _total(dealer) >= 10
        waiting = {"insure", "double", "split"} if self.original_bets_only else {"insure"}
        if could_be_natural and (live or any(waiting.intersection(h.actions) for h in hands)):
            yield Deal(dealer)

    def _odds(self, hand: AuditedHand, dealer: AuditedHand) -> int | Fraction:
        if "surrender" in hand.actions:
            return -_HALF
        if _natural(hand):
            return 0 if _natural(dealer) else self._natural_pays
        if self._is_charlie(hand.cards):
            return 1
        stakes, own, house = 1 + ("double" in hand.actions), _total(hand), _total(dealer)
        if own > 21 or _natural(dealer) or own < house <= 21:
            return -stakes
        return 0 if own == house else stakes

    def _verdict(self, spots: list[list[AuditedHand]], dealer: AuditedHand) -> Verdict:
        """The roll names the result of the first spot that has a stake, or else of the first."""
        nets, names = {}, []
        for spot in spots:
            first, odds = spot[0], sum([self._odds(hand, dealer) for hand in spot])
            if self.original_bets_only and _natural(dealer) and odds < -1:
                odds = -1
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
