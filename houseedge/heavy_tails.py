"""Finds the true mean where the sessions played cannot, and says so."""

import math
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from agents.streams import chances_of
from games.errors import HouseEdgeError
from houseedge.caveats import FEWEST_SESSIONS, MOST_SKEW, UNTRUSTED, faint_sign, plain_sign
from houseedge.engines.table.obstacles import Untabulable
from houseedge.engines.table.tabulator import FAULT, Tabulator
from houseedge.intervals import deviation, mean
from houseedge.setups import Setup
from houseedge.tally import Tally

if TYPE_CHECKING:
    from houseedge.engines.exact.estimating import Estimate

_RARE, _LONG_ODDS = 30, 10
"""A prize at these odds or longer is rare if the run should draw it fewer times than this."""
_MOST_PAYOFFS = 50_000
_ROUGH_WIDTH = 32
_FAR_MORE, _MOST_PROBES = 10, 300


def corrections(setup: Setup, tally: Tally, seed: int) -> dict[str, Any]:
    """The fields of a summary that a heavy tail changes. `intervals` holds only those changed.

    The cheap signs of a heavy tail come first, so that an ordinary run pays for nothing more.
    """
    if tally.net.count < FEWEST_SESSIONS or not tally.staked.most:
        return {}
    plain = plain_sign(tally)
    sign = plain or _rare_prize(setup, tally) or faint_sign(tally) or _unseen_stake(setup, tally)
    if not sign:
        return {}
    estimate, obstacle = _estimate(setup, tally, seed)
    if estimate is None:
        doubt = UNTRUSTED if plain else "so mean_net may be further out than its interval says"
        return {"warnings": (f"{sign}, {doubt}; no better estimate was made, as {obstacle}",)}
    if _is_light(estimate, tally):
        rough = estimate.width is not None and estimate.width < _ROUGH_WIDTH
        return {} if rough else {"warnings": ()}
    if estimate.error > estimate.sd / math.sqrt(tally.net.count) > 0:
        return {"warnings": (f"{sign}, {UNTRUSTED}; play more sessions",)}
    chip, whole = float(setup.rules.chip), estimate.width is None
    method = "summing over every possible session" if whole else "importance sampling"
    net, margin = _finite(estimate.mean * chip), estimate.margin * chip
    return {
        "expected_net": net,
        "expected_net_method": method,
        "intervals": {"expected_net": (_finite(net - margin), _finite(net + margin))},
        "warnings": (
            f"{sign}, {UNTRUSTED}, nor can sd_net or mean_staked; "
            f"use expected_net, which was found by {method}",
        ),
    }


def _finite(value: float) -> float:
    return max(-1e308, min(value, 1e308))


def _rare_prize(setup: Setup, tally: Tally) -> str | None:
    game = setup.game
    chances = chances_of(game)[game.start]
    rare = [
        outcome
        for outcome, weight in zip(chances.outcomes, chances.weights, strict=True)
        if weight * tally.rounds.total < _RARE * chances.total
    ]
    if tally.staked.most and (
        len(rare) * len(game.wagers) > _MOST_PAYOFFS
        or any(game.payoff(game.start, w, o).odds >= _LONG_ODDS for o in rare for w in game.wagers)
    ):
        return "the game has a prize too rare for a run of this size to measure"
    return None


def _unseen_stake(setup: Setup, tally: Tally) -> str | None:
    """Look through the strategy's nearest states for a stake that dwarfs any session's total."""
    rules, large = setup.rules, _FAR_MORE * tally.staked.most
    spendable = rules.spendable(rules.bankroll)
    if any(limit is not None and limit < large for limit in (spendable, rules.table_max)):
        return None
    waiting, seen = [(0, 1)], {0, FAULT}
    try:
        table = Tabulator(setup)
        for node, round in takewhile(
            lambda _: max(table.effort, len(table.rows)) < _MOST_PROBES, waiting
        ):
            row = table.row(node, rules.bankroll, round)
            if row.all_in or row.staked > large:
                return "the strategy can stake far more in one round than any session did in all"
            if round != rules.rounds:
                following = sorted({target for _, target in row.edges} - seen)
                waiting += [(target, round + 1) for target in following]
                seen.update(following)
    except Untabulable:
        pass
    return None


def _estimate(setup: Setup, tally: Tally, seed: int) -> tuple["Estimate | None", str]:
    """The best estimate, or else why there is none."""
    from houseedge.engines.exact.estimating import estimates

    if setup.bank is not None:
        return None, "the bank is finite"
    best = None
    try:
        for best in estimates(setup, seed):
            if (best.width or 0) >= _ROUGH_WIDTH and _is_light(best, tally, MOST_SKEW / 2):
                break
    except Untabulable as obstacle:
        return None, f"the strategy {obstacle}"
    except HouseEdgeError as error:  # in a session too rare to have been played
        return None, str(error)
    return best, "the sessions are too long or too varied"


def _is_light(estimate: "Estimate", tally: Tally, most_skew: float = MOST_SKEW) -> bool:
    """Whether the sessions played are a fair picture of all that could have been."""
    root, spread = math.sqrt(tally.net.count), deviation(tally.net)
    return (
        abs(estimate.skewness) <= most_skew * root
        and estimate.sd <= 1.5 * spread
        and abs(estimate.mean - mean(tally.net)) <= 5 * spread / root + 2 * estimate.margin + 1e-9
    )
