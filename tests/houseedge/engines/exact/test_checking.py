import pytest
from hypothesis import given, settings

from houseedge.engines.exact.rows import check_table
from houseedge.engines.exact.stepping import StateDistribution, Stepper
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.inputs.setups import read_setup
from tests.support.random_setups import setups


def partly_made(game, strategy, options, rounds):
    assumptions = Assumptions(read_setup(game, strategy, options))

    def table():
        stepper, states = Stepper(assumptions), StateDistribution.at_start()
        for round in range(1, rounds + 1):
            if states.size:
                step = stepper.step(states, round, max_made=100)
                states = step.after.only(~step.over).merged()
        return stepper.rows.table

    return assumptions.retrying(table)


@settings(max_examples=60)
@given(setups())
def test_a_true_table_passes_under_any_rules_however_little_of_it_is_made(setup):
    check_table(partly_made(*setup, rounds=6))


def test_a_wrong_row_is_found_after_twenty_losses():
    table = partly_made("american-roulette", "dalembert", {"bankroll": 1000}, rounds=25)
    rare = next(row for row in table.rows if row.staked == 2100)
    rare.edges = tuple((win - 1, node) for win, node in rare.edges)
    with pytest.raises(Untabulable, match="differently"):
        check_table(table)
