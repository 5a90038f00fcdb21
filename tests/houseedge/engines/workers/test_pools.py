import json

import houseedge


def test_a_plain_script_can_use_workers_without_a_main_guard(python, tmp_path):
    (tmp_path / "script.py").write_text(
        "from houseedge import Bet, Strategy, simulate\n"
        "class Dicey(Strategy):\n"
        "    def bet(self, view): return Bet('heads', view.rng.randint(1, 3))\n"
        "runs = [simulate('coin', Dicey, rounds=2, seed=1, workers=n) for n in (1, 2)]\n"
        "print(runs[0] == runs[1], runs[1].engine)\n"
    )
    done = python("script.py")
    assert (done.stdout, done.stderr) == ("True loop\n", "")


def test_local_workers_write_a_log_in_parts(tmp_path):
    log = tmp_path / "run.jsonl"
    run = houseedge.simulate(sessions=20, rounds=5, seed=1, workers=2, log=log)
    records = [json.loads(line)["event"] for line in log.read_text().splitlines()]
    assert records == ["header", "part", "part", "end"]
    assert houseedge.replay(log).to_dict()["mean_net"] == run.mean_net
