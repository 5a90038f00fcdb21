from fractions import Fraction

import pytest

from houseedge import InputError, Martingale, simulate
from tests.support.tables import load_strategy

OWN = """
from houseedge import Bet, Strategy

class Steady(Strategy):
    def __init__(self, size=1):
        self.size = size

    def bet(self, view):
        return Bet("red", self.size)
"""


@pytest.mark.parametrize(
    ("typed", "kind"),
    [
        ("d'Alembert", "DAlembert"),
        ("D\u2019Alembert", "DAlembert"),
        ("Labouchère", "Labouchere"),
        ("Labouche\u0300re", "Labouchere"),
        ("Oscar's grind", "OscarsGrind"),
        ("1326", "OneThreeTwoSix"),
        ("bold_play", "BoldPlay"),
        (" Fixed Fraction () ", "FixedFraction"),
    ],
)
def test_obvious_spellings(typed, kind):
    assert type(load_strategy(typed, {})).__name__ == kind


def test_a_call_reads_like_the_constructor():
    text = (
        "combined(capped(d'alembert(17-20, 1/2), 8), oscar's grind(on=00), labouchere(line=[1, 2]))"
    )
    capped, oscar, labouchere = load_strategy(text, {}).parts
    assert (capped.at, capped.parts[0].on, capped.parts[0].stake) == (8, "17-20", Fraction(1, 2))
    assert (oscar.on, labouchere.line) == ("00", (1, 2))


def test_shared_arguments_reach_the_parts_that_left_them_open():
    flat, martingale, kelly = load_strategy(
        "combined(flat(stake=1), martingale, kelly)", {"stake": 5, "on": "even"}
    ).parts
    assert (flat.stake, martingale.stake) == (1, 5)
    assert {flat.on, martingale.on, kelly.on} == {"even"}


@pytest.mark.parametrize("of", ["martingale", Martingale, None])
def test_a_wrapper_takes_its_strategy_as_a_parameter(of):
    capped = load_strategy("capped", {"of": of, "at": 4, "stake": 2})
    assert (capped.at, type(capped.parts[0]), capped.parts[0].stake) == (4, Martingale, 2)


def test_several_parts_as_one_parameter():
    assert len(load_strategy("combined", {"of": "flat,paroli(on=17, wins=2)"}).parts) == 2


def test_a_users_file_inside_a_wrapper(tmp_path):
    path = tmp_path / "old (2)" / "own.py"
    path.parent.mkdir()
    path.write_text(OWN)
    run = simulate(strategy=f"capped({path}:Steady(size=9), at=2)", rounds=3, sessions=1)
    assert (run.strategy, run.mean_staked) == ("capped(Steady(size=9), at=2)", 6)
    assert load_strategy(f"{path}(size=3)", {}).size == 3


@pytest.mark.parametrize(
    ("text", "arguments", "words"),
    [
        ("capped(flat", {}, "brackets"),
        ("flat(on=red))", {}, "brackets"),
        ("flat(on=[1)", {}, "brackets"),
        ("flat(red, 1, 2)", {}, "no place for '2'"),
        ("flat(red, on=black)", {}, "only once"),
        ("flat(stake=2)", {"stake": 3}, "only once"),
        ("capped(flat)", {"of": "paroli"}, "only once"),
        ("flat(steak=2)", {}, "did you mean 'stake'"),
        ("capped(flat)", {"wins": 2}, "no argument 'wins'"),
        ("capped(martingal)", {}, "did you mean 'martingale'"),
        ("capped", {"of": "flat,paroli"}, "wraps one"),
        ("flat(stake=__import__('math').pi)", {}, "finite number"),
        ("capped(" * 50 + "flat" + ")" * 50, {}, "deep"),
        ("combined(" + "flat," * 5000 + ")", {}, "characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_mistakes_are_named(text, arguments, words):
    with pytest.raises(InputError, match=words):
        load_strategy(text, arguments)


def test_a_file_saved_as_utf16_is_told_how_to_mend_it(tmp_path):
    (tmp_path / "own.py").write_text(OWN, encoding="utf-16")
    with pytest.raises(InputError, match="save it as UTF-8"):
        load_strategy(str(tmp_path / "own.py"), {})
