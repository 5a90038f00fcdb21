import json
import random
from collections import Counter
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from icepool import d

from games import Coin, DiceGame, Die, FrenchRoulette, MerrySeven, Paytable
from games.description import fits
from houseedge import Flat, InputError, load_game, odds, simulate
from tests.support.games import QUICK_GAMES
from tests.support.tables import assert_share, scripted


def test_a_die_has_six_sides_unless_told_otherwise():
    assert (Die().sides, Die(4).sides) == (6, 4)


@pytest.mark.parametrize("sides", [3, 0, -6, 4.5, "many", True, None])
def test_a_die_needs_four_whole_sides(sides):
    with pytest.raises(InputError, match="from 4 up"):
        Die(sides)


@pytest.mark.parametrize("rng", [random.Random(1), np.random.default_rng(1)])
def test_a_die_shows_each_face_alike(rng):
    die = Die(5)
    rolls = Counter(die.roll(rng) for _ in range(4000))
    assert sorted(rolls) == [1, 2, 3, 4, 5]
    for count in rolls.values():
        assert_share(count / 4000, 1 / 5, 4000)


@pytest.mark.parametrize(
    ("sides", "value"), [(4, F(1, 12)), (5, F(-8, 15)), (6, F(-17, 18)), (20, F(-143, 60))]
)
def test_the_dice_games_expected_value(sides, value):
    assert -3 * odds(DiceGame(sides))["total"].house_edge == value


def test_the_dice_games_deviation():
    assert 3 * odds("dice")["total"].sd == pytest.approx(4.112143, abs=1e-6)


@pytest.mark.parametrize("dice", [(8, 10), (50, 70), (70, 50)])
@pytest.mark.parametrize("threshold", [2, 9, 51, 60, 72, 120, 121])
def test_every_number_of_the_dice_game_is_a_setting(dice, threshold):
    game = DiceGame(dice[1], dice[0], threshold, win_under=1.5, win_equal=20, lose_over=7)
    throw = d(dice[0]) + d(dice[1])
    value = sum(
        F(ways, throw.denominator()) * (F(3, 2) if t < threshold else 20 if t == threshold else -7)
        for t, ways in throw.items()
    )
    assert -7 * odds(game)["total"].house_edge == value


def test_a_die_of_a_trillion_sides_costs_nothing():
    weights = {o.name: w for o, w in DiceGame(10**12).outcomes().items()}
    assert weights == {"under": 6, "equal": 4, "over": 6 * 10**12 - 10}


def test_the_dice_game_wins_2_and_8_and_loses_3():
    nets = [scripted("dice", Flat(), [throw])[0].net for throw in ("1+3", "1+4", "6+1")]
    assert nets == [200, 800, -300]


@pytest.mark.parametrize(
    ("pays", "edges"),
    [("standard", "5/9 19/36 1/2 17/36 4/9 1/2"), ("Historic", "5/36 1/9 1/12 1/18 1/36 1/3")],
)
def test_merry_sevens_edges(pays, edges):
    sheet = odds(MerrySeven(pays))
    for number, edge in enumerate(edges.split(), 2):
        assert sheet[number].house_edge == sheet[14 - number].house_edge == F(edge)


def test_the_two_sides_of_the_board():
    game = MerrySeven()
    for chosen, side in [("9", {2, 4, 6, 9, 11}), ("8", {3, 5, 8, 10, 12}), ("7", {7})]:
        kept = {t.total for t in game.outcomes() if game.payoff(None, chosen, t).odds >= 0}
        assert kept == side


@pytest.mark.parametrize(
    ("en_prison", "edge", "sd"), [(False, F(1, 74), 0.989721), (True, F(19, 1369), 0.993307)]
)
def test_french_roulette(en_prison, edge, sd):
    sheet = odds(FrenchRoulette(en_prison))
    even_money = {"red", "black", "odd", "even", "low", "high"}
    assert list(sheet.wagers) == list(load_game("european-roulette").wagers)
    for name, wager in sheet.wagers.items():
        assert wager.house_edge == (edge if name in even_money else F(1, 37))
    assert sheet["low"].sd == pytest.approx(sd, abs=1e-6)


@pytest.mark.parametrize(("spins", "net"), [([0, 1], 0), ([0, 2], -10), ([0, 0], -10)])
def test_a_prisoner_is_freed_by_a_win_alone(spins, net):
    visit, _ = scripted(FrenchRoulette(en_prison=True), Flat("red", 10), spins, chip=1)
    assert (visit.net, visit.staked) == (net, 10)


def test_la_partage_gives_half_back_rounded_down():
    assert scripted("french-roulette", Flat("red", 10), [0], chip=1)[0].net == -5
    assert scripted("french-roulette", Flat("red", 5), [0], chip=1)[0].net == -3


@pytest.mark.parametrize(("p", "edge"), [(0.6, F(-1, 5)), ("18/38", F(1, 19)), (0, 1), (1, -1)])
def test_the_coin(p, edge):
    assert odds(Coin(p))["heads"].house_edge == edge
    assert odds(Coin(p))["tails"].house_edge == -edge


def test_a_released_log_of_the_coin_is_still_the_coins():
    header = (Path(__file__).parents[1] / "golden" / "format-3.jsonl").read_text().splitlines()[0]
    [logged] = (each["game"] for each in json.loads(header)["tables"] if each["name"] == "coin")
    assert list(logged["states"][0]["wagers"]) == ["heads"]
    assert fits(Coin(**logged["settings"]), logged)
    assert not fits(Coin("1/7"), logged)


def test_the_coins_chance_may_be_a_percentage(cli):
    assert load_game("coin", {"p": "60%"}).settings == Coin(0.6).settings
    assert "-1/5" in cli("odds", "coin", "--rule", "p=60%").stdout


@pytest.mark.parametrize(
    ("game", "rule", "words"),
    [
        ("coin", {"p": 60}, "from 0 to 1"),
        ("dice", {"sides": 3}, "sides must be a whole number from 4"),
        ("dice", {"side": 8}, "did you mean 'sides'"),
        ("dice", {"lose_over": 0}, "lose_over must be above zero"),
        ("merry-seven", {"pays": "old"}, "standard, historic"),
        ("french-roulette", {"en-prison": "oui"}, "true or false"),
        ("powerball", {"jackpto": 1}, "did you mean 'jackpot'"),
        ("sicbo", {}, "did you mean 'sic-bo'"),
        ("missing.toml", {}, "cannot read missing.toml"),
        (17, {}, "not a game"),
        (Coin(), {"p": 1}, "already built"),
    ],
)
def test_a_wrong_name_or_setting_is_explained(game, rule, words):
    with pytest.raises(InputError, match=words):
        load_game(game, rule)


RULES = {
    "coin": {"p": F(1, 3)},
    "dice": {"win_under": F(2, 3), "sides": 9},
    "french-roulette": {"en_prison": True},
    "powerball": {"jackpot": 123456789.25},
}


@pytest.mark.parametrize("name", QUICK_GAMES)
def test_settings_are_json_that_builds_the_same_game(name):
    game = load_game(name, RULES.get(name))
    again = load_game(game.name, json.loads(json.dumps(game.settings)))
    assert odds(again, on=game.usual_wager) == odds(game, on=game.usual_wager)


@pytest.mark.parametrize("name", QUICK_GAMES[2:])
def test_every_engine_plays_every_game_alike(name):
    options = {"rule": RULES.get(name), "sessions": 12, "rounds": 40, "seed": 5}
    runs = [simulate(name, "martingale", engine=e, **options) for e in ("agents", "loop", "table")]
    sessions = [[run.session(n) for n in range(12)] for run in runs]
    assert sessions[0] == sessions[1] == sessions[2]


def test_a_paytable_takes_a_few_lines():
    game = Paytable("d6", dict.fromkeys(range(1, 7), 1), {"high": lambda n: 1 if n > 4 else -1})
    assert odds(game)["high"].house_edge == F(1, 3)
