import math

import pytest

from houseedge import Bet, InputError, Martingale, Strategy, rehearse, simulate


class Cycles(Strategy):
    def __init__(self):
        self.stake, self.cycles = 1, 0

    def bet(self, view):
        return Bet("heads", self.stake)

    def update(self, result):
        self.stake = 1 if result.won else self.stake + 1
        self.cycles += result.won


class Keeper(Strategy):
    def bet(self, view):
        self.seen = (view.table_min, view.table_max, view.session, dict(view.others), repr(view))
        return Bet("red", 5)

    def update(self, result):
        self.told = result.balance, repr(result)


def test_a_rehearsal_takes_outcomes_or_wagers_that_are_to_win():
    strategy = Martingale("red")
    tried = rehearse(strategy, ["black", 0, "red", "1"])
    assert (tried.stakes, tried.nets) == ([1, 2, 4, 1], [-1, -2, 4, 1])
    assert tried.balances == [100, 99, 97, 101, 102]
    assert tried.strategy is not strategy


def test_a_rehearsal_keeps_the_tables_rules_and_shows_the_memory(capsys):
    tried = rehearse(Cycles(), ["tails", "tails", "heads"], "coin", table_max=2)
    assert tried.stakes == [1, 2, 2]
    assert [memory["stake"] for memory in tried.memory] == [1, 2, 3, 1]
    assert tried.strategy.cycles == 1
    tried.show()
    assert "cycles=1" in capsys.readouterr().out


def test_a_rehearsal_at_craps_takes_totals_and_dice():
    tried = rehearse("flat", [4, (2, 3), "2+2"], "craps", on="pass")
    assert tried.nets == [0, 0, 1]


@pytest.mark.parametrize(
    ("outcomes", "words"), [(["red", "blak"], "item 2.*black"), ("red", "list"), ([], "1 to")]
)
def test_bad_outcomes(outcomes, words):
    with pytest.raises(InputError, match=words):
        rehearse("flat", outcomes)


def test_what_a_view_and_a_result_tell():
    kept = rehearse(Keeper(), [1], table_min=2, table_max=50).strategy
    assert kept.seen[:4] == (2, 50, 0, {})
    assert "balance=100" in kept.seen[4]
    assert kept.told[0] == 105
    assert "5 on red nets 5" in kept.told[1]


@pytest.mark.parametrize("options", [{}, {"engine": "agents"}, {"workers": 2}])
def test_a_measure_is_the_mean_of_an_attribute(options):
    run = simulate("coin", Cycles(), measure=["cycles"], rounds=8, sessions=400, seed=1, **options)
    error = math.sqrt(8 / 4 / 400)
    low, high = run.intervals["cycles"]
    assert abs(run.measures["cycles"] - 4) < 4 * error
    assert high - low == pytest.approx(2 * 1.96 * error, rel=0.15)
    assert run.to_dict()["measures"] == run.measures


def test_a_mistyped_measure():
    with pytest.raises(InputError, match="cycles"):
        simulate("coin", Cycles(), measure=["cycels"], sessions=2)


def test_a_replayed_session_has_the_memory_round_by_round():
    session = simulate("coin", Cycles(), rounds=12, sessions=5, seed=1).replay(3)
    steps = zip(session.balances, session.balances[1:], session.memory, strict=False)
    assert len(session.memory) == 13
    assert all(abs(after - before) == memory["stake"] for before, after, memory in steps)
