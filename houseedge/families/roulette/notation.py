"""Recorded spins: numbers, with or without their colours, or colours alone."""

from collections import Counter
from typing import Self, cast

from games.errors import quote
from games.game import Outcome
from games.roulette import Pocket
from houseedge.history.notation import Chances, Entries, Notation, PartialOutcome, Recording
from houseedge.history.sheets import plain_text

_ZEROS = {"0": {"zero"}, "00": {"double zero", "double-zero"}}
_PADDED = {f"0{number}" for number in range(1, 10)}
_DICE = (
    (1, 6, "for throws of one die, use --game die"),
    (2, 12, "for the totals of two dice, use --game craps"),
)


class Colour(PartialOutcome):
    """A spin of which only the colour is known."""

    NOUN, MISSING, FIX = "colour", "the number", "record each number"
    FORMS = {"red": ["r"], "black": ["b"], "green": ["g", "0", "00"]}  # noqa: RUF012
    colour = color = property(lambda self: self.name)
    number = parity = dozen = column = property(lambda self: self.refuse())

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        assert isinstance(outcome, Pocket)
        return cls(outcome.colour)


class SpinNotation(Notation):
    noun, partial = "spin", Colour

    def forms(self, outcome: Outcome) -> set[str]:
        name, colour = outcome.name, cast(Pocket, outcome).colour
        pairs = [pair for c in (colour, colour[0]) for pair in ((name, c), (c, name))]
        return {name, *_ZEROS.get(name, ()), *(gap.join(p) for p in pairs for gap in ("", " "))}

    def _outcome(self, cell: str) -> Outcome | None:
        found = super()._outcome(cell)
        return None if plain_text(cell) == "00" and isinstance(found, Colour) else found

    def is_name(self, text: str) -> bool:
        # `17 black` is two columns.
        return plain_text(text) in (*self.signs, "double zero")

    def complaint(self, cell: str) -> str:
        fix = f"use {'0, 00' if self.outcome('00') else '0'} or 1 to 36"
        if cell == "00":
            fix = "try --game american-roulette, or --outcome 00=0 if it is a padded 0"
        return f"{quote(cell)} is not on the wheel of {self.game.name}; {fix}"

    def decode(self, entries: Entries, dice: str | None) -> list[Recording]:
        written = set(entries.cells)
        unclear = "00" in written and "0" not in written and "00" not in self.signs
        if unclear and written & _PADDED and self.outcome("00"):
            raise entries.error(
                entries.cells.index("00"),
                "numbers are padded, as in 07, so 00 could be zero or double zero; say which, "
                "with --outcome 00=0 or --outcome 00=00",
            )
        return super().decode(entries, dice)

    def sides(self, chances: Chances) -> tuple[str, dict[Outcome, bool]]:
        colours = {o: cast(Pocket, o).colour for o in chances}
        return "red and black", {o: c == "red" for o, c in colours.items() if c != "green"}

    def other_game(self, seen: Counter[Outcome]) -> str | None:
        """Roulette is the default game, and what dice show is on its wheel too."""
        numbers = {outcome.number for outcome in +seen if isinstance(outcome, Pocket)}
        for low, high, fix in _DICE:
            within = len(numbers) > 3 and low <= min(numbers) and max(numbers) <= high
            if within and ((high - low + 1) / 37) ** seen.total() < 1e-6:
                return f"every result is from {low} to {high}: {fix}"
        return None

    def why_absent(self, outcome: Outcome) -> str | None:
        cause = "use --game european-roulette, unless a spreadsheet turned 00 into 0"
        return cause if outcome.name == "00" else None


NOTATION = SpinNotation
