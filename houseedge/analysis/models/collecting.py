"""What a model's sessions leave behind, row by row, in compact arrays."""

from array import array
from collections.abc import Mapping, MutableSequence, Sequence
from typing import Any

import numpy as np

from houseedge.casino.samples import Sampler, refuse_too_many_samples
from houseedge.stats.columns import Array

KEPT_VALUES = 4_000_000
"""The most that a run keeps of its sessions, its visits or its measures, at 8 bytes each."""
NO_VISIT = -1
_REPLAYABLE = frozenset({"sessions", "visits", "measures"})
_TEXT = frozenset({"name", "kind", "table", "ending"})


class RowStore:
    """Rows that grow at the end. `rows[column]` is a NumPy array.

    Amounts are chips and times are milliseconds. A `value` is a float. Text is kept as a code.
    """

    def __init__(self, names: str) -> None:
        self._columns: dict[str, MutableSequence[Any]] = {
            name: array("d" if name == "value" else "q") for name in names.split()
        }
        self._codes: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._columns["session"])

    @property
    def size(self) -> int:
        return len(self) * len(self._columns)

    def __getitem__(self, name: str) -> Array:
        return self._values(name, np.arange(len(self)))

    def _values(self, name: str, places: Array) -> Array:
        """A copy, as an array that NumPy has a view of cannot grow."""
        column = self._columns[name]
        values: Array = np.asarray(column, object if isinstance(column, list) else None)[places]
        return np.array(self.words(), object)[values] if name in _TEXT else values

    def words(self) -> list[str]:
        """All of its text, in the order in which it first came."""
        return list(self._codes)

    def where(self, name: str, text: str, *wanted: str) -> list[Array]:
        """The `wanted` columns, in the rows that have this text in the column `name`."""
        places = np.flatnonzero(np.asarray(self._columns[name]) == self._codes.get(text, -1))
        return [self._values(each, places) for each in wanted]

    def append(self, *row: Any) -> None:
        for name, value in zip(self._columns, row, strict=True):
            self._extend(name, [self._code(value) if name in _TEXT else value])

    def extend(self, later: "RowStore") -> None:
        self.extend_columns(later._columns, later.words())

    def extend_columns(
        self, columns: Mapping[str, MutableSequence[Any]], words: Sequence[str]
    ) -> None:
        """Their text is coded by its place among the `words`."""
        for name, values in columns.items():
            if name in _TEXT:
                codes = {code: self._code(words[code]) for code in dict.fromkeys(values)}
                self._extend(name, array("q", map(codes.__getitem__, values)))
            else:
                self._extend(name, values)

    def _code(self, text: str) -> int:
        return self._codes.setdefault(text, len(self._codes))

    def _extend(self, name: str, values: MutableSequence[Any]) -> None:
        column = self._columns[name]
        before = len(column)
        try:
            column.extend(values)
        except OverflowError:  # an amount is past 64 bits
            self._columns[name] = [*column[:before], *values]


class Collected:
    """The rows of some sessions, in their order."""

    def __init__(self) -> None:
        self.sessions = RowStore(
            "session net staked rounds drawdown ending transfers reserve ended"
        )
        """As the house saw each."""
        self.visits = RowStore(
            "session name kind table bankroll net staked rounds drawdown ending transfers goal "
            "arrived departed"
        )
        self.measures = RowStore("session visit name value")
        """`visit` is a place among the session's visits, or `NO_VISIT` for the casino's own."""
        self.samples = RowStore("session time name value")
        self.dropped: set[str] = set()
        """The stores that grew too large to keep, and are empty. The seed can fill them again."""

    @property
    def size(self) -> int:
        """How many values it keeps, apart from the samples."""
        return sum(getattr(self, name).size for name in _REPLAYABLE)

    def drop(self, *names: str) -> None:
        """These stores, or else all but the samples."""
        for name in names or _REPLAYABLE:
            self.dropped.add(name)
            setattr(self, name, getattr(Collected(), name))

    def add_samples(self, session: int, sampler: Sampler) -> None:
        if sampler.times:
            refuse_too_many_samples(len(self.samples) + len(sampler))
            columns: dict[str, MutableSequence[Any]] = {
                "session": array("q", [session]) * len(sampler),
                "time": sampler.times,
                "name": sampler.codes,
                "value": sampler.values,
            }
            self.samples.extend_columns(columns, sampler.names)

    def followed_by(self, later: "Collected") -> "Collected":
        """This one, grown in place: a copy for each chunk would take quadratic time."""
        refuse_too_many_samples(len(self.samples) + len(later.samples))
        self.samples.extend(later.samples)
        for name in _REPLAYABLE - self.dropped:
            store, more = getattr(self, name), getattr(later, name)
            if name in later.dropped or store.size + more.size > KEPT_VALUES:
                self.drop(name)
            else:
                store.extend(more)
        return self
