"""Picks one item of many by arithmetic, where a test of each would take a trace for each."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import islice
from typing import Any

from houseedge.engines.proxies.deferred import Deferred
from houseedge.engines.proxies.numbers import RANKS, WHOLE, Bool, Int, recorded
from houseedge.engines.proxies.sequences import List
from houseedge.engines.proxies.symbols import (
    TEXT,
    Symbol,
    exact_type,
    spelt_code,
    spelt_number,
    symbol,
)
from houseedge.engines.proxies.tape import Op
from houseedge.engines.proxies.traced import Traced, concrete, simplest, unwrapped

_FEW = 4
"""So few items have few orders, and a trace for each is the quicker to run."""


def any_of(truths: Iterable[Any]) -> Any:
    return reduce(operator.or_, truths, False)


def are_integers(items: Iterable[Any]) -> bool:
    """Whether each is a plain `int`, on every visit."""
    return all(type(item) in (int, Int) for item in items)


def chosen(hits: Sequence[Any], items: Sequence[Any]) -> Any:
    """The item for which the truth in `hits` holds, as just one does."""
    first, kinds = unwrapped(items[0]), {type(unwrapped(item)) for item in items}
    if len(items) > _FEW:
        if kinds <= {int, Int}:
            return sum(map(operator.mul, hits, items))
        if all(RANKS.get(kind) == WHOLE and kind not in (bool, Bool) for kind in kinds):
            return spelt_number(chosen(hits, [spelt_code(item) for item in items]))
        if kinds == {tuple} and len({len(item) for item in items}) == 1:
            return tuple(chosen(hits, column) for column in zip(*items, strict=True))
        tape = next((hit.tape for hit in hits if isinstance(hit, Traced)), None)
        if tape and tape.symbols and kinds <= set(TEXT) and len(set(map(exact_type, items))) == 1:
            return symbol(chosen(hits, list(map(tape.symbols.number, items))), tape.symbols)
        if len(kinds) == 1 and isinstance(first, Symbol):
            symbols = list(map(unwrapped, items))
            if type(first) is not Symbol or len({exact_type(x.concrete) for x in symbols}) == 1:
                return symbol(chosen(hits, [x.position for x in symbols]), first.all_symbols)
    return next(item for hit, item in zip(hits, items, strict=True) if hit)


def can_rank(keys: Sequence[Any]) -> bool:
    whole = all(RANKS.get(type(key)) == WHOLE for key in keys)
    return len(keys) > _FEW and whole and any(isinstance(simplest(key), Traced) for key in keys)


def ranked(items: Sequence[Any], keys: Sequence[Any], falling: bool) -> Iterator[Any]:
    """The items in the order of their whole keys. Among equals, the earlier comes first."""
    count = len(items)
    scores = [key * (count if falling else -count) - place for place, key in enumerate(keys)]
    for _ in items:
        best = _extreme(Op.MAX, max, scores)
        hits = [score == best for score in scores]
        yield chosen(hits, items)
        drop = best - _extreme(Op.MIN, min, scores) + 1
        scores = [score - hit * drop for score, hit in zip(scores, hits, strict=True)]


def _extreme(op: Op, of_two: Any, numbers: list[Any]) -> Any:
    return reduce(lambda a, b: recorded(op, of_two(concrete(a), concrete(b)), a, b), numbers)


class Ranking(Deferred):
    """A sorted list, of which usually only the first few items are read, or the last few."""

    def __init__(self, items: list[Any], keys: list[Any], falling: bool) -> None:
        self.unsorted, self.ranks, self.falling = items, keys, falling

    def make(self) -> Any:
        places = range(len(self.ranks))
        order = sorted(places, key=self.ranks.__getitem__, reverse=self.falling)
        return List(self.unsorted[place] for place in order)

    def __len__(self) -> int:
        return len(self.ranks)

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, index: Any) -> Any:
        places = range(len(self))[index]
        wanted = places if isinstance(places, range) else [places]
        items, keys, falling = self.unsorted, self.ranks, self.falling
        if wanted and min(wanted) + max(wanted) >= len(self):  # nearer the end
            items, keys, falling = items[::-1], keys[::-1], not falling
            wanted = [len(self) - 1 - place for place in wanted]
        found = list(islice(ranked(items, keys, falling), max(wanted, default=-1) + 1))
        picked = List(found[place] for place in wanted)
        return picked if isinstance(places, range) else picked[0]


Sequence.register(Ranking)
