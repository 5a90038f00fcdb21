"""What holds for every game. Card games have test_every_card_game.py."""

import json

import pytest

from games import CardGame
from houseedge import exact, load_game, odds, replay, simulate
from houseedge.inputs.games import GAME_NAMES

GAMES = [name for name in GAME_NAMES if not isinstance(load_game(name), CardGame)]


@pytest.mark.parametrize("name", GAMES)
def test_settings_are_json_and_build_the_same_game(name):
    game = load_game(name)
    assert odds(name, rule=json.loads(json.dumps(game.settings))).to_dict() == odds(game).to_dict()
    assert [game.wager(wager.upper()) for wager in game.wagers] == list(game.wagers)


@pytest.mark.parametrize("name", GAMES)
def test_the_exact_loss_is_the_edge_times_what_is_staked(name):
    wager = load_game(name).usual_wager
    rounds = 1 if name in ("five-reel-slot", "cascade-slot") else 4  # too many wins for more
    answer = exact(name, "martingale", rounds=rounds, stake=30, bankroll=1000, chip="1/6")
    edge = odds(name, on=[wager]).wagers[wager].house_edge
    assert answer.mean_net == pytest.approx(-edge * answer.mean_staked, rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("name", GAMES)
def test_a_log_passes_its_audit_and_matches_the_compiled_run(name, tmp_path):
    options = {"strategy": "martingale", "sessions": 9, "rounds": 20, "seed": 1}
    simulate(name, log=tmp_path / "a.jsonl", **options)
    replayed, compiled = replay(tmp_path / "a.jsonl"), simulate(name, engine="table", **options)
    assert replayed.ok
    assert replayed.summary.mean_net == compiled.mean_net
