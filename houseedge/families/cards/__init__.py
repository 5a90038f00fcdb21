"""Any game that is dealt from a shoe."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from agents.dealing import trial_chances
from agents.seen import Count
from agents.shoe import Shoe, StackedShoe
from games import CardGame
from games.cards.counts import CountSystem
from games.cards.deck import read_card, read_cards
from games.cards.game import most_added, shuffles_every_round
from games.errors import InputError
from games.game import Outcome, State
from games.spellings import spelling
from houseedge.display.blocks import Wording
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.families.cards.loop import card_session
from houseedge.family import Family

if TYPE_CHECKING:
    from houseedge.engines.loop import OwnLoop
    from houseedge.play.person import Person


AnyCardGame = TypeVar("AnyCardGame", bound=CardGame)


class CardObstacle(Wording):
    ONE_SHOE = (
        "is dealt rounds that depend on each other, as they come from one shoe "
        "(with penetration=0 or decks=infinite they do not)"
    )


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

    def shoe(self, key: int, rolls: object, cards: object) -> Shoe | None:
        """A game without spots can also be played on given outcomes, with no cards at all."""
        if rolls is None and cards is None:
            return Shoe(self.game, key)
        if rolls is None:
            return cards if isinstance(cards, Shoe) else StackedShoe(self.game, read_cards(cards))
        if cards is None and self.game.spot_wagers:
            raise InputError(
                f"{self.game.name} is played with cards; give cards= in place of rolls="
            )
        return super().shoe(key, rolls, cards)

    round_cost = 7

    @property
    def compiles(self) -> bool:
        return False

    def own_loop(self) -> "OwnLoop":
        return partial(card_session, self.game)

    def exact_states(self) -> list[State]:
        """A player who cannot cover a raise has other chances, so each such case is a state."""
        return [self.game.start, *range(most_added(self.game))]

    def refuse_exact(self) -> None:
        game = self.game
        if not shuffles_every_round(game):
            raise Untabulable(CardObstacle.ONE_SHOE())
        if not self._net_is_known():
            raise InputError(f"exact cannot follow the net() of {game.name}; use simulate")

    def _net_is_known(self) -> bool:
        return type(self.game).net is CardGame.net

    def solved_rule(self, rule: Mapping[str, Any]) -> dict[str, Any]:
        if shuffles_every_round(self.game):
            return dict(rule)
        if "penetration" in map(spelling, rule):
            raise InputError(
                "solve deals every round from a fresh shoe; leave out penetration, or set it to 0"
            )
        return {**rule, "penetration": 0}

    def dialogue(self) -> "type[Person]":
        from houseedge.families.cards.dialogue import CardPerson

        return CardPerson


FAMILY = CardFamily
