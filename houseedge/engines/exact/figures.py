"""The fields of a summary, from an account of where the probability went."""

import math
from typing import Any

import numpy as np

from agents.rules import Ending
from games.errors import HouseEdgeError
from games.money import plain, to_credits
from houseedge.engines.exact.account import Account
from houseedge.engines.exact.crowd import Crowd
from houseedge.engines.exact.estimating import Estimate, estimates
from houseedge.engines.table.layout import Array
from houseedge.report.words import amount, amount_range
from houseedge.setups import Setup
from houseedge.shapes import floats, shape
from houseedge.summary import QUANTILES

_ROUNDING = 1e-11
"""Bounds are widened by this share, which is more than floating point can have cost them."""


def exact_figures(setup: Setup, account: Account, nets: Crowd) -> dict[str, Any]:
    """`nets` is the finished sessions, merged by net alone."""
    chip, finished = setup.rules.chip, account.finished()

    def credits(index: int) -> float:
        return plain(to_credits(int(nets.nets[index]), chip))

    def chance(crowd: Crowd, chosen: Array) -> float:
        return min(1.0, float(crowd.mass[chosen].sum()))

    below, amounts = np.cumsum(nets.mass), floats(nets.nets)
    mean = float(np.sum(nets.mass * amounts)) * float(chip)
    values: dict[str, Any] = {
        "engine": "exact",
        "engine_reason": account.method,
        "seed": None,
        "sessions": None,
        "p_ahead": chance(nets, amounts > 0),
        "p_even": chance(nets, amounts == 0),
        "p_behind": chance(nets, amounts < 0),
        "p_ruin": chance(finished, finished.places == Ending.RUIN),
        "p_pruned": account.pruned,
        "mean_net": mean,
        "expected_net": mean,
        "expected_net_method": "exact",
        "sd_net": shape(amounts, nets.mass)[0] * float(chip),
        "worst_net": credits(0),
        "best_net": credits(-1),
        "mean_staked": account.staked * float(chip),
        "mean_rounds": account.rounds,
        "longest_rounds": account.longest,
        "mean_drawdown": None,
        "worst_drawdown": None,
        "quantiles": {
            str(level): credits(int(np.searchsorted(below, level * below[-1] * (1 - 1e-13))))
            for level in QUANTILES
        },
        "endings": {
            Ending(ending).label: chance(finished, finished.places == ending)
            for ending in np.unique(finished.places).tolist()
        },
        "intervals": {},
        "warnings": (),
    }
    if account.endless_prizes:
        values["warnings"] = (
            "a standing bet can go on winning without end, so there is no true best_net; the "
            "distribution leaves out less than 1e-18 of the probability",
        )
    if account.any_pruned:
        values |= _bounded(setup, account, values, float(np.sum(nets.mass * abs(amounts))))
    return values


def _bounded(setup: Setup, account: Account, seen: dict[str, Any], scale: float) -> dict[str, Any]:
    """What changes when the figures `seen` leave out some pruned sessions."""
    chip, outlook, mean = float(setup.rules.chip), account.outlook, seen["mean_net"]
    slack = _ROUNDING * scale * chip
    net = mean + outlook.least_net * chip - slack, mean + outlook.most_net * chip + slack
    more = dict.fromkeys(("p_ahead", "p_even", "p_behind", "p_ruin"), account.pruned)
    more |= {"mean_staked": outlook.most_staked * chip, "mean_rounds": outlook.most_rounds}
    bounds = {"mean_net": net, "expected_net": net}
    for name, extra in more.items():
        high = (seen[name] + extra) * (1 + _ROUNDING)
        bounds[name] = seen[name] * (1 - _ROUNDING), min(high, 1.0) if name[:2] == "p_" else high
    intervals = {name: ends for name, ends in bounds.items() if all(map(math.isfinite, ends))}
    warnings = [
        f"not exact: sessions with a probability of {account.pruned:.2g} in all were pruned. The "
        "intervals are certain bounds; all figures but the mean net leave those sessions out"
    ]
    if unbounded := [name for name in bounds if name not in intervals and name != "expected_net"]:
        warnings.append(f"no bounds can be given for {', '.join(unbounded)}")

    mean, method = mean / (1 - account.pruned), "mean of the sessions followed"
    doubt = math.inf
    if "mean_net" in intervals:
        mean, method, doubt = (net[0] + net[1]) / 2, "middle of the bounds", (net[1] - net[0]) / 2
    if doubt > 1e-6 * scale * chip:
        best = _best_estimate(setup)
        if best and (margin := best.margin * chip) < doubt:
            mean, method = min(max(best.mean * chip, net[0]), net[1]), "importance sampling"
            warnings.append(
                f"the pruned sessions matter to the mean, so {amount(mean)} is an estimate "
                f"(95% interval {amount_range((mean - margin, mean + margin))})"
            )
        elif doubt == math.inf:
            warnings.append("the pruned sessions may matter to the mean, which leaves them out")
    return {
        "engine": "bounds",
        "engine_reason": "there were too many possible sessions to follow them all",
        "mean_net": mean,
        "expected_net": mean,
        "expected_net_method": method,
        "intervals": intervals,
        "warnings": tuple(warnings),
    }


def _best_estimate(setup: Setup) -> Estimate | None:
    try:
        return [None, *estimates(setup, seed=0)][-1]
    except HouseEdgeError:  # in a session that was pruned, and so is within the bounds
        return None
