"""`exact`: how sessions end, worked out with no sampling."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import attrs
import numpy as np

from games.errors import InputError
from games.money import Amount, plain, to_credits, whole
from houseedge.engines.exact.account import BUDGET
from houseedge.engines.exact.crowd import Crowd
from houseedge.engines.exact.figures import exact_figures
from houseedge.engines.exact.solving import solve
from houseedge.engines.table.obstacles import Untabulable
from houseedge.intervals import as_float
from houseedge.loading import GameLike
from houseedge.options import DEFAULT_GAME, SetupOptions, given
from houseedge.report.charts import BLUE, axes_or_new, draw_distribution
from houseedge.report.words import rules_in_words
from houseedge.setups import Setup, read_setup
from houseedge.strategy_loading import StrategyLike
from houseedge.summary import Summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@attrs.frozen(kw_only=True, repr=False)
class Exact(Summary):
    """A `Summary` of every possible session, each weighted by its probability.

    If some had to be pruned, `engine` is `"bounds"` and not `"exact"`, `p_pruned` is their
    probability, and `intervals` holds bounds that are certain.
    """

    p_pruned: float
    _setup: Setup = attrs.field(eq=False)
    _nets: Crowd = attrs.field(eq=False)

    @property
    def is_exact(self) -> bool:
        """Whether nothing was pruned."""
        return self.engine == "exact"

    @cached_property
    def distribution(self) -> Mapping[Amount, float]:
        """The probability of each final balance, in ascending order, without any pruned."""
        rules = self._setup.rules
        pairs = zip(self._nets.nets.tolist(), self._nets.mass.tolist(), strict=True)
        return {to_credits(rules.bankroll + net, rules.chip): chance for net, chance in pairs}

    @property
    def rules(self) -> str:
        """The rules in force, in words."""
        return rules_in_words(self._setup.rules)

    def to_dict(self, distribution: bool = True) -> dict[str, Any]:
        """The summary as JSON values, with `distribution` as pairs of balance and probability."""
        values = super().to_dict() | {"is_exact": self.is_exact, "p_pruned": self.p_pruned}
        if distribution:
            values["distribution"] = [[plain(b), p] for b, p in self.distribution.items()]
        return values

    def plot_distribution(self, ax: "Axes | None" = None, colour: str = BLUE) -> "Axes":
        """Draw the final balances, on your axes or on new ones."""
        ax, rules = axes_or_new(ax), self._setup.rules
        balances = [as_float(balance) for balance in self.distribution]
        state = "exact" if self.is_exact else f"all but {self.p_pruned:.2g} of the probability"
        bankroll, shares = float(rules.bankroll * rules.chip), self._nets.mass.tolist()
        draw_distribution(ax, balances, shares, bankroll, colour, f"{self.strategy}: {state}")
        return ax

    def _heading(self) -> list[str]:
        kind = "exact, over every possible session" if self.is_exact else "bounds only"
        return [f"{self.strategy} at {self.game}: {kind}.", self.rules]


def exact(
    game: GameLike = DEFAULT_GAME,
    strategy: StrategyLike = "flat",
    *,
    budget: int | None = None,
    **options: Unpack[SetupOptions],
) -> Exact:
    """The whole distribution of the final balance, and its summary, with no sampling error.

    The options are those of `simulate` that describe a session. `budget` limits the work, in
    moves (80 million). Past it the result is bounds, or an `InputError` if they would be loose.

    >>> answer = exact("european-roulette", "flat", rounds=2)
    >>> [(balance, round(chance * 37**2)) for balance, chance in answer.distribution.items()]
    [(98, 361), (100, 684), (102, 324)]
    """
    for name in options.keys() & {"sessions", "seed", "engine", "workers", "log", "bank"}:
        if options.get(name) is not None:
            raise InputError(f"exact plays no sessions, so it takes no {name}; use simulate")
    chosen = {name: value for name, value in options.items() if value is not None}
    setup = read_setup(game, strategy, given(chosen, SetupOptions))
    moves = BUDGET if budget is None else whole(budget, "the budget", 100_000, 10**12)
    try:
        account = solve(setup, moves)
        finished = account.finished()
        nets = finished._replace(places=np.zeros_like(finished.places)).merged()
        values = exact_figures(setup, account, nets)
    except Untabulable as obstacle:
        raise InputError(
            f"the exact engine cannot solve this: {setup.name} {obstacle}; use simulate"
        ) from obstacle
    return Exact(game=setup.game.name, strategy=setup.name, setup=setup, nets=nets, **values)
