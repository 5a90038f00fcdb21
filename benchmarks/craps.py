"""Craps, the pass line with full odds, against crapssim."""

import tempfile
from collections.abc import Iterator
from functools import partial

import crapssim
from crapssim.strategy import BetPassLine, PassLineOddsMultiplier

from agents.streams import seeded_rolls
from benchmarks.measuring import Figure, seconds
from games import Craps
from houseedge import Bet, Strategy, View, exact, simulate

ROUNDS = 100
ours = partial(
    simulate, "craps", "pass-with-odds", stake=10, bankroll=10**5, rounds=ROUNDS, seed=1, workers=1
)


class ThreePointMolly(Strategy):
    """The pass line and two come bets, each with double odds."""

    def bet(self, view: View) -> list[Bet]:
        comes = [n for n in (4, 5, 6, 8, 9, 10) if f"come-{n}" in view.bets]
        odds = ["pass-odds", *(f"come-odds-{n}" for n in comes)] if view.state else []
        bets = [Bet(wager, 10) for wager in odds if wager not in view.bets]
        if view.state is None or len(comes) < 2:
            bets.append(Bet("come" if view.state else "pass", 5))
        return bets


def _molly() -> Figure:
    answer = exact("craps", ThreePointMolly, bankroll=1000)
    run = simulate("craps", ThreePointMolly, bankroll=1000, sessions=10_000, seed=1)
    assert abs(run.p_ahead - answer.p_ahead) < 4 * 0.5 / run.sessions**0.5 + answer.p_pruned
    name = "Three Point Molly, 100 rolls: the chance that exact leaves out"
    return Figure(name, answer.p_pruned, 1e-4, at_most=True)


def _their_table(seed: int) -> crapssim.Table:
    table = crapssim.Table(seed=seed)
    table.add_player(10**5, BetPassLine(10) + PassLineOddsMultiplier())
    return table


def _theirs(sessions: int) -> None:
    for session in range(sessions):
        _their_table(session).run(max_rolls=ROUNDS, verbose=False)


def measure() -> Iterator[Figure]:
    session, roll, table = ours(sessions=1).replay(0), seeded_rolls(Craps(), 1, 0), _their_table(0)
    table.fixed_run([roll(None, n + 1).faces for n in range(ROUNDS)])
    assert abs(table.total_player_cash - session.balances[ROUNDS]) < 1e-6

    few, many = 400, 1_000_000
    with tempfile.TemporaryDirectory() as folder:
        theirs, compiled, agents, logged = seconds(
            partial(_theirs, few),
            partial(ours, sessions=many, engine="table"),
            partial(ours, sessions=few, engine="agents"),
            partial(ours, sessions=few, log=f"{folder}/log.jsonl", overwrite=True),
            repeats=5,
        )
    rolls = ours(sessions=many).mean_rounds  # a few more than ROUNDS: open bets are played out
    their_rate = few * ROUNDS / theirs
    for name, rate, target in (("table", many / compiled, 1000), ("agents", few / agents, 1)):
        detail = f"{rate * rolls:,.0f} against {their_rate:,.0f} rolls a second"
        ratio = rate * rolls / their_rate
        yield Figure(f"Craps, {name} engine, against crapssim", ratio, target, detail=detail)
    yield Figure("Agents with the log on, against off", agents / logged, 0.6)
    yield _molly()
