import json
import re
import statistics
from fractions import Fraction

import pytest

from games.blackjack.game import Blackjack
from games.cards.counts import count_system
from houseedge import InputError, advise, odds
from houseedge.families.blackjack.shoes import betting_correlations, shoe_at_count

# The usual chart for four decks and up, where the dealer stands on soft 17. Against 2 to the ace.
PUBLISHED = {
    "hard": {
        **dict.fromkeys(["5", "6", "7", "8"], "HHHHHHHHHH"),
        "9": "HDDDDHHHHH",
        "10": "DDDDDDDDHH",
        "11": "DDDDDDDDDH",
        "12": "HHSSSHHHHH",
        **dict.fromkeys(["13", "14", "15", "16"], "SSSSSHHHHH"),
        **dict.fromkeys(["17", "18", "19", "20"], "SSSSSSSSSS"),
    },
    "soft": {
        **dict.fromkeys(["13", "14"], "HHHDDHHHHH"),
        **dict.fromkeys(["15", "16"], "HHDDDHHHHH"),
        "17": "HDDDDHHHHH",
        "18": "SDDDDSSHHH",
        **dict.fromkeys(["19", "20"], "SSSSSSSSSS"),
    },
    "pairs": {
        **dict.fromkeys(["2,2", "3,3", "7,7"], "PPPPPPHHHH"),
        "4,4": "HHHPPHHHHH",
        "5,5": "DDDDDDDDHH",
        "6,6": "PPPPPHHHHH",
        **dict.fromkeys(["8,8", "A,A"], "PPPPPPPPPP"),
        "9,9": "PPPPPSPPSS",
        "T,T": "SSSSSSSSSS",
    },
}
EFFECTS = [-0.0951, 0.0635, 0.0731, 0.0978, 0.1246, 0.0724, 0.0452, -0.0032, -0.0333, -0.0828]
LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P"}


def test_the_chart_is_the_published_one():
    advice = advise()
    assert {
        kind: {name: "".join(LETTERS[row[up]] for up in "23456789TA") for name, row in rows.items()}
        for kind, rows in advice.chart.items()
    } == PUBLISHED
    assert advice.rankings["soft"]["18"]["4"] == ("double", "stand", "hit")
    assert advice.rankings["soft"]["17"]["4"] == ("double", "hit", "stand")


@pytest.mark.parametrize(
    ("hand", "dealer", "values"),
    [
        ("T,6", "T", {"hit": -0.534676, "stand": -0.540954, "double": -1.069351}),
        (["K", 2], 4, {"hit": -0.210364, "stand": -0.211115, "double": -0.420729}),
        ("6h 5d", "a", {"hit": 0.147596, "double": 0.129710, "stand": -0.661883}),
        (
            "8,8",
            "10",
            {"split": -0.474894, "hit": -0.535361, "stand": -0.536853, "double": -1.070722},
        ),
        ("A,K", "T", {"stand": 1.5}),
    ],
)
def test_values_are_farmers(hand, dealer, values):
    advice = advise(hand, dealer)
    assert advice.values == pytest.approx(values, abs=1e-6)
    assert (advice.best, *advice.values) == (next(iter(values)), *values)


def test_basic_strategy_is_named_where_it_differs():
    advice = advise("T,2", 4)
    assert (advice.best, advice.basic) == ("hit", "stand")


def test_cards_seen_leave_the_shoe():
    # Of one deck only tens are left. The dealer has 20, and a card gives 11 a 21.
    seen = [card for card in "A23456789" for _ in range(4 - (card in "56"))]
    advice = advise("5,6", "T", seen, rule={"decks": 1})
    assert advice.values == pytest.approx({"double": 2, "hit": 1, "stand": -1})


def test_insurance_and_surrender_before_and_after_the_peek():
    late, early = (advise("T,6", "A", rule={"surrender": when}) for when in ("late", "early"))
    natural = 95 / 309
    assert late.insurance == pytest.approx((3 * natural - 1) / 2)
    assert late.values["surrender"] == early.values["surrender"] == pytest.approx(-0.5)
    assert early.values["hit"] == pytest.approx(late.values["hit"] * (1 - natural) - natural)
    assert (late.dealer_has_peeked, early.dealer_has_peeked) == (True, False)


def test_a_split_hand_has_its_own_choices():
    rule = {"double_after_split": False, "split_hands": 2}
    split = advise("8,3", 6, rule=rule, after_split=True)
    unsplit = advise("8,3", 6, seen="8", rule=rule)
    assert split.values == {action: unsplit.values[action] for action in ("hit", "stand")}
    assert "split" not in advise("8,8", 6, rule=rule, after_split=True).values
    assert advise("A,T", 6, after_split=True).values["stand"] < 1, "it is no natural"


@pytest.mark.slow
def test_effects_of_removal_are_farmers():
    effects = advise(rule={"split_hands": 2}, effects=True).effects_of_removal
    assert list(effects) == list("A23456789T")
    assert [100 * each for each in effects.values()] == pytest.approx(EFFECTS, abs=6e-5)


def test_betting_correlations_follow_from_farmers_effects():
    ours = betting_correlations(Blackjack(split_hands=2).rules)
    for name, correlation in ours.items():
        tags = [float(tag) for tag in count_system(name).tags]
        by_rank = statistics.correlation(tags + tags[-1:] * 3, EFFECTS + EFFECTS[-1:] * 3)
        assert correlation == pytest.approx(by_rank, abs=0.003)
    assert max(ours, key=ours.get) == "wong-halves"


def test_odds(cli):
    sheet = json.loads(cli("odds", "blackjack", "--json").stdout)["wagers"]
    assert list(sheet) == ["hand", "21+3", "perfect-pairs", "lucky-ladies"]
    assert sheet["hand"]["house_edge"] == pytest.approx(0.00406, abs=1e-5)
    assert sheet["hand"]["house_edge_best"] == pytest.approx(0.0040287, abs=1e-8)
    assert sheet["hand"]["insurance_edge"] == pytest.approx(23 / 311)
    assert "0.4059" in cli("odds", "blackjack").stdout


def test_a_natural_that_is_rounded_to_even_money():
    hand = odds("blackjack", stake=1, chip=1)["hand"]
    paid = Fraction(2 * 24 * 96, 312 * 311) * (1 - Fraction(2 * 23 * 95, 310 * 309))
    assert hand.house_edge - hand.edge_before_rounding == pytest.approx(paid / 2)
    with pytest.raises(InputError, match="even number of chips"):
        odds("blackjack", rule={"surrender": "late"}, stake=1, chip=1)


def test_the_chart_as_text_in_colour_and_as_a_picture(cli, tmp_path, monkeypatch):
    done = cli("advise", "--chart", "chart.png")
    assert "18 S Ds Ds Ds Ds S S H H H" in " ".join(done.stdout.split())
    assert "\x1b" not in done.stdout
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")
    assert cli("advise", "--chart", "chart.png").returncode == 2, "it is not overwritten"
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("TERM", "xterm")
    assert "48;2;127;200;240m Dh" in cli("advise").stdout
    assert 'background: #7fc8f0"> Dh' in advise()._repr_html_()


def test_a_chart_leaves_out_what_the_shoe_cannot_deal():
    chart = advise(seen="5,5,5,A,A,A,A", rule={"decks": 1}).chart
    assert chart["pairs"]["5,5"] == chart["soft"]["17"] == {}
    assert list(chart["hard"]["16"]) == list("23456789T")


@pytest.mark.parametrize(
    ("typed", "cards"),
    [("A7", "A,7"), ("88", "8,8"), ("tt", "T,T"), ("A10", "A,T"), ("As 7d", "A,7")],
)
def test_a_hand_as_charts_write_it(typed, cards):
    assert ",".join(advise(typed, 6).hand) == cards


@pytest.mark.parametrize(
    ("hand", "up", "soft17", "action", "index"),
    [  # Published Hi-Lo indices for a shoe game, which are rounded to whole counts.
        ("T,5", "T", "stand", "stand", 4),
        ("T,2", 3, "stand", "stand", 2),
        ("T,3", 3, "stand", "stand", -2),
        ("5,4", 2, "stand", "double", 1),
        ("T,T", 5, "stand", "split", 5),
        ("6,5", "A", "stand", "double", 1),
        ("6,5", "A", "hit", "double", -1),
        ("6,4", "A", "hit", "double", 3),
        ("8,4", 6, "hit", "stand", -3),
    ],
)
def test_the_best_play_changes_at_the_published_index(hand, up, soft17, action, index):
    below, above = (
        advise(hand, up, true_count=index + step, rule={"soft17": soft17}).best for step in (-1, 1)
    )
    assert below != above == action


@pytest.mark.parametrize(("decks", "true_count"), [(1, -20), (2, 2.5), (6, 0), (8, 20)])
def test_the_average_shoe_has_the_count_asked_for(decks, true_count):
    counts = shoe_at_count(Blackjack(decks=decks), [10, 6, 10], true_count).counts
    running = counts[0] + counts[9] - sum(counts[1:6])
    assert (sum(counts), running) == pytest.approx((26 * decks, true_count * decks / 2))
    assert 0 < counts[5] < counts[4] == counts[1]  # a 6 is in the hand


def test_insurance_pays_from_a_true_count_of_about_three(cli):
    assert advise("T,9", "A", true_count=2.5).insurance < 0
    shown = cli(*"advise --hand T,9 --dealer A --true-count +3.5".split()).stdout
    assert "at a true count of +3.5: stand" in shown
    assert "take it" in shown


ALL_BUT_TENS = "A,2,3,4,5,6,7,8,9," * 4


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--hand T,6", "both a hand and the dealer's card"),
        ("--dealer T", "both a hand and the dealer's card"),
        ("--hand T --dealer T", "two cards or more"),
        ("--hand 21 --dealer T", "no two cards of this shoe make hard 21"),
        ("--hand T,16 --dealer T", "'16' is not a card"),
        ("--after-split", "both a hand and the dealer's card"),
        ("--hand T,6 --dealer T --true-count 21", "from -20 to 20"),
        ("--hand T,6 --dealer T --true-count high", "the true count must be"),
        ("--hand T,6 --dealer T --true-count 1 --seen 5", "leave out --seen"),
        ("--hand T,6 --dealer T --true-count 1 --rule decks=infinite", "infinite deck"),
        ("--hand T,6,9 --dealer T", "comes to 25, which is bust"),
        ("--hand T,6 --dealer T,5", "shows one card"),
        ("--hand 5,5,5 --dealer 5 --seen 5 --rule decks=1", "1 deck holds only 4"),
        ("--hand K,6 --dealer K --seen K,K,K --rule decks=1", "5 kings, and 1 deck holds only 4"),
        (f"--seen {'A,' * 25}", "25 aces, and 6 decks hold only 24"),
        ("--seen 5 --rule decks=infinite", "infinite deck"),
        ("--hand A,2,3 --dealer 5 --after-split", "a split ace gets one card"),
        ("--hand 8,3 --dealer 5 --after-split --rule split_hands=1", "allow no split"),
        ("--hand T,6 --dealer T --chart c.png", "not one hand"),
        (f"--seen {ALL_BUT_TENS}{'T,' * 13} --rule decks=1", "3 cards left.*could run out"),
        (f"--hand T,T --dealer A --seen {ALL_BUT_TENS[2:]} --rule decks=1", "a natural"),
        ("--rule surrender=late --rule peek=false", "late surrender"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, words):
    done = cli("advise", *arguments.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert re.search(words, done.stderr)


def test_a_split_that_could_empty_the_shoe_is_warned_of():
    seen = ALL_BUT_TENS + "T," * 6
    assert "could use them all" in advise("T,T", "T", seen, rule={"decks": 1}).warnings[0]
