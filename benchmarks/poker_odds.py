"""Solving each poker game with nothing on disk, against values from separate C programs."""

import os
import tempfile
import time
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from benchmarks.measuring import Figure, peak_megabytes
from benchmarks.short_decks import small
from houseedge import load_game, odds
from houseedge.families.poker import draw_solver, positions, ranker, stud_solver
from houseedge.families.poker.stud_passes import Scores

STUD = {  # the edge, and the most seconds
    "three-card-poker": (Fraction(13733780, 407170400), 1),
    "let-it-ride": (Fraction(1822224, 51979200), 1),
    "mississippi-stud": (Fraction(7664112, 155937600), 1),
    "caribbean-stud": (Fraction(1041372912372, 19933230517200), 6),
    "casino-holdem": (Fraction(600123513880, 27813810024000), 20),
    "ultimate-holdem": (Fraction(607723787676, 27813810024000), 20),
}
ACTIONS = {
    "caribbean-stud": ("deal", "raise", 0.522255),
    "casino-holdem": ("flop", "call", 0.819906),
    "ultimate-holdem": ("preflop", "bet-4", 500 / 1326),
}
DRAW = {  # the return, and the least and greatest variance that ties allow
    "jacks-or-better": (0.9954390437, 19.514676, 19.514676),
    "bonus": (0.9916597319, 20.904082, 20.904082),
    "double-bonus": (1.0017252236, 28.255539, 28.255539),
    "double-double-bonus": (0.9898078349, 41.984981, 41.984981),
    "deuces-wild": (1.0076196120, 25.834618, 25.837916),
    "joker": (1.0064629663, 26.244972, 26.245010),
}
SEVEN_CARDS = [23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584]
_CACHES = (
    *(draw_solver.solution_of, stud_solver.solution_of),
    *(positions.all_sets, positions.classes_of, ranker.ranker_for),
)


def solved(name: str, **rule: str) -> tuple[Any, float, str]:
    """The main bet's odds, and the time with only the kernels ready."""
    for each in _CACHES:
        each.cache_clear()
    with tempfile.TemporaryDirectory() as os.environ["HOUSEEDGE_CACHE"]:
        wall, cpu = time.perf_counter(), time.process_time()
        figures = next(iter(odds(name, rule=rule).wagers.values()))
        return figures, time.perf_counter() - wall, f"{time.process_time() - cpu:.2f} s of CPU"


def check_seven_cards() -> None:
    """Each hand is its two highest cards, with any five below them."""
    rules = load_game("casino-holdem").rules
    scores, fives = Scores(rules), positions.all_sets(52, 5)
    ways = np.zeros(len(scores.hands), np.int64)
    for low, high in positions.all_sets(52, 2).tolist():
        below = fives[: positions.CHOOSE[low, 5]]
        ways += np.bincount(scores.strengths(below, [low, high]), minlength=len(ways))
    categories = [rules.ranking.key(hand)[0] for hand in scores.hands]
    assert np.bincount(categories, ways).tolist() == SEVEN_CARDS
    assert ways[-1] == 4324


def measure() -> Iterator[Figure]:
    before = dict(os.environ)
    check_seven_cards()
    with tempfile.TemporaryDirectory() as os.environ["HOUSEEDGE_CACHE"]:
        for name in ("ultimate-holdem", "joker"):  # anything that is compiled is compiled now
            odds(small(name))
    for variant, (returns, least, most) in DRAW.items():
        figures, wait, detail = solved("video-poker", variant=variant)
        assert round(float(figures.return_to_player), 10) == returns
        assert least <= round(float(figures.variance), 6) <= most
        yield Figure(f"Seconds to solve video poker, {variant}", wait, 1, True, detail)
    for name, (edge, most) in STUD.items():
        figures, wait, detail = solved(name)
        assert figures.house_edge == edge
        if name in ACTIONS:
            stage, action, share = ACTIONS[name]
            assert abs(figures.actions[stage][action] - share) < 5e-7
            assert not figures.actions[stage].get("bet-3")
        yield Figure(f"Seconds to solve {name}", wait, most, True, detail)
    for name in ("caribbean-stud", "ultimate-holdem"):
        with tempfile.TemporaryDirectory() as os.environ["HOUSEEDGE_CACHE"]:
            peak = peak_megabytes(f"import houseedge; houseedge.odds({name!r})")
        yield Figure(f"Megabytes to solve {name}", peak, 1000, at_most=True)
    del os.environ["HOUSEEDGE_CACHE"]
    os.environ |= before
