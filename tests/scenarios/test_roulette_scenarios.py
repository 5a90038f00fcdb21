import json
import sys
from pathlib import Path

import pytest

from houseedge import studies
from scenarios import martingale_vs_flat, roulette_study
from tests.support.tables import assert_share


@pytest.fixture
def scenario(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def run(module, *arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["scenario", "--seed", "1", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            studies.command_line(module.main)
        printed = capsys.readouterr()
        assert stopped.value.code == status, printed.err
        return printed.err if status else printed.out

    return run


def test_the_martingale_against_flat_betting(scenario):
    found = json.loads(scenario(martingale_vs_flat, "--on", 17, "--sessions", 5000, "--json"))
    flat, martingale = found["cells"]
    assert flat["exact"]["p_ahead"] == pytest.approx(0.491567, abs=1e-6)
    assert martingale["expected_net"] == pytest.approx(-25.6, abs=0.05)
    assert martingale["mean_net"] < -90
    assert martingale["exact"]["engine"] == "bounds"


def test_the_exact_column_fits_and_gives_way(scenario, monkeypatch):
    monkeypatch.setattr(studies, "_QUICK_BUDGET", 100_000)
    text = scenario(martingale_vs_flat, "--on", "red", "--sessions", 500, "--rounds", 300)
    assert "A dash" in text
    assert max(map(len, text.splitlines())) <= 80


def test_the_study_has_24_cells_that_agree_with_the_exact_ones(scenario):
    found = json.loads(scenario(roulette_study, "--sessions", 4000, "--rounds", 10, "--json"))
    cells = found["cells"]
    assert len({(c["strategy"], c["on"], c["rounds"], c["stake"]) for c in cells}) == 24
    assert {(c["rounds"], c["stake"]) for c in cells} == {(10, 1), (10, 10), (20, 1), (20, 10)}
    for cell in cells + found["variants"]:
        assert_share(cell["p_ahead"], cell["exact"]["p_ahead"], 4000)
    assert len(found["answers"]) == 10
    # Ten spins seldom hit a number, so here it does worse than a colour, unlike at a hundred.
    assert "finishing ahead is lower" in found["answers"][2]["answer"]
    assert all(Path(chart).read_bytes().startswith(b"\x89PNG") for chart in found["charts"])


def test_the_answers_follow_the_flags(scenario):
    flags = ("--rounds", 5, "--sessions", 200, "--table-max", 1, "--chip", 1)
    text = scenario(roulette_study, *flags)
    assert max(map(len, text.splitlines())) <= 80
    # With the limit at the base stake, the Martingale is flat betting and no stake can be larger.
    answers = " ".join(text.split()).partition("Martingale 2.")[2]
    assert answers.count("finishing ahead is the same") >= 2
    assert answers.count("matters just as much") == 4


@pytest.mark.parametrize("flags", [("--rounds", "unlimited"), ("--number", "red")])
def test_the_study_refuses_what_it_cannot_ask(scenario, flags):
    assert len(scenario(roulette_study, *flags, status=2).splitlines()) == 1
