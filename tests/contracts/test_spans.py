"""Sessions of so many shoes or shooters."""

import json
from functools import partial

import pytest

from houseedge import Bet, InputError, Strategy, exact, replay, simulate
from tests.support.tables import already_tried, scripted

CASES = [
    ("craps", "iron-cross", {"shooters": 3, "stake": 5, "bankroll": 60, "when_short": "restart"}),
    ("baccarat", "martingale", {"shoes": 2, "rule": {"decks": 1}, "stop_win": 6}),
    ("blackjack", "flat", {"shoes": 2, "rule": {"decks": 1}, "rounds": 15}),
]


@pytest.mark.parametrize(("game", "strategy", "options"), CASES, ids=[case[0] for case in CASES])
def test_engines_audit_and_replay_agree(game, strategy, options, tmp_path):
    run, log = (
        partial(simulate, game, strategy, sessions=12, seed=1, **options),
        tmp_path / "a.jsonl",
    )
    runs = [run(log=log), run(engine="loop"), run(engine="table"), replay(log).play()]
    assert runs[2].engine == "table"
    assert len({(each.mean_net, each.mean_rounds, each.mean_staked) for each in runs}) == 1
    [name] = options.keys() & {"shoes", "shooters"}
    assert f"{options[name]} {name}" in runs[0].rules
    assert replay(log).ok
    log.write_text(log.read_text().replace(f'"{name}":{options[name]}', f'"{name}":1'))
    assert "(rounds)" in replay(log).problem


def test_only_a_seven_out_ends_a_shooter():
    rolls = "3+4 2+2 1+3 3+3 3+4 3+4 1+4 2+5 3+4".split()
    visit, _ = scripted("craps", "flat", rolls, shooters=2)
    assert (visit.rounds, visit.ending.label) == (8, "rounds")


def test_a_shooter_makes_the_published_number_of_rolls():
    answer = exact("craps", shooters=2)
    assert answer.mean_rounds == pytest.approx(2 * 1671 / 196)
    assert answer.mean_net == pytest.approx(-7 / 495 * answer.mean_staked)


def test_a_traced_strategy_counts_shooters():
    class Presser(Strategy):
        profit = 0

        def bet(self, view):
            return Bet("pass", 1 + max(self.profit, 0) // 4) if view.ready("pass") else None

        def update(self, result):
            self.profit += result.net

    run = partial(simulate, "craps", Presser, shooters=4, sessions=20, seed=1, measure="profit")
    compiled = run(engine="table")
    with already_tried():
        plain = run(engine="loop")
    assert (compiled.mean_rounds, compiled.measures) == (plain.mean_rounds, plain.measures)


@pytest.mark.parametrize("game", ["baccarat", "blackjack"])
def test_shuffled_is_true_just_before_each_shuffle(game, tmp_path):
    class Watcher(Strategy):
        played = sum_of_lasts = 0

        def bet(self, view):
            return Bet(view.game.usual_wager, 1)

        def update(self, result):
            self.played += 1
            if result.shuffled:
                self.sum_of_lasts += self.played
                result.log.info("last")

    options = {"rule": {"decks": 1}, "shoes": 3, "sessions": 1, "seed": 1}
    simulate(game, Watcher, log=(path := tmp_path / "a.jsonl"), **options)
    log = [json.loads(line) for line in path.read_text().splitlines()]
    shuffles = [line["round"] for line in log if line["event"] == "shuffle"]
    lasts = [line["round"] for line in log if line["event"] == "note"]
    assert (len(lasts), shuffles) == (3, [1, *(round + 1 for round in lasts[:-1])])
    with already_tried():
        compiled = simulate(game, Watcher, engine="table", measure="sum_of_lasts", **options)
    assert compiled.measures["sum_of_lasts"] == sum(lasts)


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("craps", {"shoes": 2}, "craps has no shoes; give --shooters"),
        ("coin", {"shooters": 2}, "coin has no shooters; give --rounds"),
        ("baccarat", {"shoes": 0}, "shoes must be"),
    ],
)
def test_bad_input(game, options, words):
    with pytest.raises(InputError, match=words):
        simulate(game, **options)
