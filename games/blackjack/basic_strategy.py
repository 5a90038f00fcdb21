"""Basic strategy, computed for the rules in force when it is first needed."""

from functools import lru_cache
from typing import TYPE_CHECKING

from games.blackjack.rules import BlackjackRules, HandState

if TYPE_CHECKING:
    from games.blackjack.analyser.play import Chart


@lru_cache(maxsize=2**16)
def ranking(
    rules: BlackjackRules, hand: HandState, up: int, allowed: tuple[str, ...]
) -> tuple[str, ...]:
    """The allowed actions, best first, for a player who knows only the hand's `row`.

    >>> from games.blackjack.rules import hand_of
    >>> ranking(BlackjackRules(), hand_of([11, 7]), 4, ("stand", "hit", "double"))
    ('double', 'stand', 'hit')
    """
    best_first = _chart(rules).rankings[*rules.row(hand), up]
    # An offer of insurance has no row. It lists declining first, which is basic strategy too.
    return tuple(action for action in best_first if action in allowed) or allowed


def house_edge(rules: BlackjackRules) -> float:
    """The expected loss of basic strategy, in first bets, on the first round of a fresh shoe."""
    return -_chart(rules).value


def _chart(rules: BlackjackRules) -> "Chart":
    from games.blackjack.analyser.play import by_total
    from games.blackjack.analyser.shoes import ShoeContents

    return by_total(rules, ShoeContents.of(rules.decks))
