"""Any game that is dealt from a shoe."""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from agents.dealing import trial_chances
from agents.seen import NOTHING_TO_COUNT
from agents.shoe import Shoe, StackedShoe
from games import CardGame
from games.cards.deck import DECK, JOKER, read_cards
from games.cards.game import cut_card, most_added, shuffles_every_round, tree_of
from games.errors import InputError
from games.game import Outcome, State
from games.spellings import spelling
from houseedge.display.blocks import Wording
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.families.cards.loop import card_session
from houseedge.family import Family, Picture

if TYPE_CHECKING:
    from houseedge.engines.loop import OwnLoop


AnyCardGame = TypeVar("AnyCardGame", bound=CardGame)


class CardObstacle(Wording):
    ONE_SHOE = (
        "is dealt rounds that depend on each other, as they come from one shoe "
        "(with penetration=0 or decks=infinite they do not)"
    )


class CardFamily(Family[AnyCardGame]):
    dialogue = "houseedge.families.cards.dialogue:CardPerson"
    odds = "houseedge.families.cards.odds:CardSheetWriter"
    deals_cards = True
    compiles = False
    round_cost = 7

    def sampled_outcomes(self) -> Mapping[Outcome, int] | None:
        chances = trial_chances(self.game)
        return dict(zip(chances.outcomes, chances.weights, strict=True))

    def shoe(self, key: int, rolls: object = None, cards: object = None) -> Shoe | None:
        """A game without spots can also be played on given outcomes, with no cards at all."""
        if rolls is None and cards is None:
            return Shoe(self.game, key)
        if rolls is None:
            if isinstance(cards, Shoe):
                return cards
            return StackedShoe(self.game, read_cards(cards, joker=JOKER in self.game._deck))
        if cards is None and self.game.spot_wagers:
            raise InputError(
                f"{self.game.name} is played with cards; give cards= in place of rolls="
            )
        return super().shoe(key, rolls, cards)

    def check_countable(self) -> None:
        if self.game.decks is None:
            raise InputError(NOTHING_TO_COUNT)

    def own_loop(self) -> "OwnLoop":
        return partial(card_session, self.game)

    def exact_states(self) -> list[State]:
        """A player who cannot cover a raise has other chances, so each such case is a state."""
        return [self.game.start, *range(self.game._cover - 1, most_added(self.game))]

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

    def policy_settings(self) -> dict[str, Any]:
        """A policy takes every shoe for a fresh one, wherever the cut card is."""
        return {name: value for name, value in self.game.settings.items() if name != "penetration"}

    def picture(self, name: str) -> Picture:
        """The cards say the rest, and its outcomes may be slow to list."""
        return Picture(name, name)


class TreeFamily(CardFamily[CardGame]):
    """A game that is known only by its `play`. If it is small, its tree of deals does the rest."""

    dialogue = "houseedge.families.cards.dialogue:TreePerson"
    odds = "houseedge.families.cards.odds:TreeSheetWriter"
    dealer = "houseedge.families.cards.dealer:TreeDealer"
    has_rows = False

    def check_game(self) -> None:
        """The tree tries every action, and so finds faults that the trial rounds missed."""
        super().check_game()
        if self.game.spot_wagers:
            tree_of(self.game)

    @cached_property
    def compiles(self) -> bool:  # type: ignore[override]
        """The tree is that of one spot, and the compiled shoe never takes its discards back."""
        game = self.game
        if game.other_players or not self._net_is_known() or not (tree := tree_of(game)):
            return False
        runs_out = game.decks and cut_card(game) + tree.most_cards > len(DECK) * game.decks + 1
        return tree.names_tell_all and not runs_out


FAMILY = TreeFamily
