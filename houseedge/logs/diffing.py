"""`diff`: where the play in two logs, or of two players in one, first parts.

One pass over both logs reduces each player's session to a digest, so sessions may come in any
order. A second compares, round by round, only the first session whose digests differ.
"""

import hashlib
import math
from collections import defaultdict, deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, groupby, islice, zip_longest
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec

from games.errors import InputError, quote, suggest
from houseedge.files.paths import FilePath, expanded
from houseedge.journal.audit.books import Rulebook
from houseedge.journal.reading import open_log
from houseedge.journal.schema import BadLine
from houseedge.logs.diff_inputs import check_games, differing_inputs
from houseedge.logs.diff_result import Diff, FirstDifference, what_differs
from houseedge.logs.played_rounds import (
    DetailedWalk,
    Play,
    RoundWithEvents,
    common_chip,
    played_round,
)
from houseedge.logs.rounds import PlayerVisit

_Row = RoundWithEvents | PlayerVisit
_NAMES_TO_SUGGEST = 200
_EVENTS_AT_ONCE = 1000


class Digest(NamedTuple):
    rounds: int
    checksum: bytes


_Digests = dict[str, Digest]
"""Of one session, by the name under which a player is paired with one in the other log."""


class DiffSide:
    """One of the two logs, and in it either one `player` or all."""

    def __init__(self, log: FilePath, player: str | None, progress: bool) -> None:
        self.path, self.player, self._progress = expanded(log), player, progress
        if self.path.exists() and not (self.path.is_file() or self.path.is_dir()):
            raise InputError(f"{self.path} can be read only once; save it as a file to compare it")
        with self._sound(), open_log(self.path) as opened:
            self.rules = Rulebook.of(opened)
        self.scale = 1
        self.renamed: dict[str, str] = {}
        """The other log's name for a kind of player."""
        self.kinds: dict[str, None] = {}
        """Those that were compared, in order of arrival."""
        self._names: dict[str, None] = {}

    @contextmanager
    def _sound(self) -> Iterator[None]:
        try:
            yield
        except BadLine as fault:
            raise InputError(f"{fault}; only whole, undamaged logs can be compared") from None

    def paired_name(self, player: str) -> str:
        return "" if self.player is not None else self.renamed.get(player, player)

    def rows(self, session: int | None = None) -> Generator[_Row, None, None]:
        """The rounds and the visits of every session, or of one."""
        walk = DetailedWalk(self.rules)
        with self._sound(), open_log(self.path, self._progress and session is None) as log:
            events = chain.from_iterable(batch.events for batch in log.batches())
            for number, its_events in groupby(events, attrgetter("session")):
                if session in (None, number):
                    while some := list(islice(its_events, _EVENTS_AT_ONCE)):
                        walk.follow(some)
                        yield from self._take(walk)
                    walk.end_session()
                    yield from self._take(walk)
                    if session is not None:
                        return

    def _take(self, walk: DetailedWalk) -> list[_Row]:
        for visit in walk.visits:
            if len(self._names) < _NAMES_TO_SUGGEST:
                self._names[visit.player] = None
            if self.player in (None, visit.player):
                self.kinds[visit.kind] = None
        rows = [row for row in chain(walk.rounds, walk.visits) if self.player in (None, row.player)]
        walk.rounds.clear()
        walk.visits.clear()
        return rows

    def digests(self) -> Generator[tuple[int, _Digests], None, None]:
        with closing(self.rows()) as rows:
            for session, its_rows in groupby(rows, attrgetter("session")):
                sums: dict[str, Any] = defaultdict(hashlib.sha256)
                counts: dict[str, int] = defaultdict(int)
                for row in its_rows:
                    checksum = sums[name := self.paired_name(row.player)]
                    if isinstance(row, RoundWithEvents):
                        checksum.update(msgspec.json.encode(Play.of(row, self.scale)))
                        counts[name] += 1
                yield session, {name: Digest(counts[name], sums[name].digest()) for name in sums}
        if self.player is not None and not self.kinds:
            hint = suggest(self.player, self._names)
            raise InputError(f"{self.path} has no player {quote(self.player)}; {hint}")


class SessionMatcher:
    """Pairs the two logs' sessions. It holds only those that wait for the other log's."""

    def __init__(self, a: DiffSide, b: DiffSide) -> None:
        self.shared = 0
        self.first: tuple[int, _Digests, _Digests] | None = None
        """The lowest session that both have, and that differs."""
        self.lone: list[int | None] = [None, None]
        """For each side, the lowest session that the other lacks."""
        self._waiting: tuple[dict[int, _Digests], ...] = {}, {}
        with closing(a.digests()) as of_a, closing(b.digests()) as of_b:
            streams, reached = {0: of_a, 1: of_b}, [-1, -1]
            while streams:
                side = min(streams, key=reached.__getitem__)
                if (found := next(streams[side], None)) is None:
                    del streams[side]
                else:
                    reached[side] = found[0]
                    self._add(side, *found, can_wait=1 - side in streams)
        for side, waiting in enumerate(self._waiting):
            for session in waiting:
                self._add_lone(side, session)

    def _add(self, side: int, session: int, digests: _Digests, can_wait: bool) -> None:
        if (others := self._waiting[1 - side].pop(session, None)) is not None:
            self.shared += 1
            if digests != others and (self.first is None or session < self.first[0]):
                self.first = (session, others, digests) if side else (session, digests, others)
        elif can_wait:
            self._waiting[side][session] = digests
        else:
            self._add_lone(side, session)

    def _add_lone(self, side: int, session: int) -> None:
        if (lowest := self.lone[side]) is None or session < lowest:
            self.lone[side] = session


def diff(
    a: FilePath,
    b: FilePath | None = None,
    *,
    players: str | Sequence[str] = (),
    progress: bool = False,
) -> Diff:
    """Find the first round in which the play of two logs, or of two players in one, differs.

    `players` names one player to follow in both logs, or one for each. Without it, every player is
    compared; or in a single log, the two that it has. Bets, cards, decisions, outcomes, payouts and
    transfers count, in credits. Times, notes, the chip and the log's format do not. Checksums are
    verified, but the play is not audited. With `progress`, a terminal shows a bar.
    """
    sides = _sides(a, b, players, progress)
    matcher = SessionMatcher(*sides)
    if not matcher.shared:
        raise InputError("the two have no session in common; log the same sessions of each")
    if matcher.first:
        first = _first_in(sides, *matcher.first)
    elif lone := [(n, side) for side, n in enumerate(matcher.lone) if n is not None]:
        first = _first_of_one(sides, *min(lone))
    else:
        first = None
    names = [f"{s.path}" if s.player is None else f"{s.player} in {s.path}" for s in sides]
    inputs = differing_inputs(sides[0].rules, sides[1].rules, _paired_kinds(*sides))
    return Diff(names[0], names[1], first is None, first, matcher.shared, inputs)


def _sides(
    a: FilePath, b: FilePath | None, players: str | Sequence[str], progress: bool
) -> tuple[DiffSide, DiffSide]:
    names = list(players) if isinstance(players, list | tuple) else [players]
    if len(names) > 2 or not all(isinstance(name, str) for name in names):
        raise InputError(f"name one player or two to compare, not {quote(players)}")
    first = DiffSide(a, str(names[0]) if names else None, progress)
    second = DiffSide(a if b is None else b, str(names[-1]) if names else None, False)
    kinds, others = (list(side.rules.header.players) for side in (first, second))
    if b is None and not names and len(kinds) == 2:
        first.player, second.player = kinds
    elif b is None and len(set(names)) < 2:
        raise InputError("give a second log, or name two of this one's players, each with --player")
    elif not names:
        only_a, only_b = (
            [k for k in kinds if k not in others],
            [k for k in others if k not in kinds],
        )
        if len(only_a) == len(only_b):
            second.renamed = dict(zip(only_b, only_a, strict=True))
        elif kinds and others and only_a == kinds:
            raise InputError("the logs have different players; name one of each, with --player")
    check_games(first.rules, second.rules)
    chip = common_chip(first.rules.chip, second.rules.chip)
    first.scale, second.scale = (int(side.rules.chip / chip) for side in (first, second))
    return first, second


def _paired_kinds(a: DiffSide, b: DiffSide) -> list[tuple[str | None, str | None]]:
    if a.player is not None:
        return [(next(iter(a.kinds)), next(iter(b.kinds)))]
    ours, theirs = a.rules.header.players, {b.paired_name(k): k for k in b.rules.header.players}
    return [(kind if kind in ours else None, theirs.get(kind)) for kind in {**ours, **theirs}]


def _first_in(sides: Sequence[DiffSide], session: int, *digests: _Digests) -> FirstDifference:
    """The earliest of the rounds in which a player first differs."""
    names = dict.fromkeys(chain(*digests))
    open_names = {name for name in names if digests[0].get(name) != digests[1].get(name)}
    # A side has no more rounds for a player once its count is down to 0.
    left = [{name: each[name].rounds if name in each else 0 for name in names} for each in digests]
    queues: dict[str, tuple[deque[RoundWithEvents], ...]] = {n: (deque(), deque()) for n in names}
    partings: dict[str, list[RoundWithEvents | None]] = {}
    visits: tuple[dict[str, PlayerVisit], ...] = {}, {}
    with closing(sides[0].rows(session)) as of_a, closing(sides[1].rows(session)) as of_b:
        for side, row in chain.from_iterable(map(enumerate, zip_longest(of_a, of_b))):
            if row is None or (name := sides[side].paired_name(row.player)) not in open_names:
                continue
            if isinstance(row, PlayerVisit):
                visits[side][name] = row
            elif name not in partings:
                left[side][name] -= 1
                queues[name][side].append(row)
                if parting := _parting(sides, queues[name], [each[name] for each in left]):
                    partings[name] = parting
    name = min(
        filter(open_names.__contains__, names),
        key=lambda n: min((row.time for row in partings.get(n, ()) if row), default=math.inf),
    )
    rows, seen = partings.get(name, [None, None]), [each.get(name) for each in visits]
    by_side = list(zip(rows, sides, strict=True))
    plays = [Play.of(row, side.scale) if row else None for row, side in by_side]
    shown = [played_round(row, side.rules) if row else None for row, side in by_side]
    player_a, player_b = (visit.player if visit else None for visit in seen)
    round = min((row.round for row in rows if row), default=0)
    return FirstDifference(session, round, what_differs(plays, seen), player_a, player_b, *shown)


def _parting(
    sides: Sequence[DiffSide], queues: Sequence[deque[RoundWithEvents]], left: Sequence[int]
) -> list[RoundWithEvents | None] | None:
    """Takes the rounds that match off one player's two queues, and gives the first that do not."""
    while any(queues) and all(queue or not more for queue, more in zip(queues, left, strict=True)):
        a, b = (queue.popleft() if queue else None for queue in queues)
        if not (a and b and Play.of(a, sides[0].scale) == Play.of(b, sides[1].scale)):
            return [a, b]
    return None


def _first_of_one(sides: Sequence[DiffSide], session: int, side: int) -> FirstDifference:
    with closing(sides[side].rows(session)) as rows:
        row = next(rows)
    shown = played_round(row, sides[side].rules) if isinstance(row, RoundWithEvents) else None
    round, what = shown.round if shown else 0, f"only {'AB'[side]} has this session"
    if side:
        return FirstDifference(session, round, what, None, row.player, None, shown)
    return FirstDifference(session, round, what, row.player, None, shown, None)
