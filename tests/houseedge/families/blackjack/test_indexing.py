"""The index generator, against published indices, and the files that it writes."""

import math

import pytest

from games.blackjack.indices import INSURANCE, index_plays
from games.cards.counts import HI_LO
from houseedge import InputError, advise, count, indices
from houseedge.families.blackjack.index_files import with_files_read


@pytest.fixture(scope="module")
def hi_lo():
    return indices(dealer="2,6,T")


def index_of(found, hand, dealer, action):
    [play] = [p for p in found.indices if (p.hand, p.dealer, p.action) == (hand, dealer, action)]
    return play.index


def test_hi_lo_gives_the_published_indices(hi_lo):
    """The benchmarks check the other up cards, and simulate a few plays."""
    ours = index_plays(hi_lo.plays)
    for cell, published in index_plays("illustrious-18").items():
        if cell == INSURANCE or cell.up in (2, 6, 10):
            assert {action: ours[cell][action] for action in published} == published
    gains = [play.gain for play in hi_lo.indices]
    assert gains == sorted(gains, reverse=True)
    assert (hi_lo.indices[0].hand, hi_lo.indices[0].dealer) == ("16", "T")


def test_the_rules_move_them():
    found = indices(dealer="A", rule={"soft17": "hit", "surrender": "late"})
    assert index_of(found, "10", "A", "double") == 3
    assert index_of(found, "15", "A", "surrender") == -1
    assert ("17", "surrender") in [(play.hand, play.action) for play in found.below]


def test_doubled_tags_double_the_indices(hi_lo):
    doubled = indices([2 * tag for tag in HI_LO.tags], dealer=6)
    for play in [play for play in hi_lo.indices if play.dealer == "6"][:8]:
        assert abs(index_of(doubled, play.hand, "6", play.action) - 2 * play.index) <= 1


def test_a_count_of_tens_insures_exactly_when_a_third_of_the_cards_are_tens():
    """It starts at -20 and ends on +4, and at +4 the unseen tens are half of the others."""
    found = indices([1] * 9 + [-2], dealer=7)
    assert (found.estimate, found.insurance in (4, 5)) == ("none", True)


def test_a_saved_set_is_played_and_is_tied_to_its_count(hi_lo, tmp_path):
    path = hi_lo.to_csv(tmp_path / "mine.csv")
    run = count(indices=[str(path), "insure 5"], rounds=1000, seed=1)
    assert run.indices == f"{hi_lo.plays}, insure 5"
    with pytest.raises(InputError, match="line 2: the index is for 'hi-lo', and the count is 'ko'"):
        count([1], count="ko", indices=path)


@pytest.mark.parametrize(
    "text",
    [
        "Mine\n\nIndex;Hand;Dealer;Action\n0;16;10;Stand\n;;;\n+1.0;A,8;6;double\n3;Insurance\n",
        "# mine\n16 v T stand 0\nA8v6 double 1, insure 3\n",
    ],
)
def test_files_as_people_keep_them(tmp_path, text):
    (tmp_path / "mine").write_text(text)
    read = with_files_read(str(tmp_path / "mine"), HI_LO)
    assert index_plays(read) == index_plays("16vT stand 0, A8v6 double 1, insure 3")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hand,dealer,action,index\n16,T,stand,\n12,2,stand,3", "line 2: .* not an index play"),
        ("hand,dealer,action,index\n16,T,stay,0", "line 2: .* has no action"),
        ("hand,dealer,action,index\n", "has no index plays"),
    ],
)
def test_a_bad_file_is_refused_by_its_line(tmp_path, text, message):
    (tmp_path / "mine.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        count(indices=tmp_path / "mine.csv")


@pytest.mark.parametrize("rule", [{"decks": "infinite"}, {"penetration": 0}])
def test_there_must_be_something_to_count(rule):
    with pytest.raises(InputError, match="nothing to count"):
        indices(rule=rule)


def test_advice_on_a_total_is_the_mean_over_its_first_two_cards():
    ten_six, nine_seven = (advise(cards, "T").values["hit"] for cards in ("T,6", "9,7"))
    found = advise(16, "T")
    assert (found.hand, found.best, list(found.values)) == (
        ("hard 16",),
        "hit",
        ["hit", "stand", "double"],
    )
    assert found.values["hit"] == pytest.approx((95 * ten_six + 24 * nine_seven) / 119)
    assert advise("soft 18", 4).values == advise("A,7", 4).values
    assert advise("16", "T", true_count=1).best == advise(20, 6, true_count=9).best == "stand"


def test_the_chart_at_a_count_has_the_plays_whose_index_is_reached():
    chart = advise(true_count=2.4).chart
    hard = {f"{total}v{up}": chart["hard"][total][up] for total in chart["hard"] for up in "2379TA"}
    assert [hard[cell] for cell in ("16vT", "12v3", "11vA", "9v2")] == 2 * ["stand"] + 2 * [
        "double"
    ]
    assert {hard[cell] for cell in ("15vT", "16v9", "12v2", "10vA", "9v7")} == {"hit"}
    assert (chart["soft"]["19"]["6"], chart["pairs"]["T,T"]["6"]) == ("double", "stand")


def test_two_spots_share_the_dealer_and_so_their_luck():
    """A hand's variance is about 1.33, and the covariance of two about 0.48."""
    run = count([1], spots="1,1,2", rounds=2_000_000, seed=1, workers=1)
    rows = {row.true_count: row for row in run.by_count}
    assert (rows[1].bet, rows[2].bet) == (1, 2)
    assert rows[1].sd == pytest.approx(math.sqrt(1.33), abs=0.02)
    assert rows[2].sd == pytest.approx(math.sqrt((1.33 + 0.48) / 2), abs=0.02)
    assert run.mean_bet == pytest.approx(sum(row.frequency * row.bet for row in run.by_count))
    with pytest.raises(InputError, match="the last spot is hand-5"):
        count(spots=6, rule={"decks": 1})


def test_a_back_counter_plays_on_below_the_count_that_brought_them_in():
    run = count([1], enter_at=2, sit_out_below=0, rounds=300_000, seed=1, workers=1)
    bets = {row.true_count: row.bet for row in run.by_count}
    assert 0 == bets[-1] < bets[0] < bets[1] < bets[2] == 1
    assert bets[0] < 0.2  # most rounds at 0 are early in a shoe, before anyone has entered
    with pytest.raises(InputError, match="would sit out at once"):
        count(enter_at=0, sit_out_below=1)
