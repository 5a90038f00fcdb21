"""What a throw of several dice shows."""

import re
from collections import Counter
from itertools import product

import attrs

from games.game import Outcome
from games.spellings import Word, spells_number


@attrs.frozen(eq=False)
class Throw(Outcome):
    """A throw of dice, named by its faces, as in `3+4`.

    Attributes:
        faces: The number that each die shows.
    """

    faces: tuple[int, ...]

    @classmethod
    def of(cls, *faces: int) -> "Throw":
        """The throw with these faces."""
        return cls("+".join(map(str, faces)), faces)

    @classmethod
    def _from_name(cls, name: str) -> "Throw | None":
        is_throw = re.fullmatch(r"-?[0-9]{1,18}(\+-?[0-9]{1,18})+", name)
        return cls(name, tuple(map(int, name.split("+")))) if is_throw else None

    @property
    def total(self) -> int:
        """The sum of the faces."""
        return sum(self.faces)

    def _is_meant_by(self, other: object) -> bool:
        if isinstance(other, tuple | list):
            return list(other) in (list(self.faces), self._reordered("+".join(map(str, other))))
        if isinstance(other, str) and not isinstance(other, Word) and self._reordered(other):
            return True
        if type(other) is int or spells_number(other, self.total):
            return isinstance(other, str) or other == self.total
        return super()._is_meant_by(other)

    def _reordered(self, text: str) -> list[int] | None:
        """The faces in the text, if they are these, and in no order that is another throw."""
        parts = re.split(r"\s*[-+,/& ]\s*", text.strip())
        if sorted(parts) != sorted(map(str, self.faces)):
            return None
        name = "+".join(parts)
        known = isinstance(self.name, Word) and name not in self.name.vocabulary.texts
        return list(map(int, parts)) if known or name == str(self.name) else None

    def _fix(self, other: object) -> str:
        if spells_number(other, self.total):
            return f"compare its .total with {self.total}"
        return super()._fix(other)


def two_dice() -> dict[Outcome, int]:
    """The 21 throws of two fair dice that cannot be told apart, lower face first, with weights."""
    return dict(Counter(Throw.of(*sorted(faces)) for faces in product(range(1, 7), repeat=2)))
