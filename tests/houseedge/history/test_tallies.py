import json
import random
from collections import Counter
from pathlib import Path

import pytest
from scipy import stats

from houseedge import InputError, backtest, fairness
from tests.support.tables import assert_refused

WHEEL = "european-roulette"
COUNTS = dict(sorted(Counter(random.Random(5).choices(range(37), k=555)).items()))


def rows(form, counts=COUNTS):
    return "".join(
        form.format(n=n, c=c, at=at) + "\n" for at, (n, c) in enumerate(counts.items(), 1)
    )


@pytest.fixture
def tested(tmp_path):
    def result(text, game=WHEEL, **options):
        (tmp_path / "tally").write_text(text)
        return fairness(tmp_path / "tally", game, **options)

    return result


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("pocket,count\n" + rows("{n},{c}"), {}),
        ("pocket,count\n" + rows("{n},{c}"), {"column": "pocket"}),
        ("Hits;Ball\n" + rows("{c};{n}"), {}),
        ("x frequency\n" + rows("{n} {c}"), {}),
        ("rank,number,times\n" + rows("{at},{n},{c}", dict(Counter(COUNTS).most_common())), {}),
        (rows("{n},{c}"), {"counts": 2}),
        ("number,total\n" + rows("{n},{c}"), {"counts": "total"}),
        (
            "number,count\n"
            + rows("{n},1")
            + rows("{n},{c}", {n: c - 1 for n, c in COUNTS.items()}),
            {"counts": 2},
        ),
    ],
)
def test_a_tally_is_tested_by_its_counts(tested, text, options):
    result = tested(text, **options)
    assert (result.n, result.runs, result.faults, result.warnings) == (555, None, (), ())
    assert result.counts == {str(n): c for n, c in COUNTS.items()}
    assert (result.chi_square, result.p_value) == pytest.approx(
        tuple(stats.chisquare([*COUNTS.values()]))
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (rows("{n},{c}"), "--counts 2"),
        (rows("{c}\t{n}"), "--counts 1"),
        (rows("{n},{c}", {n: c for n, c in COUNTS.items() if n != 9}), "--counts 2"),
        ("number,total\n" + rows("{n},{c}"), "--counts 2"),
        ("number,count\n4,9\n7,3\n4,5\n", "--counts 2"),
        (f"{[*COUNTS]}\n{[*COUNTS.values()]}\n", "two columns"),
        ("number,count\n4,9\n7,-3\n", "line 3: '-3' is not a count"),
        ("number,count\n4,9\n7,1.000\n", "line 3: '1.000' is not a count"),
        ("number,count\n4,9\n7,\n8,2\n", "line 3: '' is not a count"),
        ("number,count\n4,9\n7,3\nTotal,13\n", "line 4: the total is 13, but .* add up to 12"),
        ("number,count\n4,0\n7,0\n", "every count"),
    ],
)
def test_a_doubtful_tally_is_refused(tested, text, words):
    with pytest.raises(InputError, match=words):
        tested(text)


def test_a_history_as_long_as_the_wheel_is_no_tally(tested):
    assert tested("spin,number\n" + rows("{n},{c}")).n == 37
    assert tested(rows("{n},{c}"), column=2).n == 37


def test_tallies_of_other_games(tested):
    totals = {total: 10**6 * (6 - abs(total - 7)) for total in range(2, 13)}
    dice = tested("total,count\n" + rows("{n},{c}", totals), "craps")
    assert (dice.n, dice.chi_square) == (36_000_000, pytest.approx(0))
    with pytest.raises(InputError, match="--counts 2"):
        tested(rows("{n},{c}", dict.fromkeys(totals, 7)), "craps")
    assert tested("side,count\nH,60\nT,40\n", "coin").chi_square == pytest.approx(4)
    colours = tested("colour,count\nred,90\nblack,90\ngreen,5\n")
    assert (colours.n, colours.degrees_of_freedom, colours.chi_square) == (185, 2, pytest.approx(0))


def test_a_mapping_is_a_tally():
    assert fairness(COUNTS, WHEEL).n == 555
    series = pytest.importorskip("pandas").Series([*Counter(COUNTS).elements()])
    assert fairness(series.value_counts(), WHEEL).counts == fairness(series, WHEEL).counts
    with pytest.raises(InputError, match="no order"):
        backtest(COUNTS, WHEEL)


def test_the_commands(cli):
    Path("t.csv").write_text(rows("{n},{c}"))
    told = cli("fairness", "t.csv", "--game", WHEEL, "--counts", 2, "--json")
    assert json.loads(told.stdout)["n"] == 555
    assert_refused(cli("backtest", "t.csv", "--game", WHEEL), "may be a tally")


@pytest.mark.parametrize("label", ["Total", "SUM", "Grand Total", "total:"])
def test_a_last_row_that_adds_up_a_tally_is_left_out(tested, label):
    faces = {1: 34, 2: 37, 3: 23, 4: 25, 5: 24, 6: 57}
    found = tested("Face,Frequency\n" + rows("{n},{c}", faces) + f"{label},200\n", "die")
    assert (found.n, found.chi_square) == (200, pytest.approx(25.12))
    assert found.p_value == pytest.approx(stats.chisquare([*faces.values()]).pvalue)
