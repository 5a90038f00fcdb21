"""Pari-mutuel betting: the players bet against each other, and the house takes a share."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from games.errors import InputError, quote
from games.game import LOSS, PUSH, Game, Outcome, Payoff, State, name_as_words, shared_payoff
from games.money import Amount, Number, exact, positive, show, tidy, whole
from games.names import by_wager
from games.settings import fraction, written
from games.spellings import spelling

MAX_RUNNERS = 500
"""A log's header lists what each runner's win does to a bet on each."""


class Pool(Game):
    """One runner wins. All stakes at the table, less the take, are shared among the bets on it.

    Each share is rounded down to the chip. If nobody backed the winner, every stake is returned.
    So the house never loses, and a player who is alone never wins. `payoff` is that of a bet that
    is alone in the pool.

    Args:
        runners: Each runner's name, which is a wager too, and its whole weight to win.
        take: The house's share of the pool, from 0 to 1, as in `0.15` or `"15%"`.
        name: The game's name.
        usual_stake: What a strategy stakes unless told otherwise, in credits.

    >>> Pool({"a": 3, "b": 1}, take=0.15).dividends({"a": 17, "b": 3})["a"]
    1
    """

    _pooled = True

    def __init__(
        self,
        runners: Mapping[Any, int],
        take: Number | str = 0,
        *,
        name: str = "pool",
        usual_stake: Number | str = 1,
    ) -> None:
        self.name, self.usual_stake = name, positive(usual_stake, "the usual stake")
        self.take = read_take(take, "the take")
        if not isinstance(runners, Mapping):
            raise InputError(
                f"runners must map names to weights, as in {{'a': 3, 'b': 1}}, not {quote(runners)}"
            )
        if not 2 <= len(runners) <= MAX_RUNNERS:
            raise InputError(f"a pool takes 2 to {MAX_RUNNERS} runners, not {len(runners):,}")
        if len({spelling(str(runner)) for runner in runners}) < len(runners):
            raise InputError(f"two runners of {name} differ only in case or spacing; rename one")
        self._wagers = tuple(map(str, runners))
        self._outcomes = {
            Outcome(runner): whole(weight, f"the weight of {quote(runner)}", 1, 10**100)
            for runner, weight in zip(self._wagers, runners.values(), strict=True)
        }
        name_as_words(self._outcomes)

    @property
    def wagers(self) -> Sequence[str]:
        return self._wagers

    @property
    def settings(self) -> Mapping[str, Any]:
        return {"take": written(self.take)}

    def outcomes(self, state: State = None) -> Mapping[Outcome, int]:
        return self._outcomes

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        return self._alone if wager == self._runners[outcome] else PUSH

    def dividends(self, pool: Mapping[Any, Number]) -> dict[str, Amount]:
        """What each credit on a runner brings back if it wins, given the stakes on each runner.

        That includes the stake, and is before rounding. A runner with no stake is left out.
        """
        stakes: dict[str, Amount] = {}
        for runner, stake in pool.items():
            if (amount := exact(stake, "a stake")) < 0:
                raise InputError(f"a stake must be 0 or more, not {show(amount)}")
            stakes[self.wager(runner)] = stakes.get(self.wager(runner), 0) + amount
        shared = (1 - self.take) * sum(stakes.values())
        return by_wager(self, {w: tidy(shared / stake) for w, stake in stakes.items() if stake})

    def _pooled_payoff(self, wager: str, outcome: Outcome, pool: Mapping[str, int]) -> Payoff:
        if (winner := self._runners[outcome]) not in pool:
            return PUSH
        if wager != winner:
            return LOSS
        # `int` gives the real value of a stake that is being traced.
        return Payoff((1 - self.take) * int(sum(pool.values())) / int(pool[winner]) - 1)

    @cached_property
    def _alone(self) -> Payoff:
        return shared_payoff(-self.take)

    @cached_property
    def _runners(self) -> dict[Outcome, str]:
        return dict(zip(self._outcomes, self._wagers, strict=True))

    def _own_description(self, finite_bank: bool) -> dict[str, Any]:
        return {"pool": {"take": str(self.take)}}

    def _rules_in(self, description: Mapping[str, Any]) -> object:
        return description["states"], description["pool"]

    @staticmethod
    def _from_description(description: Mapping[str, Any]) -> Game:
        state = description["states"][0]
        return Pool(
            dict(zip(state["outcomes"], state["weights"], strict=True)),
            description["pool"]["take"],
            name=description["name"],
            usual_stake=description["usual_stake"],
        )


def read_take(value: object, what: str) -> Fraction:
    take = Fraction(fraction(value, what))
    if not 0 <= take <= 1:
        raise InputError(f"{what} must be from 0 to 1, as in 0.15 for 15%, not {show(take)}")
    return take
