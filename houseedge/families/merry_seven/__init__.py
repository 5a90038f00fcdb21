"""Merry Seven."""

from collections.abc import Sequence

from games.dice.merry_seven import SIDES, MerrySeven
from houseedge.family import Family


class MerrySevenFamily(Family[MerrySeven]):
    dialogue = "houseedge.families.merry_seven.dialogue:MerrySevenPerson"

    @property
    def layout(self) -> Sequence[Sequence[str]]:
        return [["7", "7"], *([str(left), str(right)] for left, right in zip(*SIDES, strict=True))]


FAMILY = MerrySevenFamily
