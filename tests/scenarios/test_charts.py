"""A scenario checks its folder before it plays, and a chart that fails loses no figures."""

import json

import pytest

from tests.support.floors import SMALL

SCENARIOS = {
    "casino_night": (
        ["small.toml", "--sessions", 2, "--lose", 0.9, "--workers", 1, "--schedule"],
        "To take every bet",
    ),
    "merry_seven": (["--sessions", 20, "--rounds", 5], "Least bad"),
    "dice_expected_value": (["--rounds", 10], "Total:"),
}
FULL_DISK = """
import runpy, sys
from houseedge import InputError, studies
def fail(*arguments): raise InputError("no room for the chart")
studies.save_figure = fail
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


@pytest.fixture(autouse=True)
def floor(tmp_path):
    """With costs, so that there is a schedule to draw too."""
    (tmp_path / "small.toml").write_text(SMALL.replace("seats", "cost_per_hour = 1\nseats"))


def run(python, start, name, *more):
    arguments = [*SCENARIOS[name][0], "--seed", 1, *more]
    return python(*start, f"scenarios.{name}", *arguments, stdin="5\nEmmy N\n")


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_folder_that_cannot_be_made_is_refused_before_play(python, tmp_path, name):
    (tmp_path / "runs").touch()
    done = run(python, ["-m"], name)
    assert (done.returncode, done.stdout) == (2, "")
    assert "runs" in done.stderr


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_figures_outlive_a_chart_that_fails(python, tmp_path, name):
    done = run(python, ["-c", FULL_DISK], name)
    assert done.returncode == 2
    assert "no room for the chart" in done.stderr
    assert SCENARIOS[name][1] in done.stdout
    assert "Chart:" not in done.stdout
    assert not list((tmp_path / "runs").iterdir())


@pytest.mark.parametrize("name", ["casino_night", "merry_seven"])
def test_a_chart_that_fails_is_null_in_json(python, name):
    assert json.loads(run(python, ["-c", FULL_DISK], name, "--json").stdout)["chart"] is None
