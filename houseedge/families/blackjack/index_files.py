"""Files of index plays: the table that `indices --save` writes, or plays written one to a line."""

import csv
import os
import re
from collections.abc import Iterable, Iterator

from games.blackjack.indices import MAX_CHARACTERS, as_text
from games.blackjack.rules import INSURE
from games.cards.counts import CountSystem, count_system
from games.errors import InputError, quote
from houseedge.files.paths import FilePath, protect
from houseedge.files.reading import read_text

INSURANCE = "insurance"
Indices = FilePath | Iterable[FilePath]
_COLUMNS = ("hand", "dealer", "action", "index")
_FILE_NAME = re.compile(r".*\.[a-z]{3,4}", re.IGNORECASE | re.DOTALL)


def as_play(hand: str, dealer: str, action: str, index: object) -> str:
    if hand.lower() in (INSURANCE, INSURE):
        return f"{INSURE} {index}"
    return f"{hand}v{dealer} {action} {index}"


def with_files_read(indices: Indices | None, system: CountSystem) -> str:
    """The plays as text. An item names a file if it ends like one, or if there is such a file."""

    def read(item: object) -> object:
        named = isinstance(item, str) and (_FILE_NAME.fullmatch(item) or os.path.isfile(item))
        return read_indices(str(item), system) if named or isinstance(item, os.PathLike) else item

    if isinstance(indices, list | tuple):
        return as_text([str(read(item)) for item in indices if item is not None])
    return as_text(read(indices))  # type: ignore[arg-type]


def read_indices(path: FilePath, system: CountSystem) -> str:
    lines = read_text(path, MAX_CHARACTERS).replace("\ufeff", "").split("\n")
    protect(path)
    plays = []
    try:
        for number, play, made_for in _plays(lines):
            try:
                plays.append(as_text(play))
                _check_system(made_for, system)
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
    except csv.Error as error:
        raise InputError(f"{path} is no table ({error}); save it as CSV") from None
    if not plays:
        raise InputError(f"{path} has no index plays; write one with `houseedge indices --save`")
    return ", ".join(plays)


def _plays(lines: list[str]) -> Iterator[tuple[int, str, str]]:
    """Each line's number and play, and the system that it says the play is for."""
    for separator in ",;\t|":
        rows = [
            next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            for line in lines
        ]
        rows = [[cell.strip().lstrip("'") for cell in row] for row in rows]
        if headings := [n for n, row in enumerate(rows) if _is_heading(row)]:
            break
    else:
        written = ((n, line.partition("#")[0].strip(' \t,;"')) for n, line in enumerate(lines, 1))
        yield from ((number, play, "") for number, play in written if play)
        return
    for number, row in enumerate(rows[headings[0] :], headings[0] + 1):
        if _is_heading(row):
            names = [name.lower() for name in row]
            continue
        cells = dict(zip(names, row, strict=False))
        parts = [cells.get(name, "").removesuffix(".0") for name in _COLUMNS]
        if any(parts[1:]):  # a line with only its first cell is a remark
            yield number, as_play(*parts), cells.get("system", "")


def _is_heading(row: list[str]) -> bool:
    return set(_COLUMNS) <= {cell.lower() for cell in row}


def _check_system(made_for: str, system: CountSystem) -> None:
    """How closely the decks are judged hardly moves an index, but a running count's are others."""
    other = count_system(made_for) if made_for else system
    if other.tags != system.tags or (other.estimate == "none") != (system.estimate == "none"):
        raise InputError(
            f"the index is for {quote(str(other))}, and the count is {quote(str(system))}; "
            f"give --system={other}"
        )
