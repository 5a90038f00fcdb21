"""Any game that is dealt from a shoe."""

from collections.abc import Mapping
from typing import Any, TypeVar

from agents.dealing import trial_chances
from agents.seen import Count
from agents.shoe import Shoe
from games import CardGame
from games.cards.counts import CountSystem
from games.cards.deck import read_card
from games.cards.game import shuffles_every_round
from games.errors import InputError
from games.game import Outcome
from games.spellings import spelling
from houseedge.family import Family

AnyCardGame = TypeVar("AnyCardGame", bound=CardGame)


class CardFamily(Family[AnyCardGame]):
    deals_cards = True

    def chosen_cards(self, items: list[object]) -> bool:
        """Without spots, the first item that is not `T` decides, as that is a ten or a tie."""
        try:
            read_card(next((item for item in items if spelling(item) != "t"), "tie"))
        except InputError:
            return bool(self.game.spot_wagers)
        return True

    def odds_settings(self, rule: Mapping[str, Any]) -> dict[str, Any]:
        settings = dict(self.game.settings)
        if shuffles_every_round(self.game):
            return settings
        if "penetration" in map(spelling, rule):
            raise InputError(
                f"the odds of {self.game.name} are those of a fresh shoe; leave out penetration, "
                "or simulate the game to see what the cut card does"
            )
        return {name: value for name, value in settings.items() if name != "penetration"}

    def sampled_outcomes(self) -> Mapping[Outcome, int]:
        chances = trial_chances(self.game)
        return dict(zip(chances.outcomes, chances.weights, strict=True))

    def fresh_count(self, system: CountSystem) -> Count:
        return Shoe(self.game, 0).count(system)


FAMILY = CardFamily
