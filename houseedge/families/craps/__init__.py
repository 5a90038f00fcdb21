"""Craps."""

from collections.abc import Sequence

from games import Craps
from houseedge.family import Family


class CrapsFamily(Family[Craps]):
    dialogue = "houseedge.families.craps.dialogue:CrapsPerson"

    @property
    def layout(self) -> Sequence[Sequence[str]]:
        places = [wager for wager in self.game.wagers if wager.startswith("place-")]
        lines = [("dont-come", "come"), ("field", "field"), ("dont-pass", "pass")]
        rows = [[left] * 2 + [right] * (len(places) - 2) for left, right in lines]
        return [places, *rows] if len(places) > 2 else ()


FAMILY = CrapsFamily
