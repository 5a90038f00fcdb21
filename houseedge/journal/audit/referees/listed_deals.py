"""The referee of a user's small game, whose header lists every way in which one spot is dealt."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import msgspec

from games.errors import InputError, quote
from games.money import exact
from houseedge.journal.audit.referees.interface import (
    Ask,
    AuditedHand,
    Deal,
    Stake,
    Steps,
    Verdict,
)
from houseedge.journal.schema import Expected

_RANKS, _SUITS = "A23456789TJQK", "shdc"


class _Card(msgspec.Struct, tag="card"):
    to: str | None
    hand: int
    face_down: bool
    next: list[int | None]


class _Action(msgspec.Struct, tag="action"):
    hand: int
    next: dict[str, int]


class _End(msgspec.Struct, tag="end"):
    outcome: str
    pays: dict[str, str]


Listed = list[_Card | _Action | _End]


class ListedDeals:
    """Each step leads only to earlier ones, so a round begins at the last and must end."""

    def __init__(self, steps: Listed, wagers: set[str]) -> None:
        if not steps or not all(_is_whole(*each, wagers) for each in enumerate(steps)):
            raise InputError("a step of the card game's deals is incomplete, or leads nowhere")
        self._steps = steps
        self.pays: dict[str, Mapping[str, Fraction]] = {
            end.outcome: {w: Fraction(exact(odds, "net odds")) for w, odds in end.pays.items()}
            for end in steps
            if type(end) is _End
        }
        """The net odds of each wager, by the outcome's name."""

    def net(self, bet: Stake, outcome: str) -> int:
        return bet.chips * self.pays[outcome][str(bet.wager)] // 1

    def round(self, hands: list[AuditedHand], bets: Sequence[Stake]) -> Steps:
        stake, step = hands[0].stake if hands else Stake(), self._steps[-1]
        by_place: dict[tuple[str | None, int], AuditedHand] = {(None, 0): hands[0]} if hands else {}

        def hand_at(to: str | None, number: int) -> AuditedHand:
            if (to, number) not in by_place:
                new = AuditedHand("spot", 0, stake) if to is None else AuditedHand(to)
                new.number, by_place[to, number] = number, new
                hands.append(new)
            return by_place[to, number]

        while not isinstance(step, _End):
            if isinstance(step, _Action):
                yield Ask(hand := hand_at(None, step.hand), tuple(step.next))
                step = self._steps[step.next[hand.actions[-1]]]
                continue
            yield Deal(hand := hand_at(step.to, step.hand), step.face_down)
            card = hand.cards[-1]
            place = _SUITS.index(card[1]) * len(_RANKS) + _RANKS.index(card[0])
            if (following := step.next[place % len(step.next)]) is None:
                raise Expected(f"no {quote(card)}: the game's deals do not list it here")
            step = self._steps[following]
        nets = {bet: self.net(bet, step.outcome) for bet in bets}
        return Verdict(step.outcome, nets, [step.outcome])


def _is_whole(number: int, step: _Card | _Action | _End, wagers: set[str]) -> bool:
    if isinstance(step, _End):
        return step.pays.keys() == wagers
    if isinstance(step, _Action):
        return bool(step.next) and all(0 <= each < number for each in step.next.values())
    in_order = all(each is None or 0 <= each < number for each in step.next)
    return in_order and len(step.next) in (len(_RANKS), len(_RANKS) * len(_SUITS))
