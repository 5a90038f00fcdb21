import json

from tests.support.floors import SMALL
from tests.support.tables import assert_refused

SCENARIO = "-m", "scenarios.casino_night", "--seed", 1, "--workers", 1


def test_the_example_gets_an_answer_and_a_chart(python, tmp_path):
    done = python(*SCENARIO, "--sessions", 4, "--lose", 0.9, "--risk", 0.7)
    assert done.returncode == 0, done.stderr
    assert "Friday night: how many roulette tables" in done.stdout
    assert "To take every bet" in done.stdout
    assert len(list(tmp_path.glob("runs/casino_night-*/chart.png"))) == 1


def test_it_chooses_the_fewest_tables_that_are_clearly_enough(python, tmp_path):
    (tmp_path / "small.toml").write_text(SMALL)
    answer = json.loads(python(*SCENARIO, "small.toml", "--sessions", 64, "--json").stdout)
    worst = {t["count"]: t["intervals"].get("p_lost", [0, 0])[1] for t in answer["trials"]}
    count = answer["count"]
    assert worst[count] <= 0.1 < worst[count - 1]
    assert len({trial["mean_visitors"] for trial in answer["trials"]}) == 1
    assert (answer["chosen"]["tables"]["wheel"]["count"], answer["enough"]) == (count, True)


def test_unknown_tables_are_refused(python):
    assert_refused(python(*SCENARIO, "--vary", "poker"), "poker", "roulette")
