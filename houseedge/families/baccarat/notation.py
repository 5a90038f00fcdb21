"""Recorded coups: their winners, or their full names."""

from typing import Self, cast

from games.baccarat import Coup
from games.errors import quote
from games.game import Outcome
from games.spellings import spelling
from houseedge.history.notation import Chances, Notation, PartialOutcome

_WINNERS = {
    "banker": ("b", "bank", "banco", "庄", "莊"),
    "player": ("p", "punto", "闲", "閒"),
    "tie": ("t", "égalité", "egalite", "和"),
}


class Winner(PartialOutcome):
    """A coup of which only the winner is known. As a coup does, it equals its initial."""

    NOUN, MISSING = "winner", "the cards"
    FORMS = {  # noqa: RUF012
        name: [*forms, f"{name} win", f"{name} wins", *(f"{name[0]}{n}" for n in range(10))]
        for name, forms in _WINNERS.items()
    }
    FIX = "record each coup in full, as in banker-6+player-pair"
    winner = property(lambda self: self.name)
    player_pair = banker_pair = banker_six = dragon_seven = property(lambda self: self.refuse())

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        assert isinstance(outcome, Coup)
        return cls(outcome.winner)

    def __eq__(self, other: object) -> bool:
        return (isinstance(other, str) and spelling(other) == self.name[0]) or super().__eq__(other)

    __hash__ = Outcome.__hash__


class CoupNotation(Notation):
    noun, partial = "coup", Winner
    grid_rows = 6  # a bead plate

    def complaint(self, cell: str) -> str:
        fix = f"use B, P or T, or say what it means, as in --outcome {quote(f'{cell}=tie')}"
        return f"{quote(cell)} is no result of {self.game.name}; {fix}"

    def sides(self, chances: Chances) -> tuple[str, dict[Outcome, bool]]:
        winners = {o: cast(Coup, o).winner for o in chances}
        return "banker and player", {o: w == "banker" for o, w in winners.items() if w != "tie"}


NOTATION = CoupNotation
