import json

import pytest

import houseedge
from tests.support.tables import assert_refused

TWO = ("compare", "--strategy", "flat", "--strategy", "martingale", "--seed", 1)


def test_json_is_what_python_gives(cli):
    done = cli(*TWO, "--on", 17, "--sessions", 500, "--json", "--csv", "out.csv")
    expected = houseedge.compare(
        "american-roulette", ["flat", "martingale"], on=17, sessions=500, seed=1
    )
    assert json.loads(done.stdout) == json.loads(json.dumps(expected.to_dict()))
    warnings = done.stderr.splitlines()
    assert warnings
    assert len(set(warnings)) == len(warnings)


def test_the_text_fits_80_columns_and_states_what_the_figures_show(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    done = cli(*TWO, "--strategy", "triggered(capped(dalembert(on=black), at=8), times=2)")
    assert max(map(len, done.stdout.splitlines())) <= 80
    text = " ".join(done.stdout.split())
    assert "martingale finishes ahead more often, and its expected net is lower" in text
    assert "when-short: all-in" in text


def test_a_sweep_of_one_strategy_with_its_files(cli, tmp_path):
    sweeps = ("--sweep", "param.line=[1,2],1-2-3", "--sweep", "ON=0,00")
    files = ("--csv", "out.csv", "--chart", "out.svg")
    done = cli("compare", "--strategy", "labouchere", *sweeps, *files, "--rounds", 1, "--json")
    results = json.loads(done.stdout)["results"]
    assert [each["settings"]["on"] for each in results] == ["0", "00", "0", "00"]
    assert [each["mean_staked"] for each in results] == [3, 3, 4, 4]
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 5
    assert "<svg" in (tmp_path / "out.svg").read_text()


def test_a_sweep_prints_each_point(cli):
    done = cli("compare", "--sweep", "table-max=1,unlimited", "--stake", 2, "--sessions", 1)
    assert done.returncode == 0
    assert "table_max=unlimited" in done.stdout


def test_the_report_gets_the_comparison(cli, monkeypatch):
    calls = []
    monkeypatch.setitem(vars(houseedge), "write_report", lambda *a, **k: calls.append((*a, k)))
    assert cli(*TWO, "--sessions", 50, "--report", "r.html", "--overwrite").returncode == 0
    [(comparison, path, overwrite, _)] = calls
    assert (len(comparison), path, overwrite) == (2, "r.html", True)


@pytest.mark.parametrize("flag", ["--csv", "--chart", "--report"])
def test_an_existing_file_is_refused_before_the_run(cli, tmp_path, flag):
    (tmp_path / "mine.png").write_text("mine")
    done = cli(*TWO, flag, "mine.png")
    assert_refused(done, "already exists")
    assert (done.stdout, (tmp_path / "mine.png").read_text()) == ("", "mine")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("compare", "--strategy", "flat"), "nothing to compare"),
        ((*TWO, "--sweep", "stake"), "NAME=V1,V2"),
        ((*TWO, "--sweep", "bankroll=100,1,000"), "1000"),
        ((*TWO, "--sweep", "stake=1,lots"), "'lots'"),
        ((*TWO, "--chart", "c.txt"), ".png"),
        ((*TWO, "--csv", "."), "folder"),
        ((*TWO, "--csv", "a", "--report", "./a"), "same file"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, words):
    assert_refused(cli(*arguments), words)
