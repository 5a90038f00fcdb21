"""The agents against crapssim on pass line with odds, and with the log on against off."""

import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

import crapssim
from crapssim.strategy import BetPassLine, PassLineOddsMultiplier

from agents.streams import seeded_rolls
from benchmarks.measuring import Figure, seconds
from houseedge import load_game, simulate

SESSIONS, ROLLS, BANKROLL, STAKE, SEED = 100, 500, 1_000_000, 10, 1


def _ours(**options):
    return simulate(
        "craps",
        "pass-with-odds",
        stake=STAKE,
        bankroll=BANKROLL,
        rounds=ROLLS,
        sessions=SESSIONS,
        seed=SEED,
        engine="agents",
        **options,
    )


def _their_table(seed):
    table = crapssim.Table(seed=seed)
    table.add_player(BANKROLL, BetPassLine(STAKE) + PassLineOddsMultiplier())
    return table


def _theirs():
    for session in range(SESSIONS):
        _their_table(session).run(ROLLS, verbose=False)


def _check_same_answer(run):
    """On our dice, crapssim ends with our net, in the sessions that end with no bet standing."""
    rolls = [(n, seeded_rolls(load_game("craps"), SEED, n)) for n in range(SESSIONS)]
    clean = [(n, roll) for n, roll in rolls if run.session(n).rounds == ROLLS][:5]
    assert clean
    for session, roll in clean:
        table = _their_table(0)
        table.fixed_run([roll(None, round).faces for round in range(1, ROLLS + 1)])
        assert math.isclose(table.players[0].bankroll - BANKROLL, run.session(session).net)


def measure() -> Iterator[Figure]:
    run = _ours()
    _check_same_answer(run)
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "craps.jsonl"
        theirs, ours, logged = seconds(_theirs, _ours, lambda: _ours(log=log, overwrite=True))
    their_rate, our_rate = SESSIONS * ROLLS / theirs, SESSIONS * run.mean_rounds / ours
    yield Figure(
        "Craps on the agents engine, against crapssim",
        our_rate / their_rate,
        1,
        detail=f"{our_rate:,.0f} rolls a second against {their_rate:,.0f}",
    )
    yield Figure(
        "Agents with the log on, against off",
        ours / logged,
        0.6,
        detail=f"{our_rate * ours / logged:,.0f} rolls a second against {our_rate:,.0f}",
    )
