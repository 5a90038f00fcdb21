"""Red Dog's deal and payouts, stated afresh."""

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

_ORDER = "23456789TJQKA"


def _between(cards: Sequence[str]) -> str:
    low, high = sorted(_ORDER.index(card[0]) for card in cards[:2])
    return _ORDER[low + 1 : high]


class RedDogReferee(msgspec.Struct, frozen=True):
    @property
    def spot_wagers(self) -> Sequence[str]:
        return ("hand",)

    @property
    def costs(self) -> Mapping[str, Fraction]:
        return {"double": Fraction(1)}

    @property
    def most_won(self) -> Mapping[str, Fraction]:
        return {"hand": Fraction(11)}

    def total(self, cards: Sequence[str], split: bool) -> str:
        return f"spread {len(_between(cards))}" if cards[1:] else ""

    def round(self, hands: list[AuditedHand], bets: Sequence[Stake]) -> Steps:
        spots, board, odds = hands[:], AuditedHand("board"), 0
        hands.append(board)
        yield from (Deal(board), Deal(board))
        if winning := _between(board.cards):
            yield from (Ask(hand, ("stay", "double")) for hand in spots)
            yield Deal(board)
            odds = (0, 5, 4, 2, 1)[min(len(winning), 4)] if board.cards[2][0] in winning else -1
        elif board.cards[0][0] == board.cards[1][0]:
            yield Deal(board)
            odds = 11 if board.cards[2][0] == board.cards[0][0] else 0
        won = [odds * (1 + hand.actions.count("double")) for hand in spots]
        results = [f"win {n}" if n > 0 else f"lose {-n}" if n else "push" for n in won]
        nets = {hand.stake: hand.stake.chips * n for hand, n in zip(spots, won, strict=True)}
        return Verdict(results[0], nets, results)


REFEREE: type[CardReferee] = RedDogReferee
