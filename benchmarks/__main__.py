"""Prints every ratio beside its target: `python -m benchmarks [NAME ...]`."""

import sys
from importlib import import_module

NAMES = [
    "table",
    "classes",
    "trackers",
    "native",
    "dealt",
    "craps",
    "crash",
    "cards",
    "blackjack",
    "indices",
    "poker_odds",
    "poker_play",
    "slots",
    "solve",
    "floor",
    "sweeps",
    "scaling",
    "serial",
    "start_up",
    "exact",
    "replay",
    "series",
    "query",
    "lab",
]

missed = False
for name in sys.argv[1:] or NAMES:
    for figure in import_module(f"benchmarks.{name}").measure():
        target = f"{'<=' if figure.at_most else '>='} {figure.target:g}"
        verdict = "met" if figure.met else "MISSED"
        print(f"{figure.name:<60}{figure.value:>10,.2f}  {target:<8} {verdict:<7}{figure.detail}")
        missed |= not figure.met
sys.exit(missed)
