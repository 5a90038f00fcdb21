"""Cuts a history's text into cells, and tells its titles and headings from its rows of results."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal

import attrs

from games.errors import InputError, quote

MAX_LINES, MAX_CELLS = 2_000_000, 10_000_000
SAMPLE, MAX_COLUMNS = 2000, 200
"""A file's layout is judged from this many rows and columns."""
_MAX_TITLES = 100

_DELIMITERS = "\t;|,"
_NO_SHEET_ERROR = r"(?!N/A|NV\b|NAME\?|[A-Z/0]{3,7}!)"
_COMMENT = re.compile(rf"^\s*+\"?#{_NO_SHEET_ERROR}|\s#(?=\s|$|[^\W\d]){_NO_SHEET_ERROR}")
_DECORATION = re.compile(r"\s*+(```.*|sep=.|[|:+\s]*+[-=_*]{3}[-=_*|:+\s]*+)\s*")
_FULL_STOP = re.compile(r"(?<![^\s,;|])(\d+(?:[-+]\d+)*)\.[ \t]*$", re.MULTILINE)
"""Only at a line's end: elsewhere it marks a count, as in `1. 17 2. 5`."""
_NUMBER = re.compile(r"[+-]?\d{1,30}(\.\d{1,30})?(e[+-]?\d{1,2})?")
_MISSING = re.compile(r"|n/a|na|nan|null|none|[-\u2014?]+|#\S+[!?a]")
_MONTHS = "january february march april may june july august september october november december"
_MONTH = "(" + "|".join(f"{month}|{month[:3]}" for month in _MONTHS.split()) + ")"
_LABEL = re.compile(
    rf"\b(\d{{1,4}}([-/.])\d\d?\2\d{{2,4}}|\d\d?\.? [^\W\d]{{3,}} \d{{4}}|\d\d? {_MONTH}"
    rf"|{_MONTH} (\d\d? )?\d{{4}}|(mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(table|tisch|mesa|wheel|shoe|session) \d+"
    r"|(\d+ )?(results|numbers|spins|rolls|throws|tosses|flips|coups|draws|history))\b"
)
"""What shows a line to be a title: a date, a numbered table, or a word for many results."""
_NUMBERED = re.compile(r"(\D+)1 \1[2]")
"""Headings such as `d1 d2`."""
Test = Callable[[str], bool]


def plain_text(cell: str) -> str:
    """A cell without its letter case, spacing and typography. `="00"` is a spreadsheet's 00."""
    text = unicodedata.normalize("NFKC", cell[:200]).casefold().replace("\u2013", "-")
    return " ".join(text.replace("_", " ").lstrip("=").strip("\"'").split())


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(plain_text(cell)))


def whole_number(cell: str) -> int | None:
    """The value of `7`, `07`, `7.0` or `7e0`."""
    if cell.isascii() and cell.isdigit() and len(cell) < 30:
        return int(cell)
    if not is_number(cell):
        return None
    number = Decimal(plain_text(cell))
    return int(number) if number == int(number) else None


def is_missing(cell: str) -> bool:
    """Whether the cell is empty, or stands for an empty one, as `n/a` does."""
    return not cell.isdigit() and bool(_MISSING.fullmatch(plain_text(cell)))


def is_word(cell: str) -> bool:
    """Whether the cell is text, and not a number, a mistyped one such as `l7`, or a missing one."""
    if cell.isdigit() or is_missing(cell) or re.fullmatch(r"[oil]{1,2}", cell.lower()):
        return False
    return not re.search(r"\d", cell) or bool(re.search(r"[^\W\d]{3}", cell))


def mostly(findings: Iterable[object]) -> bool:
    """Whether half or more are true."""
    votes = Counter(map(bool, findings))
    return votes[True] >= max(votes[False], 1)


@attrs.frozen
class Line:
    """A line's cells, and its number in the file."""

    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells[:MAX_COLUMNS]))

    @property
    def width(self) -> int:
        """How many cells it has, less the empty ones at its end."""
        width = len(self.cells)
        while width and not self.cells[width - 1]:
            width -= 1
        return width


@attrs.frozen
class Sheet:
    """A file's `rows`, and the `titles` that are no rows, among them any with the `headings`."""

    titles: list[Line]
    headings: list[str]
    rows: list[Line]
    delimited: bool
    """False where only spaces divide the cells."""

    def heading(self, column: int) -> str:
        return self.headings[column] if column < len(self.headings) else ""

    def sample(self, column: int) -> list[str]:
        """A column's cells in the first rows, less those that are missing."""
        return [cell for row in self.rows[:SAMPLE] if not is_missing(cell := row.cell(column))]


def read_sheet(text: str, fits: Test, is_name: Test, is_heading: Test) -> Sheet:
    """The tests know results, results with a space in them, and sure headings."""
    lines, comment, delimited = _split(text, is_name)
    sample = lines[:SAMPLE]
    sample = [line for line in sample if any(map(fits, line.cells[:MAX_COLUMNS]))] or sample
    # Titles may hold numbers too, so the later rows show what a row looks like.
    later = sorted(sample[len(sample) // 2 :], key=lambda line: line.width) or [Line(0, [])]
    usual = later[(len(later) - 1) // 2]
    last = max((c for c, cell in enumerate(usual.cells) if fits(cell)), default=0)
    top = [line for line in lines[:_MAX_TITLES] if line.width]
    written = text.split("\n", top[-1].number if top else 0)
    start, headed = 0, False
    for line in top:
        sure = _has_heading(line, usual, is_heading)
        spaced = not any(mark in written[line.number - 1] for mark in _DELIMITERS)
        # Above bare results, `snake eyes` is no pair of headings.
        phrase = spaced and all(map(fits, usual.cells)) and not _NUMBERED.match(line.text)
        # Under a sure header, only a row of units is more of it.
        may_head = not phrase and line.width > last and (not headed or line.text[0] == "(")
        if sure or (may_head and _is_header(line, usual, fits)) or _is_title(line, usual, fits):
            start = lines.index(line) + 1
            headed |= sure and not spaced and line.width >= usual.width > 1
        elif not _is_wordy(line, usual, fits):
            break  # A wordy line is a title only if a header follows.
    for line in lines[start : start + 1]:
        alone = len(usual.cells) == 1 or not any(map(fits, line.cells))
        if alone and _is_wordy(line, usual, fits) and not (headed or _is_like(line, usual)):
            raise InputError(
                f"line {line.number}: {quote(line.text)} could be a title or a result; start a "
                "title or a remark with #, or say which result it is with --outcome"
            )
    titles, rows = [line for line in lines[:start] if line.width], lines[start:]
    # A row of units may stand under the header, and a header may stand behind a comment sign.
    known = [line for line in titles[-2:] or comment if any(map(is_heading, line.cells))]
    header = [Line(0, []), *titles[-1:], *known][-1]
    if header.width < min(usual.width, 2) or header.width <= last:
        return Sheet(titles, [], rows, delimited)
    # Joined files repeat their header. An unknown word that comes again may be a result.
    if known or header.width > 1:
        titles += [row for row in rows if row.cells == header.cells]
        rows = [row for row in rows if row.cells != header.cells]
    aligned = delimited or header.width == usual.width or bool(_NUMBERED.match(header.text))
    return Sheet(titles, header.cells[: header.width] * aligned, rows, delimited)


def _numbers(line: Line) -> set[int]:
    """The columns whose cells start with a digit, and are no words."""
    return {c for c, cell in enumerate(line.cells) if cell[:1].isdigit() and not is_word(cell)}


def _is_like(line: Line, usual: Line) -> bool:
    """Whether it is as wide as a row, with a number or a label, such as a name, in common."""
    shared = any(cell and cell == usual.cell(c) for c, cell in enumerate(line.cells))
    return line.width == usual.width > 1 and bool(shared or _numbers(line) & _numbers(usual))


def _is_wordy(line: Line, usual: Line, fits: Test) -> bool:
    """Whether it has more unknown words than a row has, or fewer cells and no result."""
    own, others = (sum(is_word(c) and not fits(c) for c in row.cells) for row in (line, usual))
    short = line.width < usual.width and not any(map(fits, line.cells))
    return own > others or (own > 0 and short)


def _has_heading(line: Line, usual: Line, is_heading: Test) -> bool:
    """Above a single column the whole line must be headings, which `no spin` is not."""
    found = all if len(usual.cells) == 1 else any
    headings = is_heading(line.text) or found(map(is_heading, line.cells[: line.width]))
    return headings and not _numbers(line)


def _is_header(line: Line, usual: Line, fits: Test) -> bool:
    """Whether it has several cells, and text where the rows have numbers."""
    digits = [cell for cell in line.cells if cell.isdecimal()]
    above = [line.cell(c) for c in _numbers(usual) if not line.cell(c)[:1].isdigit()]
    if digits in ([str(n + first) for n in range(len(digits))] for first in (0, 1)) and digits:
        # As in `Date,1,2,3`, or a data frame's `,0`.
        if line.cells[0] == "" and digits[0] == "0":
            return line.width == usual.width and 0 in _numbers(usual)
        return any(map(is_word, line.cells)) and len(digits) > (1 if above else 4)
    texts = [c for c in line.cells if is_word(c) or (c[:1].isalpha() and not fits(c))]
    several = len(texts) > 1 or (sum(map(bool, line.cells)) > 1 and any(map(is_word, texts)))
    return several and bool({*texts} & {*above}) and not (_numbers(line) or _is_like(line, usual))


def _is_title(line: Line, usual: Line, fits: Test) -> bool:
    """Whether it has a label, such as a date, that the rows lack, and no result or small number."""
    rest, labels = _LABEL.subn("", plain_text(line.text).replace(",", ""))
    results = re.search(r"(?<![\d:])\d\d?(?![\d:])", rest) or any(map(fits, rest.split()))
    labelled = rest and _LABEL.search(plain_text(usual.text))
    return bool(labels) and not (results or labelled or _is_like(line, usual))


def split_loosely(text: str, is_name: Test) -> list[str]:
    """Cut at any separator at all."""
    cells: list[str] = []
    for piece in re.split(f"[{_DELIMITERS}]", text):
        words = piece.split()
        cells += [piece] if len(words) > 1 and is_name(piece) else words
    return [cell for cell in _tidy(cells) if cell]


def _split(text: str, is_name: Test) -> tuple[list[Line], list[Line], bool]:
    """The lines with cells, the last comment above them, and whether more than spaces cut them."""
    count = max(sum(map(text.count, _DELIMITERS)), len(text.split(None, MAX_CELLS)))
    if text.count("\n") > MAX_LINES or count > MAX_CELLS:
        raise InputError(f"it has over {MAX_LINES:,} lines or {MAX_CELLS:,} cells; split it")
    # Files that were joined keep their byte-order marks.
    text = text.replace("\ufeff", "").replace("\u200b", "")
    whole = (_FULL_STOP.sub(r"\1", text) if "." in text else text).split("\n")
    texts = [_without_remarks(line) for line in whole]
    delimiter = _delimiter(texts)

    def cut(line: str) -> list[str]:
        return _tidy(line.split(delimiter)) if delimiter else split_loosely(line, is_name)

    if delimiter and '"' in text:
        lines = [line for line in _quoted(texts, delimiter) if any(line.cells)]
    else:
        # A sheet of one column saves an empty cell as "".
        every = (Line(n, cut(line)) for n, line in enumerate(texts, 1) if line)
        lines = [line for line in every if any(line.cells) or texts[line.number - 1] == '""']
    above = enumerate(whole[: lines[0].number - 1] if lines else [], 1)
    # In `#,number` the sign is a heading, and in `# spin,number` it is not.
    comments = [Line(n, cut(line.removeprefix("# "))) for n, line in above if line.startswith("#")]
    return lines, [line for line in comments[-1:] if any(line.cells)], bool(delimiter)


def _without_remarks(line: str) -> str:
    if "#" in line and (comment := _COMMENT.search(line)):
        before = line[: comment.start()]
        line = line if before.count('"') % 2 else before
    return "" if _DECORATION.fullmatch(line) else line


def _delimiter(lines: list[str]) -> str | None:
    """The one that most lines hold, if most do."""
    sample = [line for line in lines[: 10 * SAMPLE] if line.strip()][:SAMPLE]
    # Titles count for little: they come first, and a short file may have more of them than rows.
    sample = sample[len(sample) // 2 :]
    counts = {mark: sum(mark in line.strip() for line in sample) for mark in _DELIMITERS}
    best = max(counts, key=counts.__getitem__)
    return best if 2 * counts[best] > len(sample) else None


def _quoted(lines: list[str], delimiter: str) -> Iterator[Line]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line:
                # A stray quote, such as a ditto mark, would swallow the rows that follow it.
                swallowed = "".join(cell.partition("\n")[2] for cell in cells)
                if swallowed.count(delimiter) >= len(cells) - 1:
                    raise csv.Error
            yield Line(line, _tidy(cells))
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {line} opens a quote that it does not close; remove it") from None


def _tidy(cells: list[str]) -> list[str]:
    return [cell.strip().strip("\"'[]").strip() for cell in cells]
