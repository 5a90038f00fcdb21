from fractions import Fraction

import pytest

from games.cards.counts import DECK, HI_LO, SYSTEMS, count_system
from games.errors import InputError


@pytest.mark.parametrize("name", SYSTEMS)
@pytest.mark.parametrize("decks", [1, 6])
def test_only_ko_is_unbalanced_and_every_shoe_ends_on_the_imbalance(name, decks):
    system = count_system(name)
    assert system.running([n * decks for n in DECK], decks) == (4 if name == "ko" else 0)


@pytest.mark.parametrize(
    ("estimate", "running", "unseen", "true"),
    [
        ("exact", 6, 156, 2),
        ("exact", 6, 157, 1),
        ("exact", -1, 311, -1),
        ("half", 6, 168, 2),
        ("half", 6, 169, 1),
        ("half", 3, 5, 6),
        ("whole", 6, 181, 2),
        ("whole", 6, 182, 1),
        ("whole", 3, 5, 3),
        ("none", Fraction(-1, 2), 100, -1),
    ],
)
def test_the_true_count_is_rounded_down(estimate, running, unseen, true):
    assert count_system("hi-lo", estimate).true(running, unseen) == true


def test_ko_is_played_by_its_running_count_unless_an_estimate_is_asked_for():
    assert count_system("ko").true(-20, 312) == -20
    converted = count_system("ko:exact")
    assert converted.true(-20, 312) == 0
    assert {converted.true(4, unseen) for unseen in range(1, 312)} == {4}, "the pivot"


@pytest.mark.parametrize(
    "tags",
    [
        "-1,1,1,1,1,1,0,0,0,-1",
        " -1, +1 +1 +1 +1 +1 0 0 0 \N{MINUS SIGN}1",
        [-1, 1, 1, 1, 1, 1.0, 0, 0, 0, -1],
        {"a": -1, 2: 1, 3: 1, 4: 1, 5: 1, "6": 1, 10: -1},
        "HiLo",
    ],
)
def test_tags_as_people_write_them(tags):
    assert count_system(tags).tags == HI_LO.tags


@pytest.mark.parametrize("text", ["zen:half", "ko", "ko:exact", "-1,0.5,1,1,1/3,1,0,0,0,-1:whole"])
def test_a_system_is_read_back_from_its_text(text):
    assert str(count_system(text)) == text


@pytest.mark.parametrize(
    ("system", "words"),
    [
        ("1,1,-1", "10 tags.*not 3"),
        (3, "10 tags"),
        ("hi-low", "did you mean 'hi-lo'"),
        ("hi-lo:quarter", "exact, half, whole"),
        ([0] * 10, "all equal"),
        ([1] * 9 + ["x"], "a tag must be a finite number"),
        ([1] * 9 + [1000], "from -100 to 100"),
        ({"K": -1}, "T for all tens"),
    ],
)
def test_a_bad_count_is_refused(system, words):
    with pytest.raises(InputError, match=words):
        count_system(system)
