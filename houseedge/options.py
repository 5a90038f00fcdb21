"""The options that mean the same in every function and command, and their checks."""

import math
import os
import secrets
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypedDict, cast, get_args

from agents.rules import Rules, WhenCapped, WhenShort
from agents.streams import MOST_SEED
from games.errors import InputError, quote, suggest
from games.game import Game, spelling
from games.money import MOST_CHIPS, Number, exact, positive, show, to_credits, whole

FilePath = str | os.PathLike[str]
UNLIMITED = "unlimited"
USUAL_CHIP = Fraction(1, 100)
DEFAULT_GAME = "american-roulette"


class TableOptions(TypedDict, total=False):
    """The rules of a visit, in credits. `credit` and `rounds` may be `"unlimited"`."""

    bankroll: Number
    credit: Number | str
    rounds: int | str
    chip: Number
    table_min: Number
    table_max: Number
    when_short: str
    when_capped: str
    stop_win: Number
    stop_loss: Number


class SetupOptions(TableOptions, total=False):
    """With the game's settings (`rule`) and the strategy's arguments (`on`, `stake`, `param`)."""

    rule: Mapping[str, Any]
    on: str | int
    stake: Number
    param: Mapping[str, Any]


class WorkOptions(TypedDict, total=False):
    """How a run is seeded, spread over cores or machines, and logged."""

    seed: int
    workers: int
    scheduler: Any
    log: FilePath
    overwrite: bool
    progress: bool


class StudyOptions(TableOptions, WorkOptions, total=False):
    """The options of a study that chooses its own game, strategies and sessions."""

    engine: str


class RunOptions(SetupOptions, StudyOptions, total=False):
    """Everything that `simulate` takes. `bank` is the house's reserve; unlimited if left out."""

    sessions: int
    bank: Number


def given(options: Mapping[str, Any], allowed: Any) -> dict[str, Any]:
    """The options that are not None, after refusing any that the TypedDict `allowed` lacks."""
    for name in options.keys() - allowed.__annotations__.keys():
        raise InputError(f"there is no option {name!r}; {suggest(name, allowed.__annotations__)}")
    return {name: value for name, value in options.items() if value is not None}


def choice(value: object, what: str, choices: tuple[str, ...]) -> str:
    if spelling(value) not in choices:
        raise InputError(f"{what} cannot be {quote(value)}; choose from {', '.join(choices)}")
    return spelling(value)


def unlimited(value: object) -> bool:
    return value == math.inf or (isinstance(value, str) and spelling(value) == UNLIMITED)


def read_seed(value: object) -> int:
    """The seed given, or a new one that is short enough to type again."""
    return secrets.randbelow(10**9) if value is None else whole(value, "the seed", 0, MOST_SEED)


def read_chips(value: object, what: str, chip: Fraction, least: int = 1) -> int:
    """An amount of credits that must be a whole number of chips."""
    amount = positive(value, what) if least else exact(value, what)
    if amount < 0:
        raise InputError(f"{what} cannot be negative; give 0 or more, not {show(amount)}")
    chips = amount / chip
    if chips.denominator != 1:
        raise InputError(
            f"{what} of {show(amount)} is not a whole number of chips of {show(chip)}; "
            "round it, or set a smaller chip"
        )
    if max(chips, amount) > MOST_CHIPS:
        raise InputError(f"{what} can be at most 1e300, in chips and in credits")
    return int(chips)


def read_rules(game: Game, options: Mapping[str, Any]) -> Rules:
    """The `TableOptions` among `options`, checked and in chips."""
    options = {**game.usual_limits, **{k: v for k, v in options.items() if v is not None}}
    chip = Fraction(positive(options.get("chip", USUAL_CHIP), "the chip"))
    if not Fraction(1, 10**18) <= chip <= 10**18:
        raise InputError("the chip must be between 1e-18 and 1e18 credits")

    def limit(name: str, what: str, default: object = UNLIMITED, least: int = 1) -> int | None:
        value = options.get(name, default)
        return None if unlimited(value) else read_chips(value, what, chip, least)

    rounds = options.get("rounds", 100)
    short = choice(options.get("when_short", "all-in"), "when-short", get_args(WhenShort))
    capped = choice(options.get("when_capped", "cap"), "when-capped", get_args(WhenCapped))
    rules = Rules(
        chip=chip,
        table_min=read_chips(options.get("table_min", chip), "the table minimum", chip),
        table_max=limit("table_max", "the table maximum"),
        bankroll=read_chips(options.get("bankroll", 100), "the bankroll", chip, least=0),
        credit=limit("credit", "the credit", default=0, least=0),
        rounds=None if unlimited(rounds) else whole(rounds, "rounds", 1, 10**15),
        when_short=cast(WhenShort, short),
        when_capped=cast(WhenCapped, capped),
        stop_win=limit("stop_win", "the stop-win"),
        stop_loss=limit("stop_loss", "the stop-loss"),
    )
    _refuse_contradictions(rules)
    return rules


def _refuse_contradictions(rules: Rules) -> None:
    least = show(to_credits(rules.table_min, rules.chip))
    if rules.table_max is not None and rules.table_min > rules.table_max:
        most = show(to_credits(rules.table_max, rules.chip))
        raise InputError(f"the table minimum of {least} is above the maximum of {most}; lower it")
    if rules.ruined(0):
        raise InputError(
            f"a bankroll of {show(to_credits(rules.bankroll, rules.chip))} cannot cover the table "
            f"minimum of {least}; raise the bankroll or give credit"
        )
