"""Recorded dice: whole throws, single faces or totals."""

import re
from typing import Self, cast

import attrs

from games.dice.throws import Throw
from games.errors import InputError, quote
from games.game import Game, Outcome
from houseedge.history.notation import Chances, Entries, Notation, PartialOutcome, Recording
from houseedge.history.sheets import is_missing, is_number, plain_text, whole_number

_BETWEEN_FACES = re.compile(r" ?[-+/,&x] ?| ")
_BRACKETED = re.compile(r"[(\[] ?(\d{1,3}(?:, ?\d{1,3}){1,4}) ?[)\]]")
_SPACED_PLUS = re.compile(r"(?<=\d) \+ (?=\d)")


class Total(PartialOutcome):
    """A throw of which only the sum is known."""

    NOUN, MISSING, FIX = "total", "the faces of the dice", "record each die, as in 3+4"
    faces = property(lambda self: self.refuse())
    total = property(lambda self: int(self.name))

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        assert isinstance(outcome, Throw)
        return cls(str(outcome.total))


class DiceNotation(Notation):
    noun, partial = "throw", Total

    def __init__(self, game: Game, signs: object = None) -> None:
        throws = self._throws = {cast(Throw, o).faces: o for o in Notation(game).outcomes}
        counts = set(map(len, throws))
        self.parts = counts.pop() if len(counts) == 1 else 1
        self._faces = {face for faces in throws for face in faces}
        self._totals = set(map(sum, throws))
        self._alike = all(list(faces) == sorted(faces) for faces in throws)
        super().__init__(game, signs)
        for sign in filter(is_number, self.signs if self.parts > 1 else ()):
            raise InputError(f"--outcome cannot change what {quote(sign)} means on dice; use words")

    def _outcome(self, cell: str) -> Outcome | None:
        written = _BETWEEN_FACES.split(plain_text(cell).strip("()"))
        if len(written) < 2 or not all(map(str.isdecimal, written)):
            # `+6` is a row that lacks its first die, and not a total.
            return None if cell.startswith("+") else super()._outcome(cell)
        faces = [int(face) for face in written]
        return self._throws.get(tuple(sorted(faces) if self._alike else faces))

    def _is_joined(self, cell: str) -> bool:
        """As is the throw written `34`."""
        return len(cell) == self.parts and cell.isdecimal() and bool(self.outcome("+".join(cell)))

    def is_part(self, cell: str) -> bool:
        return whole_number(cell) in self._faces

    def is_result(self, text: str) -> bool:
        return bool(self.outcome(text)) or self.is_part(text) or self._is_joined(text)

    def prepared(self, text: str) -> str:
        """`(3, 4)` and `3 + 4` are each one cell."""

        def as_throw(match: re.Match[str]) -> str:
            faces = match[1].replace(" ", "").split(",")
            return "+".join(faces) if len(faces) == self.parts else match[0]

        return _BRACKETED.sub(as_throw, _SPACED_PLUS.sub("+", text))

    def complaint(self, cell: str) -> str:
        if "+" in cell and any(map(is_missing, cell.split("+"))):
            return f"{quote(cell)} lacks a die; fill it in, or empty the row"
        fix = f"write each as in {self.outcomes[len(self.outcomes) // 2]}"
        fix += ", or for one die use --game die" * (self.parts > 1)
        return f"{quote(cell)} is no throw in {self.game.name}; {fix}"

    def decode(self, entries: Entries, dice: str | None) -> list[Recording]:
        if self.parts == 1:
            return super().decode(entries, dice)
        form = self._form(entries.cells, dice)
        if form == "faces":
            entries = self._grouped(entries)
        elif form == "joined":
            cells = ["+".join(cell) if self._is_joined(cell) else cell for cell in entries.cells]
            entries = attrs.evolve(entries, cells=cells)
        return super().decode(entries, None)

    def _form(self, cells: list[str], asked: str | None) -> str:
        """Whole `throws`, throws `joined` as in 34, single `faces` or `totals`.

        It is the form that most cells fit, so that the error falls on the cell that is wrong.
        """
        bare = [(cell, n) for cell in cells if (n := whole_number(cell)) is not None]
        if 2 * len(bare) <= len(cells):
            return "throws"
        fitting = {
            "faces": sum(number in self._faces for _, number in bare),
            "totals": sum(number in self._totals for _, number in bare),
            "joined": sum(self._is_joined(cell) for cell, _ in bare),
        }
        if asked:
            return "joined" if asked == "faces" and fitting["joined"] > fitting["faces"] else asked
        if list(fitting.values()).count(len(cells)) > 1:
            raise InputError(
                "these numbers could be the faces of single dice or the totals of throws; "
                "say which, with --dice faces or --dice totals"
            )
        return max(fitting, key=fitting.__getitem__)

    def _grouped(self, entries: Entries) -> Entries:
        """Single faces, as throws."""
        cells, dice = entries.cells, self.parts
        if entries.counts is not None:
            raise InputError("a tally of single faces needs --game die; or count whole throws")
        for index, cell in enumerate(cells):
            if not self.is_part(cell):
                raise entries.error(index, f"{quote(cell)} is not the face of a die; correct it")
        if entries.gaps or len(cells) % dice:
            raise InputError(
                f"{entries.unit} {[*entries.gaps, entries.lines[-1]][0]}: {len(cells):,} faces do "
                f"not make whole throws of {dice} dice; add the missing face, or delete its throw"
            )
        faces = [str(whole_number(cell)) for cell in cells]
        throws = ["+".join(faces[start : start + dice]) for start in range(0, len(faces), dice)]
        place = f"{entries.place}, {dice} faces at a time"
        return attrs.evolve(entries, cells=throws, lines=entries.lines[::dice], place=place)

    def sides(self, chances: Chances) -> tuple[str, dict[Outcome, bool]]:
        totals = {o: cast(Throw, o).total for o in chances}
        mean = round(sum(total * chances[o] for o, total in totals.items()), 9)
        over = {o: total > mean for o, total in totals.items() if total != mean}
        return f"totals over and under {mean:g}", over


NOTATION = DiceNotation
