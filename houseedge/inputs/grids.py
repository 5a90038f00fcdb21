"""What a sweep goes over, and the points that the values make."""

import json
import math
import numbers
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from decimal import Decimal
from functools import cache
from itertools import islice, product
from typing import Any, cast

from agents.strategy import Strategy
from games.errors import InputError, quote, suggest
from games.game import Game
from games.money import exact, plain, positive
from games.settings import written
from houseedge.files.tabular import DataFrame
from houseedge.inputs.calls import split_list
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

_SAY_WHAT = "say what to sweep, as in over={'table_max': [16, 64]}"

Point = dict[str, Any]
Over = Mapping[str, Iterable[Any]] | Iterable[Mapping[str, Any]] | DataFrame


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


def read_sweeps(
    texts: Iterable[str], name_of: Callable[[str], str], read: Callable[[str, str], Any]
) -> dict[str, list[Any]]:
    """The grid that `--sweep NAME=V1,V2` gives. `read` takes the name and one value's text."""
    over: dict[str, list[Any]] = {}
    for text in texts:
        typed, _, listed = text.partition("=")
        if not (values := split_list(listed)):
            raise InputError(f"{quote(text)} is not a sweep; write it as NAME=V1,V2,...")
        name = name_of(typed)
        if any(re.fullmatch(r"0\d\d", value) for value in values):
            raise InputError(f"commas part the values in {quote(text)}; write 1,000 as 1000")
        found = (read(name, each) for value in values for each in expand_range(value))
        over.setdefault(name, []).extend(found)
    return over


def read_points(
    over: Any,
    name_of: Callable[[object], str],
    read: Callable[[str], Any],
    most: int,
    runs_a_point: int = 1,
) -> list[Point]:
    """From a grid, or from rows. `name_of` checks a name, and `read` reads a range's values."""
    too_many = InputError(f"a sweep can make at most {most:,} runs; give fewer values")
    if isinstance(over, Mapping):
        axes = _axes(_named(over.items(), name_of), read, most)
        if runs_a_point * math.prod(map(len, axes.values())) > most:
            raise too_many
        for name, values in axes.items():
            if len({label(value) for value in values}) < len(values):
                raise InputError(f"two values of {name} read the same; give each only once")
        points = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    else:
        rows = list(islice(_rows(over), most + 1))
        if runs_a_point * len(rows) > most:
            raise too_many
        points = _row_points(rows, name_of)
    if not points or not points[0]:
        raise InputError(_SAY_WHAT)
    return points


def _named(items: Iterable[tuple[object, Any]], name_of: Callable[[object], str]) -> Point:
    found: Point = {}
    for typed, value in items:
        if (name := name_of(typed)) in found:
            raise InputError(f"{name} is swept twice; give all of its values at once")
        found[name] = value
    return found


def _axes(axes: Point, read: Callable[[str], Any], most: int) -> Point:
    """The values of each name. In a grid, the last changes fastest."""
    for name, values in axes.items():
        if isinstance(values, str) and _RANGE.fullmatch(values.strip()):
            values = map(read, expand_range(values))
        several = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
        axes[name] = list(map(python_value, islice(values, most + 1))) if several else []
        if not axes[name]:
            raise InputError(f"the sweep over {name} needs a list of values, not {quote(values)}")
    return axes


def _rows(over: Any) -> Iterator[list[tuple[object, Any]]]:
    """Each as its names and values. A data frame is read by column, as each has its own type."""
    if hasattr(over, "columns"):
        names = list(over.columns)
        for name in (name for name in names if names.count(name) > 1):
            raise InputError(f"{name} is swept twice; give all of its values at once")
        for values in zip(*(over[name] for name in names), strict=True):
            yield list(zip(names, values, strict=True))
        return
    if not isinstance(over, Iterable) or isinstance(over, str):
        raise InputError(_SAY_WHAT)
    for row in over:
        if not isinstance(row, Mapping):
            raise InputError(
                f"each row of a sweep must name its values, and {quote(row)} does not; give "
                "dicts, or a data frame, as in pandas.DataFrame(rows, columns=names)"
            )
        yield list(row.items())


def _row_points(
    rows: list[list[tuple[object, Any]]], name_of: Callable[[object], str]
) -> list[Point]:
    """A row may repeat another, as in a design for a sensitivity analysis."""
    points, checked = list[Point](), cache(name_of)
    for number, row in enumerate(rows):
        point = _named(((name, python_value(value)) for name, value in row), checked)
        first = points[0] if points else point
        blank = [name for name, value in point.items() if _is_blank(value)]
        for name in (*blank, *(first.keys() - point.keys())):
            raise InputError(f"row {number} of the sweep has no {name}; give it in every row")
        for name in point.keys() - first.keys():
            raise InputError(f"row 0 of the sweep has no {name}; give it in every row")
        points.append({name: point[name] for name in first})
    return points


def _is_blank(value: object) -> bool:
    """As a data frame marks a missing value."""
    return type(value).__name__ == "NAType" or (isinstance(value, float) and math.isnan(value))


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


def label(value: object, none: str = "default") -> str:
    """A swept value in a few characters. `none` is the word for None."""
    held = json_value(value)
    if isinstance(held, list):
        return f"[{','.join(label(each, none) for each in held)}]"
    if isinstance(held, dict):
        return f"{{{point_label(held, none)}}}"
    if isinstance(held, float):
        return f"{held:.10g}"
    return none if held is None else str(held)


def labels(point: Mapping[str, Any], none: str = "default") -> dict[str, str]:
    return {name: label(value, none) for name, value in point.items()}


def point_label(point: Mapping[str, Any], none: str = "default") -> str:
    return ", ".join(f"{name}={text}" for name, text in labels(point, none).items())
