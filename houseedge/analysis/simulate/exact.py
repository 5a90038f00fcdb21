"""`exact`: how sessions end, worked out with no sampling."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Unpack, cast

import attrs
import numpy as np

from agents.policy import Policy
from games.errors import HouseEdgeError, InputError
from games.money import Amount, plain, to_credits, whole
from houseedge.analysis.pages.subjects import Subject
from houseedge.analysis.simulate.page import page_of_results, subject_of
from houseedge.display.charts import BLUE, Axes, Figure, axes_or_new, side_by_side
from houseedge.display.pages import Chart, Page
from houseedge.display.plots import draw_at_least, draw_distribution
from houseedge.display.results import Reportable, Tabular
from houseedge.engines.checks import StrategyChecks
from houseedge.engines.exact.figures import exact_summary
from houseedge.engines.exact.forward import step_forward
from houseedge.engines.exact.rows import check_table
from houseedge.engines.exact.solution import BUDGET, Absorbed
from houseedge.engines.exact.stepping import StateDistribution, Stepper
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.engines.rounding import in_finer_chip, in_one_chip
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.files.tabular import Row
from houseedge.inputs.games import GameLike
from houseedge.inputs.options import DEFAULT_GAME, SetupOptions, given
from houseedge.inputs.rules import USUAL_CHIP, rules_in_words
from houseedge.inputs.setups import Setup, read_lone_setup
from houseedge.inputs.strategies import StrategyLike
from houseedge.stats.intervals import as_float
from houseedge.stats.summary import SUMMARY_KEYS, Summary, arguments_of, is_exact

_MAX_GROWTH = 4
_POLICY_BUDGET = 20 * BUDGET
"""A solved policy takes a row for each balance in each round, and `solve` has bounded those."""


@attrs.frozen(kw_only=True, repr=False)
class Exact(Summary, Tabular, Reportable):
    """A `Summary` of every possible session, each weighted by its probability, from `exact`.

    If some had to be pruned, `engine` is `"bounds"` and not `"exact"`, and `intervals` holds bounds
    that are certain.

    Attributes:
        distribution: The probability of each final balance, in ascending order, without any pruned.
        p_pruned: The total probability of the sessions that were pruned.
    """

    p_pruned: float
    _setup: Setup = attrs.field(eq=False)
    _nets: StateDistribution = attrs.field(eq=False)

    _json_keys = " ".join([*SUMMARY_KEYS, "is_exact", "p_pruned"])

    @property
    def is_exact(self) -> bool:
        """Whether nothing was pruned or approximated. If anything was, a warning says what."""
        return is_exact(self)

    @cached_property
    def distribution(self) -> Mapping[Amount, float]:
        rules = self._setup.rules
        pairs = zip(self._nets.nets.tolist(), self._nets.mass.tolist(), strict=True)
        return {to_credits(rules.bankroll + net, rules.chip): chance for net, chance in pairs}

    @property
    def rules(self) -> str:
        """The rules in force, in words."""
        return rules_in_words(self._setup.rules, alone_at=self._setup.game)

    def to_dict(self, distribution: bool = True) -> dict[str, Any]:
        """The summary as JSON values, with `distribution` as pairs of balance and probability."""
        values = super().to_dict()
        if distribution:
            values["distribution"] = [[plain(b), p] for b, p in self.distribution.items()]
        return values

    def figure(self) -> Figure:
        """The distribution, on a figure that needs no screen."""
        return side_by_side(self.plot_distribution)

    def _rows(self) -> list[Row]:
        start = self._setup.rules.bankroll * self._setup.rules.chip
        return [
            {"final_balance": plain(balance), "net": plain(balance - start), "probability": chance}
            for balance, chance in self.distribution.items()
        ]

    def plot_distribution(self, ax: Axes | None = None, colour: str = BLUE) -> Axes:
        """Draw the final balances, on your axes or on new ones."""
        ax, rules = axes_or_new(ax), self._setup.rules
        balances = [as_float(balance) for balance in self.distribution]
        state = "exact" if self.is_exact else "nearly exact"
        if self.engine == "bounds":
            state = f"all but {self.p_pruned:.2g} of the probability"
        bankroll, shares = float(rules.bankroll * rules.chip), self._nets.mass.tolist()
        draw_distribution(ax, balances, shares, bankroll, colour, f"{self.strategy}: {state}")
        return ax

    def _page(self) -> Page:
        return page_of_results([self])

    def _subject(self) -> Subject:
        charts = [
            Chart(self.plot_distribution, "Final balance", scale="exact balances"),
            Chart(self._plot_chances, "The chance of ending with at least", scale="exact chances"),
        ]
        return attrs.evolve(subject_of(self, self._setup, None), charts=charts)

    def _plot_chances(self, ax: Axes) -> None:
        rules, balances = self._setup.rules, list(map(as_float, self.distribution))
        draw_at_least(ax, balances, self._nets.mass.tolist(), as_float(rules.bankroll * rules.chip))

    def _heading(self) -> list[str]:
        kind = f"{'exact' if self.is_exact else 'nearly exact'}, over every possible session"
        if self.engine == "bounds":
            kind = "bounds only"
        return [f"{self.strategy} at {self.game}: {kind}.", self.rules]


def exact(
    game: GameLike = DEFAULT_GAME,
    strategy: StrategyLike = "flat",
    *,
    budget: int | None = None,
    **options: Unpack[SetupOptions],
) -> Exact:
    """The whole distribution of the final balance, and its summary, with no sampling error.

    The options are those of `simulate` that describe a session.

    Args:
        game: As for `simulate`.
        strategy: As for `simulate`.
        budget: A limit on the work, in moves: by default 80 million, or up to four times that
            where a finer chip was needed. Past it the result is bounds, or an `InputError` if
            they would be loose.

    >>> answer = exact("european-roulette", "flat", rounds=2)
    >>> [(balance, round(chance * 37**2)) for balance, chance in answer.distribution.items()]
    [(98, 361), (100, 684), (102, 324)]
    """
    for name in options.keys() & {"sessions", "seed", "engine", "workers", "log", "bank"}:
        if options.get(name) is not None:
            raise InputError(f"exact plays no sessions, so it takes no {name}; use simulate")
    setup = exact_setup(game, strategy, options)
    return work_out(setup, None if budget is None else whole(budget, "the budget", 100_000, 10**12))


def exact_setup(game: GameLike, strategy: StrategyLike, options: Mapping[str, object]) -> Setup:
    chosen = {name: value for name, value in options.items() if value is not None}
    setup = read_lone_setup(game, strategy, given(cast(SetupOptions, chosen), SetupOptions))
    return in_one_chip([setup])[0]


def _usual_budget(setup: Setup) -> int:
    """A finer chip makes more balances. If the user did not choose it, the budget grows with it."""
    if isinstance(setup.strategy, Policy):
        return _POLICY_BUDGET
    finer = 1 if setup.chip_is_chosen else int(USUAL_CHIP / setup.rules.chip)
    return BUDGET * min(finer, _MAX_GROWTH)


def work_out(setup: Setup, budget: int | None = None, estimate: bool = True) -> Exact:
    moves = budget or _usual_budget(setup)
    checks = StrategyChecks([setup])
    try:
        assumptions = Assumptions(setup)
        solution = assumptions.retrying(lambda: _solve(assumptions, moves))
        finished = solution.finished()
        nets = attrs.evolve(finished, places=np.zeros_like(finished.places)).merged()
        summary = exact_summary(setup, solution, nets, estimate)
    except Untabulable as obstacle:
        raise InputError(
            f"the exact engine cannot solve this: {setup.name} {obstacle}; use simulate"
        ) from obstacle
    except HouseEdgeError as error:
        return work_out(in_finer_chip([setup], error)[0], budget, estimate)
    figures = arguments_of(summary)
    figures["caveats"] = (*checks.caveats(setup.name), *figures["caveats"])
    return Exact(**figures, p_pruned=solution.pruned, setup=setup, nets=nets)


def _solve(assumptions: Assumptions, budget: int) -> Absorbed:
    stepper, solution = Stepper(assumptions), None
    if assumptions.setup.rules.rounds is None:
        from houseedge.engines.exact.chain import solve_chain  # loads SciPy

        solution = solve_chain(stepper, budget)
        if solution is None and not stepper.rows.reads_round:
            # The chain spent its rows without regard to how likely they were.
            stepper = Stepper(assumptions)
    solution = solution or step_forward(stepper, budget)
    check_table(stepper.rows.table)
    return solution
