from random import Random

import pytest
from scipy.stats import kstest

from houseedge import InputError, fairness


def draws(seed, count, balls=49, size=7):
    rng = Random(seed)
    return [rng.sample(range(1, balls + 1), size) for _ in range(count)]


LOTTO = draws(1, 60)
POWERBALL = [
    [*white, red] for white, [red] in zip(draws(2, 60, 69, 5), draws(3, 60, 26, 1), strict=True)
]


@pytest.fixture
def saved(tmp_path):
    def save(*lines):
        (tmp_path / "draws.csv").write_text("\n".join(lines) + "\n")
        return tmp_path / "draws.csv"

    return save


def joined(balls, mark=","):
    return mark.join(f"{ball:02}" for ball in balls)


def test_fair_keno_draws_give_even_p_values():
    # Treated as single balls, with no allowance for the 20 in a draw, they would crowd near 1.
    results = [fairness(draws(seed, 25, 80, 20), "keno") for seed in range(120)]
    assert kstest([result.p_value for result in results], "uniform").pvalue > 0.01
    assert (results[0].n, results[0].degrees_of_freedom, results[0].runs) == (500, 79, None)


def test_the_statistic_is_pearsons_scaled_for_the_draw():
    result = fairness([[1, 2, 3, 4, 5, 6], [1, 2, 3, 7, 8, 9]], "lotto-6-49")
    pearson = (3 * 2**2 + 6 * 1**2) / (12 / 49) - 12
    assert result.chi_square == pytest.approx(pearson * 48 / 43)


def test_a_heavy_ball_is_found():
    rigged = [d if 7 in d or n % 4 else [7, *d[1:]] for n, d in enumerate(draws(5, 400, 49, 6))]
    assert fairness(rigged, "lotto-6-49").p_value < 1e-6


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ([], lambda n, d: joined(d, " ")),
        ([], lambda n, d: f"{n + 1};{joined(d, ';')}"),
        (
            ["Lotto results, 2024", "", "Date,1,2,3,4,5,6,Bonus"],
            lambda n, d: f"2024-01-01,{joined(d)}",
        ),
        (
            ["Date,Numbers,Bonus,Jackpot"],
            lambda n, d: f"1/2/2024,{joined(d[:6], '-')},{d[6]},{n % 3 + 1} 250 000",
        ),
        (["Draw,Winning numbers"], lambda n, d: f'{900 + n},"{joined(d[:6], ", ")} + {d[6]}"'),
        (
            ["DrawDate,Ball 1,Ball 2,Ball 3,Ball 4,Ball 5,Ball 6,Bonus Ball,Ball Set,Machine"],
            lambda n, d: f"06-Jan-2024,{joined(d)},{n % 4 + 1},Arthur",
        ),
    ],
)
def test_draws_as_lotteries_publish_them(saved, top, row):
    path = saved(*top, *(row(n, draw) for n, draw in enumerate(LOTTO)))
    assert fairness(path, "lotto-6-49").counts == fairness(LOTTO, "lotto-6-49").counts


def test_a_second_drum_has_a_test_of_its_own(saved, cli):
    rows = (f"09/26/2020,{joined(draw, ' ')},{n % 3 + 2}" for n, draw in enumerate(POWERBALL))
    result = fairness(path := saved("Draw Date,Winning Numbers,Multiplier", *rows), "powerball")
    assert (result.n, result.degrees_of_freedom) == (300, 68)
    assert (result.second.n, result.second.degrees_of_freedom) == (60, 25)
    assert result.second.counts["26"] == sum(draw[5] == 26 for draw in POWERBALL)
    assert "The second drum" in cli("fairness", path, "--game", "powerball").stdout
    first = saved("Powerball,a,b,c,d,e", *(joined(d[5:] + d[:5]) for d in POWERBALL))
    assert fairness(first, "powerball").second.counts == result.second.counts
    assert fairness([draw[:5] for draw in POWERBALL], "powerball").second is None


def test_unnamed_columns_that_are_no_balls_are_asked_about(saved):
    path = saved(*(f"{n // 5 + 1},{n * 5 % 28 + 1},{joined(d)}" for n, d in enumerate(LOTTO)))
    with pytest.raises(InputError, match=r"has 9 balls.*--column"):
        fairness(path, "lotto-6-49")
    assert fairness(path, "lotto-6-49", column="3-9").n == 420


def test_a_tally_of_balls_is_taken_as_draws(saved):
    whole = fairness([draw[:6] for draw in LOTTO], "lotto-6-49")
    path = saved("Ball,Times drawn", *(f"{ball},{n}" for ball, n in whole.counts.items()))
    assert fairness(path, "lotto-6-49").chi_square == whole.chi_square
    assert fairness(whole.counts, "lotto-6-49").chi_square == whole.chi_square


def test_a_record_of_prizes_is_still_read_as_one(saved):
    prizes = ["nothing"] * 20 + ["red alone"]
    assert fairness(prizes, "powerball").counts["red alone"] == 1
    assert fairness(iter(prizes), "powerball").n == 21
    assert fairness(saved("result", *prizes), "powerball").counts["nothing"] == 20
    assert fairness({"nothing": 900, "red alone": 30}, "powerball").n == 930


def test_a_draw_entered_twice_is_a_likely_fault():
    [fault] = fairness([*LOTTO, LOTTO[3]], "lotto-6-49").faults
    assert (fault.kind, fault.line) == ("copy", 61)


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ("3,9,9,20,31,40,44", "line 31: 9 is drawn twice"),
        ("3,9,12,20,31,40,50", "line 31: 50 is not in a drum of 1 to 49"),
        ("3,9,12,20,31,40", "line 31 has 6 balls"),
        ("3,9,l2,20,31,40,44", "line 31: 'l2' is not a ball"),
    ],
)
def test_a_draw_that_cannot_be_is_refused(saved, bad, words):
    with pytest.raises(InputError, match=words):
        fairness(saved(*map(joined, LOTTO[:30]), bad, *map(joined, LOTTO[30:])), "lotto-6-49")
