"""The same idea has the same flag everywhere, and the same keyword in Python."""

import csv
import inspect
import json
import sys
from collections import defaultdict
from enum import Enum
from pathlib import Path
from typing import Annotated, Literal, Unpack, get_args

import pytest

import houseedge
from houseedge import studies
from houseedge.cli.flags import FLAGS, STUDY_FLAGS
from houseedge.inputs.options import RunOptions
from houseedge.play import play
from tests.support.commands import FUNCTIONS, flags_of
from tests.support.tables import assert_refused

IN_PYTHON = {
    "play": [play],
    "compare": [houseedge.compare, houseedge.sweep],
    "floor": [houseedge.simulate_floor],
    "casino": [houseedge.simulate_casino, houseedge.sweep_casino],
    **{
        name: [getattr(houseedge, name)]
        for name in "odds simulate exact solve advise count indices backtest fairness".split()
    },
}
KEYWORD_OF = {"watch": "logger", "sweep": "over", "strategy": "strategies"}
ONLY_FLAGS = {"json", "csv", "chart", "report", "rows", "save", "overwrite"}


def keywords(function):
    for name, parameter in inspect.signature(function).parameters.items():
        rest = parameter.kind is parameter.VAR_KEYWORD
        yield from get_args(parameter.annotation)[0].__annotations__ if rest else [name]


def test_a_flag_that_two_commands_have_is_a_shared_one():
    owners = defaultdict(list)
    for command in FUNCTIONS:
        for name in flags_of(command):
            owners[name].append(command)
    assert {name for name in owners if len(owners[name]) > 1} == set(FLAGS)


@pytest.mark.parametrize("command", FUNCTIONS)
def test_no_command_defines_a_shared_flag_again(command):
    for name, flag in flags_of(command).items():
        assert name not in FLAGS or flag.group == FLAGS[name].group, name
        assert name not in FLAGS or flag.read in (FLAGS[name].read, list), name


@pytest.mark.parametrize("command", FUNCTIONS)
def test_flags_come_with_their_companions(command):
    flags = set(flags_of(command))
    assert ("log" in flags) == ("watch" in flags)
    assert ("workers" in flags) == ("scheduler" in flags)
    assert ("overwrite" in flags) == bool(flags & {"log", "csv", "chart", "report"})
    assert "sessions" not in flags or {"seed", "workers"} <= flags
    assert "json" in flags or command in ("play", "lab", "scenarios.dice_expected_value")
    assert all(flag.help for flag in flags_of(command).values())


@pytest.mark.parametrize("command", IN_PYTHON)
def test_each_flag_is_the_keyword_of_its_name(command):
    flags, functions = set(flags_of(command)), IN_PYTHON[command]
    taken = {name for function in functions for name in keywords(function)}
    assert {
        n for n in flags - ONLY_FLAGS if n not in taken and KEYWORD_OF.get(n) not in taken
    } == set()
    assert taken & FLAGS.keys() <= flags


@pytest.mark.parametrize("command", [name for name in IN_PYTHON if name != "play"])
def test_what_a_result_can_write_has_its_flag(command):
    returned = inspect.signature(IN_PYTHON[command][0]).return_annotation
    if command == "advise":  # its results are the families', which it cannot name
        returned = houseedge.Advice | houseedge.StrategyChart | houseedge.PokerAdvice
    kinds, flags = get_args(returned) or [returned], flags_of(command)
    assert ("csv" in flags) == any(hasattr(kind, "to_csv") for kind in kinds)
    assert ("chart" in flags) == any(n.startswith("plot") for kind in kinds for n in dir(kind))
    assert ("report" in flags) == any(hasattr(kind, "_page") for kind in kinds)


@pytest.mark.parametrize(
    "line",
    [
        "list",
        "odds",
        "exact --rounds 2",
        "simulate --sessions 2 --seed 1",
        "compare --sweep stake=1,2 --sessions 2 --seed 1",
        "solve --bankroll 1 --goal 2",
    ],
)
def test_the_game_is_an_argument_or_a_flag(cli, line):
    argument, flag = cli(*line.split(), "coin"), cli(*line.split(), "--game", "coin")
    assert "coin" in argument.stdout
    assert "roulette" not in argument.stdout
    assert argument.stdout == flag.stdout
    both = cli(*line.split(), "coin", "--game", "craps")
    assert (both.returncode, "'coin' and 'craps'" in both.stderr) == (2, True)


def test_the_count_may_be_given_as_the_system(cli):
    for spelling in ("--count", "--system"):
        assert "no count 'zem'" in cli("count", spelling, "zem").stderr
    assert "--system" not in cli("count", "--help").stdout
    with pytest.raises(houseedge.InputError, match="no count 'zem'"):
        houseedge.count(system="zem")
    with pytest.raises(houseedge.InputError, match="same option"):
        houseedge.count(system="zen", count="ko")


def test_a_value_may_start_with_a_dash_and_a_flag_is_never_guessed(cli):
    assert "10 tags" in cli("count", "--count", "-1,1,1").stderr
    assert "no option '--ban'; did you mean '--bank'" in cli("simulate", "--ban", "5").stderr
    assert "--seed: expected one argument" in cli("simulate", "--seed").stderr
    assert "no game '-x'" in cli("odds", "--", "-x").stderr


def test_exact_and_count_write_rows(cli):
    cli(*"exact coin --rounds 2 --csv exact.csv".split())
    assert Path("exact.csv").read_text().split() == [
        "final_balance,net,probability", "98,-2,0.25", "100,0,0.5", "102,2,0.25"
    ]  # fmt: skip
    done = cli(*"count --rounds 20000 --seed 1 --csv count.csv --json".split())
    rows = csv.DictReader(Path("count.csv").read_text().splitlines())
    for row, given in zip(rows, json.loads(done.stdout)["by_count"], strict=True):
        assert all(float(row[key]) == given[key] for key in ("true_count", "bet", "frequency"))


@pytest.mark.parametrize(
    "line", ["simulate --sessions 3", "exact", "backtest a.txt --sessions 3", "fairness a.txt"]
)
def test_a_chart_is_drawn_and_never_overwrites(cli, line):
    Path("a.txt").write_text("H T T H H T H T T H")
    words = [*line.split(), "--game", "coin", "--chart", "a.svg"]
    assert "Chart: a.svg" in cli(*words).stdout
    assert "<svg" in Path("a.svg").read_text()
    assert "already exists" in cli(*words).stderr


def run_study(monkeypatch, main, *words):
    monkeypatch.setattr(sys, "argv", ["study", *words])
    with pytest.raises(SystemExit) as stopped:
        studies.command_line(main)
    assert not stopped.value.code


@pytest.mark.parametrize("name", sorted(FLAGS.keys() - STUDY_FLAGS))
@pytest.mark.parametrize("annotation", [float, inspect.Parameter.empty])
def test_a_study_keeps_a_parameter_named_like_a_less_common_flag(monkeypatch, name, annotation):
    def main(**values):
        received.update(values)

    received, only = {}, inspect.Parameter.KEYWORD_ONLY
    own = inspect.Parameter(name, only, default=0.5, annotation=annotation)
    rest = inspect.Parameter(
        "options", inspect.Parameter.VAR_KEYWORD, annotation=Unpack[RunOptions]
    )
    main.__signature__ = inspect.Signature([own, rest])
    run_study(monkeypatch, main, f"--{name}", "1.5")
    assert (type(received[name]), received[name]) == (float, 1.5)


def test_a_studys_arguments_are_not_expanded(monkeypatch, capsys):
    monkeypatch.setenv("GAME", "coin")
    run_study(monkeypatch, lambda game="": print(game), "--game", "$GAME")
    assert capsys.readouterr().out == "$GAME\n"


class Colour(Enum):
    RED = "red"
    BLACK = "black"


def worksheet(
    files: list[Path],
    spins=10,
    wear: "Annotated[float | None, studies.option('SHARE', 'Up to 5%.')]" = 0.02,
    label=None,
    colour: Colour = Colour.RED,
    side: Literal["left", "right"] = "left",
    pocket: list[int] | None = None,
    draw=True,
    loud: bool = studies.switch("Say more."),
):
    print((files, spins, wear, label, colour, side, pocket, draw, loud))


def test_a_studys_own_parameters_are_read_as_their_types(monkeypatch, capsys):
    run_study(monkeypatch, worksheet, "a")
    line = "a --spins -3 b --wear .5 --label 00 --colour black --side right --pocket 1 --pocket=2"
    run_study(monkeypatch, worksheet, *line.split(), "--no-draw", "--loud")
    assert capsys.readouterr().out.splitlines() == [
        str(([Path("a")], 10, 0.02, None, Colour.RED, "left", None, True, False)),
        str(([Path("a"), Path("b")], -3, 0.5, "00", Colour.BLACK, "right", [1, 2], False, True)),
    ]
    run_study(monkeypatch, worksheet, "--help")
    shown = capsys.readouterr().out
    assert "Up to 5%. Default: 0.02." in shown
    assert "--side left|right" in shown


def test_a_studys_list_takes_the_type_of_its_defaults_items(monkeypatch, capsys):
    run_study(monkeypatch, lambda sizes=[1, 2]: print(sizes), "--sizes", "4")
    assert capsys.readouterr().out == "[4]\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "the following arguments are required: FILES; see --help"),
        ("a --spins 1.5", "--spins cannot be '1.5'; give a whole number"),
        ("a --colour green", "--colour cannot be 'green'; give red or black"),
        ("a --spin 1", "there is no option '--spin'; did you mean '--spins'?"),
        ("a --wear 1 --wear 2", "--wear is given twice, as '1' and '2'; leave out one of them"),
    ],
)
def test_a_study_refuses_in_one_line(monkeypatch, capsys, line, message):
    monkeypatch.setattr(sys, "argv", ["study", *line.split()])
    with pytest.raises(SystemExit, match="2"):
        studies.command_line(worksheet)
    assert capsys.readouterr().err == f"error: {message}\n"


def test_a_study_asks_for_a_less_common_flag(monkeypatch, capsys):
    def main(
        hours: Annotated[float, studies.flag("A shift.")] = 8,
        on: Annotated[list[str] | None, studies.flag()] = None,
    ):
        print(repr(hours), on)

    run_study(monkeypatch, main, "--hours", "1e3", "--on", "red", "--on", "00")
    run_study(monkeypatch, main)
    run_study(monkeypatch, main, "--help")
    shown = capsys.readouterr().out
    assert shown.startswith("1000 ['red', '00']\n8 None\n")
    assert "A shift. Default: 8." in shown


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("compare --strategy flat --stake 1 --strategy martingale --stake 5", "--stake"),
        ("simulate --on red --on black", "--on"),
        ("exact --strategy flat --strategy martingale", "--strategy"),
        ("odds blackjack --rule decks=1 --rule decks=8", "decks"),
        ("floor a.toml --tables craps=1 --tables craps=2", "craps"),
    ],
)
def test_two_values_for_one_thing_are_refused(cli, line, name):
    assert_refused(cli(*line.split()), f"{name} is given twice")


def test_the_same_value_may_be_given_twice(cli):
    assert cli("odds", "coin", "--stake", 2, "--stake", 2).returncode == 0
