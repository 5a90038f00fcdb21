"""A summary that knows its sessions one by one, and the choice of one by number or by rank."""

import sys
from collections.abc import Callable, Iterator
from functools import cache

import attrs
import numpy as np

from agents.rules import Rules
from agents.visit import Ending, Visit
from games.errors import InputError, quote
from games.money import Amount, to_credits, whole
from games.spellings import spelling
from houseedge.display.results import Columns, Tabular
from houseedge.stats.columns import NET, Array, as_columns
from houseedge.stats.rows import SESSION_COLUMNS, refuse_too_many_rows
from houseedge.stats.sample import KEPT_SESSIONS, SessionRows, VisitLabels
from houseedge.stats.summary import Summary
from houseedge.stats.tally import Tally

RANKS = ("worst", "best", "median")
_AT_ONCE = 1024
_MOST = 2**62


@attrs.frozen(kw_only=True, repr=False)
class SampledSummary(Summary, Tabular):
    """A `Summary` of sessions that were played, with a row for each in `to_frame` and `to_csv`.

    Where a session holds several visits, as on a floor, each has a row, with its `player`. The
    worst, best or median session is then the one that holds that visit.
    """

    _sample: SessionRows = attrs.field(eq=False)

    @property
    def worst_session(self) -> int:
        """The number of the first session with the lowest net."""
        rows = self._sample
        return rows.number(rows.kept[NET].argmin()) if rows.whole else rows.tally.worst_session

    @property
    def best_session(self) -> int:
        """The number of the first session with the highest net."""
        rows = self._sample
        return rows.number(rows.kept[NET].argmax()) if rows.whole else rows.tally.best_session

    @property
    def median_session(self) -> int:
        """The number of the middle session in order of net, among the first million.

        Equal nets are in order of number, and of two middle sessions it is the earlier.
        """
        rows = self._session_rows()
        return rows.number(np.argsort(rows.kept[NET], kind="stable")[(rows.kept.shape[1] - 1) // 2])

    def _session_rows(self) -> SessionRows:
        """A subclass whose `_sample` keeps no rows finds them here."""
        return self._sample

    def _columns(self, written: Callable[[Amount], object]) -> Columns:
        refuse_too_many_rows(self.sessions or 0)
        sample = self._session_rows()
        tally, labels, rows = sample.tally, sample.labels, _rows(sample, written)
        if labels is None or tally.sessions == tally.net.count:
            return SESSION_COLUMNS, rows
        named = zip(rows, labels.players, strict=True)
        names = SESSION_COLUMNS[0], "player", *SESSION_COLUMNS[1:]
        return names, ((row[0], player, *row[1:]) for row, player in named)


def _rows(sample: SessionRows, written: Callable[[Amount], object]) -> Iterator[tuple[object, ...]]:
    rules, labels, count = sample.rules, sample.labels, sample.kept.shape[1]
    endings = {ending.value: ending.label for ending in Ending}
    credits = cache(lambda chips: written(to_credits(chips, rules.chip)))
    numbers = labels.sessions.tolist() if labels else range(count)
    bankrolls = labels.bankrolls.tolist() if labels else [rules.bankroll] * count
    for number, bankroll, *visit in zip(numbers, bankrolls, *sample.kept.tolist(), strict=True):
        net, staked, rounds, drawdown, ending = visit
        amounts = map(credits, (net, bankroll + net, staked))
        yield number, *amounts, rounds, credits(drawdown), endings[ending]


def read_session(asked: object, last: int = _MOST) -> int | str:
    """A session's number, up to the `last`, or one of the `RANKS`."""
    if not isinstance(asked, str) or not asked.strip()[:1].isalpha():
        return whole(asked, "the session's number", 0, last)
    if (rank := spelling(asked)) not in RANKS:
        raise InputError(f"a session is a whole number, worst, best or median, not {quote(asked)}")
    return rank


def session_number(asked: object, ranked_by: SampledSummary, sessions: int = _MOST) -> int:
    """The number of the session that was asked for, among so many `sessions`."""
    session = read_session(asked, sessions - 1)
    return session if isinstance(session, int) else int(getattr(ranked_by, f"{session}_session"))


class RowKeeper:
    """Keeps the first million visits of one kind of player, compactly."""

    def __init__(self) -> None:
        self._count = 0
        self._waiting: list[tuple[Visit, int, str, int, bool]] = []
        self._batches: list[list[Array]] = []

    def add(
        self, session: int, player: str, visit: Visit, bankroll: int, stop_win: int | None
    ) -> None:
        if self._count < KEPT_SESSIONS:
            if len(self._waiting) == _AT_ONCE:
                self._pack()
            self._count += 1
            goal = stop_win is not None and visit.net >= stop_win
            self._waiting.append((visit, session, sys.intern(player), bankroll, goal))

    def _pack(self) -> None:
        visits, sessions, players, bankrolls, goals = zip(*self._waiting, strict=True)
        labels = _integers(sessions), np.array(players, object), _integers(bankrolls)
        self._batches.append([as_columns(visits), *labels, np.array(goals)])
        self._waiting = []

    def rows(self, rules: Rules, tally: Tally) -> SessionRows:
        """In order of session, as a log's may come in any order."""
        if self._waiting:
            self._pack()
        kept, *labels = (np.concatenate(each, -1) for each in zip(*self._batches, strict=True))
        rows = SessionRows(rules, tally, kept, VisitLabels(*labels))
        return rows.only(np.argsort(labels[0], kind="stable"))


def _integers(values: tuple[int, ...]) -> Array:
    return np.array(values, np.int64 if max(values) < 2**63 else object)
