"""Casino War's deal and payouts, stated afresh."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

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

_HALVES_WON = {"win": 2, "lose": -2, "surrender": -1, "war won": 2, "war lost": -4}


def _result(hand: AuditedHand, dealer: AuditedHand) -> str:
    if hand.actions == ["surrender"]:
        return "surrender"
    last = len(hand.cards) - 1
    own, other = ("23456789TJQKA".index(each.cards[last][0]) for each in (hand, dealer))
    if hand.actions:
        return "war lost" if own < other else "war won"
    return "lose" if own < other else "win"


class WarReferee(msgspec.Struct, frozen=True):
    @property
    def spot_wagers(self) -> Sequence[str]:
        return ("hand",)

    @property
    def costs(self) -> Mapping[str, Fraction]:
        return {"war": Fraction(1)}

    @property
    def most_won(self) -> Mapping[str, Fraction]:
        return {"hand": Fraction(1), "tie": Fraction(10)}

    def total(self, cards: Sequence[str], split: bool) -> str:
        return cards[-1][0] if cards else ""

    def round(self, hands: list[AuditedHand], bets: Sequence[Stake]) -> Steps:
        spots, dealer = hands[:], AuditedHand("dealer")
        hands.append(dealer)
        yield from map(Deal, hands)
        for hand in spots:
            if hand.cards[0][0] == dealer.cards[0][0]:
                yield Ask(hand, ("war", "surrender"))
                if hand.actions == ["war"]:
                    yield Deal(hand)
        if any(hand.cards[1:] for hand in spots):
            yield Deal(dealer)
        results = [_result(hand, dealer) for hand in spots]
        by_player = {hand.stake.player: result for hand, result in zip(spots, results, strict=True)}
        nets = {}
        for bet in bets:
            result = by_player.get(bet.player, results[0])
            on_a_tie = -2 if result in ("win", "lose") else 20
            nets[bet] = bet.chips * (on_a_tie if bet.wager == "tie" else _HALVES_WON[result]) // 2
        return Verdict(results[0], nets, results)


REFEREE: type[CardReferee] = WarReferee
