"""Blackjack: the exact edge, and the compiled kernel against an open simulator from npm.

The peer is not part of this project. Install it anywhere else, and say where:

    npm install --prefix /tmp/peer @blackjacktrainer/blackjack-simulator@0.34.0
    BLACKJACK_PEER=/tmp/peer python -m benchmarks blackjack

Without it, the rows that need it are skipped.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Figure, peak_megabytes, seconds
from houseedge import Bet, CardCounter, Strategy, count, odds, simulate

RAMP, INDICES = (1, 2, 4, 8, 12), "illustrious-18"
ROUNDS, PEER_ROUNDS, SESSION = 200_000_000, 5_000_000, 10_000
PEER_OPTIONS = (
    f"simulate --hands {PEER_ROUNDS} --deck-count 6 --hit-soft17 false --penetration 0.75 "
    "--player-strategy basic-strategy --player-bet-spread $10,$10 --player-spots 1,1"
).split()
STANDS = {(16, 10): 0, (15, 10): 4, (16, 9): 5, (13, 2): -1, (13, 3): -2}
STANDS |= {(12, 2): 3, (12, 3): 2, (12, 4): 0, (12, 5): -2, (12, 6): -1}
DOUBLES = {(11, 11): 1, (10, 10): 4, (10, 11): 4, (9, 2): 1, (9, 7): 3}
RULE_EFFECTS = {
    ("charlie", 6): 0.16,
    ("charlie", 7): 0.01,
    ("surrender", "early-ten"): 0.24,
    ("peek", "ace"): -0.10,
}
"""With eight decks, from realonlinegambling.com/blackjack/odds and 21blackjack.net/card."""


class OwnCounter(Strategy):
    """The same counter as a user might write it, reading the count for every decision."""

    def bet(self, view):
        return Bet("hand", RAMP[min(max(view.true_count, 0), 4)])

    def insure(self, view):
        return view.true_count >= 3

    def act(self, hand, view):
        true, cell = view.true_count, (hand.total, hand.dealer)
        if (
            hand.pair == 10
            and "split" in hand.allowed
            and true >= {5: 5, 6: 4}.get(hand.dealer, 99)
        ):
            return "split"
        if hand.soft or hand.ranking[0] == "split":
            return None
        if cell in STANDS:
            return "stand" if true >= STANDS[cell] else "hit"
        if cell in DOUBLES and "double" in hand.allowed:
            return "double" if true >= DOUBLES[cell] else "hit"
        return None


class WithSideBet(Strategy):
    def bet(self, view):
        return [Bet("hand", 1), Bet("21+3", 1)]


def measure() -> Iterator[Figure]:
    yield from _exact_edge()
    yield from _rules_and_side_bets()
    yield from _against_the_peer()
    counted = partial(count, RAMP, indices=INDICES, rounds=2 * ROUNDS, seed=1)
    one, two = seconds(partial(counted, workers=1), partial(counted, workers=2), repeats=2)
    yield Figure("count on two cores, against one", one / two, 1.8)
    code = f"import houseedge; houseedge.count({RAMP}, indices={INDICES!r}, rounds=10**9)"
    yield Figure("MB for count, a billion rounds", peak_megabytes(code), 500, at_most=True)


def _exact_edge() -> Iterator[Figure]:
    """In a new process, as the analyser keeps its results."""
    command = [sys.executable, "-m", "houseedge", "odds", "blackjack"]
    [took] = seconds(partial(subprocess.run, command, check=True, capture_output=True))
    yield Figure("Seconds for odds blackjack: both edges, with resplits", took, 2, at_most=True)
    megabytes = peak_megabytes("import houseedge; houseedge.odds('blackjack')")
    yield Figure("MB for the same", megabytes, 500, at_most=True)


def _rules_and_side_bets() -> Iterator[Figure]:
    def edge(**rule: object) -> float:
        return 100 * odds("blackjack", on="hand", rule={"decks": 8, **rule})["hand"].house_edge

    for (name, value), effect in RULE_EFFECTS.items():
        assert abs(edge() - edge(**{name: value}) - effect) < 0.015, name
    play = partial(simulate, rounds=SESSION, credit="unlimited", seed=1, workers=1, engine="table")
    play = partial(play, "blackjack", sessions=ROUNDS // SESSION // 4)
    for wager in ("21+3", "perfect-pairs", "lucky-ladies"):
        run, sheet = play(f"flat(on={wager})", rule={"penetration": 0}), odds("blackjack", on=wager)
        error = run.mean_net / SESSION + sheet[wager].house_edge
        assert abs(error) < 4 * sheet[wager].sd / (ROUNDS // 4) ** 0.5, wager
    plain, both = seconds(partial(play, "flat"), partial(play, WithSideBet))
    yield Figure("Blackjack with a side bet, against without", plain / both, 0.5)


def _against_the_peer() -> Iterator[Figure]:
    play = partial(simulate, "blackjack", rounds=SESSION, credit="unlimited", seed=1, workers=1)
    built_in = CardCounter(RAMP, INDICES)
    assert play(built_in, sessions=100).mean_net == play(OwnCounter, sessions=100).mean_net
    assert play(built_in, sessions=1).mean_net == play(built_in, sessions=1, engine="loop").mean_net
    play = partial(play, sessions=ROUNDS // SESSION, engine="table")
    counted = partial(count, RAMP, indices=INDICES, rounds=ROUNDS, seed=1, workers=1)
    ours = {
        "basic strategy": (partial(play, "flat"), 30),
        "Hi-Lo with indices, count": (counted, 25),
        "Hi-Lo with indices, simulate": (partial(play, built_in), 25),
        "a user's class doing the same": (partial(play, OwnCounter), 12.5),
    }
    folder = Path(os.environ.get("BLACKJACK_PEER", "")) / "node_modules" / ".bin"
    program, theirs = shutil.which("blackjack-simulator", path=folder), []

    def peer() -> None:
        """It is timed by its own clock, which leaves out Node's start."""
        if program:
            environment = os.environ | {"CORES": "1"}
            printed = subprocess.check_output([program, *PEER_OPTIONS], env=environment, text=True)
            assert 0.2 < float(re.search(r"House Edge:\s*(\S+)%", printed)[1]) < 0.65
            theirs.append(float(re.search(r"Time Elapsed:\s*(\S+) seconds", printed)[1]))

    _, *times = seconds(peer, *(work for work, _ in ours.values()), repeats=2)
    if not program:
        print("The npm peer was not found: see benchmarks/blackjack.py for how to install it.")
    for (name, (_, target)), took in zip(ours.items(), times, strict=True):
        name, rate = f"Blackjack against the peer: {name}", ROUNDS / took
        if program:
            their_rate = PEER_ROUNDS / min(theirs)
            detail = f"{rate:,.0f} against {their_rate:,.0f} rounds a second"
            yield Figure(name, rate / their_rate, target, detail=detail)
        else:
            print(f"{name}: SKIPPED, with no peer. Ours played {rate:,.0f} rounds a second.")
