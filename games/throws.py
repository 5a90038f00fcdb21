"""What a throw of several dice shows."""

from collections import Counter
from itertools import product

import attrs

from games.game import Outcome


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

    @property
    def total(self) -> int:
        """The sum of the faces."""
        return sum(self.faces)


def two_dice() -> dict[Outcome, int]:
    """The 21 throws of two fair dice that cannot be told apart, lower face first, with weights."""
    return dict(Counter(Throw.of(*sorted(faces)) for faces in product(range(1, 7), repeat=2)))
