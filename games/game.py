"""What every game is: a small state machine with explicit chance."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

from games.errors import InputError, quote, suggest
from games.money import Amount, ExactFraction, Number, Proxy, exact
from games.numbered import HUNDREDTH, numbered_name, read_numbered
from games.spellings import Vocabulary, Word, as_int, is_placeholder, never_equal, spelling

State = Hashable


class UnknownWager(InputError):
    """A name that means none of the game's wagers."""


@attrs.frozen(eq=False)
class Outcome:
    """One thing that a spin or roll can show. Games add their own fields in a subclass.

    It equals its name. Comparing it with a number, or with another spelling of its name, is an
    error, as that could never be true.

    Attributes:
        name: What it is called, such as `17` or `heads`. Outcomes are told apart by name alone.
    """

    name: str

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Outcome):
            return other.__class__ is self.__class__ and other.name == self.name
        if isinstance(other, Proxy):
            return NotImplemented
        if str.__eq__(str(self.name), other) is True:
            return True
        meant = as_int(other)
        if (isinstance(meant, int) and not is_placeholder(meant)) or self._is_meant_by(meant):
            raise never_equal(self, other, self._fix(meant))
        return False

    def _is_meant_by(self, other: object) -> bool:
        """Whether `other` is a way to write this outcome, be it one that equals it or not."""
        if isinstance(self.name, Word) and self.name._is_meant_by(other):
            return True
        return isinstance(other, str | int) and str(other) == str(self.name)

    def _fix(self, other: object) -> str:
        """What to write in place of a comparison with `other`."""
        if isinstance(other, int):
            fields = (name for name in ("number", "total", "win") if hasattr(self, name))
            if field := next(fields, None):
                return f"compare its .{field}"
        return f"write {self.name!r}"

    @classmethod
    def _from_name(cls, name: str) -> "Outcome | None":
        """The outcome, if the name tells all its fields and could be no other class's."""
        return None

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name


def name_as_words(outcomes: Collection[Outcome]) -> None:
    """Make the names of all of a game's outcomes refuse their other spellings."""
    names = [outcome.name for outcome in outcomes if isinstance(outcome.name, str)]
    # An outcome may serve several games, and a name that is right in any is no misspelling.
    earlier = {name.vocabulary for name in names if isinstance(name, Word)}
    vocabulary = Vocabulary(chain(names, *(each.texts for each in earlier)))
    for outcome in outcomes:
        if type(outcome.name) in (str, Word):
            object.__setattr__(outcome, "name", Word(outcome.name, vocabulary))


def _net_odds(value: object) -> Fraction:
    odds = ExactFraction(exact(value, "net odds"))
    if odds < -1:
        raise InputError(f"net odds of {odds} lose more than the stake; use -1 or more")
    return odds


@attrs.frozen(cache_hash=True)
class Payoff:
    """What an outcome does to a bet.

    Attributes:
        odds: The net win for each credit staked: 1 is even money, 0 a push, -1 a loss.
        stays: The wager on which the stake then stands. With None, the bet is over.
    """

    odds: Fraction = attrs.field(converter=_net_odds)
    stays: str | None = attrs.field(default=None)

    @stays.validator
    def _keeps_its_stake(self, _: object, stays: str | None) -> None:
        if stays is not None and self.odds < 0:
            raise InputError("a bet that stays on the table cannot also lose; give it odds of 0")


class Meter(NamedTuple):
    """A progressive jackpot's: the share of each stake that it takes, and what it is linked by."""

    contribution: Amount
    link: str | None


LOSS = Payoff(-1)
PUSH = Payoff(0)

shared_payoff = lru_cache(maxsize=1024, typed=True)(Payoff)
"""A layout pays the same few odds many times over, and looking one up is far quicker."""


if TYPE_CHECKING:
    _default = property
else:

    class _default:
        """A property that gives way to an attribute, such as one set in `__init__`."""

        def __init__(self, read: Callable[[Any], Any]) -> None:
            self._read, self.__doc__ = read, read.__doc__

        def __get__(self, game: object, kind: type | None = None) -> Any:
            return self if game is None else self._read(game)


class Game(ABC):
    """The rules of a game. They hold no randomness, no clock and nothing that changes.

    A subclass gives `wagers`, `outcomes` and `payoff`. The other methods have defaults that suit
    a game with one state, whose bets are all decided at once.

    Attributes:
        name: The game's name, as results and logs show it.
        usual_stake: What a strategy stakes unless told otherwise, in credits.
        own_rolls: Whether each seat at a table has its own roll, as at slot machines and
            lotteries. It needs a game with one state.
        numbered_wagers: The lowest and highest number for each prefix, as in `{"x": (1.01, 100)}`.
            Then `x1.5` is a wager, though it is not among the `wagers`. Its number is rounded
            down to hundredths, and `number_in` gives it.
    """

    name: str = "game"
    usual_stake: Amount = 1
    own_rolls: bool = False
    numbered_wagers: Mapping[str, tuple[Number, Number]] = {}
    _banded: bool = False
    """Whether its `outcomes` are only bands of those that its `_sampler` makes from one draw.

    `_state_for` cuts them to suit the bets, and a strategy may not be shown one.
    """
    _pooled: bool = False
    """Whether players bet against each other, so that `_pooled_payoff` settles their bets.

    `payoff` is then that of a bet that is alone at the table. The house only ever takes a share.
    """

    _cover: int = 1
    """At a card game, the first stakes that a player needs in order to bet on a spot."""
    _spans: str | None = None
    """What its rounds fall into, `shoes` or `shooters`, so that a session can last so many."""
    _unlisted: Collection[str] = ()
    """The wagers that its tables leave out, as they need more spots or outcomes than are listed.

    A player has one such bet at a time. A log's header leaves them to the game's referee.
    """

    @_default
    def wagers(self) -> Sequence[str]:
        """The name of every wager, including those that a bet only reaches by staying."""
        raise InputError(
            f'the game {type(self).__name__} has no wagers; name them, as in wagers = ("win",)'
        )

    @abstractmethod
    def outcomes(self, state: State) -> Mapping[Outcome, int]:
        """Each `Outcome` that can come up, in a fixed order, with a whole weight above zero."""

    @abstractmethod
    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        """The `Payoff`: what the outcome does to a bet on the wager."""

    @_default
    def usual_wager(self) -> str:
        """Where a strategy bets unless told otherwise."""
        return next(iter(self.wagers))

    @_default
    def usual_limits(self) -> Mapping[str, Amount]:
        """The game's own defaults for `chip`, `table_min` and `table_max`."""
        return {}

    @_default
    def settings(self) -> Mapping[str, Any]:
        """The rules, as plain JSON values, that build this game again from its name."""
        return {}

    @_default
    def start(self) -> State:
        """The state before the first round."""
        return None

    def next_state(self, state: State, outcome: Outcome) -> State:
        """The state after a round."""
        return state

    def closed(self, state: State, wager: str) -> str | None:
        """Why the wager takes no new bet in this state, or None if it is open."""
        return None

    def backs(self, state: State, wager: str) -> tuple[str, Amount] | None:
        """For a bet such as craps odds: the wager it stands behind, and the largest multiple."""
        return None

    def removable(self, state: State, wager: str) -> bool:
        """Whether the player may take down a standing bet."""
        return False

    def origin(self, wager: str) -> str:
        """The wager on which a bet was first made, if it has since moved here."""
        return wager

    def wager(self, name: object) -> str:
        """The wager that a typed name means. An unknown name raises `InputError`."""
        spellings = self._spellings
        found = (type(name) is str and spellings.get(name)) or spellings.get(spelling(name))
        if not found and self.numbered_wagers:
            found = self._numbered_wager(name)
        if not found:
            raise UnknownWager(f"{self.name} has no wager {quote(name)}; {self.wager_hint(name)}")
        return found

    def _numbered_wager(self, name: object) -> str | None:
        if parts := read_numbered(name, self.numbered_wagers):
            low, high = self._numbered_ranges[parts[0]]
            if low <= parts[1] <= high:
                return numbered_name(*parts)
        return None

    def number_in(self, wager: str) -> Fraction:
        """The number in one of the `numbered_wagers`: 3/2 for `x1.5`."""
        if (parts := read_numbered(wager, self.numbered_wagers)) is None:
            raise InputError(f"{quote(wager)} is none of the numbered wagers of {self.name}")
        return ExactFraction(parts[1], 100)

    @cached_property
    def _numbered_ranges(self) -> dict[str, tuple[int, int]]:
        """In hundredths."""
        return {
            prefix: (-(-exact(low, "a limit") // HUNDREDTH), exact(high, "a limit") // HUNDREDTH)
            for prefix, (low, high) in self.numbered_wagers.items()
        }

    def _numbered_in_words(self) -> str:
        return ", or ".join(
            f"{numbered_name(prefix, low)} to {numbered_name(prefix, high)}"
            for prefix, (low, high) in self._numbered_ranges.items()
        )

    def wager_hint(self, name: object) -> str:
        """What to type instead of an unknown wager."""
        if not self.numbered_wagers:
            return suggest(name, self.wagers)
        named = [wager for wager in self.wagers if not read_numbered(wager, self.numbered_wagers)]
        if named and not read_numbered(name, self.numbered_wagers):
            return f"{suggest(name, named)} (or {self._numbered_in_words()})"
        return f"choose from {self._numbered_in_words()}"

    def _pooled_payoff(self, wager: str, outcome: Outcome, pool: Mapping[str, int]) -> Payoff:
        """For a pooled game: the `Payoff`, given the chips that the table has on each wager."""
        raise NotImplementedError

    def _state_for(self, state: State, wagers: Collection[str]) -> State:
        """The state whose `outcomes` tell enough to settle these wagers."""
        return state

    def _as_shown(self, outcome: Outcome) -> Outcome:
        """What a player would see of one of those."""
        return outcome

    def _as_listed(self, outcome: Outcome) -> Outcome:
        """The one of its usual `outcomes` under which a recorded outcome is counted."""
        return outcome

    def _ends_span(self, state: State, outcome: Outcome) -> bool:
        """Whether a roll ends one of its `_spans`. Where cards are dealt, the shoe says."""
        return False

    def _state_hint(self, state: State, other: object) -> str | None:
        """What to write in its place, if `other` is a word for the state that does not equal it."""
        return None

    @property
    def _sampler(self) -> Callable[[Callable[[int], int]], Outcome] | None:
        """For a game with too many outcomes to list: what makes one from a stream of bits."""
        return None

    def _sampled_outcome(self, name: object, source: str) -> Outcome:
        """For such a game, the outcome with this name. `source` says who gave it, for an error."""
        raise NotImplementedError

    @property
    def _meter(self) -> Meter | None:
        """For a game with a progressive jackpot. `settlement.Meters` keeps what is on it."""
        return None

    def _with_meter(self, outcome: Outcome, grown: Fraction) -> Outcome | None:
        """If the outcome wins the meter, which has `grown` by so many stakes: what pays it too."""
        return None

    def _known_best_odds(self, wager: str) -> Fraction | None:
        """The most that a bet can win, if the game knows it without listing its outcomes."""
        return None

    def _known_results(self, wager: str) -> Mapping[Fraction, Fraction] | None:
        """The chance of each net odds that a new bet ends with, if the game knows them."""
        return None

    def _known_return(self, wager: str) -> Fraction | None:
        """The wager's exact return, if the game knows it without listing its outcomes."""
        if results := self._known_results(wager):
            return sum((odds * chance for odds, chance in results.items()), Fraction(1))
        return None

    def _own_description(self, finite_bank: bool) -> dict[str, Any]:
        """What a log's header holds of this kind of game alone. With `states`, none are listed."""
        return {"states": None} if self.numbered_wagers else {}

    def _rules_in(self, description: Mapping[str, Any]) -> object:
        """The part of a description in which two games of this kind agree if they play alike."""
        return description["states"]

    def _as_described(self, own: dict[str, Any], logged: Mapping[str, Any]) -> dict[str, Any]:
        """Its `own` description, without what it has gained since the `logged` one was written."""
        return own

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {spelling(wager): wager for wager in self.wagers}

    def __deepcopy__(self, memo: object) -> "Game":
        return self

    def __repr__(self) -> str:
        return f"<{self.name}>"
