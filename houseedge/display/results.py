"""What every result shares: its JSON, its rows for a CSV file or a frame, its printout and page."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

import attrs

from games.money import Amount, plain, show
from houseedge.display.blocks import Block, Notice
from houseedge.display.pages import Page
from houseedge.display.terminal import print_blocks, print_json
from houseedge.files.paths import FilePath
from houseedge.files.tabular import DataFrame, Row, data_frame, save_csv


class Record:
    """An attrs class whose JSON is its public fields, unless `_json_keys` names others.

    A private member that is named there is written without its underscore.
    """

    __slots__ = ()
    _json_keys: ClassVar[str] = ""
    _json_text: ClassVar[tuple[str, ...]] = ()
    """The fractions that stay exact, as text such as "1/19"."""
    _json_optional: ClassVar[tuple[str, ...]] = ()
    """Those that are left out when they are empty."""

    def to_dict(self) -> dict[str, Any]:
        """The figures as JSON values, as the command line prints them with `--json`."""
        names = self._json_keys.split() or public_fields(type(self))
        return {
            name.lstrip("_"): (str if name in self._json_text else as_json)(getattr(self, name))
            for name in names
            if name not in self._json_optional or getattr(self, name)
        }


def public_fields(kind: type) -> list[str]:
    """A base class's come first, even where a subclass narrows their types."""
    fields = (f for base in reversed(kind.__mro__) if attrs.has(base) for f in attrs.fields(base))
    return list(dict.fromkeys(field.name for field in fields if not field.name.startswith("_")))


def as_json(value: Any) -> Any:
    """Records and collections as JSON values, with exact amounts as numbers."""
    if isinstance(value, Record):
        return value.to_dict()
    if attrs.has(type(value)):
        value = {name: getattr(value, name) for name in public_fields(type(value))}
    if isinstance(value, Mapping):
        return {str(key): as_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(each) for each in value]
    if isinstance(value, float) and math.isnan(value):
        return None
    return plain(value) if isinstance(value, Fraction) else value


class Displayable(Record):
    """A result that describes itself in blocks. A terminal and a notebook show the same ones."""

    __slots__ = ()

    def _describe(self) -> Iterator[Block]:
        raise NotImplementedError

    def show(self) -> None:
        """Print what the command line would."""
        print_blocks(self._describe())

    def _repr_html_(self) -> str:
        from houseedge.display.html import render

        return render("display/templates/notebook.html", blocks=self._describe())


def print_result(result: Displayable, json: bool) -> None:
    """Either way, its warnings go to standard error."""
    if json:
        print_json(result.to_dict())
        print_blocks(block for block in result._describe() if isinstance(block, Notice))
    else:
        result.show()


class Reportable:
    """A result that says what its HTML page holds, so that `write_report` can take it."""

    __slots__ = ()

    def _page(self) -> Page:
        raise NotImplementedError


Columns = tuple[Sequence[str], Iterable[Sequence[object]]]
"""The names of the columns, and the values of each row."""


class Tabular:
    """A result that has `_rows`. A column that a row lacks is left empty.

    One with very many rows gives `_columns` instead, and passes each amount through `written`.
    """

    __slots__ = ()

    def _rows(self) -> Sequence[Row]:
        raise NotImplementedError

    def _columns(self, written: Callable[[Amount], object]) -> Columns:
        rows = self._rows()
        names = list(dict.fromkeys(chain.from_iterable(rows)))
        return names, [[row.get(name) for name in names] for row in rows]

    def to_csv(self, path: FilePath, overwrite: bool = False) -> Path:
        """Write the rows of `--csv`, and return the path. Only `overwrite` replaces a file."""
        return save_csv(path, *self._columns(show), overwrite)

    def to_frame(self) -> DataFrame:
        """The rows of `to_csv` as a pandas data frame."""
        return data_frame(*self._columns(plain))
