"""A whole casino through time, as the JSON that `report/templates/stepper_floor.js` plays.

It keeps a few hundred frames, however long the session is.
"""

import re
from collections.abc import Mapping
from itertools import islice

import attrs

from agents import events
from agents.table import HOUR, MINUTE, SECOND
from games.money import show, to_credits
from houseedge.casino.excerpts import Painter
from houseedge.casino.steps import Json
from houseedge.display.blocks import clipped
from houseedge.display.numbers import signed
from houseedge.journal.audit.books import Rulebook

_MAX_FRAMES, _MAX_TABLES, _MAX_PEOPLE, _MAX_SERIES = 360, 24, 10, 8
_TIME_OF_DAY = re.compile(r"(\d\d):(\d\d)")


@attrs.define
class _Table:
    """`nets` are those of its players, in chips. Where each has an `own` result, none is shown."""

    nets: dict[str, int] = attrs.Factory(dict)
    roll: events.Roll | None = None
    own: bool = False


@attrs.frozen
class _Frame:
    """Each of the `tables` is how many sit there, the first few with their nets, and its roll."""

    bank: int
    seated: int
    waiting: int
    lost: int
    queue: list[str]
    values: list[float]
    tables: list[tuple[int, list[tuple[str, int]], events.Roll | None]]


class Timeline:
    """Hears one session's events. Frame `n` is the casino once `n` gaps have passed."""

    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._tables = [_Table() for _ in rulebook.header.tables]
        self._seats: dict[str, _Table] = {}
        self._queue: dict[str, None] = {}
        self._kinds: dict[str, str] = {}
        """Of those who are here now, or are in a frame."""
        self._framed: set[str] = set()
        self._series: dict[str, float] = {}
        self._more_series = False
        self._frames: list[_Frame] = []
        self._bank = self._lost = self._time = 0
        self._gap = 15 * SECOND

    def hear(self, event: events.Event) -> None:
        if event.time > self._time:
            self._pass_until(event.time)
        match event:
            case events.Settlement():
                self._seats[event.player].nets[event.player] += event.net
                self._bank -= event.net
            case events.Roll():
                self._tables[event.table].roll = event
                self._tables[event.table].own |= event.player is not None
            case events.CardDealt():
                self._tables[event.table].own |= event.spot is not None
            case events.Transfer():
                if event.player in self._seats:  # one who has left can still be paid
                    self._seats[event.player].nets[event.player] += event.amount
                self._bank -= event.amount * (event.counterparty is None)
            case events.Arrival():
                self._queue.pop(event.player, None)
                self._kinds[event.player] = event.kind
                self._seat(event.player, event.table, 0)
            case events.Move():
                self._seat(event.player, event.to_table, self._unseat(event.player))
            case events.Departure():
                self._unseat(event.player)
                self._forget(event.player)
            case events.Queued():
                self._queue[event.player], self._kinds[event.player] = None, event.kind
            case events.Lost():
                self._queue.pop(event.player, None)
                self._lost += 1
                self._forget(event.player)
            case events.SampleTaken():
                if event.series in self._series or len(self._series) < _MAX_SERIES:
                    self._series[event.series] = event.value
                else:
                    self._more_series = True

    def _seat(self, player: str, table: int, net: int) -> None:
        self._seats[player] = self._tables[table]
        self._seats[player].nets[player] = net

    def _unseat(self, player: str) -> int:
        return self._seats.pop(player).nets.pop(player)

    def _forget(self, player: str) -> None:
        if player not in self._framed and player not in self._seats:
            self._kinds.pop(player, None)

    def _pass_until(self, time: int) -> None:
        """Every frame before this time is now known. If they are too many, half of them go."""
        while time > _MAX_FRAMES * self._gap:
            self._frames, self._gap = self._frames[::2], 2 * self._gap
        if (due := -(-time // self._gap) - len(self._frames)) > 0:
            self._frames += [self._frame()] * due
        self._time = time

    def _frame(self) -> _Frame:
        queue = list(islice(self._queue, _MAX_PEOPLE))
        tables = [
            (len(table.nets), list(islice(table.nets.items(), _MAX_PEOPLE)), table.roll)
            for table in self._tables[:_MAX_TABLES]
        ]
        self._framed.update(queue, (name for _, nets, _ in tables for name, _ in nets))
        counts = len(self._seats), len(self._queue), self._lost
        return _Frame(self._bank, *counts, queue, list(self._series.values()), tables)

    def to_step(self, title: str, painters: Mapping[str, Painter]) -> Json:
        """The last frame is the casino after the last event."""
        header, chip = self._rulebook.header, self._rulebook.chip
        frames = [*self._frames, self._frame()]
        times = [*range(0, len(self._frames) * self._gap, self._gap), self._time]
        people: dict[str, int] = {}

        def person(name: str) -> int:
            return people.setdefault(name, len(people))

        def table(seated: int, nets: list[tuple[str, int]], roll: events.Roll | None) -> Json:
            seats = [[person(name), signed(to_credits(net, chip))] for name, net in nets]
            told: Json = {"seated": seated, "round": roll.round if roll else 0, "seats": seats}
            if roll and seated and not self._tables[roll.table].own:
                words, mark, colour, *_ = painters[header.tables[roll.table].name](roll.outcome)
                told["last"] = {"words": clipped(words, 30), "mark": mark[:16], "colour": colour}
            return told

        shown = [
            {
                "clock": self._clock(time),
                "bank": show(to_credits(frame.bank, chip)),
                "seated": frame.seated,
                "waiting": frame.waiting,
                "lost": frame.lost,
                "queue": list(map(person, frame.queue)),
                "values": [f"{value:.10g}" for value in frame.values],
                "tables": [table(*each) for each in frame.tables],
            }
            for time, frame in zip(times, frames, strict=True)
        ]
        # A floor logs a kind of player under one name for each pit, as in `tourist @ roulette`.
        kinds = [self._kinds[name].partition(" @ ")[0] for name in people]
        colours = {kind: n for n, kind in enumerate(dict.fromkeys(kinds))}
        return {
            "title": title,
            "note": " ".join(filter(None, self._notes())),
            "tables": [clipped(each.name) for each in header.tables[:_MAX_TABLES]],
            "people": [[clipped(n), colours[kind]] for n, kind in zip(people, kinds, strict=True)],
            "series": list(map(clipped, self._series)),
            "frames": shown,
        }

    def _notes(self) -> list[str]:
        gap = f"{self._gap // MINUTE:,} min" if self._gap >= MINUTE else f"{self._gap // SECOND} s"
        return [
            f"A step is {gap}. Beside each player is the net of the visit so far.",
            f"Only the first {_MAX_TABLES} tables are drawn." * (len(self._tables) > _MAX_TABLES),
            f"Only the first {_MAX_SERIES} series are drawn." * self._more_series,
        ]

    def _clock(self, time: int) -> str:
        """The time of day on a floor, and otherwise the time since the start."""
        night = (self._rulebook.header.floor or {}).get("The night", {})
        if opens := _TIME_OF_DAY.fullmatch(night.get("opens", "")):
            time = (time + int(opens[1]) * HOUR + int(opens[2]) * MINUTE) % (24 * HOUR)
        seconds = f":{time % MINUTE // SECOND:02}" * (self._gap < MINUTE)
        return f"{time // HOUR:02}:{time % HOUR // MINUTE:02}{seconds}"
