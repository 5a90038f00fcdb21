"""Blackjack's index generator, against published indices and simulation; and play by a chart."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import Figure, peak_megabytes, seconds
from games.blackjack.indices import index_plays
from games.cards.counts import DECK, count_system
from houseedge import advise, count, indices, simulate

ROUNDS, SESSION = 40_000_000, 10_000
SIMULATED_ROUNDS, DEALT = 200_000_000, 2_000_000


def measure() -> Iterator[Figure]:
    yield from _published()
    yield from _dealt()
    yield from _simulated()
    [took] = seconds(partial(indices, "zen", rule={"surrender": "late"}), repeats=1)
    yield Figure("Seconds for a full set of indices", took, 60, at_most=True)
    megabytes = peak_megabytes("import houseedge; houseedge.indices()")
    yield Figure("MB for the same", megabytes, 500, at_most=True)
    yield from _chart_speed()


def _published() -> Iterator[Figure]:
    for name, rule in {"illustrious-18": {}, "fab-4": {"surrender": "late"}}.items():
        ours = index_plays(indices(rule=rule).plays)
        apart = [
            abs(ours[cell][action] - index)
            for cell, plays in index_plays(name).items()
            for action, index in plays.items()
        ]
        detail = f"{apart.count(0)} of {len(apart)} are the same"
        yield Figure(f"Most that an index differs from the {name}", max(apart), 1, True, detail)


def _dealt() -> Iterator[Figure]:
    for system, decks, total, up in [("hi-lo", 6, 12, 3), ("ko", 6, 12, 2), ("zen", 2, 13, 2)]:
        found = indices(system, rule={"decks": decks}, dealer=up).indices
        [index] = [p.index for p in found if (p.hand, p.action) == (str(total), "stand")]
        counts, gains = _standing_gains(count_system(system), decks, total, up)
        near = abs(counts - index) <= 6
        slope, at_0 = np.polyfit(counts[near], gains[near], 1)
        even = -at_0 / slope  # the index should be the first whole number above this
        name = f"Index of {total} v {up} by {system}, from where dealt hands break even"
        detail = f"{index} against {even:.2f}"
        yield Figure(name, abs(index - 0.5 - even), 1, at_most=True, detail=detail)


def _standing_gains(system, decks, total, up):
    """Deals a two-card total at random depths: the count, and standing's net less one hit's."""
    rng, rows = np.random.default_rng(1), np.arange(DEALT)
    left = np.tile(np.array(DECK, np.int16) * decks, (DEALT, 1))
    lows = np.arange(total - 10, (total + 1) // 2)
    low = rng.choice(lows, DEALT, p=np.where(lows == total - 10, 4, 1) / (len(lows) + 3))
    for card in (low, total - low, up):
        left[rows, card - 1] -= 1
    unseen = left.sum(axis=1) - rng.integers(0, 39 * decks, DEALT)
    rest, wanted = left.sum(axis=1), unseen.copy()
    for card in left.T:
        rest -= card
        card[:] = rng.hypergeometric(card, rest, wanted)
        wanted -= card
    running = float(system.imbalance) - left @ np.array(system.tags, float)
    counts = running if system.estimate == "none" else np.floor(running * 52 / unseen)

    def draw():
        sums = left.cumsum(axis=1, dtype=np.int16)
        card = (sums > rng.integers(0, sums[:, -1])[:, None]).argmax(axis=1)
        left[rows, card] -= 1
        return card + 1

    hit, hard, ace = total + draw(), np.full(DEALT, up), np.zeros(DEALT, bool)
    while (draws := (dealer := hard + 10 * (ace & (hard < 12))) < 17).any():
        card = draw() * draws
        hard, ace = hard + card, ace | (card == 1)
    stood, drawn = (np.where(dealer > 21, 1, np.sign(hand - dealer)) for hand in (total, hit))
    return counts, stood - np.where(hit > 21, -1, drawn)


def _simulated() -> Iterator[Figure]:
    """Dealt rounds must gain what a whole set says that it will, with equal bets."""
    for system, rule in {"hi-lo": {}, "ko": {"decks": 2}}.items():
        found = indices(system, rule=rule)
        play = partial(count, [1], count=system, rule=rule, rounds=SIMULATED_ROUNDS, seed=1)
        gained = play(indices=found.plays).mean - play().mean
        said = found.insurance_gain + sum(each.gain for each in found.indices)
        name = f"Simulated gain of {system}'s indices, against their own figure"
        yield Figure(name, gained / said, 0.8, detail=f"{gained:.3%} against {said:.3%}")


def _chart_speed() -> Iterator[Figure]:
    options = {"rounds": SESSION, "credit": "unlimited", "seed": 1, "workers": 1}
    play = partial(simulate, "blackjack", engine="table", **options)
    with tempfile.TemporaryDirectory() as folder:
        charted = partial(play, play=advise().to_csv(Path(folder, "chart.csv")))
        assert charted(sessions=20).mean_net == play(sessions=20).mean_net
        works = (partial(each, sessions=ROUNDS // SESSION) for each in (play, charted))
        basic, by_chart = seconds(*works)
    yield Figure("Blackjack by a chart, against basic strategy", basic / by_chart, 0.5)
