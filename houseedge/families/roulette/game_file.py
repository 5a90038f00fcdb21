"""A game file's wheel: named pockets with weights."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from games.errors import InputError
from games.spellings import spelling
from houseedge.inputs.game_files.paytables import (
    NamedOutcomes,
    OutcomeLine,
    PaytableFile,
    refuse_stray_probabilities,
)
from houseedge.inputs.game_files.values import (
    FileGame,
    Name,
    Positive,
)
from houseedge.inputs.validation import validate


def _read_wheel(wheel: object, key: str) -> NamedOutcomes:
    """A table of weights by pocket, or a list of pockets in which repeats add up."""
    if isinstance(wheel, list):
        first: dict[str, str] = {}
        names = validate(wheel, list[Name], key)
        return NamedOutcomes(key, Counter(first.setdefault(spelling(name), name) for name in names))
    weights = validate(wheel, dict[Name, Positive], key)
    if not weights:
        raise InputError(f"{key} is empty; give each pocket its weight, as red = 18")
    refuse_stray_probabilities(key, weights)
    return NamedOutcomes(key, weights)


class WheelFile(PaytableFile, kw_only=True):
    wheel: Annotated[NamedOutcomes, _read_wheel]
    named_tables = ("wheel", "wagers")

    def game(self, name: str, folder: Path) -> FileGame:
        return self.paytable(name, self.wheel, self.lines(OutcomeLine))


SCHEMAS = {"wheel": WheelFile}
