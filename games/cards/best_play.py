"""Best play at a small card game, by expectimax over what the player has been shown.

All deals that have looked the same so far are one `Turn`, and get one answer. So a card that no
`Hand` has shown can have no bearing on it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from games.cards.deals import DECLINE, Line, Tree, Turn
from games.cards.shown import fields_in
from games.game import Outcome
from games.money import Amount


class BestPlay:
    """`odds` are the net odds of each of the tree's outcomes.

    `fixed` has the answer to each offer that is not the player's to weigh.
    """

    def __init__(
        self,
        tree: Tree,
        odds: Sequence[Fraction],
        costs: Mapping[str, Amount],
        fixed: Mapping[str, str],
    ) -> None:
        self.tree, self._costs, self._fixed = tree, costs, fixed
        self._unit = math.lcm(*(each.denominator for each in odds))
        self._pays = [int(each * self._unit) for each in odds]
        self._sums: dict[Turn, dict[str, int]] = {}
        """For each answer, best first: the pays of all the deals that follow, by their weights."""
        self._weights: dict[Turn, int] = {}
        self._solve(tree.line)

    def _solve(self, line: Line) -> tuple[int, int]:
        """The weighted sum of its pays, and the weight. Of equal answers, the cheapest is taken."""
        ends = list(self.tree.ends(line))
        won, weight = sum(self._pays[end] * ways for end, ways in ends), sum(w for _, w in ends)
        for turn in line.turns.values():
            solved = {action: self._solve(after) for action, after in turn.lines.items()}
            fixed = self._fixed.get(turn.step.offer)
            order = sorted(solved, key=lambda a: (a != fixed, -solved[a][0], self._costs.get(a, 0)))
            self._sums[turn] = {action: solved[action][0] for action in order}
            best, self._weights[turn] = solved[order[0]]
            won, weight = won + best, weight + self._weights[turn]
        return won, weight

    def answer(self, turn: Turn, allowed: Collection[str]) -> str:
        """The best of those that the player can cover. An offer can always be declined."""
        return next(
            str(action)
            for action in self._sums[turn]
            if action in allowed or (turn.step.offer and action == DECLINE)
        )

    def weights(self, can_cover: Callable[[Amount], bool] = lambda _: True) -> dict[Outcome, int]:
        """How the round ends. `can_cover` is asked about all that an action would have added."""

        def best(turn: Turn) -> str:
            added = sum(self._costs.get(action, 0) for _, action in turn.earlier)
            allowed = [a for a in turn.lines if can_cover(added + self._costs.get(a, 0))]
            return self.answer(turn, allowed)

        return self.tree.weights(best)

    def values(self, turn: Turn) -> dict[str, Fraction]:
        """The round's mean net after each answer, in first stakes, with best play from then on."""
        bottom = self._weights[turn] * self._unit
        return {action: Fraction(won, bottom) for action, won in self._sums[turn].items()}

    def turn_at(self, step: Any) -> Turn | None:
        """None if one spot alone is never shown this."""
        line = self.tree.line
        for seen, action in step._earlier:
            if (turn := line.turns.get(self.tree.as_listed(seen))) is None:
                return None
            line = turn.lines[action]
        return line.turns.get(self.tree.seen(step))

    def action_for(self, hand: Any) -> str | None:
        """For a hand alone: the best over all the turns that show it, whatever came before."""
        sums = Counter[str]()
        for turn in self._by_hand.get(self._without_actions(hand), ()):
            if {*hand.allowed} <= turn.lines.keys():
                sums.update({a: won for a, won in self._sums[turn].items() if a in hand.allowed})
        return max(sums, key=sums.__getitem__, default=None)

    @cached_property
    def _by_hand(self) -> dict[Hashable, list[Turn]]:
        turns = defaultdict(list)
        for turn in self._sums:
            turns[self._without_actions(turn.step.shown)].append(turn)
        return turns

    def _without_actions(self, hand: object) -> Hashable:
        fields = [part for name, part in fields_in(hand) if name != "allowed" and name[0] != "_"]
        return self.tree.as_listed(fields)
