"""The rules of a table and a visit: from options in credits to `Rules`, and back into words."""

from fractions import Fraction
from functools import partial
from typing import cast, get_args

from agents.rules import SPANS, Rules, WhenCapped, WhenShort
from games.errors import InputError
from games.game import Game
from games.money import MAX_CHIPS, ExactFraction, exact, positive, show, to_credits, whole
from games.settings import choice, written
from houseedge.display.blocks import clipped
from houseedge.inputs.options import UNLIMITED, TableOptions, unlimited

USUAL_CHIP = ExactFraction(1, 100)
FINEST_TYPED = Fraction(1, 10**12)
"""A number with more decimals, such as the float 1/3, was computed and not typed."""
_MAX_SPANS = 50_000
"""A session with no round limit is given up after ten million rounds."""
_MIN_CHIP = ExactFraction(1, 10**18)


class ChipTooCoarse(InputError):
    """`finer` is a chip that would do, if there is one. Whoever picked this chip may try again."""

    finer: Fraction | None = None

    @classmethod
    def needing(cls, finer: Fraction, message: str) -> "ChipTooCoarse":
        error = cls(message)
        error.finer = finer if finer >= FINEST_TYPED else None
        return error


def read_chip(value: object) -> Fraction:
    if value is USUAL_CHIP:
        return USUAL_CHIP
    chip = ExactFraction(positive(value, "the chip"))
    if not _MIN_CHIP <= chip <= 10**18:
        raise InputError("the chip must be between 1e-18 and 1e18 credits")
    return USUAL_CHIP if chip == USUAL_CHIP else chip


def read_chips(value: object, what: str, chip: Fraction, least: int = 1) -> int:
    """An amount of credits that must be a whole number of chips."""
    amount = positive(value, what) if least else exact(value, what)
    if amount < 0:
        raise InputError(f"{what} cannot be negative; give 0 or more, not {show(amount)}")
    chips = amount / chip
    if chips.denominator != 1:
        raise ChipTooCoarse.needing(
            chip / chips.denominator,
            f"{what} of {clipped(show(amount), 40)} is not a whole number of chips of "
            f"{clipped(show(chip), 40)}; round it, or set a smaller chip",
        )
    if max(chips, amount) > MAX_CHIPS:
        raise InputError(f"{what} can be at most 1e300, in chips and in credits")
    return int(chips)


def read_rounds(value: object) -> int | None:
    return None if unlimited(value) else whole(value, "rounds", 1, 10**15)


def _read_spans(game: Game, name: str, value: object) -> int | None:
    if value is None or unlimited(value):
        return None
    if name != game._spans:
        raise InputError(f"{game.name} has no {name}; give --{game._spans or 'rounds'} instead")
    return whole(value, name, 1, _MAX_SPANS)


def read_rules(game: Game, table: TableOptions) -> Rules:
    """The options, checked and in chips. One left out or None is the default."""
    options = {**game.usual_limits, **{k: v for k, v in table.items() if v is not None}}
    chip = read_chip(options.get("chip", USUAL_CHIP))

    def limit(name: str, what: str, default: object = UNLIMITED, least: int = 1) -> int | None:
        value = options.get(name, default)
        return None if unlimited(value) else read_chips(value, what, chip, least)

    short = choice(options.get("when_short", "all-in"), "when-short", get_args(WhenShort))
    capped = choice(options.get("when_capped", "cap"), "when-capped", get_args(WhenCapped))
    spans = {name: _read_spans(game, name, options.get(name)) for name in SPANS}
    rules = Rules(
        chip=chip,
        table_min=read_chips(options.get("table_min", chip), "the table minimum", chip),
        table_max=limit("table_max", "the table maximum"),
        bankroll=read_chips(options.get("bankroll", 100), "the bankroll", chip, least=0),
        credit=limit("credit", "the credit", default=0, least=0),
        rounds=read_rounds(options.get("rounds", UNLIMITED if any(spans.values()) else 100)),
        shoes=spans["shoes"],
        shooters=spans["shooters"],
        when_short=cast(WhenShort, short),
        when_capped=cast(WhenCapped, capped),
        stop_win=limit("stop_win", "the stop-win"),
        stop_loss=limit("stop_loss", "the stop-loss"),
        cover=game._cover,
    )
    _refuse_contradictions(rules)
    return rules


def in_credits(rules: Rules, chips: int) -> str:
    return show(to_credits(chips, rules.chip))


def _refuse_contradictions(rules: Rules) -> None:
    least = in_credits(rules, rules.table_min)
    if rules.table_max is not None and rules.table_min > rules.table_max:
        most = in_credits(rules, rules.table_max)
        raise InputError(f"the table minimum of {least} is above the maximum of {most}; lower it")
    if rules.ruined(0):
        times = f"{rules.cover} times " * (rules.cover > 1)
        raise InputError(
            f"a bankroll of {in_credits(rules, rules.bankroll)} cannot cover {times}the table "
            f"minimum of {least}; raise the bankroll or give credit"
        )


_WHEN_SHORT = {
    "all-in": "bets all that is left",
    "restart": "restarts the strategy",
    "stop": "stops",
}
_WHEN_CAPPED = {
    "cap": "is cut to it",
    "restart": "restarts the strategy",
    "stop": "ends the session",
}


def rules_in_words(rules: Rules, bank: int | None = None, alone_at: Game | None = None) -> str:
    """`alone_at` is the game, if the player has a table to themselves."""
    credits = partial(in_credits, rules)
    credit = "unlimited" if rules.credit is None else "no"
    if rules.credit:
        credit = credits(rules.credit)
    rounds = "no round limit" if rules.rounds is None else f"at most {rules.rounds:,} rounds"
    for name in SPANS:
        if spans := getattr(rules, name):
            most = f"at most {spans:,} {name if spans > 1 else name[:-1]}"
            rounds = f"{rounds} or {most.removeprefix('at most ')}" if rules.rounds else most
    visit = [f"Bankroll {credits(rules.bankroll)}", f"{credit} credit", rounds]
    if rules.stop_win is not None:
        visit.append(f"stop on winning {credits(rules.stop_win)}")
    if rules.stop_loss is not None:
        visit.append(f"stop on losing {credits(rules.stop_loss)}")
    most = "no maximum"
    if rules.table_max is not None:
        action = f"{_WHEN_CAPPED[rules.when_capped]} (when-capped: {rules.when_capped})"
        most = f"maximum {credits(rules.table_max)}; a stake over it {action}"
    others = "" if bank is None else f" The bank holds {credits(bank)}."
    if rules.cover > 1:
        others += f" To be dealt a hand, a player needs {rules.cover} times its stake."
    if alone_at is not None and alone_at._pooled:
        others += " The player is alone in the pool, with nobody to win from."
    return (
        f"{', '.join(visit)}. Chip {written(rules.chip)}, "
        f"table minimum {written(rules.table_min * rules.chip)}, {most}. "
        f"A player short of a stake {_WHEN_SHORT[rules.when_short]} "
        f"(when-short: {rules.when_short}).{others}"
    )
