import json
import pickle
from collections import Counter
from fractions import Fraction as F
from itertools import product
from math import comb
from pathlib import Path

import icepool
import pytest

from houseedge import InputError, load_game, odds, simulate
from houseedge.inputs.game_files import paytables
from tests.support.tables import assert_refused, assert_share

EXAMPLES = Path(__file__).parents[4] / "examples"
DIE, WHEEL = "[dice]\ncount = 2\n[wagers]\n", "[wheel]\ngold = 1\ntin = 9\n[wagers]\n"
PRIZE = "[prizes]\ncar = { weight = 2, prize = 5 }\n"


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8"):
        (path := tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return path

    return write


def chances(game):
    weights = game.outcomes(None)
    return {outcome.name: F(weight, sum(weights.values())) for outcome, weight in weights.items()}


def test_twenty_dice_summed(file):
    game = load_game(file('[dice]\ncount = 20\n[wagers]\nhigh = { total = "71-120", odds = 1 }'))
    total = 20 @ icepool.d6
    assert chances(game) == {str(t): F(ways, 6**20) for t, ways in total.items()}
    assert odds(game)["high"].house_edge == F(total.quantity(70), 6**20)


def test_many_loaded_and_renumbered_dice_summed(file):
    text = """
    dice = [{ count = 9, weights = [0.1, 0.2, 0.3, 0.4] }, { count = 4, faces = [9, 0, 2, 2] }]
    wagers = { any = { odds = 0 } }"""
    total = 9 @ icepool.Die({1: 1, 2: 2, 3: 3, 4: 4}) + 4 @ icepool.Die([0, 2, 2, 9])
    expected = {str(t): F(ways, total.denominator()) for t, ways in total.items()}
    assert chances(load_game(file(text))) == expected


def test_loaded_dice_keep_their_faces():
    sheet = odds(EXAMPLES / "loaded_dice.toml")
    throws = list(product(range(1, 7), [1, 2, 3, 4, 5, 6, 6]))
    assert sheet["over"].p_win == F(sum(a + b > 7 for a, b in throws), 42)
    assert sheet["doubles"].house_edge == 1 - F(11, 2) * F(sum(a == b for a, b in throws), 42)


def test_sic_bo_against_every_throw():
    throws, sheet = list(product(range(1, 7), repeat=3)), odds("sic-bo")
    wins = {"any-triple": sum(len(set(t)) == 1 for t in throws), "odd": 105, "even": 105}
    wins |= {f"total-{n}": w for n, w in Counter(map(sum, throws)).items() if 3 < n < 18}
    for a in range(1, 7):
        for kind, times in [("face", 1), ("double", 2), ("triple", 3)]:
            wins[f"{kind}-{a}"] = sum(t.count(a) >= times for t in throws)
        wins |= {f"faces-{b}-{a}": sum(a in t and b in t for t in throws) for b in range(1, a)}
    assert {n: w.p_win * 216 for n, w in sheet.wagers.items()} == wins | {"small": 105, "big": 105}


def test_powerballs_weights_follow_from_its_balls():
    weights = {o.name: w for o, w in load_game("powerball").outcomes(None).items()}
    white = [comb(5, hits) * comb(64, 5 - hits) for hits in range(6)]
    assert [weights[f"{n} white + red"] for n in (1, 2, 3, 4)] == white[1:5]
    assert [weights[f"{n} white"] for n in (3, 4, 5)] == [25 * ways for ways in white[3:]]
    assert (weights["red alone"], sum(weights.values())) == (white[0], 26 * comb(69, 5))


def test_weights_in_the_hundreds_of_millions_are_sampled_rightly():
    run = simulate("powerball", rounds=1, sessions=200_000, seed=1)
    assert_share(run.p_ahead, 11_750_538 / 292_201_338, 200_000)


def test_a_wheel_as_a_list(file):
    text = """wheel = ["0", "00", 1, 2, 3, 3]
    wagers = { low = { on = ["1-2", "00"], odds = 1 }, three = { on = 3, odds = 1 } }"""
    sheet = odds(file(text))
    assert (sheet["low"].p_win, sheet["three"].p_win) == (F(1, 2), F(1, 3))


@pytest.mark.parametrize("written", ["1.5", '"3/2"', '"3:2"', '"3 to 2"', '"5 FOR 2"', "15e-1"])
def test_ways_to_write_odds(file, written):
    sheet = odds(file(WHEEL + f'w = {{ on = "gold", odds = {written} }}'))
    assert sheet["w"].house_edge == F(3, 4)


def test_a_raffle_and_its_blanks():
    game = load_game(EXAMPLES / "raffle.toml")
    assert chances(game)["nothing"] == F(1889, 2000)
    assert odds(game)["ticket"].return_to_player == F(800 + 600 + 800, 5000)
    assert chances(pickle.loads(pickle.dumps(game))) == chances(game)


def test_a_setting_tunes_a_file(cli):
    done = cli("odds", EXAMPLES / "prize_wheel.toml", "--rule", "top=31", "--json")
    assert json.loads(done.stdout)["wagers"]["spin"]["house_edge"] == "1/25"


def test_a_file_is_simulated_and_logged(cli, tmp_path):
    flags = ["--game", EXAMPLES / "loaded_dice.toml", "--on", "Over", "--seed", 1, "--json"]
    plain = json.loads(cli("simulate", *flags, "--sessions", 20).stdout)
    logged = json.loads(cli("simulate", *flags, "--sessions", 20, "--log", "a.jsonl").stdout)
    replayed = json.loads(cli("replay", "a.jsonl", "--json").stdout)
    assert replayed["ok"]
    assert plain["mean_net"] == logged["mean_net"] == replayed["mean_net"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it(file, encoding):
    text = '[Wheel]\r\n"Grün" = 1\r\nTin = 9\r\n\r\n[WAGERS.Win]\r\nOn = "grün"\r\nOdds = 8\r\n'
    sheet = odds(file(text, encoding))
    assert (sheet.game, sheet["win"].house_edge) == ("mine", F(1, 10))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["one of [dice], [draw], [draw_poker], [pool], [prizes], [reels], [stud] or [wheel]"]),
        ("[dice\n", ["not valid TOML", "line 1"]),
        ("format = 2\nshoe = 8", ["format", "upgrade"]),
        ("[dice]\n" + PRIZE, ["dice and prizes"]),
        ("[dice]", ["wagers is missing"]),
        ("[dise]", ["dise", "did you mean 'dice'"]),
        ("[dice]\nsids = 8\n[wagers]\nw = { odds = 1 }", ["dice.sids", "did you mean 'sides'"]),
        ("[dice]\nsides = 2.5\n[wagers]\nw = { odds = 1 }", ["dice.sides", "whole number"]),
        (
            "[dice]\nsides = 6\nweights = [1, 2]\n[wagers.w]\nodds = 1",
            ["dice.weights", "each side"],
        ),
        (DIE + "w = { total = 7 }", ["wagers.w", "add odds"]),
        (DIE + "w = 3", ["wagers.w", "odds = ..."]),
        (DIE + "w = { totl = 7, odds = 4 }", ["wagers.w.totl", "did you mean 'total'"]),
        (DIE + "w = { total = 13, odds = 4 }", ["wagers.w.total", "from 2 to 12"]),
        (DIE + 'w = { total = "9-3", odds = 4 }', ["wagers.w.total", '"3-9"']),
        (DIE + "w = { shows = [1, 7], odds = 4 }", ["wagers.w.shows[2]", "from 1 to 6"]),
        (DIE + "w = { total = 3, alike = 2, odds = 4 }", ["wagers.w", "never happen"]),
        (DIE + "w = [{ shows = 1, odds = 1 }, { total = 2, odds = 9 }]", ["w[2]", "move it up"]),
        (DIE + "w = { total = 7, odds = -2 }", ["wagers.w.odds", "-1 or more"]),
        (DIE + "w = { total = 7, odds = nan }", ["wagers.w.odds", "finite number"]),
        (DIE + "w = { total = 7, odds = true }", ["wagers.w.odds", "finite number"]),
        (DIE + 'w = { total = 7, odds = "1:0" }', ["wagers.w.odds", "above zero"]),
        (DIE + "w = { total = 7, odds = 1e99 }", ["wagers.w.odds", "30 digits"]),
        (DIE + "w = { odds = 1 }\nW = { odds = 2 }", ["wagers.W", "twice"]),
        (DIE + '"a,b" = { odds = 1 }', ["comma"]),
        (DIE + '"\\u001b[2J" = { odds = 1 }', ["printable"]),
        (WHEEL + 'w = { on = "gld", odds = 8 }', ["wagers.w.on", "did you mean 'gold'"]),
        (WHEEL + 'w = { on = ["tin", "Tin"], odds = 8 }', ["wagers.w.on[2]", "once"]),
        ("[wheel]\ntin = 0\n[wagers.w]\nodds = 1", ["wheel.tin", "above zero"]),
        ("[wheel]\ntin = 1\nstake = 2\n[wagers.w]\nodds = 1", ["wheel.stake", "move it above"]),
        (PRIZE + "tickets = 100", ["prizes.tickets", "move it above"]),
        ("tickets = 1\n" + PRIZE, ["tickets", "2 or more"]),
        ("[prizes]\ncar = { weight = 1, prize = -5 }", ["prizes.car.prize", "0 or more"]),
        ("[settings]\ntop = 5\n" + PRIZE, ["settings.top", "never used"]),
        ("[settings]\ntop = 5\n" + PRIZE.replace("5", '"tpo"'), ["did you mean 'top'"]),
    ],
)
def test_a_fault_names_the_file_the_key_and_the_fix(cli, file, text, words):
    assert_refused(cli("odds", file(text)), "mine.toml", *words)


@pytest.mark.parametrize(
    ("dice", "limit"),
    [
        ("count = 20", "10,000 outcomes"),
        ("count = 100\nsides = 10000", "10,000 outcomes"),
        ("sides = 1e18", "10,000 outcomes"),
        ("count = 1e18", "100 dice"),
    ],
)
def test_too_many_outcomes(file, dice, limit):
    with pytest.raises(InputError, match=limit):
        load_game(file(f"[dice]\n{dice}\n[wagers]\npair = {{ alike = 2, odds = 1 }}"))


def test_too_many_wagers_for_the_outcomes(file):
    wagers = "".join(f"w{n} = {{ total = 1, odds = 1 }}\n" for n in range(101))
    with pytest.raises(InputError, match="at most 1,000,000"):
        load_game(file(f"[dice]\nsides = 10000\n[wagers]\n{wagers}"))


def test_a_wheels_lines_name_only_so_many_outcomes(file, monkeypatch):
    monkeypatch.setattr(paytables, "MAX_CELLS", 15)
    lines = ", ".join(f'{{ on = "0-{n}", odds = 1 }}' for n in range(9))
    with pytest.raises(InputError, match=r"w\[6\].on brings the outcomes named to over 15"):
        load_game(file(f"wheel = {list(range(9))}\nwagers.w = [{lines}]"))


def test_a_file_never_runs_code(cli, file, tmp_path):
    path = file(DIE + """w = { total = 7, odds = "open('ran', 'w').write('x')" }""")
    assert_refused(cli("odds", path), "no number and no setting")
    assert not (tmp_path / "ran").exists()
