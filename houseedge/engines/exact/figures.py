"""A summary, from a solution."""

import math

import attrs
import numpy as np

from agents.visit import Ending
from games.errors import HouseEdgeError
from games.money import plain, to_credits
from houseedge.display.numbers import amount, amount_range
from houseedge.engines.exact.estimating import Estimate, estimates
from houseedge.engines.exact.solution import Absorbed
from houseedge.engines.exact.stepping import StateDistribution
from houseedge.family import family_of
from houseedge.inputs.setups import Setup
from houseedge.stats.caveats import Caveat, Caveats
from houseedge.stats.columns import Array, floats, refuse_past_floats, shape, with_goal
from houseedge.stats.summary import QUANTILES, Summary, arguments_of

_ROUNDING = 1e-11
"""Bounds are widened by this share, which is more than floating point can have cost them."""


def exact_summary(
    setup: Setup, solution: Absorbed, nets: StateDistribution, estimate: bool = True
) -> Summary:
    """`nets` is the finished sessions, merged by net alone.

    Between wide bounds the mean is estimated, or without `estimate` is simply their middle.
    """
    chip, finished = setup.rules.chip, solution.finished()

    def credits(index: int) -> float:
        return plain(to_credits(int(nets.nets[index]), chip))

    def chance(states: StateDistribution, chosen: Array) -> float:
        return min(1.0, float(states.mass[chosen].sum()))

    refuse_past_floats(int(abs(nets.nets).max()), chip)
    below, amounts = np.cumsum(nets.mass), floats(nets.nets)
    mean = float(np.sum(nets.mass * amounts)) * float(chip)
    scale = float(np.sum(nets.mass * abs(amounts)))
    if abs(mean) < _ROUNDING * scale * float(chip) and not solution.any_pruned:
        mean = 0.0  # Wins and losses cancel, as in a fair game, but for rounding.
    caveats: Caveats = (Caveat.ENDLESS_PRIZES(),) if solution.endless_prizes else ()
    for how in family_of(setup.game).approximations():
        caveats += (Caveat.APPROXIMATE_CHANCES(how=how),)
    summary = Summary(
        game=setup.game.name,
        strategy=setup.name,
        engine="exact",
        engine_reason=solution.method,
        seed=None,
        sessions=None,
        p_ahead=chance(nets, amounts > 0),
        p_even=chance(nets, amounts == 0),
        p_behind=chance(nets, amounts < 0),
        p_ruin=chance(finished, finished.places == Ending.RUIN),
        p_goal=chance(nets, with_goal(nets.nets, setup.rules.stop_win)),
        mean_net=mean,
        expected_net=mean,
        expected_net_method="exact",
        sd_net=shape(amounts, nets.mass)[0] * float(chip),
        worst_net=credits(0),
        best_net=credits(-1),
        mean_staked=solution.staked * float(chip),
        mean_rounds=solution.rounds,
        longest_rounds=solution.longest,
        mean_drawdown=None,
        worst_drawdown=None,
        quantiles={
            str(level): credits(int(np.searchsorted(below, level * below[-1] * (1 - 1e-13))))
            for level in QUANTILES
        },
        endings={
            Ending(ending).label: chance(finished, finished.places == ending)
            for ending in np.unique(finished.places).tolist()
        },
        intervals={},
        caveats=caveats,
        has_stop_win=setup.rules.stop_win is not None,
    )
    if solution.any_pruned:
        return _bounded(setup, solution, summary, scale, estimate)
    return summary


def _bounded(
    setup: Setup, solution: Absorbed, seen: Summary, scale: float, estimate: bool
) -> Summary:
    """What changes when the figures `seen` leave out some pruned sessions."""
    chip, pruned_bounds, mean = float(setup.rules.chip), solution.pruned_bounds, seen.mean_net
    slack = _ROUNDING * scale * chip
    net = mean + pruned_bounds.min_net * chip - slack, mean + pruned_bounds.max_net * chip + slack
    more = dict.fromkeys(("p_ahead", "p_even", "p_behind", "p_ruin"), solution.pruned)
    more["p_goal"] = 0.0 if setup.rules.stop_win is None else solution.pruned
    more |= {
        "mean_staked": pruned_bounds.max_staked * chip,
        "mean_rounds": pruned_bounds.max_rounds,
    }
    bounds = {"mean_net": net, "expected_net": net}
    for name, extra in more.items():
        high = (getattr(seen, name) + extra) * (1 + _ROUNDING)
        bounds[name] = (
            getattr(seen, name) * (1 - _ROUNDING),
            min(high, 1.0) if name[:2] == "p_" else high,
        )
    intervals = {name: ends for name, ends in bounds.items() if all(map(math.isfinite, ends))}
    caveats = [Caveat.PRUNED(pruned=solution.pruned), *arguments_of(seen)["caveats"]]
    if unbounded := [name for name in bounds if name not in intervals and name != "expected_net"]:
        caveats.append(Caveat.NO_BOUNDS(figures=", ".join(unbounded)))

    mean, method, doubt = math.nan, "no method", math.inf
    if "mean_net" in intervals:
        mean, method, doubt = (net[0] + net[1]) / 2, "middle of the bounds", (net[1] - net[0]) / 2
    if doubt > 1e-6 * scale * chip:
        best = _best_estimate(setup) if estimate else None
        if best and (margin := best.margin * chip) < doubt:
            mean, method = min(max(best.mean * chip, net[0]), net[1]), "importance sampling"
            interval = amount_range((mean - margin, mean + margin))
            caveats.append(Caveat.MEAN_ESTIMATED(mean=amount(mean), interval=interval))
        elif doubt == math.inf:
            caveats.append(Caveat.NO_MEAN())
    return attrs.evolve(
        seen,
        engine="bounds",
        engine_reason="there were too many possible sessions to follow them all",
        mean_net=mean,
        expected_net=mean,
        expected_net_method=method,
        intervals=intervals,
        caveats=tuple(caveats),
    )


def _best_estimate(setup: Setup) -> Estimate | None:
    try:
        return [None, *estimates(setup, seed=0)][-1]
    except HouseEdgeError:  # in a session that was pruned, and so is within the bounds
        return None
