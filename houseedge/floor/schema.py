"""The keys of a floor file and their types. Amounts are in credits, and times in milliseconds."""

import datetime
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from agents.table import DAY, HOUR, MINUTE, SECOND
from games.errors import InputError, quote, suggest
from games.money import Amount, exact, positive, show
from games.spellings import spelling
from houseedge.floor.plan import Duration, Exponential, Uniform
from houseedge.inputs.options import unlimited
from houseedge.inputs.validation import Section, is_list, validate, whole_from

MAX_HOURS = 10_000
MAX_NAMED = 100
MAX_TABLES = 500
MAX_SEATS = 1000
_LONGEST_NAME = 40
_NAME = re.compile(rf"[^@\x00-\x1f\x7f-\x9f]{{1,{_LONGEST_NAME}}}")
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h](\d\d))?(?::(\d\d))?\s*(?:([ap])\.?m\.?)?")


def _up_to(value: object, key: str, most: int) -> Fraction:
    if not 0 <= (amount := exact(value, key)) <= most:
        raise InputError(f"{key} must be from 0 to {most:,}, not {show(amount)[:30]}")
    return Fraction(amount)


def _or_unlimited(reader: Callable[[Any, str], Any]) -> Callable[[Any, str], Any]:
    return lambda value, key: None if unlimited(value) else reader(value, key)


def _milliseconds(value: object, key: str, unit: int) -> int:
    return round(_up_to(value, key, MAX_HOURS * HOUR // unit) * unit)


def _duration(value: object, key: str, unit: int) -> Duration:
    """A number is the mean of an exponential; a pair, the ends of a uniform."""
    if not unlimited(value) and not is_list(value):
        return Exponential(_milliseconds(value, key, unit))
    ends = [_milliseconds(end, key, unit) for end in value[:3]] if is_list(value) else []
    if len(ends) != 2 or ends[0] > ends[1]:
        raise InputError(
            f"{key}: give a mean, such as 30, or the least and the most, such as [20, 40]"
        )
    return Uniform(*ends)


def _time_of_day(value: object, key: str) -> int:
    """Milliseconds after midnight, from `20:30`, `8:30 pm`, the hour alone or a TOML time."""
    text = f"{value:%H:%M:%S}" if isinstance(value, datetime.time) else value
    found = type(text) in (str, int) and _CLOCK.fullmatch(quote(text).strip("' ").lower())
    if found:
        hour, minute, second = (int(part or 0) for part in found.groups()[:3])
        if found[4]:
            hour = hour % 12 + 12 * (found[4] == "p") if 1 <= hour <= 12 else 99
        moment = hour * HOUR + minute * MINUTE + second * SECOND
        if minute < 60 and second < 60 and moment <= DAY:
            return moment % DAY
    raise InputError(
        f'{key}: {quote(str(text)[:40])} is not a time of day; write it as "20:30", in quotes'
    )


def _named_sections(data: object, key: str, schema: Any, example: str) -> Any:
    """The sections `[key.NAME]`, by name."""
    fix = f"write a section for each, headed like [{key}.{example}]"
    if not isinstance(data, Mapping) or not data:
        raise InputError(f"{key} must be named; {fix}")
    if len(data) > MAX_NAMED:
        raise InputError(f"{key} has more than {MAX_NAMED} sections, the limit; merge some")
    for name, section in data.items():
        if not isinstance(section, Mapping):
            raise InputError(f"{key}: {quote(name)} is not a section; {fix}")
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise InputError(
                f"{key}: {quote(name)} cannot be a name; "
                f"use 1 to {_LONGEST_NAME} printable characters, none of them @"
            )
    return validate(data, dict[str, schema], key)


def _trade_terms(**keys: str) -> dict[str, str]:
    """What people call each key, where that looks nothing like it, or looks like another."""
    return {term: f"did you mean {key!r}?" for key, terms in keys.items() for term in terms.split()}


Credits = Annotated[Amount, exact]
Positive = Annotated[Amount, positive]
Limit = Annotated[Amount | None, _or_unlimited(exact)]
Tables = Annotated[int, whole_from(0, MAX_TABLES)]
Cost = Annotated[Fraction, partial(_up_to, most=10**15)]
Rate = Annotated[Fraction, partial(_up_to, most=1_000_000)]
Seconds = Annotated[int, partial(_milliseconds, unit=SECOND)]
Minutes = Annotated[Duration | None, _or_unlimited(partial(_duration, unit=MINUTE))]
TimeOfDay = Annotated[int, _time_of_day]


class TablesSection(Section, kw_only=True):
    game: Annotated[Any, Meta(description='game = "european-roulette"')]
    seats: Annotated[int, whole_from(1, MAX_SEATS), Meta(description="seats = 6")]
    rule: dict[str, Any] | None = None
    count: Tables | list[Tables] = 1
    table_min: Positive | list[Positive] | None = None
    table_max: Any = None
    cost_per_hour: Cost | list[Cost] = Fraction(0)
    opens: TimeOfDay | None = None
    closes: TimeOfDay | None = None
    move_at_closing: bool | None = None
    betting_seconds: Seconds = 30 * SECOND
    settling_seconds: Seconds = 30 * SECOND
    seconds_per_player: Seconds = 0

    hints: ClassVar[Mapping[str, str]] = _trade_terms(
        table_min="minimum min_bet minimum_bet",
        table_max="maximum max_bet maximum_bet",
        cost_per_hour="dealer_cost wage wages",
    ) | dict.fromkeys(
        "rounds_per_hour hands_per_hour spins_per_hour decisions_per_hour".split(),
        "set the pace with betting_seconds and settling_seconds",
    )


class PlayersSection(Section, kw_only=True):
    """The keys of type `Any` are the options of `simulate`, and are checked as they are there."""

    arrivals: Annotated[Rate | list[Rate], Meta(description="arrivals = 20")]
    stay_minutes: Annotated[Minutes, Meta(description="stay_minutes = 45")]
    patience_minutes: Minutes = None
    thinking_seconds: Annotated[Duration, partial(_duration, unit=SECOND)] | None = None
    tables: list[Any] | None = None
    highest_minimum: Any = None
    strategy: Any = "flat"
    param: dict[str, Any] | None = None
    on: Any = None
    stake: Positive | list[Positive] | None = None
    count: Any = None
    play: str | None = None
    mistakes: Any = None
    bankroll: Credits | list[Credits] | None = None
    credit: Any = 0
    rounds: Any = None
    stop_win: Any = None
    stop_loss: Any = None
    when_short: Any = None
    when_capped: Any = None

    hints: ClassVar[Mapping[str, str]] = _trade_terms(
        bankroll="buy_in buyin budget", stake="bet average_bet avg_bet bet_size"
    )


class BankSection(Section, kw_only=True):
    reserve: Limit = None
    credit: Limit = None


class FloorFile(Section, kw_only=True):
    format: Any = None
    name: str | None = None
    opens: TimeOfDay | None = None
    closes: TimeOfDay | None = None
    hours: Annotated[int, partial(_milliseconds, unit=HOUR)] | None = None
    queue: Annotated[int | None, _or_unlimited(whole_from(0))] = None
    chip: Positive | None = None
    bank: BankSection | None = None
    tables: Annotated[
        dict[str, TablesSection],
        partial(_named_sections, schema=TablesSection, example="roulette"),
        Meta(description="a section headed like [tables.roulette]"),
    ]
    players: Annotated[
        dict[str, PlayersSection],
        partial(_named_sections, schema=PlayersSection, example="tourist"),
        Meta(description="a section headed like [players.tourist]"),
    ]


def match(name: object, names: Sequence[str], what: str) -> str:
    """The one of `names` that was meant."""
    for known in names:
        if spelling(known) == spelling(name):
            return known
    raise InputError(f"there are no {what} named {quote(name)}; {suggest(name, names)}")
