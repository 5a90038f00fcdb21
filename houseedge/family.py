"""What general code may ask about a game, so that it need never name one.

Each family of games has a folder in `houseedge/families/`, whose `FAMILY` is a subclass of
`Family`, and an entry in `houseedge.catalog`. It is loaded when one of its games is first met.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from games.checking import check_game
from games.errors import InputError
from games.game import Game, Outcome, State
from games.money import Amount
from houseedge.catalog import FAMILIES

if TYPE_CHECKING:
    from agents.rules import Rules
    from agents.seen import Count
    from agents.shoe import Shoe
    from agents.strategy import Strategy
    from games.cards.counts import CountSystem
    from houseedge.analysis.odds.chains import Rounding
    from houseedge.analysis.odds.tables import Section
    from houseedge.analysis.odds.wagers import SheetOdds, WagerOdds
    from houseedge.engines.loop import OwnLoop
    from houseedge.engines.table.base import KernelEngine
    from houseedge.engines.table.sessions import Dealer
    from houseedge.engines.tabulator.assumptions import Assumptions
    from houseedge.engines.tabulator.budget import Budget
    from houseedge.history.notation import Notation
    from houseedge.inputs.setups import Setup
    from houseedge.play.person import Person
    from houseedge.stats.caveats import Caveats
    from houseedge.stats.tally import Tally

AnyGame = TypeVar("AnyGame", bound=Game)


class Family(Generic[AnyGame]):
    """What one game's family brings. These defaults suit any game that lists its outcomes.

    A user's subclass may play or pay otherwise than its base class. So a method that gives a
    figure or a kernel for the base class's own rules must check that they still hold.
    """

    def __init__(self, game: AnyGame) -> None:
        self.game = game

    def check_game(self) -> None:
        """Refuse a user's own game if it breaks the rules that every game must keep."""
        check_game(self.game)

    # Strategies

    def check_strategy(self, strategy: "Strategy", rules: "Rules") -> None:
        """Refuse a strategy, or a part of one, that cannot mean what it says at this table."""

    def strategy_caveats(self, setup: "Setup") -> "Caveats":
        """Warnings about a strategy that does not suit this game's rules."""
        return ()

    # The console

    def dialogue(self) -> "type[Person]":
        return cast("type[Person]", resolve_name("houseedge.play.table:TablePerson"))

    @staticmethod
    def announce(outcome: Any, /) -> str:
        """What the croupier says of an outcome of the family's own class."""
        return f"It comes up {outcome.name}."

    # Histories

    def notation(self) -> "type[Notation] | None":
        """How people write its outcomes down, if in more ways than by name."""
        name = _family_with(*{type(outcome) for outcome in self.game.outcomes(self.game.start)})
        return from_family(name, "notation:NOTATION") if name else None

    deals_cards = False

    def chosen_cards(self, items: list[object]) -> bool:
        """Whether the items of a rehearsal are cards to deal, and not outcomes."""
        return False

    # Odds. None asks for the general answer, which follows the game's outcomes.

    def odds_settings(self, rule: Mapping[str, Any]) -> dict[str, Any]:
        """The settings that its odds allow for. One in `rule` that they cannot is refused."""
        return dict(self.game.settings)

    def odds(
        self, wagers: Sequence[str], rounding: "Rounding", settings: Mapping[str, Any]
    ) -> "SheetOdds | None":
        return None

    def odds_sections(
        self, wagers: "Mapping[str, WagerOdds]", stake: Amount | None
    ) -> "Iterator[Section] | None":
        return None

    def odds_facts(self, figures: "WagerOdds") -> dict[str, str]:
        """More headlines for the sheet's page."""
        return {}

    def odds_charts(self, figures: "WagerOdds") -> Iterator[tuple[str, str, dict[str, Fraction]]]:
        """More charts for the page, each as its section, its caption and parts of the return."""
        return iter(())

    def return_to_player(self) -> Fraction | None:
        """That of its only wager, where it is quicker to find than the rest of the odds."""
        return self.game._known_return(self.game.usual_wager)

    # The figures of a run

    def sampled_outcomes(self) -> Mapping[Outcome, int] | None:
        """The outcomes of some trial rounds, if the exact chances are slow to find."""
        return None

    def pays_whole(self, chips: int) -> bool:
        """Whether it is known, with no trial, that a stake's payouts are never rounded."""
        return False

    def approximations(self) -> "Caveats":
        """In what ways the chances of its `outcomes` are not exact."""
        return ()

    def tail_caveats(self, setup: "Setup", tally: "Tally") -> "Caveats | None":
        """Warnings about a run's mean, if the wins are too many to estimate a better one from."""
        return None

    # Floors

    def house_edge(self) -> Fraction | None:
        """That of every bet, or None if each is to be worked out from the game's outcomes."""
        returned = self.return_to_player()
        return None if returned is None else 1 - returned

    def fresh_count(self, system: "CountSystem") -> "Count | None":
        """What a player who counts cards sees before the first round."""
        return None

    # Setting up a table

    def shoe(self, key: int, rolls: object, cards: object) -> "Shoe | None":
        """What a table deals from, given the seed's `key` and any `rolls` or `cards` to play."""
        if cards is not None:
            raise InputError("cards= is for a card game, and in place of rolls=; leave one out")
        return None

    # The engines

    round_cost = 1
    """Roughly how long a compiled round takes, where one of roulette takes 1."""
    own_kernel: str | None = None
    """If it has a `kernel_engine`, what messages call the game. Such a kernel does not trace."""

    @property
    def compiles(self) -> bool:
        """Whether the `table` engine can play it."""
        return True

    def kernel_engine(
        self, assumptions: "Assumptions", seed: int, budget: "Budget"
    ) -> "KernelEngine":
        raise NotImplementedError

    def kernel_dealer(self) -> "Dealer | None":
        """Where the general kernels take their rolls from, if not straight from the stream."""
        return None

    def own_loop(self) -> "OwnLoop | None":
        """What plays a session for `loop`, if a round is more than one roll."""
        return None

    def exact_states(self) -> list[State]:
        """The states from which `exact` follows the outcomes, to bound what it has pruned."""
        return [self.game.start]

    def refuse_exact(self) -> None:
        """Raise if a session cannot be worked out from the game's `outcomes`."""

    def solved_rule(self, rule: Mapping[str, Any]) -> dict[str, Any]:
        """The settings under which `solve` finds the best play, given those asked for."""
        return dict(rule)


def family_of(game: Game) -> Family[Any]:
    return _family_class(type(game))(game)


@cache
def _family_class(kind: type) -> type[Family[Any]]:
    names = {resolve_name(entry.base): name for name, entry in FAMILIES.items() if entry.base}
    return _named(next((names[base] for base in kind.__mro__ if base in names), None))


def announce(outcome: Outcome) -> str:
    return _named(_family_with(type(outcome))).announce(outcome)


def _family_with(*outcomes: type[Outcome]) -> str | None:
    """The family whose class of outcome these are. A game of no family may have them too."""
    for name, entry in FAMILIES.items():
        if entry.outcome and all(issubclass(o, resolve_name(entry.outcome)) for o in outcomes):
            return name
    return None


def _named(name: str | None) -> type[Family[Any]]:
    return resolve_name(f"houseedge.families.{name}:FAMILY") if name else Family


def from_family(family: str, name: str) -> Any:
    """Something in a family's folder, such as `notation:NOTATION`. It is loaded on first use."""
    return resolve_name(f"houseedge.families.{family}.{name}")
