import json

import pytest

from agents.strategies import BUILT_IN
from houseedge import HouseEdgeError, simulate


def plays_roulette(name):
    try:
        simulate("american-roulette", name, rounds=1, sessions=1, engine="loop")
    except HouseEdgeError:
        return False
    return True


def test_no_system_passes_the_best_play(python, tmp_path):
    done = python(
        "-m", "scenarios.best_chance", *"--sessions 600 --rounds 500 --seed 1 --json".split()
    )
    found = json.loads(done.stdout)
    best = found["best"]
    assert list(best.values()) == pytest.approx([0.371262944, 0.478767085], abs=1e-9)
    chances = {row["strategy"]: row["p_goal"] for row in found["results"]}
    assert set(chances) == {*filter(plays_roulette, BUILT_IN), *best} - {"iron-cross"}
    error = (0.25 / 600) ** 0.5
    assert abs(chances.pop("best on any wager") - best["best on any wager"]) < 4 * error
    assert max(chances.values()) < best["best on red"] + 4 * error
    assert (tmp_path / found["chart"]).exists()
