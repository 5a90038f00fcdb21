import pytest

from games import Paytable
from games.errors import InputError


def test_a_huge_paytable_is_refused_before_any_payout_is_worked_out():
    wagers = dict.fromkeys(map(str, range(1000)), pytest.fail)
    with pytest.raises(InputError, match="10,000,000 payouts to list"):
        Paytable("dice", dict.fromkeys(range(10_000), 1), wagers)


def test_payouts_that_are_left_out_do_not_count():
    numbers = range(3000)
    raffle = Paytable("raffle", dict.fromkeys(numbers, 1), {str(n): {n: 2000} for n in numbers})
    assert len(raffle.wagers) == 3000
