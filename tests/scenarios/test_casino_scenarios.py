import json

import pytest


def test_a_rebate_makes_a_short_visit_worth_making(python):
    done = python("-m", "scenarios.loss_rebate", "--sessions", 400, "--seed", 1, "--json")
    study = json.loads(done.stdout)
    assert (study["up"], study["down"]) == (2, 2)
    wins = 18**2 / (18**2 + 19**2)
    assert study["exact_net"] == pytest.approx(200 * wins - 160 * (1 - wins))
    sharp = study["players"]["sharp"]
    assert abs(sharp["mean_net"] - study["exact_net"]) < 4 * sharp["sd_net"] / 400**0.5
    assert (sharp["worst_net"], sharp["best_net"]) == (-160, 200)


@pytest.mark.parametrize(
    ("needs", "winner"), [((3.5, 1000), "player_first"), ((1000, 4), "boss_first")]
)
def test_whoever_needs_less_proof_of_a_worn_wheel_wins_the_race(python, needs, winner):
    flags = f"--wear 0.2 --hours 3 --sessions 5 --player-needs {needs[0]} --boss-needs {needs[1]}"
    done = python("-m", "scenarios.biased_wheel", *flags.split(), "--seed", 1, "--json")
    study = json.loads(done.stdout)
    assert study["measures"][winner] == 1
    assert (study["house"]["mean_net"] < 0) == (winner == "player_first")


def test_copying_the_luckiest_of_one_toss_leads_far_above_kelly(python):
    flags = "--tosses 1 --players 3 --generations 30 --sessions 4 --seed 1"
    done = python("-m", "scenarios.evolution", *flags.split())
    assert "the population is clearly not at Kelly's" in " ".join(done.stdout.split())
    assert "below" not in done.stdout


@pytest.mark.slow
def test_long_generations_lead_to_kellys_fraction(python):
    for cell in json.loads(python("-m", "scenarios.evolution", "--seed", 1, "--json").stdout)[
        "results"
    ]:
        low, high = cell["intervals"]["fraction"]
        assert (
            abs(cell["measures"]["fraction"] - (2 * cell["settings"]["p"] - 1)) < high - low < 0.1
        )
