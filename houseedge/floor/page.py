"""A floor's page: its figures and charts, and all that its description gave."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

import attrs
import msgspec

from agents.table import HOUR, MINUTE, SECOND
from games.money import show
from houseedge.analysis.pages.inputs import game_sections, pace_in_words, settings_of
from houseedge.casino.excerpts import painters_of
from houseedge.casino.steps import Json
from houseedge.casino.timeline import Timeline
from houseedge.display.blocks import TextTable
from houseedge.display.charts import Axes
from houseedge.display.numbers import amount, counted
from houseedge.display.pages import Beside, Chart, Headlines, NamedValues, Page, Part, Section
from houseedge.floor import text
from houseedge.floor.night import play_night
from houseedge.floor.plan import Duration, Exponential, Floor, Pit, PlayerKind, Range
from houseedge.journal.audit.books import Rulebook
from houseedge.journal.schema import Header

if TYPE_CHECKING:
    from houseedge.floor.results import FloorRun

_KEY = (
    "Under a figure is its 95% interval. Amounts are credits. "
    "The theoretical win is the stakes times their edge."
)
_MAX_PERIODS = 200


def floor_page(run: "FloorRun", plots: Iterable[Callable[[Axes], object]]) -> Page:
    about = f"{counted(run.sessions, 'night')}, seed {run.seed}. {text.tables_and_reserve(run)}"
    results: list[Part] = [Headlines(text.headlines(run)), _KEY, Beside([*map(Chart, plots)])]
    sections = [Section(heading, list(blocks)) for heading, blocks in text.sections(run)]
    sections.insert(0, Section("Results", results))
    inputs, timeline = list(_inputs(run._floor)), floor_timeline(run._floor, run.seed, 0)
    return Page(run.name, about, sections, inputs, warnings=run.warnings, timeline=timeline)


def floor_timeline(floor: Floor, seed: int, night: int) -> Json:
    """The agents play the night again."""
    rulebook = Rulebook(floor_header(floor, seed))
    timeline = Timeline(rulebook)
    play_night(floor, seed, night, timeline.hear)
    games = [shift.pit.game for shift in floor.shifts]
    return timeline.to_step(f"Night {night}", painters_of(rulebook, games))


def floor_header(floor: Floor, seed: int) -> Header:
    return msgspec.structs.replace(floor.header(seed), floor=logged_inputs(floor))


def logged_inputs(floor: Floor) -> dict[str, dict[str, str]]:
    """For a log's header, so that its report and a diff can state them."""
    varying = {
        name: f"{', '.join(values[:_MAX_PERIODS])}{', ...' * (len(values) > _MAX_PERIODS)}; "
        f"{period / MINUTE:g} minutes each"
        for name, (period, values) in _varying(floor).items()
    }
    return _described(floor) | ({"Through the night": varying} if varying else {})


def _inputs(floor: Floor) -> Iterator[Part]:
    setups = (setup for kind in floor.kinds for setup in kind.setups.values())
    wagers = [settings_of(setup.strategy).get("on", "") for setup in setups]
    sections = (Section(name, [NamedValues(each)]) for name, each in _described(floor).items())
    yield Beside([*sections, *game_sections([pit.game for pit in floor.pits], wagers)])
    yield from _through_the_night(floor)


def _described(floor: Floor) -> dict[str, dict[str, str]]:
    night = {
        "opens": floor.time_of_day(0),
        "hours": amount(floor.length / HOUR),
        "queue": "unlimited" if floor.queue is None else f"at most {floor.queue:,}",
        "chip": show(floor.chip),
        "reserve": _credits(floor, floor.reserve),
        "most credit for a player": _credits(floor, floor.max_credit),
    }
    return {
        "The night": night,
        **{f"Tables: {pit.name}": _pit(floor, pit) for pit in floor.pits},
        **{f"Players: {kind.name}": _kind(floor, kind) for kind in floor.kinds},
    }


def _varying(floor: Floor) -> dict[str, tuple[int, list[str]]]:
    """What changes, by the hour or by the half hour."""
    columns = {f"{k.name}: arrivals an hour": (k.period, _rates(k)) for k in floor.kinds}
    for pit in floor.pits:
        columns |= {f"{pit.name}: {n}": (HOUR, each) for n, each in _hourly(floor, pit).items()}
    return {name: column for name, column in columns.items() if len(set(column[1])) > 1}


def _through_the_night(floor: Floor) -> Iterator[Section]:
    if varying := _varying(floor):
        starts = range(0, floor.length, min(period for period, _ in varying.values()))
        rows = [
            [floor.time_of_day(at), *(values[at // period] for period, values in varying.values())]
            for at in starts[:_MAX_PERIODS]
        ]
        rest = f"Only the first {_MAX_PERIODS} are shown." * (len(starts) > _MAX_PERIODS)
        yield Section("Through the night", [TextTable(["From", *varying], rows), rest])


def _rates(kind: PlayerKind) -> list[str]:
    """Arrivals an hour, in each of its periods."""
    return [f"{mean * HOUR / kind.period:,.7g}" for mean in kind.arrivals]


def _hourly(floor: Floor, pit: Pit) -> dict[str, list[str]]:
    return {
        "open": list(map(str, pit.counts)),
        "minimum": [_credits(floor, chips) for chips in pit.minimums],
        "cost an hour": [_credits(floor, chips) for chips in pit.costs],
    }


def _steady(values: Sequence[str]) -> str:
    return values[0] if len(set(values)) == 1 else "it changes, as below"


def _pit(floor: Floor, pit: Pit) -> dict[str, str]:
    moves = pit.scheduled if pit.move_at_closing is None else pit.move_at_closing
    return {
        "game": pit.game.name,
        "seats": str(pit.seats),
        "hours": f"{floor.time_of_day(pit.opens)} to {floor.time_of_day(pit.closes)}",
        **{name: _steady(values) for name, values in _hourly(floor, pit).items()},
        "maximum": _credits(floor, pit.maximum),
        "a round takes": pace_in_words(*attrs.astuple(pit.pace)),
        "at closing": "players look for another table" if moves else "players go home",
    }


def _kind(floor: Floor, kind: PlayerKind) -> dict[str, str]:
    def at_each(words: Iterable[str]) -> str:
        """Once if it is the same at all of the kind's tables."""
        each = dict(zip(kind.setups, words, strict=True))
        if len(alike := set(each.values())) == 1:
            return alike.pop()
        return ", ".join(f"{value} at {pit}" for pit, value in each.items())

    def term(name: str, none: str) -> str:
        return at_each(_credits(floor, getattr(each, name), none) for each in rules)

    rules = [setup.rules for setup in kind.setups.values()]
    settings = [settings_of(setup.strategy) for setup in kind.setups.values()]
    ranges = {
        "stake": kind.stake,
        "bankroll": kind.bankroll,
        "highest minimum": kind.highest_minimum,
    }
    return {
        "arrivals an hour": _steady(_rates(kind)),
        "tables": ", ".join(kind.setups),
        "stay": _duration(kind.stay, MINUTE, "minutes", "unlimited"),
        "patience": _duration(kind.patience, MINUTE, "minutes", "unlimited"),
        "thinking": _duration(kind.thinking, SECOND, "seconds", "none"),
        **{name: at_each(each.get(name, "") for each in settings) for name in settings[0]},
        "bankroll": term("bankroll", "") + ", at the highest stake" * _varies(kind.stake),
        **{name: _range(floor, each) for name, each in ranges.items() if each},
        "credit": term("credit", "unlimited"),
        "rounds": at_each(str(each.rounds or "unlimited") for each in rules),
        "stop-win": term("stop_win", "none"),
        "stop-loss": term("stop_loss", "none"),
        "when short": rules[0].when_short,
        "when capped": rules[0].when_capped,
    }


def _varies(span: Range | None) -> bool:
    return span is not None and span.least < span.most


def _credits(floor: Floor, chips: int | Fraction | None, none: str = "unlimited") -> str:
    return none if chips is None else show(chips * floor.chip)


def _range(floor: Floor, span: Range) -> str:
    return " to ".join(_credits(floor, end) for end in sorted({span.least, span.most}))


def _duration(duration: Duration | None, unit: int, units: str, none: str) -> str:
    if duration is None:
        return none
    if isinstance(duration, Exponential):
        return f"{duration.mean / unit:g} {units} on average, exponential"
    ends = sorted({duration.least, duration.most})
    return f"{' to '.join(f'{end / unit:g}' for end in ends)} {units}"
