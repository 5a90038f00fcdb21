"""The options that a sweep goes over, and the points that their values make."""

import json
import math
import numbers
import os
import re
from collections.abc import Collection, Iterable, Mapping, Set
from decimal import Decimal
from itertools import islice, product
from typing import Any, cast

from agents.strategy import Strategy
from games.errors import InputError, quote, suggest
from games.game import Game
from games.money import exact, plain, positive
from games.settings import written
from houseedge.inputs.calls import read_number
from houseedge.inputs.options import CompareOptions, SetupOptions, given
from houseedge.inputs.setups import as_called
from houseedge.inputs.strategies import strategy_name
from houseedge.inputs.user_code import signature_of

MAX_RUNS = 1_000
_MAX_DEPTH, _MAX_ITEMS = 3, 100
"""A value that is deeper or longer is stated in a few characters."""

RUN_OPTIONS = ("sessions", "seed", "engine", "workers")
"""These belong to a whole run, so points that differ in them are played apart."""

_NESTED = ("param", "rule")
_PLAIN = ("game", *(name for name in SetupOptions.__annotations__ if name not in _NESTED), "bank")

_RANGE = re.compile(r"([-+]?[\d.][\d./e_]*?)\s*\.\.\s*([-+]?\d[\d./e_]*)(?:\s*:(.*))?")

Point = dict[str, Any]


def option_name(name: object) -> str:
    """`--Table-Max` is `table_max`. A strategy's argument keeps its letter case."""
    head, dot, inner = str(name).strip().lstrip("-").replace("-", "_").partition(".")
    head = head.lower()
    if head == "param" and inner in ("on", "stake"):
        return inner
    if head in _NESTED and inner:
        return f"{head}.{inner}"
    if head == "strategy":
        raise InputError("strategies are not swept; list them, and each is played at every point")
    if dot or head not in (*_PLAIN, *RUN_OPTIONS):
        raise InputError(f"cannot sweep {quote(name)}; {_name_hint(name, head)}")
    return head


def _name_hint(name: object, head: str) -> str:
    """An unknown name is most often an argument of the user's own class."""
    own = str(name).strip().lstrip("-").replace("-", "_")
    if head in _NESTED or not own.isidentifier() or len(own) > 40:
        own = "NAME"
    return (
        f"write param.{own} for an argument of the strategy, or rule.{own} for a setting of the "
        f"game; for an option of the run, {suggest(head, [*_PLAIN, *RUN_OPTIONS])}"
    )


def expand_range(text: str) -> list[str]:
    """The values of `FROM..TO` or `FROM..TO:STEP`, with both ends. Other text is one value.

    >>> expand_range("1..4"), expand_range("0.1..0.3:0.1"), expand_range("red")
    (['1', '2', '3', '4'], ['0.1', '0.2', '0.3'], ['red'])
    """
    if not (found := _RANGE.fullmatch(text.strip())):
        return [text]
    first, last = (exact(end, "the end of a range") for end in found.groups()[:2])
    step = 1 if found[3] is None else positive(found[3], "the step of a range")
    if first > last:
        raise InputError(f"the range {quote(text)} runs backwards; put the smaller end first")
    if found[3] is None and (last - first) % 1:
        raise InputError(f"the range {quote(text)} needs a step, as in 0.1..0.5:0.1")
    if (count := (last - first) // step + 1) > MAX_RUNS:
        raise InputError(
            f"a sweep can make at most {MAX_RUNS:,} runs; give {quote(text)} a larger :STEP"
        )
    return [str(written(first + n * step)) for n in range(count)]


def read_grid(over: object, strategies: int) -> list[Point]:
    """Every combination of the values. The last option changes fastest."""
    if not isinstance(over, Mapping) or not over:
        raise InputError("say what to sweep, as in over={'table_max': [16, 64]}")
    axes: dict[str, list[Any]] = {}
    for typed, values in over.items():
        name = option_name(typed)
        if name in axes:
            raise InputError(f"{name} is swept twice; give all of its values at once")
        if isinstance(values, str) and _RANGE.fullmatch(values.strip()):
            values = map(read_number, expand_range(values))
        several = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
        axes[name] = list(islice(values, MAX_RUNS + 1)) if several else []
        if not axes[name]:
            raise InputError(f"the sweep over {name} needs a list of values, not {quote(values)}")
    if strategies * math.prod(map(len, axes.values())) > MAX_RUNS:
        raise InputError(f"a sweep can make at most {MAX_RUNS:,} runs; give fewer values")
    for name, values in axes.items():
        if len({label(value) for value in values}) < len(values):
            raise InputError(f"two values of {name} read the same; give each only once")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def options_at(point: Point, options: CompareOptions) -> CompareOptions:
    """The options with a point's values in place. None stands for the default."""
    merged: dict[str, Any] = dict(options)
    for name, value in point.items():
        head, _, inner = name.partition(".")
        if inner:
            others = {k: v for k, v in merged.get(head, {}).items() if k.replace("-", "_") != inner}
            merged[head] = others if value is None else others | {inner: value}
        elif name != "game":
            merged[name] = value
    return given(cast(CompareOptions, merged), CompareOptions)


def python_value(value: Any) -> Any:
    """Python's own in place of a NumPy scalar, whose integers wrap and whose floats never raise."""
    is_scalar = type(value).__module__ == "numpy" and getattr(value, "shape", None) == ()
    return value.item() if is_scalar else value


def json_value(value: Any, depth: int = 0) -> Any:
    """A swept value, or a model's parameter, as JSON would hold it."""
    value = python_value(value)
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, numbers.Real | Decimal):
        if value != value or abs(value) == math.inf:
            return "unlimited" if value == math.inf else str(value)
        return plain(exact(value, "a swept value"))
    if isinstance(value, Collection) and depth < _MAX_DEPTH and len(value) <= _MAX_ITEMS:
        if isinstance(value, Mapping):
            return {str(key): json_value(each, depth + 1) for key, each in value.items()}
        if isinstance(value, list | tuple | range | Set) or hasattr(value, "tolist"):
            items = [json_value(each, depth + 1) for each in value]
            return sorted(items, key=repr) if isinstance(value, Set) else items
    if isinstance(value, Game):
        return f"{value.name} {json.dumps(value.settings)}" if value.settings else value.name
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Strategy):
        given = {
            k: v for k, v in as_called(value).items() if k in signature_of(type(value)).parameters
        }
        shown = {k: json_value(v, depth + 1) for k, v in given.items() if v is not None}
        return f"{strategy_name(type(value))}({point_label(shown)})"
    if hasattr(value, "__name__") or " at 0x" in repr(value):
        return getattr(value, "__name__", type(value).__name__)
    return quote(value)


def label(value: object) -> str:
    """A swept value in a few characters."""
    held = json_value(value)
    if isinstance(held, list):
        return f"[{','.join(map(label, held))}]"
    if isinstance(held, dict):
        return f"{{{point_label(held)}}}"
    if isinstance(held, float):
        return f"{held:.10g}"
    return "default" if held is None else str(held)


def point_label(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={label(value)}" for name, value in point.items())
