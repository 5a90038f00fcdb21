"""How every result is shown: in a terminal, in a notebook, or as a command's JSON."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

import attrs

from games.money import plain
from houseedge.display.blocks import Block, Notice
from houseedge.display.terminal import print_blocks, print_json


class Shown:
    """A result that describes itself in blocks. A terminal and a notebook show the same ones."""

    __slots__ = ()

    def _describe(self) -> Iterator[Block]:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """What the command line prints with `--json`."""
        return dict(as_json(self))

    def show(self) -> None:
        """Print what the command line would."""
        print_blocks(self._describe())

    def _repr_html_(self) -> str:
        from houseedge.display.html import render

        return render("display/templates/notebook.html", blocks=self._describe())


def print_result(result: Shown, as_json: bool) -> None:
    """Either way, its warnings go to standard error."""
    if as_json:
        print_json(result.to_dict())
        print_blocks(block for block in result._describe() if isinstance(block, Notice))
    else:
        result.show()


def as_json(value: Any) -> Any:
    """A record's public fields as JSON values, with exact amounts as numbers."""
    if attrs.has(type(value)):
        names = (field.name for field in attrs.fields(type(value)))
        value = {name: getattr(value, name) for name in names if not name.startswith("_")}
    if isinstance(value, Mapping):
        return {key: as_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(each) for each in value]
    return plain(value) if isinstance(value, Fraction) else value
