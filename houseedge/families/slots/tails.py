"""When the mean of a run at a slot machine cannot be trusted."""

import math
from collections.abc import Iterator

import attrs

from agents.visit import Ending
from games import Paytable, SlotMachine
from games.slots.figures import Figures
from games.slots.machine import SPIN
from houseedge.analysis.simulate.heavy_tails import unseen_stake
from houseedge.display.blocks import Message
from houseedge.families.slots.par_sheet import combinations
from houseedge.inputs.setups import Setup
from houseedge.stats.caveats import Caveat, Caveats, Sign
from houseedge.stats.intervals import deviation, mean, mean_interval
from houseedge.stats.sample import MAX_SKEW, MIN_SESSIONS, sample_caveats, skew_of_the_mean
from houseedge.stats.tally import Tally

_UNSEEN = 3
"""A run may well miss a combination that it should hit fewer times than this."""


def tail_caveats(machine: SlotMachine, setup: Setup, tally: Tally) -> Caveats:
    if _ruin_is_no_surprise(machine, tally):
        return ()
    return tuple(sample_caveats(tally)) or tuple(_from_the_strips(machine, setup, tally))


def _ruin_is_no_surprise(machine: SlotMachine, tally: Tally) -> bool:
    """Whether all were ruined, and lost the edge on what they staked, as they must on average.

    If a rare survivor were missing from the run, the loss would be well above that.
    """
    staked = mean_interval(tally.staked)
    if not staked or tally.endings[Ending.RUIN] < max(tally.net.count, MIN_SESSIONS):
        return False
    if (returns := machine._known_return(SPIN)) is None or machine._meter:
        return False
    edge = 1 - returns
    low, high = staked
    return bool(edge * (high + (high - low) / 2) >= -mean(tally.net) and high < 2 * low)


def _from_the_strips(machine: SlotMachine, setup: Setup, tally: Tally) -> Iterator[Message[Caveat]]:
    """Its wins are too many to estimate from, but its strips say what a run cannot have seen."""
    landing = Figures(machine.mechanism, machine._census.landing, None)
    rare = (c.returns for c in combinations(landing) if c.rate * tally.rounds.total < _UNSEEN)
    error = deviation(tally.net) / math.sqrt(tally.net.count)
    if float(sum(rare)) * mean(tally.staked) > error / 2:
        yield Caveat.TAIL_NEEDS_SESSIONS(sign=Sign.RARE_PRIZE())
    elif abs(skew_of_the_mean(tally)) > MAX_SKEW:
        yield Caveat.TAIL_NEEDS_SESSIONS(sign=Sign.SKEWED())
    elif tally.rounds.highest:
        nets = {"loss": -1, "push": 0, "win": 1}
        stand_in = Paytable(machine.name, dict.fromkeys(nets, 1), {SPIN: nets})
        if sign := unseen_stake(attrs.evolve(setup, game=stand_in), tally):
            yield Caveat.POSSIBLE_TAIL(sign=sign, obstacle="a machine has too many different wins")
