"""Craps."""

from collections.abc import Sequence
from typing import Any

from games import Craps
from houseedge.family import Family

_ALWAYS_NAMED = ("odds", "field_12", "winners_stay")


class CrapsFamily(Family[Craps]):
    dialogue = "houseedge.families.craps.dialogue:CrapsPerson"

    @property
    def layout(self) -> Sequence[Sequence[str]]:
        places = [wager for wager in self.game.wagers if wager.startswith("place-")]
        lines = [("dont-come", "come"), ("field", "field"), ("dont-pass", "pass")]
        rows = [[left] * 2 + [right] * (len(places) - 2) for left, right in lines]
        rows = [[w if w in self.game.wagers else row[-1] for w in row] for row in rows]
        return [places, *rows] if len(places) > 2 else ()

    def policy_settings(self) -> dict[str, Any]:
        """The rarer rules count only if they were changed, so released policies still fit."""
        usual, settings = Craps().settings, self.game.settings.items()
        return {
            name: value
            for name, value in settings
            if value != usual.get(name) or name in _ALWAYS_NAMED or name.endswith("on_come_out")
        }


FAMILY = CrapsFamily
