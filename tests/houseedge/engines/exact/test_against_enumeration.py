"""Short sessions, enumerated roll by roll with no table, no groups of outcomes and no arrays."""

from collections import Counter
from copy import copy

import pytest
from hypothesis import assume, given, settings

from agents.ruling import Ruling, rule_on
from agents.strategy import Result, View
from agents.strategy_calls import ask
from games.settlement import settle
from houseedge import exact
from houseedge.engines.exact.solution import Absorbed
from houseedge.engines.exact.stepping import StateDistribution, Stepper
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.inputs.setups import read_setup
from tests.support.random_setups import setups
from tests.support.tables import already_tried


def enumerated(setup):
    """Each final balance's and each ending's chance, and the expected stakes and rounds."""
    game, rules = setup.game, setup.rules
    balances, endings, staked, rounds, played = Counter(), Counter(), 0, 0, 0
    going = {((0, 1), game.start, (), 0, None): 1.0}

    def finish(net, ending, chance):
        balances[(rules.bankroll + net) * rules.chip] += chance
        endings[rules.final(ending, net).label] += chance

    while sum(going.values()) > 1e-12:
        played, before, going = played + 1, going, Counter()
        for (memory, state, standing, net, ending), chance in before.items():
            strategy, standing = copy(setup.strategy), dict(standing)
            strategy.at, strategy.factor = memory
            slip, balance = Ruling(standing), rules.bankroll + net - sum(standing.values())
            if not ending:
                view = View(game, state, standing, balance, played, rules.chip, None)
                table = game, state, standing, rules.spendable(balance), rules
                slip = rule_on(ask(strategy, view), *table, True)
                if slip.restart:
                    strategy = copy(setup.strategy)
                    slip = rule_on(ask(strategy, view), *table, False)
                staked, ending = staked + chance * slip.staked * rules.chip, slip.ending
            if ending and not slip.bets:
                finish(net, ending, chance)
                continue
            rounds += chance
            weights = game.outcomes(state)
            for outcome, weight in weights.items():
                won, settled, stays = settle(game, state, slip.bets, outcome)
                after, share = copy(strategy), chance * weight / sum(weights.values())
                if not ending:
                    after.update(Result(won, settled, outcome, rules.chip))
                why = ending or rules.ending(net + won, bool(stays), played)
                if why and not stays:
                    finish(net + won, why, share)
                else:
                    memory = (0, 1) if why else (after.at, after.factor)
                    following = game.next_state(state, outcome)
                    going[memory, following, tuple(stays.items()), net + won, why] += share
    return balances, endings, staked, rounds


@settings(max_examples=50)
@given(setups(most_rounds=3))
def test_any_short_session(case):
    game, strategy, options = case
    options = {"chip": 0.01} | options  # or exact may choose a finer one than the enumeration
    balances, endings, staked, rounds = enumerated(read_setup(game, strategy, options))
    with already_tried():
        found = exact(game, strategy, **options)
    endless = any("winning without end" in warning for warning in found.warnings)
    assert (found.p_pruned, found.is_exact) == (0, not endless)
    for ours, theirs in ((found.distribution, balances), (found.endings, endings)):
        assert sum(abs(ours.get(key, 0) - theirs[key]) for key in {*ours, *theirs}) < 1e-10
    assert (found.mean_staked, found.mean_rounds) == pytest.approx((staked, rounds), abs=1e-9)


@settings(max_examples=30)
@given(setups(most_rounds=3))
def test_bounds_hold_for_whatever_is_pruned(case):
    """Prune everything after one round: the whole true answer must lie within the outlook."""
    game, strategy, options = case
    with already_tried():
        setup, true = read_setup(game, strategy, options), exact(game, strategy, **options)
    assumptions = Assumptions(setup)
    assumptions.counters.names.clear()
    stepper = Stepper(assumptions)
    step, outlook = stepper.step(StateDistribution.at_start(), 1), Absorbed(stepper).pruned_bounds
    assume(not step.over.all())
    outlook.add(step.after.only(~step.over), 1)
    chip, ended = float(setup.rules.chip), step.after.only(step.over)
    rest = true.mean_net / chip - float(ended.mass @ ended.nets)
    slack = 1e-9 * (1 + abs(rest))
    assert outlook.min_net - slack <= rest <= outlook.max_net + slack
    assert true.mean_staked / chip <= (step.staked[0] + outlook.max_staked) * (1 + 1e-9)
    assert true.mean_rounds <= 1 + outlook.max_rounds + 1e-9
