"""Finds the value of one setting at which a wager has a given return."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import Any

import attrs

from games.cards.game import has_spots
from games.errors import InputError, quote, suggest
from games.game import Game
from games.money import Amount, exact, show, tidy
from games.settings import fraction
from games.spellings import spelling
from houseedge.analysis.odds.wagers import wager_odds
from houseedge.display.results import Record
from houseedge.family import family_of
from houseedge.inputs.games import GameLike, load_game

_STEPS, _PLACES = 60, 6
_CLOSE = Fraction(1, 10**12)
_NAME_A_PAY = 'put top = 100, say, under [settings] in its file, and "top" in place of the pay'
ReturnAt = Callable[[Amount], Fraction | None]
"""The return at a value of the setting, or None if the game does not take that value."""


@attrs.frozen
class Tuning(Record):
    """How a game was tuned to a target return.

    Attributes:
        setting: The setting that was varied.
        wager: The wager whose return was tuned.
        target: The return that was asked for, as a share of the stake.
        value: The setting's value that gives it, or comes nearest.
        returns: The return at that value.
        whole_values: The return at the whole numbers on either side of that value.
    """

    setting: str
    wager: str
    target: Fraction
    value: Amount
    returns: Fraction
    whole_values: Mapping[int, Fraction]

    def __str__(self) -> str:
        near = ", ".join(f"{n} returns {float(r):.4%}" for n, r in self.whole_values.items())
        found = f"{self.setting}={show(self.value)}"
        if abs(self.returns - self.target) > Fraction(1, 2 * 10**_PLACES):
            return f"The nearest to a return of {_percent(self.target)} is {found}: {near}."
        rest = f" In whole numbers, {near}." if near and self.value.denominator > 1 else ""
        return f"For a return of {_percent(self.target)}, set {found}.{rest}"


def tune(
    source: GameLike,
    rule: Mapping[str, Any] | None,
    on: list[str | int] | None,
    target: object,
    vary: object,
) -> tuple[Game, Tuning]:
    """The game with the setting `vary` changed, and what was found."""
    if target is None or vary is None:
        raise InputError("--target and --vary go together, as in --target 96% --vary top")
    if isinstance(source, Game):
        raise InputError(
            f"{source.name} is already built; to tune it, give its name, file or class"
        )
    game, goal = load_game(source, rule), _read_target(target)
    if on and on[1:]:
        raise InputError("a target is for one wager; give --on once")
    if has_spots(game) and not family_of(game).plays_best:
        raise InputError(f"the return of {game.name} depends on the play; try each --rule in turn")
    wager = game.wager(on[0]) if on else game.usual_wager
    name, start = _setting(game, vary)
    others = {key: value for key, value in (rule or {}).items() if spelling(key) != spelling(name)}

    @cache
    def return_at(value: Amount) -> Fraction | None:
        with suppress(InputError):
            return _return_of(load_game(source, others | {name: value}), wager)
        return None

    tried = _search(return_at, start, _return_of(game, wager), goal)
    if len(set(tried.values())) == 1 and tried[start] != goal:
        choose = "choose the wager with --on, or " * (not on and len(game.wagers) > 1)
        raise InputError(
            f"{name} does not change the return of {wager}; {choose}vary another setting"
        )
    value = min(tried, key=lambda each: abs(tried[each] - goal))
    if abs(tried[value] - goal) > _CLOSE and not min(tried.values()) < goal < max(tried.values()):
        at = show(round(Fraction(value), _PLACES))
        raise InputError(
            f"no value of {name} gives a return of {_percent(goal)}: the nearest found is "
            f"{float(tried[value]):.4%}, at {at}; vary another setting"
        )
    around = range(math.ceil(value) - 1, math.floor(value) + 2)
    wholes = {n: found for n in around if (found := return_at(n)) is not None}
    tuning = Tuning(name, wager, goal, value, tried[value], wholes)
    return load_game(source, others | {name: value}), tuning


def _search(
    return_at: ReturnAt, start: Amount, first: Fraction, goal: Fraction
) -> dict[Amount, Fraction]:
    """The returns at the values that the secant method tries.

    A return is linear in a pay, apart from a bend wherever another win becomes a line's best. So
    the method lands on the exact value within a few steps.
    """
    tried = {start: first}

    def attempt(wanted: Amount, towards: Amount) -> bool:
        """Try the value; or else the nearest that the game takes, on the way back `towards` one."""
        for _ in range(_STEPS // 2):
            short = tidy(Fraction(wanted).limit_denominator(10**14))
            for value in (short, tidy(round(Fraction(wanted), _PLACES))):
                if value not in tried and (found := return_at(value)) is not None:
                    tried[value] = found
                    return True
            for value in sorted({math.floor(wanted), math.ceil(wanted)} - tried.keys()):
                if (found := return_at(value)) is not None:
                    tried[value] = found
                    return True
            if round(Fraction(wanted), _PLACES) in tried:
                break
            wanted = Fraction(wanted + towards, 2)
        return False

    stride = 1
    for _ in range(_STEPS):
        best, *rest = sorted(tried, key=lambda value: (abs(tried[value] - goal), -value))
        if abs(tried[best] - goal) <= _CLOSE:
            break
        others = [value for value in rest if tried[value] != tried[best]]
        if other := sorted(others, key=lambda value: abs(Fraction(value - best)))[:1]:
            slope = (tried[other[0]] - tried[best]) / (other[0] - best)
            if not attempt(best + (goal - tried[best]) / slope, best):
                break
        elif not (attempt(start + stride, start) or attempt(start - stride, start)):
            break
        stride *= 4  # A pay that other wins outrank changes nothing at first.
    return tried


def _return_of(game: Game, wager: str) -> Fraction:
    if (edge := family_of(game).house_edge()) is not None:
        return 1 - edge
    figures = wager_odds(game, [wager], Fraction)[0]
    if wager not in figures:
        raise InputError(f"{wager} never takes a bet; tune another wager")
    if figures[wager].first_bet_only:
        raise InputError(
            f"the long-run return of {wager} cannot be worked out, so it cannot be tuned; "
            "simulate each value instead"
        )
    return figures[wager].return_to_player


def _setting(game: Game, vary: object) -> tuple[str, Amount]:
    numbers = {}
    for name, value in game.settings.items():
        with suppress(InputError):
            numbers[name] = exact(value, name)
    for name, number in numbers.items():
        if spelling(name) == spelling(vary):
            return name, number
    fix = suggest(vary, numbers) if numbers else _NAME_A_PAY
    raise InputError(f"{game.name} has no setting {quote(vary)} that is a number; {fix}")


def _read_target(target: object) -> Fraction:
    try:
        share = fraction(target, "it")
    except InputError:
        share = Fraction(-1)
    if not 0 <= share <= (10**6 if "%" in str(target) else 2):
        raise InputError(f"the target must be a return, such as 96% or 0.96, not {quote(target)}")
    return share


def _percent(share: Fraction) -> str:
    return f"{show(100 * share)}%"
