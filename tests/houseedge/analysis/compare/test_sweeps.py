import json
from fractions import Fraction

import attrs
import numpy as np
import pytest
from matplotlib.figure import Figure

from houseedge import InputError, simulate, sweep

ROULETTE = "american-roulette"
QUICK = {"sessions": 60, "rounds": 20, "seed": 7}


@pytest.mark.parametrize(
    ("game", "name", "values"),
    [
        (ROULETTE, "table_max", [2, "unlimited"]),
        (ROULETTE, "when_short", ["stop", "restart"]),
        (ROULETTE, "stake", [Fraction(1, 2), 10]),
        (ROULETTE, "on", ["red", 17]),
        (ROULETTE, "rounds", np.arange(1, 3)),
        (ROULETTE, "sessions", [5, 9]),
        (ROULETTE, "seed", range(2)),
        (ROULETTE, "engine", ["loop", "table"]),
        (ROULETTE, "game", ["coin", "craps"]),
        (ROULETTE, "param.wins", [1, 4]),
        ("dice", "rule.sides", [4, 20]),
    ],
)
def test_each_point_is_the_run_that_simulate_gives(game, name, values):
    swept = sweep(game, "paroli", {name: values}, engine="table", **QUICK)
    for cell, value in zip(swept.cells, values, strict=True):
        head, _, inner = name.partition(".")
        options = {
            "game": game,
            "engine": "table",
            **QUICK,
            head: {inner: value} if inner else value,
        }
        assert attrs.evolve(cell.run, strategy="paroli") == simulate(strategy="paroli", **options)
    results = json.loads(json.dumps(swept.to_dict()))["results"]
    assert [each["settings"][name] for each in results] == list(values)


def test_a_drawn_seed_is_the_same_at_every_point():
    swept = sweep("coin", "flat", {"engine": ["loop", "table"]}, sessions=30)
    assert len({(cell.run.seed, cell.run.mean_net) for cell in swept.cells}) == 1


def test_several_strategies_are_set_against_the_first_at_each_point():
    over = {"stake": [1, 2], "table-max": [4, 8]}
    swept = sweep(ROULETTE, ["flat", "martingale"], over, **QUICK)
    assert [tuple(cell.settings.values()) for cell in swept.cells[::2]] == [
        (1, 4),
        (1, 8),
        (2, 4),
        (2, 8),
    ]
    for flat, martingale in zip(swept.cells[::2], swept.cells[1::2], strict=True):
        assert flat.difference is None
        assert martingale.difference.baseline == flat.run.strategy
        gap = martingale.run.mean_net - flat.run.mean_net
        assert martingale.difference.mean_net == pytest.approx(gap)
    frame = swept.to_frame()
    assert list(frame.columns[:3]) == ["stake", "table_max", "strategy"]
    assert frame["strategy"].tolist() == ["flat", "martingale"] * 4


def test_one_strategy_is_set_against_the_first_point_whatever_the_chips():
    first, *later = sweep("dice", "flat(stake=1)", {"chip": [0.2, 0.5, 0.01]}, **QUICK).cells
    for cell in later:
        gap = cell.run.mean_net - first.run.mean_net
        assert cell.difference.mean_net == pytest.approx(gap)
        assert gap != 0


def test_a_swept_value_replaces_the_fixed_one_under_either_name():
    swept = sweep("coin", "flat", {"param.stake": [2, 3]}, stake=9, rounds=1, sessions=1)
    assert [cell.run.mean_staked for cell in swept.cells] == [2, 3]


def test_workers_and_a_cluster_change_nothing():
    from distributed import Client

    def swept(**work):
        over = {"param.at": [2, 8]}
        return sweep(ROULETTE, ["capped", "flat"], over, engine="loop", **QUICK, **work)

    alone = swept()
    assert swept(workers=2) == alone
    with Client(processes=False, n_workers=1, dashboard_address="127.0.0.1:0") as client:
        assert swept(scheduler=client) == alone


def test_the_chart_has_a_line_for_each_strategy_in_the_order_of_the_values():
    swept = sweep(ROULETTE, ["flat", "martingale"], {"bankroll": [50, 5, 20]}, **QUICK)
    axes = swept.plot(Figure().subplots(), "p_ruin")
    line, runs = axes.containers[1].lines[0], [cell.run for cell in swept.cells[1::2]]
    assert list(line.get_xdata()) == [5, 20, 50]
    assert list(line.get_ydata()) == [100 * runs[n].p_ruin for n in (1, 2, 0)]
    assert [text.get_text() for text in axes.get_legend().texts] == ["flat", "martingale"]
    with pytest.raises(InputError, match="p_ruin"):
        swept.plot(axes, "p_ruined")


@pytest.mark.parametrize(
    ("over", "options", "words"),
    [
        ({}, {}, "what to sweep"),
        ({"stak": [1]}, {}, "did you mean 'stake'"),
        ({"maxLoss": [1]}, {}, "write param.maxLoss for an argument of the strategy"),
        ({"strategy": ["flat"]}, {}, "list them"),
        ({"param": [1]}, {}, "param.NAME"),
        ({"param.wins": [1]}, {}, "no argument 'wins'"),
        ({"on": "red"}, {}, "list of values"),
        ({"stake": []}, {}, "list of values"),
        ({"stake": [1, 1.0]}, {}, "only once"),
        ({"stake": [1, -1]}, {}, "above zero"),
        ({"stake": range(1, 10**12)}, {}, "at most 1,000 runs"),
        ({"stake": range(1, 99)}, {"sessions": 10**6}, "memory"),
        ({"stake": [1]}, {"log": "x.jsonl"}, "cannot be logged"),
    ],
)
def test_bad_sweeps_are_refused_before_play(over, options, words):
    with pytest.raises(InputError, match=words):
        sweep(ROULETTE, "flat", over, **options)


def test_a_long_name_breaks_between_its_words(cli):
    shown = cli(
        *"compare blackjack --strategy counter(indices=illustrious-18) --sessions 2 --rounds 2 "
        "--sweep rule.penetration=0.65,0.85 --engine loop".split()
    ).stdout
    starts = [line.partition(" ")[0] for line in shown.splitlines()]
    at = starts.index("counter(indices=")
    assert starts[at + 1 : at + 4] == ["illustrious-18),", "rule.penetration=", "0.65"]


def test_only_the_runs_on_an_unusual_engine_are_named(cli):
    line = "compare --sweep engine=loop,agents --sweep stake=1,2 --sessions 2 --rounds 2"
    said = " ".join(cli(*line.split()).stdout.split())
    assert "Engine: loop, but agents for flat, engine=agents, stake=1; agents for flat" in said
