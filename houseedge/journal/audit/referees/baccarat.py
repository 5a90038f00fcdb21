"""Punto banco's third cards and payouts, stated afresh."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Literal

import msgspec

from houseedge.journal.audit.referees.interface import (
    AuditedHand,
    CardReferee,
    Deal,
    Stake,
    Steps,
    Verdict,
)

_LESS_COMMISSION = Fraction(19, 20)
_POINTS = dict(zip("A23456789TJQK", (1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0), strict=True))
_BANKER_DRAWS_UP_TO = (3, 3, 4, 4, 5, 5, 6, 6, 2, 3)
"""By the points of the player's third card."""


def _points(cards: Iterable[str]) -> int:
    return sum([_POINTS[card[0]] for card in cards]) % 10


class BaccaratReferee(msgspec.Struct, frozen=True):
    """Made from the header's settings."""

    variant: Literal["standard", "no-commission", "ez"]

    @property
    def spot_wagers(self) -> Sequence[str]:
        return ()

    @property
    def costs(self) -> Mapping[str, Fraction]:
        return {}

    @property
    def most_won(self) -> Mapping[str, Fraction]:
        banker = _LESS_COMMISSION if self.variant == "standard" else 1
        most = {"banker": banker, "player": 1, "tie": 8, "banker-pair": 11, "player-pair": 11}
        most |= {"dragon-7": 40, "panda-8": 25}
        most |= {"dragon-bonus-player": 30, "dragon-bonus-banker": 30}
        return {wager: Fraction(odds) for wager, odds in most.items()}

    def total(self, cards: Sequence[str], split: bool) -> str:
        return str(_points(cards))

    def round(self, hands: list[AuditedHand], bets: Sequence[Stake]) -> Steps:
        player, banker = hands[:] = AuditedHand("player"), AuditedHand("banker")
        yield from (Deal(player), Deal(banker)) * 2
        if max(_points(player.cards), _points(banker.cards)) < 8:
            limit = 5
            if _points(player.cards) <= 5:
                yield Deal(player)
                limit = _BANKER_DRAWS_UP_TO[_points(player.cards[2:])]
            if _points(banker.cards) <= limit:
                yield Deal(banker)
        return self._verdict(player, banker, bets)

    def _verdict(self, player: AuditedHand, banker: AuditedHand, bets: Sequence[Stake]) -> Verdict:
        total = _points(banker.cards)
        lead = total - _points(player.cards)
        six, dragon = lead > 0 and total == 6, lead > 0 and (total, len(banker.cards)) == (7, 3)
        odds: dict[str | None, int | Fraction]
        if not lead:
            name, odds = "tie", {"tie": 8, "banker": 0, "player": 0}
        elif lead < 0:
            name, odds = "player", {"player": 1}
        else:
            name, odds = "banker" + "-6" * six + "-dragon-7" * dragon, {"banker": 1}
            if self.variant == "standard":
                odds["banker"] = _LESS_COMMISSION
            elif self.variant == "no-commission" and six:
                odds["banker"] = Fraction(1, 2)
            elif self.variant == "ez" and dragon:
                odds["banker"] = 0
        bonus = "dragon-bonus-banker" if lead > 0 else "dragon-bonus-player"
        if dragon:
            odds["dragon-7"] = 40
        if lead < 0 and (_points(player.cards), len(player.cards)) == (8, 3):
            odds["panda-8"] = 25
        if max(_points(player.cards[:2]), _points(banker.cards[:2])) < 8:
            odds[bonus] = (-1, -1, -1, -1, 1, 2, 4, 6, 10, 30)[abs(lead)]
        elif lead:
            odds[bonus] = 1
        else:
            odds["dragon-bonus-banker"] = odds["dragon-bonus-player"] = 0
        for hand in (player, banker):
            if hand.cards[0][0] == hand.cards[1][0]:
                name += f"+{hand.to}-pair"
                odds[f"{hand.to}-pair"] = 11
        paid = ((bet, odds.get(bet.wager, -1)) for bet in bets)
        return Verdict(name, {bet: bet.chips * o.numerator // o.denominator for bet, o in paid})


REFEREE: type[CardReferee] = BaccaratReferee
