"""Games with one state: draw an outcome, look up what each wager pays."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from games.errors import InputError, quote, suggest
from games.game import LOSS, Game, Outcome, Payoff, State, name_as_words, shared_payoff
from games.money import Number, positive, whole
from games.spellings import spelling

Pays = Mapping[Any, Number | str] | Callable[[Any], Number | str]
"""A wager's net odds: by outcome (those left out lose), or as a function of the outcome."""
MAX_PAYOUTS = 5_000_000


class Paytable(Game):
    """A game given by its weighted outcomes and each wager's net odds.

    >>> game = Paytable("spinner", {"gold": 1, "tin": 9}, {"gold": {"gold": 8}})
    >>> game.wagers
    ('gold',)
    """

    def __init__(
        self,
        name: str,
        outcomes: Mapping[Any, int],
        wagers: Mapping[str, Pays],
        *,
        usual_stake: Number | str = 1,
    ) -> None:
        self.name = name
        self.usual_stake = positive(usual_stake, "the usual stake")
        payouts = sum(len(outcomes if callable(pays) else pays) for pays in wagers.values())
        if max(payouts, len(outcomes)) > MAX_PAYOUTS:
            raise InputError(
                f"{name} has {max(payouts, len(outcomes)):,} payouts to list, and a Paytable holds "
                f"{MAX_PAYOUTS:,}; give only the wagers that you will bet on, or fewer outcomes"
            )
        self._outcomes = {
            key if isinstance(key, Outcome) else Outcome(str(key)): whole(
                weight, f"the weight of {quote(str(key))}", 1, 10**100
            )
            for key, weight in outcomes.items()
        }
        if not outcomes or not wagers:
            raise InputError(f"{name} needs at least one outcome and one wager")
        if len({outcome.name for outcome in self._outcomes}) < len(outcomes):
            raise InputError(f"two outcomes of {name} have the same name; rename one")
        if len({spelling(wager) for wager in wagers}) < len(wagers):
            raise InputError(f"two wagers of {name} differ only in case or spacing; rename one")
        name_as_words(self._outcomes)
        keys = dict(zip((outcome.name for outcome in self._outcomes), outcomes, strict=True))
        self._pays = {str(wager): _payoffs(wager, pays, keys) for wager, pays in wagers.items()}

    @cached_property
    def wagers(self) -> Sequence[str]:
        return tuple(self._pays)

    def outcomes(self, state: State = None) -> Mapping[Outcome, int]:
        return self._outcomes

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        return self._pays[wager].get(outcome.name, LOSS)


def _payoffs(wager: str, pays: Pays, keys: Mapping[str, Any]) -> dict[str, Payoff]:
    if callable(pays):
        odds = {name: pays(key) for name, key in keys.items()}
    else:
        odds = {key.name if isinstance(key, Outcome) else str(key): pays[key] for key in pays}
    for name in odds.keys() - keys.keys():
        raise InputError(
            f"the wager {quote(wager)} pays on {quote(name)}, which is no outcome; "
            f"{suggest(name, keys)}"
        )
    return {name: shared_payoff(value) for name, value in odds.items()}
