import json

import pytest


@pytest.mark.slow
def test_counting_wins_and_worse_games_are_worth_less(python, tmp_path):
    arguments = "-m scenarios.card_counter --sessions 600 --seed 1 --json".split()
    study = json.loads(python(*arguments).stdout)
    flat, _, counter = (run["mean_net"] for run in study["results"])
    assert flat < 0 < counter
    usual, shallow, six_to_five = study["games"].values()
    assert usual["mean"] > shallow["mean"] > six_to_five["mean"]
    assert six_to_five["score"] is None
    assert (tmp_path / study["chart"]).stat().st_size > 10_000
