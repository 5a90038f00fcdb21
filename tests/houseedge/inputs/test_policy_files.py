"""A solved strategy, saved and read back."""

import json
from fractions import Fraction

import pytest

from houseedge import InputError, StrategyError, exact, solve
from houseedge.inputs.policies import read_policy

CRAPS = {"on": ["pass", "pass-odds"], "bankroll": 3, "goal": 6, "rounds": 4}


@pytest.fixture
def saved(tmp_path):
    return solve("craps", **CRAPS).save(tmp_path / "best (1).json")


def listed(table):
    return {each: list(table.entries(each)) for each in table.situations}


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("craps", CRAPS),
        ("coin", {"chip": Fraction(1, 3), "step": "2/3", "bankroll": 2, "goal": 5, "credit": 1}),
        (
            "french-roulette",
            {"rule": {"en_prison": True}, "bankroll": 2, "goal": 5, "rounds": "unlimited"},
        ),
    ],
)
def test_the_file_holds_the_whole_strategy(game, options, tmp_path):
    best = solve(game, **options)
    path = best.save(tmp_path / "best.json")
    assert listed(read_policy(path).table) == listed(best.strategy.table)
    played = exact(game, path, **best.options)
    assert (played.strategy, played.warnings) == ("best.json", ())
    assert played.p_goal == pytest.approx(best.value, abs=1e-12)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_another_layout_or_encoding_changes_nothing(encoding, saved):
    before = listed(read_policy(saved).table)
    text = json.dumps(json.loads(saved.read_text()), indent=2, sort_keys=True)
    saved.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert listed(read_policy(saved).table) == before


def test_an_edit_is_played_only_once_the_checksum_is_gone(saved):
    data = json.loads(saved.read_text())
    data["situations"][0]["moves"] = [[0, 9, "leave"]]
    saved.write_text(json.dumps(data))
    with pytest.raises(InputError, match="has changed since it was saved"):
        read_policy(saved)
    del data["sha256"]
    saved.write_text(json.dumps(data))
    assert exact("craps", str(saved), bankroll=3).endings == {"left": 1}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("\n]}", "", "damaged"),
        ('"houseedge_policy": 1', '"houseedge_policy": 2', "upgrade"),
        ('"houseedge_policy"', '"other"', "not a policy file"),
        ('"bet"', '"__import__"', "damaged"),
        ('"pass",1]', '"pass",-1]', "above zero"),
        ('"pass",1]', '"pass"]', "a move to bet"),
        ('"rounds_left":4', '"rounds_left":5', "rounds_left"),
        ('"moves":[', '"moves":[[7,8,"wait"],', "out of order"),
        ('"moves":[', '"moves":[["0.001",0,"wait"],', "whole number of chips"),
        ('"moves":[', '"moves":[[-1e40,0,"wait"],', "damaged"),
        ('"chip": "0.01"', '"chip": 0', "the chip"),
        ('"rule": {', '"rule": {"deep": ' + "[" * 100_000 + "]" * 100_000 + ", ", "damaged"),
    ],
    ids=lambda text: text[:24],
)
def test_damage_gets_one_line(old, new, words, saved, cli):
    saved.write_text(saved.read_text().replace(old, new, 1))
    done = cli("simulate", "--game", "craps", "--strategy", saved)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert words in done.stderr
    assert saved.name in done.stderr


def test_a_policy_takes_no_arguments_and_no_other_game(saved):
    with pytest.raises(InputError, match="chooses its own bets"):
        exact("craps", saved, stake=2)
    with pytest.raises(StrategyError, match="no wager 'pass'"):
        exact("coin", saved, bankroll=3)
