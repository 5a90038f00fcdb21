import csv
import json
import math
from fractions import Fraction as F
from random import Random

import pytest

from games import Scatter, SlotMachine
from games.slots import census, windows
from houseedge import InputError, load_game, odds
from houseedge.families.slots import spread
from tests.support.machines import TINY, every_spin, follow_rounds, random_design

KNOWN = SlotMachine(
    "known",
    ["A B W", "A B B", "W A B"],
    {"A": {3: 10}, "B": {2: 1}},
    rows=1,
    wild="W",
)


@pytest.fixture
def tiny(tmp_path):
    (tmp_path / "tiny.toml").write_text(TINY)
    return tmp_path / "tiny.toml"


def test_a_machine_small_enough_to_count_on_paper():
    # A or W, then A, then A or W: 2 x 1 x 2. B or W, then B, then anything: 2 x 2 x 3.
    spin = odds(KNOWN)["spin"]
    hits = {each.name: each.hits for each in spin.combinations}
    assert (hits, spin.cycle) == ({"3 x A": 4, "3 x B": 8, "2 x B": 4}, 27)
    assert spin.return_to_player == F(4 * 10 + 12, 27)
    assert (spin.hit_frequency, spin.p_win, spin.p_push) == (F(16, 27), F(4, 27), F(12, 27))
    assert spin.variance == F(400 + 12, 27) - F(52, 27) ** 2
    assert spin.symbols == {"W": [1, 0, 1], "A": [1, 1, 1], "B": [1, 2, 1]}
    assert [(prize.odds, prize.probability) for prize in spin.prizes] == [
        (9, F(4, 27)),
        (0, F(4, 9)),
    ]


@pytest.mark.parametrize("seed", range(10, 50))
def test_the_sheet_against_brute_force(seed):
    design = random_design(Random(seed))
    spins, machine = every_spin(design), SlotMachine("random", **design)
    spin, mechanism = odds(machine)["spin"], machine.mechanism
    counted = {
        (F(win, mechanism.units), n): F(w, spin.cycle)
        for (win, n), w in machine._counted.rounds.paid.items()
    }
    assert counted == spins
    assert spin.parts["lines"] + spin.parts["scatters"] == sum(w * p for (w, _), p in spins.items())
    assert sum(each.returns for each in spin.combinations) == spin.return_to_player
    assert spin.p_feature == sum(p for (_, n), p in spins.items() if n)

    mean, square, small = follow_rounds(design, spins)
    assert spin.return_to_player == pytest.approx(mean, rel=1e-9)
    assert spin.variance == pytest.approx(square - mean**2, rel=1e-8, abs=1e-9)
    assert spin.hit_frequency == pytest.approx(1 - small[0], abs=1e-11)
    assert spin.p_push == pytest.approx(small[1], abs=1e-11)
    assert spin.p_win == pytest.approx(1 - sum(small.values()), abs=1e-11)
    assert not spin.sampled


def test_counting_in_small_pieces_and_with_huge_weights_changes_nothing(monkeypatch):
    designs = [random_design(Random(seed)) for seed in range(100, 108)]
    whole = [odds(SlotMachine("a", **design))["spin"] for design in designs]
    monkeypatch.setattr(windows, "_CELLS_AT_ONCE", 1)
    for design, expected in zip(designs, whole, strict=True):
        design["weights"] = [[weight * 10**8 for weight in reel] for reel in design["weights"]]
        found = odds(SlotMachine("a", **design))["spin"]
        assert found.cycle > 2**63
        assert (found.house_edge, found.variance) == (expected.house_edge, expected.variance)


def test_a_billion_windows_are_counted():
    strips = [Random(n).sample(list("WSAAABBBBCCCCCDDDDDDEEEEEEE-----" * 2), 64) for n in range(5)]
    pays = {symbol: {3: 5, 4: 20, 5: 100} for symbol in "ABCDE"}
    lines = [Random(n).choices([1, 2, 3], k=5) for n in range(9)]
    spin = odds(SlotMachine("big", strips, pays, lines=lines, wild="W"))["spin"]
    assert spin.windows > 10**9
    assert not spin.sampled
    assert sum(prize.returns for prize in spin.prizes) == spin.return_to_player


@pytest.mark.parametrize("name", ["five-reel-slot", "three-reel-slot"])
def test_past_the_limit_it_is_sampled_and_says_so(name, monkeypatch, capsys):
    counted = odds(name)["spin"]
    monkeypatch.setattr(windows, "ALWAYS_COUNTED", 0)
    monkeypatch.setattr(windows, "_MAX_WORK", 0)
    monkeypatch.setattr(census, "MAX_WORK", 0)
    monkeypatch.setattr(spread, "_BATCH", 10_000)
    sheet = odds(name)
    spin = sheet["spin"]
    assert (spin.house_edge, spin.combinations) == (counted.house_edge, counted.combinations)
    for figure in ("hit_frequency", "p_win", "sd", "volatility_index"):
        low, high = spin.intervals[figure]
        assert low - 1e-9 <= getattr(spin, figure) <= high + 1e-9
        # Twice a 95% margin is four standard errors.
        assert abs(getattr(spin, figure) - getattr(counted, figure)) <= high - low
    sheet.show()
    assert "Sampled: 95% interval" in capsys.readouterr().out
    assert sheet.to_dict()["wagers"]["spin"]["sampled"]
    assert "sampled" in sheet.warnings[0]


def test_too_many_different_wins_are_sampled_too(monkeypatch):
    rule = {"crowns": 500.000001, "top": 2000.01}
    counted = odds("five-reel-slot", rule=rule)["spin"]
    monkeypatch.setattr(windows, "MAX_WINS", 100)
    monkeypatch.setattr(spread, "_MAX_WINS", 10)
    monkeypatch.setattr(census, "MAX_WORK", 0)
    monkeypatch.setattr(spread, "_BATCH", 10_000)
    spin = odds("five-reel-slot", rule=rule)["spin"]
    for figure in ("sd", "p_push", "p_win"):
        low, high = spin.intervals[figure]
        assert abs(getattr(spin, figure) - getattr(counted, figure)) < high - low


def test_free_spins_that_only_lead_to_more_follow_the_geometric_series():
    # One window in 8 awards 4 spins, so a free spin is followed by 1/2 more on average.
    scatter = Scatter("S", free_spins={3: 4}, multiplier=3, retrigger=True)
    spin = odds(SlotMachine("m", ["A S"] * 3, {"A": {3: 1}}, rows=1, scatter=scatter))["spin"]
    assert spin.mean_free_spins == 1
    assert spin.parts == {"lines": F(1, 8), "scatters": 0, "free_spins": F(3, 8)}
    blank = 1 - float(spin.hit_frequency)
    assert blank == pytest.approx(6 / 8 + blank**4 / 8, abs=1e-14)


def test_a_win_is_rounded_down_once(tiny):
    three = SlotMachine("m", ["A B"] * 3, {"A": {3: 10}}, rows=1, coins=3)
    spin = odds(three, stake=1, chip=1)["spin"]
    assert (spin.return_to_player, 1 - spin.edge_before_rounding) == (F(3, 8), F(10, 24))
    assert odds(tiny, stake=4, chip=1).wagers == odds(tiny).wagers
    rounded = odds(tiny, stake=1, chip=1)
    assert rounded["spin"].house_edge > odds(tiny)["spin"].house_edge + 0.01
    assert "not exact" in rounded.warnings[0]


def test_the_figures_of_rounded_wins():
    # Three As come once in 8 and pay 10/3, three Bs 4/3, two Bs 2/3: in whole chips 3, 1 and 0.
    machine = SlotMachine("m", ["A B"] * 3, {"A": {3: 10}, "B": {2: 2, 3: 4}}, rows=1, coins=3)
    spin = odds(machine, stake=1, chip=1)["spin"]
    assert (spin.return_to_player, spin.variance) == (F(1, 2), 1)
    assert (spin.hit_frequency, spin.p_win, spin.p_push) == (F(1, 4), F(1, 8), F(1, 8))
    assert [(prize.odds, prize.share) for prize in spin.prizes] == [(2, F(3, 4)), (0, F(1, 4))]
    assert odds(machine, stake=1)["spin"].return_to_player == F(2, 3), "a finer chip is chosen"
    assert odds(machine, stake=0.03)["spin"].return_to_player == F(2, 3)


def test_rounding_a_long_list_of_wins_is_not_held_to_the_limit_on_steps(tiny, monkeypatch):
    monkeypatch.setattr("houseedge.analysis.odds.chains.MAX_STEPS", 0)
    spin = odds(tiny, stake=1, chip=1)["spin"]
    wins = load_game(tiny).outcomes()
    mean = F(sum(math.floor(o.win) * weight for o, weight in wins.items()), sum(wins.values()))
    assert spin.return_to_player == pytest.approx(mean, abs=1e-9)


def test_the_listed_wins_have_the_exact_mean_and_variance(tiny):
    machine = load_game(tiny)
    spin, wins = odds(machine)["spin"], machine.outcomes()
    total = sum(wins.values())
    mean = sum(outcome.win * weight for outcome, weight in wins.items()) / total
    square = sum(outcome.win**2 * weight for outcome, weight in wins.items()) / total
    assert mean == pytest.approx(spin.return_to_player, abs=1e-9)
    assert square - mean**2 == pytest.approx(spin.variance, rel=1e-7)


def test_every_game_has_hit_frequency_volatility_and_bands():
    red = odds("european-roulette").to_dict()["wagers"]["red"]
    sd = math.sqrt(1 - 1 / 37**2)
    assert red["hit_frequency"] == pytest.approx(18 / 37)
    assert red["volatility_index"] == pytest.approx(1.645 * sd)
    assert red["bands"]["10000"] == pytest.approx([36 / 37 + way * 0.01645 * sd for way in (-1, 1)])
    assert red["bands_95"]["10000"][1] == pytest.approx(36 / 37 + 0.0196 * sd)
    assert odds("french-roulette")["red"].hit_frequency == F(19, 37)
    assert odds("powerball")["ticket"].bands_hold_from > 10**9 > 1000 > red["bands_hold_from"]


def test_prizes_of_one_size_keep_their_names(cli):
    named = {each.name: each for each in odds("powerball")["ticket"].combinations}
    assert (named["4 white"].hits, named["3 white + red"].hits) == (8000, 20160)
    assert named["4 white"].pays == named["3 white + red"].pays == 50
    assert "3 white + red" in cli("odds", "powerball").stdout


def test_the_sheet_as_json_csv_and_a_page(cli, tiny, tmp_path):
    tiny.write_text(TINY.replace("C", "=<b>$x$"))
    done = cli("odds", tiny, "--json", "--csv", "par.csv", "--report", "par.html")
    spin = json.loads(done.stdout)["wagers"]["spin"]
    assert sum(spin["parts"].values()) == pytest.approx(spin["return_to_player"])
    with open(tmp_path / "par.csv", encoding="utf-8") as file:
        rows = {(row["section"], row["name"]): row for row in csv.DictReader(file)}
    assert float(rows["summary", "hit_frequency"]["value"]) == spin["hit_frequency"]
    assert float(rows["summary", "house_edge"]["value"]) == float(F(spin["house_edge"]))
    assert rows["combinations", "3 x W"]["hits"] == "4"
    assert rows["symbols", "'=<b>$x$"]["reel_2"] == "1"
    page = (tmp_path / "par.html").read_text(encoding="utf-8")
    assert page.count("<img") == 4
    assert "=&lt;b&gt;$x$" in page
    assert "already exists" in cli("odds", tiny, "--csv", "par.csv").stderr


@pytest.mark.parametrize("game", ["craps", "keno", "coin"])
def test_other_games_have_a_page_and_rows_too(cli, game, tmp_path):
    assert cli("odds", game, "--csv", "a.csv", "--report", "a.html").returncode == 0
    assert "<img" in (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "volatility_index" in (tmp_path / "a.csv").read_text(encoding="utf-8")


def test_likely_slips_are_warned_of():
    twice = SlotMachine("m", ["A B"] * 3, {"A": {3: 1}}, rows=1, lines=[[1, 1, 1]] * 2)
    assert "line 2 is the same as line 1" in odds(twice).warnings[0]
    lone = SlotMachine("m", ["Bar X", "Bar Q", "Bar X"], {"Bar": {3: 1}}, rows=1)
    assert "'Q' pays nothing" in odds(lone).warnings[0]


def test_ways_that_pay_in_coins_need_the_cost_of_a_spin():
    def returns(pay, **coins):
        machine = SlotMachine("m", ["A B"] * 3, {"A": {3: pay}}, rows=2, lines="ways", **coins)
        sheet = odds(machine)
        assert not sheet.warnings
        return sheet["spin"].return_to_player

    with pytest.raises(InputError, match="returns 2400%; set coins"):
        returns(24)
    assert (returns(24, coins=25), returns(24, coins=1), returns(1)) == (F(24, 25), 24, 1)


class TestTuning:
    @pytest.mark.parametrize("target", ["96%", 0.96, " 96 %", F(24, 25)])
    def test_it_lands_exactly(self, target):
        sheet = odds("three-reel-slot", target=target, vary="Sevens")
        assert sheet["spin"].return_to_player == F(24, 25)
        again = odds("three-reel-slot", rule=sheet.settings)
        assert again["spin"].return_to_player == F(24, 25)
        (low, less), (high, more) = sheet.tuned.whole_values.items()
        assert low < sheet.tuned.value < high == low + 1
        assert less < F(24, 25) < more

    def test_a_value_too_fine_for_a_machine_is_cut_to_six_places(self):
        sheet = odds("five-reel-slot", target="96%", vary="crowns")
        assert (sheet.tuned.value * 10**6).denominator == 1
        assert sheet["spin"].return_to_player == pytest.approx(0.96, abs=1e-10)

    def test_past_the_bend_where_a_pay_becomes_the_best_of_its_line(self, tiny):
        # Under 5, three wilds are paid as three As, so the setting does nothing there.
        wanted = odds(tiny, rule={"top": 30})["spin"].return_to_player
        assert odds(tiny, rule={"top": 0}, target=wanted, vary="top").tuned.value == 30

    def test_any_game_with_a_setting(self, cli):
        assert odds("coin", target="90%", vary="p").tuned.value == F(9, 20)
        fair = odds("powerball", target=1, vary="jackpot").tuned.value
        assert fair == pytest.approx((2 - 0.319869) * 292_201_338, rel=1e-6)
        done = cli("odds", "lotto-6-49", "--target", "50%", "--vary", "jackpot", "--json")
        assert json.loads(done.stdout)["wagers"]["ticket"]["house_edge"] == "1/2"

    def test_a_setting_of_another_wager(self, tmp_path):
        (path := tmp_path / "wheel.toml").write_text(
            "[settings]\ntop = 2\n[wheel]\na = 3\nb = 1\n[wagers]\n"
            'a = { on = "a", odds = 0.1 }\nb = { on = "b", odds = "top" }'
        )
        with pytest.raises(InputError, match="choose the wager with --on"):
            odds(path, target="90%", vary="top")
        assert odds(path, target="90%", vary="top", on="b").tuned.value == F(13, 5)

    def test_a_setting_that_must_be_whole_gets_the_nearest(self, tiny):
        tiny.write_text(
            TINY.replace("top = 40", "top = 40\nspins = 4").replace("3 = 4", '3 = "spins"')
        )
        returns = {n: odds(tiny, rule={"spins": n})["spin"].return_to_player for n in (9, 10)}
        tuned = odds(tiny, target=(2 * returns[9] + returns[10]) / 3, vary="spins").tuned
        assert (tuned.value, tuned.returns) == (9, returns[9])
        assert "nearest" in str(tuned)

    @pytest.mark.parametrize(
        ("options", "words"),
        [
            ({"target": "96%"}, "go together"),
            ({"vary": "top"}, "go together"),
            ({"target": 96, "vary": "top"}, "such as 96%"),
            ({"target": "lots", "vary": "top"}, "such as 96%"),
            ({"target": "96%", "vary": "tops"}, "did you mean 'top'"),
            ({"target": "10%", "vary": "top"}, "no value of top gives a return of 10%"),
        ],
    )
    def test_what_cannot_be_done_is_refused(self, options, words):
        with pytest.raises(InputError, match=words):
            odds("three-reel-slot", **options)
