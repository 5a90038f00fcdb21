"""A stud game's play in words, from how often each action is taken with each strength of hand."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from games.poker.hands import Made
from games.poker.stud import StudRules
from houseedge.stats.columns import Array

_MAX_THRESHOLDS, _MIXED = 4, -1


def play_in_words(rules: StudRules, hands: Sequence[Made], taken: Array) -> dict[str, str]:
    """For each stage with a choice. `taken` is `Reached.actions`."""
    return {
        stage.name: "; ".join(_clauses([action.name for action in stage.actions], hands, ways))
        for stage, ways in zip(rules.stages, taken, strict=True)
        if ways.any()
    }


def _clauses(actions: list[str], hands: Sequence[Made], ways: Array) -> Iterator[str]:
    met = np.flatnonzero(ways.any(axis=0))
    only = np.where((ways[:, met] > 0).sum(axis=0) == 1, ways[:, met].argmax(axis=0), _MIXED)
    runs = [(action, next(run)) for action, run in groupby(range(len(met)), only.__getitem__)]

    def named(start: int) -> Made:
        return _shortest(hands[met[start]], hands[met[start - 1]])

    if _MIXED not in only and len(runs) <= _MAX_THRESHOLDS:
        for number, (action, start) in enumerate(reversed(runs[1:])):
            yield f"{'else ' * bool(number)}{actions[action]} on {named(start)} or better"
        yield f"{'otherwise' if runs[1:] else 'always'} {actions[runs[0][0]]}"
        return
    if runs[-1][0] != _MIXED:
        yield f"always {actions[runs[-1][0]]} on {named(runs[-1][1])} or better"
    if runs[0][0] != _MIXED:
        yield f"always {actions[runs[0][0]]} on less than {named(runs[1][1])}"
    yield f"{'otherwise ' * any(only[[0, -1]] != _MIXED)}it depends on the cards"


def _shortest(hand: Made, weaker: Made) -> Made:
    """The shortest name of a hand that does not cover the next weaker."""
    for size in range(len(hand.heights)):
        if (name := Made(hand.category, hand.heights[:size])) != (
            weaker.category,
            weaker.heights[:size],
        ):
            return name
    return hand
