"""Names the attribute that gives a strategy too many states, and says how to bound it."""

from collections import defaultdict, deque
from collections.abc import Container, Iterator, Mapping, Sequence, Sized
from numbers import Real
from typing import Any

from agents.reach import attributes
from agents.strategy import Strategy
from houseedge.display.blocks import Message
from houseedge.engines.proxies.tape import Line
from houseedge.engines.purity.objects import is_constant
from houseedge.engines.purity.obstacles import Obstacle

_SAMPLE, _DEPTH, _FEW, _MANY = 400, 4, 8, 40
_CURES = {
    list: "keep only its last few items, or limit its length",
    tuple: "keep only its last few items, or limit its length",
    str: "keep only its last few characters",
    deque: "give it a smaller maxlen, or keep less in each item",
    dict: "keep fewer keys in it, or cap its counts with min()",
    set: "keep fewer elements in it",
    float: "round it to a few levels, or cap it with min()",
}


def too_many_states(cause: str | None) -> Message[Obstacle]:
    return Obstacle.TOO_MANY_STATES(cause=cause or "its bets depend on too many different values")


def diagnose_traces(
    strategies: Sequence[Strategy],
    ignored: Container[str],
    exact_uses: Mapping[Line, Sized],
    layouts: int,
) -> str | None:
    """A number costs traces only where its exact value is needed. `layouts` counts sets of bets."""
    counts = {line: len(values) for line, values in exact_uses.items()}
    if counts and counts[line := max(counts, key=counts.__getitem__)] > _MANY:
        return (
            f"line {line[1]}, in {line[0]}(), needs the exact value of a number that keeps "
            "changing (str(), math.log() and a float's ** do; round it to a few levels first)"
        )
    bets = "its standing bets come in too many combinations" if layouts > _MANY else None
    return busiest(strategies, ignored, numbers=False) or bets


def busiest(
    strategies: Sequence[Strategy], ignored: Container[str], numbers: bool = True
) -> str | None:
    """Among the strategies at a table's nodes: the attribute with most values, if it has many."""
    seen: dict[str, dict[str, Any]] = defaultdict(dict)
    for strategy in strategies[:: len(strategies) // _SAMPLE + 1]:
        for name, value in _fields(strategy, _DEPTH):
            if name not in ignored and (numbers or not isinstance(value, Real)):
                seen[name][repr(value)] = value
    name = max(seen, key=lambda name: len(seen[name]), default="")
    if len(seen[name]) < max(_FEW, min(len(strategies), _SAMPLE) ** 0.5 / 2):
        return None
    *_, value = seen[name].values()
    cures = (cure for kind, cure in _CURES.items() if isinstance(value, kind))
    cure = next(cures, "cap it with min(), or reset it")
    return f"its attribute {name!r} takes too many values ({cure})"


def _fields(thing: object, depth: int) -> Iterator[tuple[str, Any]]:
    for name, value in attributes(thing).items():
        parts = value if type(value) is tuple else [value]
        inner = [part for part in parts if not is_constant(part) and attributes(part)]
        if not inner:
            yield name, value
        for part in inner if depth else ():
            yield from _fields(part, depth - 1)
