"""Finds the true mean where the sessions played cannot, and says so."""

import math
from itertools import takewhile
from typing import Any

import attrs

from agents.strategies.wrapper import plays_own_hands
from agents.streams import chances_of
from games.cards.game import TooManyDeals, has_spots, shuffles_every_round
from games.errors import HouseEdgeError
from houseedge.display.blocks import Message, Wording
from houseedge.engines.exact.estimating import Estimate, estimates
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.engines.tabulator.tabulating import FAULT, Tabulator
from houseedge.family import family_of
from houseedge.inputs.setups import Setup
from houseedge.stats.caveats import Caveat, Caveats, Sign
from houseedge.stats.intervals import as_float, deviation, mean
from houseedge.stats.sample import (
    MAX_SKEW,
    MIN_SESSIONS,
    clear_sign,
    faint_sign,
    sample_caveats,
)
from houseedge.stats.summary import Summary
from houseedge.stats.tally import Tally

_RARE, _LONG_ODDS = 30, 10
"""A prize at these odds or longer is rare if the run should draw it fewer times than this."""
_MAX_PAYOFFS = 50_000
_ROUGH_WIDTH = 32
_FAR_MORE, _MAX_PROBES = 10, 300


def corrected(summary: Summary, setup: Setup, tally: Tally, seed: int, earlier: Caveats) -> Summary:
    """The summary with a better `expected_net` if it needs one, and with its warnings in order.

    The cheap signs of a heavy tail come first, so that an ordinary run pays for nothing more.
    """

    def warned(*caveats: Message[Wording], **changes: Any) -> Summary:
        return attrs.evolve(summary, caveats=(*earlier, *caveats), **changes)

    if (own := family_of(setup.game).tail_caveats(setup, tally)) is not None:
        return warned(*own)
    clear = sign = None
    if tally.net.count >= MIN_SESSIONS and tally.staked.highest:
        clear = clear_sign(tally)
        sign = clear or _rare_prize(setup, tally) or faint_sign(tally) or unseen_stake(setup, tally)
    if not sign:
        return warned(*sample_caveats(tally))
    estimate, obstacle = _estimate(setup, tally, seed)
    if estimate is None:
        caveat = Caveat.TAIL_NOT_ESTIMATED if clear else Caveat.POSSIBLE_TAIL
        return warned(caveat(sign=sign, obstacle=obstacle))
    if _is_light(estimate, tally):
        rough = estimate.width is not None and estimate.width < _ROUGH_WIDTH
        return warned(*sample_caveats(tally)) if rough else warned()
    if estimate.error > estimate.sd / math.sqrt(tally.net.count) > 0:
        return warned(Caveat.TAIL_NEEDS_SESSIONS(sign=sign))
    chip, whole = float(setup.rules.chip), estimate.width is None
    method = "summing over every possible session" if whole else "importance sampling"
    net, margin = as_float(estimate.mean * chip), estimate.margin * chip
    interval = as_float(net - margin), as_float(net + margin)
    return warned(
        Caveat.TAIL_ESTIMATED(sign=sign, method=method),
        expected_net=net,
        expected_net_method=method,
        intervals={**summary.intervals, "expected_net": interval},
    )


def _rare_prize(setup: Setup, tally: Tally) -> Message[Sign] | None:
    game, family = setup.game, family_of(setup.game)
    if family.deals_cards and (not family.plays_best or plays_own_hands(setup.strategy)):
        return None  # its exact chances may be out of reach, and the other signs still apply
    chances = chances_of(game)[game.start]
    rare = [
        outcome
        for outcome, weight in zip(chances.outcomes, chances.weights, strict=True)
        if weight * tally.rounds.total < _RARE * chances.total
    ]
    if tally.staked.highest and (
        len(rare) * len(game.wagers) > _MAX_PAYOFFS
        or any(game.payoff(game.start, w, o).odds >= _LONG_ODDS for o in rare for w in game.wagers)
    ):
        return Sign.RARE_PRIZE()
    return None


def unseen_stake(setup: Setup, tally: Tally) -> Message[Sign] | None:
    """Look through the strategy's nearest states for a stake that dwarfs any session's total."""
    rules, large = setup.rules, _FAR_MORE * tally.staked.highest
    spendable = rules.spendable(rules.bankroll)
    if any(limit is not None and limit < large for limit in (spendable, rules.table_max)):
        return None
    if has_spots(setup.game) and not shuffles_every_round(setup.game):
        return None
    try:
        assumptions = Assumptions(setup)
        return assumptions.retrying(lambda: _stake_past(large, Tabulator(assumptions)))
    except (Untabulable, TooManyDeals):
        return None


def _stake_past(large: int, table: Tabulator) -> Message[Sign] | None:
    rules, waiting, seen = table.setup.rules, [(0, 1)], {0, FAULT}
    for node, round in takewhile(
        lambda _: max(table.effort, len(table.rows)) < _MAX_PROBES, waiting
    ):
        row = table.row(node, rules.bankroll, round)
        if row.all_in or row.staked > large:
            return Sign.UNSEEN_STAKE()
        if round != rules.rounds:
            following = sorted({target for _, target in row.edges} - seen)
            waiting += [(target, round + 1) for target in following]
            seen.update(following)
    return None


def _estimate(setup: Setup, tally: Tally, seed: int) -> tuple[Estimate | None, str]:
    """The best estimate, or else why there is none."""
    if setup.bank is not None:
        return None, "the bank is finite"
    best = None
    try:
        for best in estimates(setup, seed):
            if (best.width or 0) >= _ROUGH_WIDTH and _is_light(best, tally, MAX_SKEW / 2):
                break
    except Untabulable as obstacle:
        return None, f"the strategy {obstacle}"
    except HouseEdgeError as error:  # in a session too rare to have been played
        return None, str(error)
    return best, "the sessions are too long or too varied"


def _is_light(estimate: Estimate, tally: Tally, max_skew: float = MAX_SKEW) -> bool:
    """Whether the sessions played are a fair picture of all that could have been."""
    root, spread = math.sqrt(tally.net.count), deviation(tally.net)
    return (
        abs(estimate.skewness) <= max_skew * root
        and estimate.sd <= 1.5 * spread
        and abs(estimate.mean - mean(tally.net)) <= 5 * spread / root + 2 * estimate.margin + 1e-9
    )
