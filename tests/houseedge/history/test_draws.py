import random
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

from games import Paytable
from houseedge import fairness
from houseedge.history.fairness import chi_square, simulated_p_value

LOTTO = Paytable("lotto", dict.fromkeys(range(1, 21), 1), {"one": {1: 15}})


@pytest.fixture
def tested(tmp_path):
    def result(draws, game=LOTTO):
        (tmp_path / "draws").write_text("\n".join(" ".join(map(str, draw)) for draw in draws))
        return fairness(tmp_path / "draws", game, column="all")

    return result


def draws(count, seed=1):
    rng = random.Random(seed)
    return [rng.sample(range(1, 21), 8) for _ in range(count)]


@pytest.mark.parametrize("arrange", [list, sorted])
def test_true_draws_have_no_fault(tested, arrange):
    result = tested(map(arrange, draws(500)))
    assert (result.n, result.faults, result.runs) == (4000, (), None)
    assert "draws of 8" in result.reading


def test_fair_draws_have_a_chi_square_of_its_degrees_of_freedom(tested):
    # Without the correction it would be 12. The mean of 100 has a standard error of 0.6.
    mean = np.mean([tested(draws(15, seed)).chi_square for seed in range(100)])
    assert mean == pytest.approx(19, abs=2.4)


def test_the_simulated_p_value_against_every_set_of_draws():
    def statistic(rows):
        seen = Counter(ball for row in rows for ball in row)
        return chi_square(np.array([seen[ball] for ball in range(5)]), np.full(5, 6 / 5), 2)

    observed = statistic([(0, 1), (0, 1), (2, 3)])
    every = [
        statistic(rows) >= observed - 1e-9 for rows in product(combinations(range(5), 2), repeat=3)
    ]
    assert simulated_p_value(observed, 6, np.full(5, 0.2), 2) == pytest.approx(
        np.mean(every), abs=0.02
    )


def test_sorted_draws_need_no_option(tmp_path):
    (tmp_path / "draws").write_text(
        "\n".join(str(sorted([1, *d]))[1:-1] for d in draws(40) if 1 not in d)
    )
    assert "draws of 9" in fairness(tmp_path / "draws", LOTTO).reading


def test_a_draw_entered_twice(tested):
    record = draws(100)
    record[40] = record[39]
    assert [(fault.kind, fault.line) for fault in tested(record).faults] == [("copy", 41)]


def test_rows_of_single_results_are_no_draws(tested):
    rng = random.Random(1)
    assert tested(rng.choices(range(1, 21), k=8) for _ in range(50)).runs
    assert "repeats" in [f.kind for f in tested(draws(500), "european-roulette").faults]
