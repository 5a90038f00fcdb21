import random
from collections import Counter
from fractions import Fraction

import pytest
from scipy import stats

from houseedge import InputError, fairness, odds

THROWS = random.Random(4).choices(range(1, 7), k=200)


@pytest.mark.parametrize("sides", [4, 6, 20])
def test_throws_of_one_die(sides):
    throws = random.Random(sides).choices(range(1, sides + 1), k=200)
    found = fairness(throws, "die", rule={"sides": sides})
    assert found.p_value == pytest.approx(stats.chisquare([*Counter(throws).values()]).pvalue)
    assert odds("die", rule={"sides": sides})["highest"].house_edge == 1 - Fraction(5, sides)


@pytest.mark.parametrize(
    ("history", "game"),
    [
        (THROWS, "die"),
        (Counter(THROWS), "die"),
        ([a + b for a, b in zip(THROWS[::2], THROWS[1::2], strict=True)], "craps"),
    ],
)
def test_dice_taken_for_spins_name_their_game(history, game):
    [fault] = fairness(history).faults
    assert fault.message.endswith(f"use --game {game}")
    assert not fairness(history, game).faults


def test_a_few_low_spins_are_no_fault():
    assert not fairness([1, 4, 2, 6, 3]).faults


def test_one_die_taken_for_the_dice_game():
    with pytest.raises(InputError, match="for one die use --game die"):
        fairness(THROWS, "dice")


def test_a_workbook_is_to_be_saved_as_csv(tmp_path):
    (tmp_path / "throws.XLSX").write_bytes(b"PK\3\4\x14\0\6\0" + bytes(50))
    with pytest.raises(InputError, match="save it as CSV"):
        fairness(tmp_path / "throws.XLSX", "die")
