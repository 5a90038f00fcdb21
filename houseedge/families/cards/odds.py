"""The odds of a card game, which are those of a fresh shoe."""

from collections.abc import Mapping
from typing import Any

from games.cards.game import shuffles_every_round
from games.errors import InputError
from games.spellings import spelling
from houseedge.analysis.odds.sheet import SheetWriter
from houseedge.families.cards import AnyCardGame


class CardSheetWriter(SheetWriter[AnyCardGame]):
    def settings(self, rule: Mapping[str, Any]) -> dict[str, Any]:
        settings = dict(self.game.settings)
        if shuffles_every_round(self.game):
            return settings
        if "penetration" in map(spelling, rule):
            raise InputError(
                f"the odds of {self.game.name} are those of a fresh shoe; leave out penetration, "
                "or simulate the game to see what the cut card does"
            )
        return {name: value for name, value in settings.items() if name != "penetration"}

    def terms(self, settings: Mapping[str, Any]) -> list[str]:
        left_out = "penetration" in self.game.settings and "penetration" not in settings
        return ["For the first round of a fresh shoe."] if left_out else []
