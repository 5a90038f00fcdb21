"""The ways in which people write down one game's outcomes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache

from games.baccarat import Coup
from games.description import states_of
from games.errors import InputError, quote, suggest
from games.game import Game, Outcome
from games.roulette import Pocket
from games.throws import Throw
from houseedge.history.coarse import WINNERS, Coarsened, Colour, Winner

_NUMBER = re.compile(r"[+-]?\d{1,30}(\.\d{1,30})?(e[+-]?\d{1,2})?")
_WINNERS_NAMES = {
    "banker": ("b", "bank", "banco", "庄", "莊"),
    "player": ("p", "punto", "闲", "閒"),
    "tie": ("t", "égalité", "egalite", "和"),
}
_DASHED_LETTERS = re.compile(r"[^\W\d_](?:-[^\W\d_])++")
_BETWEEN_FACES = re.compile(r" ?[-+/,&x] ?| ")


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


class Notation:
    """Reads single cells. `dice` is how many are thrown at once, or 0 if not several.

    `meanings` gives the outcome for each of the record's own signs.
    """

    def __init__(self, game: Game, meanings: Mapping[object, object] | None = None) -> None:
        self.game, self.name = game, game.whole.name if isinstance(game, Coarsened) else game.name
        self.outcomes = list({o: None for state in states_of(game) for o in game.outcomes(state)})
        throws = {o.faces: o for o in self.outcomes if isinstance(o, Throw)}
        counts = {len(faces) for faces in throws}
        several = len(throws) == len(self.outcomes) and len(counts) == 1 and counts != {1}
        self.dice = counts.pop() if several else 0
        self.faces = {face for faces in throws for face in faces}
        self.totals = {sum(faces) for faces in throws}
        self.also_headings = WINNERS if isinstance(self.outcomes[0], Coup | Winner) else ()
        """Results whose names can head a column too, such as that of the banker's total."""
        self._throws = throws
        self._unordered = all(list(faces) == sorted(faces) for faces in throws)
        self._exact = {outcome.name: outcome for outcome in self.outcomes}
        self._names = _spellings(self.outcomes)
        self._signs: dict[str, Outcome] = {}
        self._signs = dict(self._sign(str(k), str(v)) for k, v in (meanings or {}).items())
        self.outcome = lru_cache(maxsize=4096)(self._outcome)
        self.fits = lru_cache(maxsize=4096)(self._fits)

    def _sign(self, sign: str, meaning: str) -> tuple[str, Outcome]:
        if self.dice and is_number(sign):
            raise InputError(f"--outcome cannot change what {quote(sign)} means on dice; use words")
        if not plain_text(sign) or (outcome := self._outcome(meaning)) is None:
            example = f"{sign.strip() or 'x'}={self.outcomes[0]}"
            raise InputError(
                f"--outcome {quote(f'{sign}={meaning}')} must give a sign in the record, and then "
                f"an outcome of {self.game.name}, as in {quote(example)}"
            )
        return plain_text(sign), outcome

    def throw(self, faces: tuple[int, ...]) -> Outcome | None:
        return self._throws.get(tuple(sorted(faces)) if self._unordered else faces)

    def joined_throw(self, cell: str) -> Outcome | None:
        """The throw written `34`."""
        if len(cell) == self.dice and cell.isdecimal():
            return self.throw(tuple(map(int, cell)))
        return None

    def is_name(self, text: str) -> bool:
        """Whether words with spaces between them are one outcome's name."""
        found = self._names.get(name := plain_text(text))
        return name in self._signs or (found is not None and not isinstance(found, Pocket))

    def letters(self, cell: str) -> Sequence[str] | None:
        """The results in a run such as `HTTH` or `B-P-B`, or in one of the record's own signs."""
        if _DASHED_LETTERS.fullmatch(cell) and not self.outcome(cell):
            cell = cell[::2]
        signs = self._signs and self._signs.keys() >= set(cell) and self._digits_are_signs
        run = cell and (cell.isalpha() or signs) and not self.outcome(cell)
        if run and all(map(self.outcome, set(cell))):
            return cell
        return None

    @cached_property
    def _digits_are_signs(self) -> bool:
        """Where some result is a number of several digits, 11 is not 1 and 1."""
        return not any(name[1:].isdecimal() for name in [*self._exact, *self._signs])

    def _outcome(self, cell: str) -> Outcome | None:
        text = plain_text(cell)
        if found := self._signs.get(text.removesuffix(".0")):
            return found
        if found := self._exact.get(cell) or self._names.get(text):
            return found
        if text.endswith(".") and text[:-1].isalpha():
            return self._outcome(text[:-1])
        if self.dice:
            faces = _BETWEEN_FACES.split(text.strip("()"))
            return self.throw(tuple(map(int, faces))) if all(map(str.isdecimal, faces)) else None
        # 00 is a pocket of its own, and is never read as 0.
        if not text.startswith(("00", "-0")) and (number := whole_number(cell)) is not None:
            return self._names.get(str(number))
        return None

    def _fits(self, cell: str) -> bool:
        """Whether the cell could be a result, or one die of it."""
        if self.dice and (number := whole_number(cell)) is not None:
            return number in self.faces or number in self.totals or bool(self.joined_throw(cell))
        return bool(self.outcome(cell) or self.letters(cell))

    def complaint(self, cell: str) -> str:
        """Why a cell is no result, and the fix."""
        name, shown = self.name, quote(cell)
        if not cell:
            return "the result is missing; fill it in, or delete the line"
        remark = "; start a line of remarks with #" if re.search(r"[^\W\d]{3}", cell) else ""
        if isinstance(self.outcomes[0], Pocket):
            zeros = "0, 00" if "00" in self._exact else "0"
            fix = "try --game american-roulette" if cell == "00" else f"use {zeros} or 1 to 36"
            return f"{shown} is not on the wheel of {name}; {fix}{remark}"
        if self.dice:
            example = self.outcomes[len(self.outcomes) // 2].name
            return f"{shown} is no throw in {name}; write each as in {example}{remark}"
        if isinstance(self.outcomes[0], Winner):
            fix = f"use B, P or T, or say what it means with --outcome {quote(f'{cell}=banker')}"
            return f"{shown} is no result of {name}; {fix}{remark}"
        sign = cell[0] if cell.isdecimal() and not self.outcomes[0].name.isdecimal() else cell
        example = quote(f"{sign}={self.outcomes[0]}")
        return (
            f"{shown} is no outcome of {name}; {suggest(cell, self._exact)} "
            f"(or say what it means, as in --outcome {example})"
        )


def _spellings(outcomes: list[Outcome]) -> dict[str, Outcome]:
    """Each outcome's name, and the short forms that can mean no other."""
    forms = [(form, outcome) for outcome in outcomes for form in _forms(outcome)]
    uses = Counter(form for form, _ in forms)
    return {form: outcome for form, outcome in forms if uses[form] == 1}


def _forms(outcome: Outcome) -> set[str]:
    name = plain_text(outcome.name)
    forms = {name}
    if isinstance(outcome, Pocket):
        for colour in (outcome.colour, outcome.colour[0]):
            forms |= {f"{name} {colour}", f"{colour} {name}", name + colour, colour + name}
    elif isinstance(outcome, Colour):
        forms |= {name[0], *(["0", "00", "zero"] if name == "green" else [])}
    elif isinstance(outcome, Winner):
        forms |= {*_WINNERS_NAMES[name], f"{name} win", f"{name} wins"}
        forms |= {f"{name[0]}{total}" for total in range(10)}
    elif name[:1].isalpha():
        forms.add(name.replace("-", " "))
        if name in ("heads", "tails"):
            forms |= {name[0], name[:-1]}
    return forms
