"""What general code may ask about a game, so that it need never name one.

Each family of games has a folder in `houseedge/families/`, whose `FAMILY` is a subclass of
`Family`, and an entry in `houseedge.catalog`. It is loaded when one of its games is first met.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from games.checking import check_game
from games.description import fields_of
from games.errors import InputError
from games.game import Game, Outcome, State
from houseedge.catalog import FAMILIES

if TYPE_CHECKING:
    from agents.events import Terms
    from agents.rules import Rules
    from agents.shoe import Shoe
    from agents.strategy import Strategy
    from houseedge.engines.loop import OwnLoop
    from houseedge.engines.table.sessions import RollSource
    from houseedge.inputs.setups import Setup
    from houseedge.stats.caveats import Caveats
    from houseedge.stats.tally import Tally

AnyGame = TypeVar("AnyGame", bound=Game)


class Picture(NamedTuple):
    """How a page draws an outcome. Any cards that were dealt are drawn too."""

    words: str
    mark: str = ""
    """A few characters, for a token. It also stands for the outcome among the recent ones."""
    colour: str | None = None
    """The token's: `red`, `black`, `green`, `blue` or `gold`."""
    dice: Sequence[int] = ()
    windows: Mapping[str, Sequence[Sequence[str]]] = {}
    """Rows of symbols, by their caption. They are shown one after another."""
    wheel: Sequence[tuple[str, str]] = ()
    """Each pocket's mark and colour, clockwise. The ball stops at the outcome's `mark`."""
    layout: Sequence[Sequence[str]] = ()
    """The wagers as they lie on the felt, in rows of equal length. A wager fills the rectangle of
    cells that name it, and is lit if its name is the `mark`. A cell may be empty.
    Any other wager that is bet gets a box below."""


class Family(Generic[AnyGame]):
    """What one game's family brings. Every member has a default, so override only what differs.

    A new card game subclasses `CardFamily`, which has the last group, and then already plays on
    `agents` and `loop`. It usually adds a `dialogue` and `odds`, and later a `kernel`.

    A user's subclass may play or pay otherwise than its base class. So a member that gives a
    figure or a kernel for the base class's own rules must check that they still hold.
    """

    def __init__(self, game: AnyGame) -> None:
        self.game = game

    # Its own classes, as "module:name", so that each is loaded only when it is needed.

    dialogue = "houseedge.play.table:TablePerson"
    """The `Person` that `play` seats."""
    odds = "houseedge.analysis.odds.sheet:SheetWriter"
    """The `SheetWriter` that works out and lays out `odds`."""
    adviser: str | None = None
    """What answers `advise`. It takes the game, and by name those options that it has a use for."""
    notation: str | None = None
    """The `Notation` of its histories. None leaves that to the class of its outcomes."""
    kernel: str | None = None
    """Makes a `KernelEngine` from (assumptions, seed, budget), in place of the general rows."""
    dealer: str | None = None
    """The `Dealer` whose compiled code plays the rounds of a traced strategy."""
    has_rows = True
    """Whether plain rows can play it too. If not, its `dealer` is the only compiled way."""

    plays_best = False
    """Whether its hands' usual play is the best for any settings, so that a pay can be tuned."""

    # Checks and words

    def check_game(self) -> None:
        """Refuse a user's own game if it breaks the rules that every game must keep."""
        check_game(self.game)

    def check_strategy(self, strategy: "Strategy", rules: "Rules") -> "Caveats":
        """Refuse a part of a strategy that cannot mean what it says here, or give its warnings."""
        return ()

    @staticmethod
    def announce(outcome: Any, /) -> str:
        """What the croupier says of an outcome of the family's own class."""
        return f"It comes up {outcome.name}."

    def house_rules(self) -> dict[str, str]:
        """For a page: the rules that are not among its settings, nor in a table of its odds."""
        return {}

    def picture(self, name: str) -> Picture:
        """How the outcome of this name is drawn."""
        outcome = self._by_name.get(name)
        picture = picture_of(name, {} if outcome is None else fields_of(outcome))
        return picture._replace(layout=self.layout)

    @property
    def layout(self) -> Sequence[Sequence[str]]:
        """That of its pictures."""
        return ()

    @staticmethod
    def picture_by_fields(name: str, fields: Mapping[str, Any]) -> Picture | None:
        """The same, if the fields are like those of the family's own class of outcome."""
        return None

    @cached_property
    def _by_name(self) -> dict[str, Outcome]:
        return {outcome.name: outcome for outcome in self.game.outcomes(self.game.start)}

    # For a game whose `outcomes` are slow to list, or not exact

    def house_edge(self) -> Fraction | None:
        """That of every bet, or None if each is to be worked out from the outcomes."""
        returned = self.game._known_return(self.game.usual_wager)
        return None if returned is None else 1 - returned

    def pays_whole(self, chips: int) -> bool:
        """Whether it is known, with no trial, that a stake's payouts are never rounded."""
        return False

    unlisted_fields: Mapping[str, type] = {}
    """The fields of its outcomes, if a log's header cannot list those."""

    def unlisted_outcome(self, name: str) -> Outcome | None:
        """For such a game, the outcome that a log's roll names."""
        return None

    def shown_band(self, band: Outcome, cuts: set[int]) -> Any:
        """For a game whose outcomes are bands: what acts as any one outcome of this band.

        It adds to `cuts` the places at which the band must be cut for the strategy.
        """
        raise NotImplementedError

    def sampled_outcomes(self) -> Mapping[Outcome, int] | None:
        """The outcomes of some trial rounds, from which to estimate what rounding takes."""
        return None

    def approximations(self) -> "Caveats":
        """In what ways the chances of its outcomes are not exact."""
        return ()

    def tail_caveats(self, setup: "Setup", tally: "Tally") -> "Caveats | None":
        """Warnings about a run's mean, if the wins are too many to estimate a better one from."""
        return None

    # For a game whose round is more than one independent roll

    deals_cards = False
    compiles = True
    """Whether the `table` engine can play it."""
    round_cost = 1
    """Roughly how long a compiled round takes, where a single roll takes 1."""

    def shoe(self, key: int, rolls: object = None, cards: object = None) -> "Shoe | None":
        """What a table deals from, given the seed's `key` and any `rolls` or `cards` to play."""
        if cards is not None:
            raise InputError("cards= is for a card game, and in place of rolls=; leave one out")
        return None

    def check_countable(self) -> None:
        """Refuse a system for counting cards, if there are none to count."""
        raise InputError(f"{self.game.name} has no cards to count; leave out count")

    takes_charts = False
    """Whether the options `play` and `mistakes` mean anything at it."""

    def read_chart(self, play: object) -> object:
        """The chart in a file, as `play` takes it again without the file."""
        raise InputError(f"{self.game.name} has no hands to play by a chart; leave out play")

    def charted(self, strategy: "Strategy", play: object, mistakes: object) -> "Strategy":
        """The strategy with its hands played by these options, of which one may be None."""
        option = "mistakes" if play is None else "play"
        raise InputError(f"{self.game.name} has no hands to play by a chart; leave out {option}")

    def chart_options(self, terms: "Terms") -> dict[str, Any]:
        """The options `play` and `mistakes` that a logged player had, if any."""
        return {}

    def own_loop(self) -> "OwnLoop | None":
        """What plays a session for `loop`."""
        return None

    def roll_source(self) -> "RollSource | None":
        """Where the general kernels take their rolls from, if not straight from the stream."""
        return None

    def refuse_exact(self) -> None:
        """Raise if a session cannot be worked out from the game's `outcomes`."""

    def exact_states(self) -> list[State]:
        """The states from which `exact` follows the outcomes, to bound what it has pruned."""
        return [self.game.start]

    def solved_rule(self, rule: Mapping[str, Any]) -> dict[str, Any]:
        """The settings under which `solve` finds the best play, given those asked for."""
        return dict(rule)

    def policy_settings(self) -> dict[str, Any]:
        """Those of the game's settings that a solved policy depends on."""
        return dict(self.game.settings)


def family_of(game: Game) -> Family[Any]:
    return _family_class(type(game))(game)


@cache
def _family_class(kind: type) -> type[Family[Any]]:
    names = {resolve_name(entry.base): name for name, entry in FAMILIES.items() if entry.base}
    return _named(next((names[base] for base in kind.__mro__ if base in names), None))


def announce(outcome: Outcome) -> str:
    return _named(_family_with(type(outcome))).announce(outcome)


def picture_of(name: str, fields: Mapping[str, Any]) -> Picture:
    """From an outcome's fields alone, which are all that a log holds of a user's game."""
    families = (_named(family) for family, entry in FAMILIES.items() if entry.outcome and fields)
    pictures = (family.picture_by_fields(name, fields) for family in families)
    return next(filter(None, pictures), Picture(name, name))


def notation_class(game: Game) -> Any:
    """The game's own `Notation`, or None if people write its outcomes only by name."""
    if own := family_of(game).notation:
        return resolve_name(own)
    name = _family_with(*{type(outcome) for outcome in game.outcomes(game.start)})
    return from_family(name, "notation:NOTATION") if name else None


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
