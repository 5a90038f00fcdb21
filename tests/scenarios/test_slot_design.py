import json
import math

import pytest


def test_the_same_return_lasts_longer_on_the_steady_machine(python, tmp_path):
    arguments = ["--target", "94%", "--sessions", 3000, "--rounds", 300, "--seed", 1, "--json"]
    study = json.loads(python("-m", "scenarios.slot_design", *arguments).stdout)
    steady, volatile = study["machines"].values()
    for machine in (steady, volatile):
        spin, run = machine["sheet"]["wagers"]["spin"], machine["run"]
        assert spin["return_to_player"] == pytest.approx(0.94, abs=1e-9)
        error = spin["sd"] * math.sqrt(run["mean_staked"] / 3000)
        assert abs(run["mean_net"] + 0.06 * run["mean_staked"]) < 4 * error
    assert volatile["run"]["rounds_quantiles"]["0.05"] < steady["run"]["rounds_quantiles"]["0.05"]
    assert volatile["run"]["intervals"]["p_ruin"][0] > steady["run"]["intervals"]["p_ruin"][1]
    assert (tmp_path / study["chart"]).read_bytes().startswith(b"\x89PNG")
