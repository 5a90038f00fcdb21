"""Roulette."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from games.roulette import Pocket, Roulette, clockwise
from houseedge.family import Family, Picture


class RouletteFamily(Family[Roulette]):
    dialogue = "houseedge.families.roulette.dialogue:RoulettePerson"

    @staticmethod
    def announce(pocket: Pocket) -> str:
        parity = pocket.parity or "neither odd nor even"
        return f"The ball lands on {pocket.name}, {pocket.colour}, {parity}."

    @staticmethod
    def picture_by_fields(name: str, fields: Mapping[str, Any]) -> Picture | None:
        if (colour := fields.get("colour")) is None:
            return None
        return Picture(f"{name}, {colour}", name, str(colour))

    def picture(self, name: str) -> Picture:
        return super().picture(name)._replace(wheel=self._wheel)

    @cached_property
    def _wheel(self) -> list[tuple[str, str]]:
        return [(name, str(Pocket(name).colour)) for name in clockwise(self.game.wheel)]

    @property
    def layout(self) -> Sequence[Sequence[str]]:
        return _layout(self.game.wheel.double_zero)


@cache
def _layout(double_zero: bool) -> list[list[str]]:
    """A number is two cells high, so that two zeros can share the height of three numbers."""
    zeros = ["00" if double_zero else "0"] * 3 + ["0"] * 3
    rows = [
        [zero, *map(str, range(column, 37, 3)), *[f"column-{column}"] * 2]
        for zero, column in zip(zeros, (3, 3, 2, 2, 1, 1), strict=True)
    ]
    dozens = [f"dozen-{n}" for n in (1, 2, 3) for _ in range(4)]
    evens = [wager for wager in ("low", "even", "red", "black", "odd", "high") for _ in range(2)]
    return rows + [["", *row, "", ""] for row in (dozens, dozens, evens, evens)]


FAMILY = RouletteFamily
