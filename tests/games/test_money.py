from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

from games.errors import InputError
from games.money import exact, in_full, show, to_chips, to_credits

CENT = Fraction(1, 100)


@given(st.integers(0, 10**9))
def test_float_noise_never_costs_a_chip(cents):
    assert to_chips(cents / 100, CENT) == (cents, False)
    assert to_chips(cents * 0.01, CENT) == (cents, False)


def test_a_stake_between_chips_is_rounded_down():
    assert to_chips(0.299, CENT) == (29, True)
    assert to_chips(Fraction(1, 3), CENT) == (33, True)


def test_whole_credits_are_ints():
    assert type(to_credits(300, CENT)) is int
    assert to_credits(250, CENT) == Fraction(5, 2)


@given(st.integers(-(10**30), 10**30))
def test_amounts_are_shown_exactly(cents):
    assert exact(show(to_credits(cents, CENT)), "it") == Fraction(cents, 100)


@pytest.mark.parametrize("value", ["nan", float("inf"), "1/0", "", "ten", True, None, "1e99999"])
def test_only_finite_numbers_are_amounts(value):
    with pytest.raises(InputError, match="finite number"):
        exact(value, "the stake")


@pytest.mark.parametrize(
    ("amount", "whole", "short"),
    [
        (100, "100", "100"),
        (0, "0", "0"),
        (0.1 + 0.2, "0.30000000000000004", "0.30000000000000004"),
        (Fraction(10, 3), "10/3", "3.333333"),
        (Fraction(3, 2) ** 20, "3325.25673007965087890625", "3325.256730"),
        (1.3879350250000002e-06, "0.0000013879350250000002", "0.00000138794"),
    ],
)
def test_an_amount_in_full_and_for_people(amount, whole, short):
    assert (in_full(amount), show(amount)) == (whole, short)
