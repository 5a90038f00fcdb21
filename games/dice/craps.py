"""Craps. The state is the point, or None before the come-out. A round is one roll."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from games.dice.throws import Throw, two_dice
from games.game import LOSS, PUSH, Game, Outcome, Payoff, State, name_as_words, shared_payoff
from games.money import Amount, Number, positive, tidy
from games.settings import switch, written
from games.spellings import bare, spelling

POINTS = (4, 5, 6, 8, 9, 10)
_THROWS = two_dice()
name_as_words(_THROWS)
_WAYS = {total: 6 - abs(total - 7) for total in range(2, 13)}
_TRUE_ODDS = {point: Fraction(_WAYS[7], _WAYS[point]) for point in POINTS}
_PLACE_BY_WAYS = {3: Fraction(9, 5), 4: Fraction(7, 5), 5: Fraction(7, 6)}
_COMMISSION = Fraction(1, 20)
_WIN = Payoff(1)
_ONE_ROLL = {
    "any-seven": {7: 4},
    "any-craps": {2: 7, 3: 7, 12: 7},
    "two": {2: 30},
    "three": {3: 15},
    "eleven": {11: 15},
    "twelve": {12: 30},
}
_NUMBERED = ("come", "come-odds", "dont-come", "dont-come-odds", "place", "buy", "lay")
_NICKNAMES = {
    "pass-line": "pass",
    "odds": "pass-odds",
    "dont-odds": "dont-pass-odds",
    "any-7": "any-seven",
    "yo": "eleven",
    **{str(total): name for name, pays in _ONE_ROLL.items() for total in pays if "any" not in name},
}
_POINT_ON = re.compile(r"(point|puck)?on|point\d*")
_POINT_OFF = re.compile(r"(point|puck)?off|com(e|ing)out(roll)?|nopoint")


class Craps(Game):
    """Bank craps. Each argument is a house rule.

    `odds` is the most that may be taken behind a line bet: `"3-4-5"`, or one multiple for every
    point. The most that may be laid is what would win that much. `field_12` is what the field
    pays on 12. The `..._on_come_out` rules say which bets work on a come-out roll; buy bets
    follow place bets, and lay bets always work. With `winners_stay`, a winning place, buy, lay
    or hardway bet is paid and stays up.
    """

    name = "craps"

    def __init__(
        self,
        odds: Number | str = "3-4-5",
        field_12: Number = 2,
        place_on_come_out: bool = False,
        come_odds_on_come_out: bool = False,
        dont_odds_on_come_out: bool = True,
        hardways_on_come_out: bool = True,
        winners_stay: bool = False,
    ) -> None:
        flat = None if str(odds).lower().rstrip("x") == "3-4-5" else positive(odds, "odds")
        self._most_odds = {point: flat or _WAYS[point] for point in POINTS}
        twelve = positive(field_12, "field_12")
        self._one_roll: dict[str, Mapping[int, Amount]] = {
            "field": {2: 2, 3: 1, 4: 1, 9: 1, 10: 1, 11: 1, 12: twelve},
            **_ONE_ROLL,
        }
        switches = {
            "place_on_come_out": place_on_come_out,
            "come_odds_on_come_out": come_odds_on_come_out,
            "dont_odds_on_come_out": dont_odds_on_come_out,
            "hardways_on_come_out": hardways_on_come_out,
            "winners_stay": winners_stay,
        }
        self._rules = {name: switch(value, name) for name, value in switches.items()}
        self._amounts = {
            "odds": "3-4-5" if flat is None else written(flat),
            "field_12": written(twelve),
        }
        lines = ("pass", "dont-pass", "pass-odds", "dont-pass-odds", "come", "dont-come")
        self._spots = {wager: (wager, 0) for wager in lines}
        self._spots |= {f"{kind}-{n}": (kind, n) for kind in _NUMBERED for n in POINTS}
        self._spots |= {f"hard-{n}": ("hard", n) for n in (4, 6, 8, 10)}
        self._spots |= {wager: (wager, 0) for wager in self._one_roll}
        self._payoffs: dict[tuple[State, str, str], Payoff] = {}

    @property
    def wagers(self) -> Sequence[str]:
        return tuple(self._spots)

    @property
    def settings(self) -> Mapping[str, Any]:
        return self._amounts | self._rules

    def outcomes(self, state: State = None) -> Mapping[Outcome, int]:
        return _THROWS

    def next_state(self, state: State, outcome: Outcome) -> State:
        assert isinstance(outcome, Throw)
        total = outcome.total
        if state is None:
            return total if total in POINTS else None
        return None if total in (7, state) else state

    def wager(self, name: object) -> str:
        if type(name) is str and name in self._spots:
            return name
        typed = re.sub(r"(?<=[a-z])(?=\d)", "-", re.sub("['\u2019]", "", spelling(name)))
        typed = _NICKNAMES.get(typed, typed)
        return typed if typed in self._spots else super().wager(name)

    def _state_hint(self, state: State, other: object) -> str | None:
        words = _POINT_OFF if state is None else _POINT_ON
        if isinstance(other, str) and words.fullmatch(bare(other)):
            return "the state is the point's number, or None when the point is off"
        return None

    def closed(self, state: State, wager: str) -> str | None:
        kind, number = self._spots[wager]
        if kind in ("pass", "dont-pass") and state is not None:
            return "the point is on; use come or dont-come"
        if kind in ("come", "dont-come") and number:
            return f"only a bet on {kind} moves there"
        if kind in ("come", "dont-come", "pass-odds", "dont-pass-odds") and state is None:
            return "there is no point yet"
        return None

    def backs(self, state: State, wager: str) -> tuple[str, Amount] | None:
        kind, number = self._spots[wager]
        if not kind.endswith("-odds"):
            return None
        point: Any = number or state
        most = self._most_odds.get(point, 0)
        if kind.startswith("dont") and most:
            most = tidy(most * _TRUE_ODDS[point])
        return wager.replace("-odds", ""), most

    def removable(self, state: State, wager: str) -> bool:
        return self._spots[wager][0] not in ("pass", "come")

    def origin(self, wager: str) -> str:
        kind = self._spots[wager][0]
        return kind if kind in ("come", "dont-come") else wager

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        key = state, wager, outcome.name
        if (known := self._payoffs.get(key)) is None:
            assert isinstance(outcome, Throw)
            known = self._payoffs[key] = self._decide(state, wager, outcome)
        return known

    def _decide(self, point: Any, wager: str, throw: Throw) -> Payoff:
        (kind, number), total = self._spots[wager], throw.total
        if kind in self._one_roll:
            return shared_payoff(self._one_roll[kind].get(total, -1))
        if "pass" in kind:
            number = point or 0
        against = kind.startswith(("dont", "lay"))
        if not number:
            moves_to = wager if "pass" in kind else f"{wager}-{total}"
            return PUSH if kind.endswith("-odds") else _first_roll(total, against, moves_to)
        off = point is None and not self._works_on_come_out(kind)
        if total not in (7, number) or (off and not kind.endswith("-odds")):
            return shared_payoff(0, wager)
        if off:
            return PUSH  # The bet in front is decided, so its odds come back.
        if (total == 7) != against or (kind == "hard" and len(set(throw.faces)) > 1):
            return LOSS
        stays = self._rules["winners_stay"] and kind in ("place", "buy", "lay", "hard")
        return shared_payoff(_odds(kind, number), wager if stays else None)

    def _works_on_come_out(self, kind: str) -> bool:
        rule = {
            "place": "place_on_come_out",
            "buy": "place_on_come_out",
            "come-odds": "come_odds_on_come_out",
            "dont-come-odds": "dont_odds_on_come_out",
            "hard": "hardways_on_come_out",
        }.get(kind)
        return rule is None or self._rules[rule]


def _first_roll(total: int, against: bool, moves_to: str) -> Payoff:
    if total in POINTS:
        return shared_payoff(0, moves_to)
    if against and total == 12:
        return PUSH
    return _WIN if (total in (7, 11)) != against else LOSS


@cache
def _odds(kind: str, number: int) -> Fraction:
    """What a bet pays that waits for its number or a seven."""
    true = _TRUE_ODDS[number]
    if kind.endswith("-odds"):
        return 1 / true if kind.startswith("dont") else true
    return {
        "place": _PLACE_BY_WAYS[_WAYS[number]],
        "buy": true - _COMMISSION,
        "lay": (1 - _COMMISSION) / true,
        "hard": Fraction(7 if number in (4, 10) else 9),
    }.get(kind, Fraction(1))
