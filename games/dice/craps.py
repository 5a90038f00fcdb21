"""Craps. The state is the point, or None before the come-out. A round is one roll."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import takewhile
from typing import Any

from games.dice.bonus_bets import NEEDS, WAYS, BonusBet
from games.dice.throws import Throw, two_dice
from games.game import LOSS, PUSH, Game, Outcome, Payoff, State, name_as_words, shared_payoff
from games.money import Amount, Number, positive, tidy
from games.settings import choice, switch, written
from games.spellings import bare, spelling

POINTS = (4, 5, 6, 8, 9, 10)
_SMALL, _TALL = (2, 3, 4, 5, 6), (8, 9, 10, 11, 12)
_THROWS = two_dice()
name_as_words(_THROWS)
_TRUE_ODDS = {total: Fraction(WAYS[7], ways) for total, ways in WAYS.items()}
_PLACE_BY_WAYS = {1: "11/2", 2: "11/4", 3: "9/5", 4: "7/5", 5: "7/6"}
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
_SHARED_AMONG = {
    "horn": ("two", "three", "eleven", "twelve"),
    "world": ("two", "three", "eleven", "twelve", "any-seven"),
    "c-and-e": ("any-craps", "eleven"),
}
_NUMBERED = ("come", "come-odds", "dont-come", "dont-come-odds", "place", "buy", "lay")
_NICKNAMES = {
    "pass-line": "pass",
    "odds": "pass-odds",
    "dont-odds": "dont-pass-odds",
    "any-7": "any-seven",
    "yo": "eleven",
    "whirl": "world",
    **dict.fromkeys(("c&e", "c-&-e"), "c-and-e"),
    **{f"hop-{b}-{a}": f"hop-{a}-{b}" for b in range(2, 7) for a in range(1, b)},
    **{str(total): name for name, pays in _ONE_ROLL.items() for total in pays if "any" not in name},
}
_POINT_ON = re.compile(r"(point|puck)?on|point\d*")
_POINT_OFF = re.compile(r"(point|puck)?off|com(e|ing)out(roll)?|nopoint")


class Craps(Game):
    """Bank craps. Each argument is a house rule.

    `odds` is the most that may be taken behind a line bet: `"3-4-5"`, or one multiple for every
    point. The most that may be laid is what would win that much. `..._on_come_out` rules
    say which bets work on a come-out roll; buy bets follow place bets, and lay bets always work.
    With `winners_stay`, a winning place, buy, lay or hardway bet is paid and stays up. At
    `crapless` craps every total but 7 is a point. With `commission="up-front"`, the stake of a buy
    or lay bet includes its commission. The other arguments are net odds.
    """

    name = "craps"
    _spans = "shooters"
    _unlisted = ("fire", "small", "tall", "all")

    def __init__(
        self,
        odds: Number | str = "3-4-5",
        field_12: Number = 2,
        place_on_come_out: bool = False,
        come_odds_on_come_out: bool = False,
        dont_odds_on_come_out: bool = True,
        hardways_on_come_out: bool = True,
        winners_stay: bool = False,
        crapless: bool = False,
        commission: str = "on-win",
        field_2: Number = 2,
        hop_easy: Number = 15,
        hop_hard: Number = 30,
        fire_4: Number = 24,
        fire_5: Number = 249,
        fire_6: Number = 999,
        small_pays: Number = 34,
        tall_pays: Number = 34,
        all_pays: Number = 175,
    ) -> None:
        flat = None if str(odds).lower().rstrip("x") == "3-4-5" else positive(odds, "odds")
        switches = {
            "place_on_come_out": place_on_come_out,
            "come_odds_on_come_out": come_odds_on_come_out,
            "dont_odds_on_come_out": dont_odds_on_come_out,
            "hardways_on_come_out": hardways_on_come_out,
            "winners_stay": winners_stay,
            "crapless": crapless,
        }
        amounts = {
            "field_2": field_2,
            "field_12": field_12,
            "hop_easy": hop_easy,
            "hop_hard": hop_hard,
            "fire_4": fire_4,
            "fire_5": fire_5,
            "fire_6": fire_6,
            "small_pays": small_pays,
            "tall_pays": tall_pays,
            "all_pays": all_pays,
        }
        self._rules = {name: switch(value, name) for name, value in switches.items()}
        self._pays = pays = {name: positive(value, name) for name, value in amounts.items()}
        self._odds = "3-4-5" if flat is None else written(flat)
        self._commission = choice(commission, "commission", ("on-win", "up-front"))
        self._points = points = _SMALL + _TALL if crapless else POINTS
        self._most_odds = {point: flat or WAYS[point] for point in points}
        self._one_roll: dict[str, Mapping[int, Amount]] = {
            "field": {2: pays["field_2"], 3: 1, 4: 1, 9: 1, 10: 1, 11: 1, 12: pays["field_12"]},
            **_ONE_ROLL,
            **{wager: _shared_among(parts) for wager, parts in _SHARED_AMONG.items()},
        }
        self._bonus_bets = {
            "fire": BonusBet("fire", points, {n: pays[f"fire_{n}"] for n in (4, 5, 6)}, True),
            "small": BonusBet("small", _SMALL, {5: pays["small_pays"]}),
            "tall": BonusBet("tall", _TALL, {5: pays["tall_pays"]}),
            "all": BonusBet("all", _SMALL + _TALL, {10: pays["all_pays"]}),
        }
        self._spots = _layout(points, list(self._one_roll), donts=not crapless)
        self._spots |= {wager: (wager, 0) for wager in self._bonus_bets}
        self._payoffs: dict[tuple[State, str, str], Payoff] = {}

    @property
    def wagers(self) -> Sequence[str]:
        return tuple(self._spots)

    @property
    def settings(self) -> Mapping[str, Any]:
        pays = {name: written(odds) for name, odds in self._pays.items()}
        return {"odds": self._odds, **self._rules, "commission": self._commission, **pays}

    def outcomes(self, state: State = None) -> Mapping[Outcome, int]:
        return _THROWS

    def next_state(self, state: State, outcome: Outcome) -> State:
        assert isinstance(outcome, Throw)
        total = outcome.total
        if state is None:
            return total if total in self._points else None
        return None if total in (7, state) else state

    def _ends_span(self, state: State, outcome: Outcome) -> bool:
        assert isinstance(outcome, Throw)
        return state is not None and outcome.total == 7

    def wager(self, name: object) -> str:
        if type(name) is str and name in self._spots:
            return name
        typed = re.sub(r"(?<=[a-z])(?=\d)", "-", re.sub("['\u2019]", "", spelling(name)))
        typed = _NICKNAMES.get(typed, typed)
        bonus = self._bonus_bets.get(typed.partition(NEEDS)[0])
        if typed in self._spots or (bonus and typed == bonus.spot(bonus.needs(typed))):
            return typed
        return super().wager(name)

    def wager_hint(self, name: object) -> str:
        if self._rules["crapless"] and bare(name).startswith("don"):
            return "there are no don't bets at crapless craps; bet on pass, or leave out crapless"
        return super().wager_hint(name)

    def _spot(self, wager: str) -> tuple[str, int]:
        """Its kind and its number, or 0."""
        return self._spots.get(wager) or (wager.partition(NEEDS)[0], 0)

    def _state_hint(self, state: State, other: object) -> str | None:
        words = _POINT_OFF if state is None else _POINT_ON
        if isinstance(other, str) and words.fullmatch(bare(other)):
            return "the state is the point's number, or None when the point is off"
        return None

    def closed(self, state: State, wager: str) -> str | None:
        kind = self._spot(wager)[0]
        if kind in ("pass", "dont-pass") and state is not None:
            return "the point is on; use come" + " or dont-come" * ("dont-come" in self._spots)
        if self.origin(wager) != wager:
            return f"only a bet on {kind} moves there"
        if kind in self._bonus_bets and state is not None:
            return "the point is on; wait for a come-out"
        if kind in ("come", "dont-come", "put", "pass-odds", "dont-pass-odds") and state is None:
            return "there is no point yet"
        return None

    def backs(self, state: State, wager: str) -> tuple[str, Amount] | None:
        kind, number = self._spot(wager)
        if not kind.endswith("-odds"):
            return None
        point: Any = number or state
        most = self._most_odds.get(point, 0)
        if kind.startswith("dont") and most:
            most = tidy(most * _TRUE_ODDS[point])
        return wager.replace("-odds", ""), most

    def removable(self, state: State, wager: str) -> bool:
        return self._spot(wager)[0] not in ("pass", "come", "put", *self._bonus_bets)

    def origin(self, wager: str) -> str:
        kind = self._spot(wager)[0]
        return kind if kind in ("come", "dont-come") or kind in self._bonus_bets else wager

    def _known_results(self, wager: str) -> Mapping[Fraction, Fraction] | None:
        kind, bonus = type(self), self._bonus_bets.get(wager)
        rules = ("outcomes", "payoff", "next_state")
        usual = all(getattr(kind, rule) is getattr(Craps, rule) for rule in rules)
        return bonus.results if bonus and usual else None

    def _known_best_odds(self, wager: str) -> Fraction | None:
        return max(self._known_results(self.origin(wager)) or (), default=None)

    def _own_description(self, finite_bank: bool) -> dict[str, Any]:
        pays = {name: written(odds) for name, odds in self._pays.items()}
        return {"bonus_bets": {"crapless": self._rules["crapless"], **pays}}

    def _rules_in(self, description: Mapping[str, Any]) -> object:
        return description["states"], description.get("bonus_bets")

    def _as_described(self, own: dict[str, Any], logged: Mapping[str, Any]) -> dict[str, Any]:
        if "bonus_bets" not in logged:
            del own["bonus_bets"]
            for state in own["states"] or ():
                state["wagers"] = dict(takewhile(lambda w: w[0] != "horn", state["wagers"].items()))
        return own

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        key = state, wager, outcome.name
        if (known := self._payoffs.get(key)) is None:
            assert isinstance(outcome, Throw)
            known = self._payoffs[key] = self._decide(state, wager, outcome)
        return known

    def _decide(self, point: Any, wager: str, throw: Throw) -> Payoff:
        (kind, number), total = self._spot(wager), throw.total
        if kind in self._bonus_bets:
            return self._bonus_bets[kind].payoff(wager, point, total)
        is_hard = len(set(throw.faces)) == 1
        if kind == "hop":
            named = wager == "hop-{}-{}".format(*sorted(throw.faces))
            return shared_payoff(self._pays["hop_hard" if is_hard else "hop_easy"] if named else -1)
        if kind in self._one_roll:
            return shared_payoff(self._one_roll[kind].get(total, -1))
        if "pass" in kind:
            number = point or 0
        against = kind.startswith(("dont", "lay"))
        if not number:
            if kind.endswith("-odds"):
                return PUSH
            if total in self._points:
                return shared_payoff(0, wager if "pass" in kind else f"{wager}-{total}")
            if against and total == 12:
                return PUSH
            return _WIN if (total in (7, 11)) != against else LOSS
        off = point is None and not self._works_on_come_out(kind)
        if total not in (7, number) or (off and not kind.endswith("-odds")):
            return shared_payoff(0, wager)
        if off:
            return PUSH  # The bet in front is decided, so its odds come back.
        if (total == 7) != against or (kind == "hard" and not is_hard):
            return LOSS
        stays = self._rules["winners_stay"] and kind in ("place", "buy", "lay", "hard")
        odds = _odds(kind, number, self._commission == "up-front")
        return shared_payoff(odds, wager if stays else None)

    def _works_on_come_out(self, kind: str) -> bool:
        rule = {
            "place": "place_on_come_out",
            "buy": "place_on_come_out",
            "come-odds": "come_odds_on_come_out",
            "put-odds": "come_odds_on_come_out",
            "dont-come-odds": "dont_odds_on_come_out",
            "hard": "hardways_on_come_out",
        }.get(kind)
        return rule is None or self._rules[rule]


def _layout(points: Sequence[int], one_roll: list[str], donts: bool) -> dict[str, tuple[str, int]]:
    """Each wager's kind and number."""
    lines = ("pass", "dont-pass", "pass-odds", "dont-pass-odds", "come", "dont-come")
    spots = {wager: (wager, 0) for wager in lines}
    spots |= {f"{kind}-{n}": (kind, n) for kind in _NUMBERED for n in points}
    spots |= {f"hard-{n}": ("hard", n) for n in (4, 6, 8, 10)}
    spots |= {wager: (wager, 0) for wager in one_roll}
    spots |= {f"hop-{a}-{b}": ("hop", 0) for a in range(1, 7) for b in range(a, 7)}
    spots |= {f"{kind}-{n}": (kind, n) for kind in ("put", "put-odds") for n in points}
    spots |= {f"big-{n}": ("big", n) for n in (6, 8)}
    return {wager: spot for wager, spot in spots.items() if donts or "dont" not in wager}


@cache
def _shared_among(parts: tuple[str, ...]) -> dict[int, Amount]:
    """What a stake pays that is split equally among bets on one roll."""
    pays = (pay for part in parts for pay in _ONE_ROLL[part].items())
    return {total: Fraction(odds + 1, len(parts)) - 1 for total, odds in pays}


@cache
def _odds(kind: str, number: int, up_front: bool) -> Fraction:
    """What a bet pays that waits for its number or a seven."""
    true = _TRUE_ODDS[number]
    if kind.endswith("-odds"):
        return 1 / true if kind.startswith("dont") else true
    if kind in ("buy", "lay"):
        wins, commission = (true, _COMMISSION) if kind == "buy" else (1 / true, _COMMISSION / true)
        return (wins - commission) / (1 + commission * up_front)
    return {
        "place": Fraction(_PLACE_BY_WAYS[WAYS[number]]),
        "hard": Fraction(7 if number in (4, 10) else 9),
    }.get(kind, Fraction(1))
