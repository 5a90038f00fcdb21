"""Recorded multipliers and rolls: `1.52`, `1.52x`, `x1.52` or `1,52`."""

import re

from games.errors import InputError, quote
from games.game import Outcome, State
from games.targets import Band, Crash, TargetGame
from houseedge.history.notation import Chances, Notation
from houseedge.history.sheets import plain_text

_DECIMAL_COMMA = re.compile(r"(\d+|\d{1,3}(\.\d{3})+),\d\d?")
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+\.\d+")
_FIGURES = re.compile(r"\d[\d.,]*\d")
_CELLS = re.compile(r'(?i)[a-wyz],[a-z]|"[^"\n,]{0,20}\d,\d[^"\n]{0,20}"')
"""Headings with a comma between them, or a quoted cell with one in it."""
_WRITTEN = re.compile(r"[x\u00d7]? ?\d+(\.\d+)?(e[+-]?\d+)? ?[x\u00d7]?")


def _without_commas(figures: str) -> str | None:
    """The number, if the figures are one that is written with a comma."""
    if _DECIMAL_COMMA.fullmatch(figures):
        return figures.replace(".", "").replace(",", ".")
    return figures.replace(",", "") if _THOUSANDS.fullmatch(figures) else None


def _with_points(text: str) -> str:
    return _FIGURES.sub(lambda found: _without_commas(found[0]) or found[0], text)


class TargetNotation(Notation):
    game: TargetGame

    def __init__(self, game: TargetGame, signs: object = None) -> None:
        self.noun = game._field
        super().__init__(game, signs)

    def prepared(self, text: str) -> str:
        """Commas between digits are parts of numbers, unless they are seen to divide cells."""
        figures = [each for each in _FIGURES.findall(text) if "," in each]
        others = [each for each in figures if not _without_commas(each)]
        divides = _CELLS.search(text) or any("." in each for each in others)
        if divides or 2 * len(others) > len(figures):
            return text
        for each in others:
            line = text.count("\n", 0, text.index(each)) + 1
            raise InputError(
                f"line {line}: {quote(each)} could be one number or several; write it as 1.52"
            )
        return _with_points(text)

    def _outcome(self, cell: str) -> Outcome | None:
        text = _with_points(plain_text(cell))
        return self.game._outcome(text) if _WRITTEN.fullmatch(text) else None

    def is_name(self, text: str) -> bool:
        return bool(self.outcome(text)) or plain_text(text) in self.signs

    def kinds(self, cells: list[str]) -> int:
        return 10_000

    def complaint(self, cell: str) -> str:
        numbers = "1.00 up" if isinstance(self.game, Crash) else "0.00 to 99.99"
        return (
            f"{quote(cell)} is no {self.noun} of {self.game.name}; write a number from {numbers} "
            f"(or say what it means, as in --outcome {quote(f'{cell}=1.00')})"
        )

    def sides(self, chances: Chances) -> tuple[str, dict[Outcome, bool]]:
        side = super().sides(chances)[1]
        first = next(band for band, low in side.items() if not low)
        assert isinstance(first, Band)
        return f"{self.noun}s under {first._low / 100:g} and the rest", side

    def chosen(self, item: object, state: State) -> Outcome:
        """A number, or the lowest that wins a wager."""
        if found := self.outcome(str(item)):
            return found
        game = self.game
        try:
            wager = game.wager(item)
        except InputError:
            raise InputError(self.complaint(str(item)).partition(" (or")[0]) from None
        bands = game.outcomes(game._state_for(None, [wager]))
        band = next(each for each in bands if game.payoff(None, wager, each).odds > 0)
        return game._sampled_outcome(band.name.split()[0], wager)
