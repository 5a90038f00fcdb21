"""Keeps a strategy's answers in the arrays that the kernel reads. See `layout.py`."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from games.blackjack.analyser.shoes import CARDS
from games.blackjack.basic_strategy import ranking
from games.blackjack.game import Blackjack
from games.blackjack.rules import BlackjackRules
from houseedge.engines.table.blackjack import layout as at, rules as of
from houseedge.engines.table.blackjack.rules import rule_tables
from houseedge.engines.table.hashing import SLOT_VALUE, HashTable
from houseedge.engines.tabulator.arrays import GrowingArray
from houseedge.stats.columns import Array


class Answers:
    """Everything is only ever added, so a place in one copy of the arrays holds in later ones."""

    def __init__(self, rules: BlackjackRules) -> None:
        self._rules = rule_tables(rules)
        self.entries, self.moves = GrowingArray(np.int64), GrowingArray(np.uint8)
        self.hashed = HashTable()
        self.add([0])  # so that no place is 0
        self.moves.extend(self._rules.planes[of.UNASKED].ravel())
        self.basic_play = self.new_play()
        questions, moves = _basic_strategy(rules)
        self.entries.array[self.basic_play + at.INSURANCE :][: len(questions)] = questions
        self._planes(self.basic_play)[:] = moves

    @property
    def size(self) -> int:
        """In bytes."""
        return 8 * self.entries.size + self.moves.size + self.hashed.slots.nbytes

    def add(self, entries: Sequence[int] | Array) -> int:
        return self.entries.extend(entries)

    def new_play(self) -> int:
        """A way of playing hands, of which nothing is known yet."""
        play = np.zeros(at.FIRST_SITUATION + 2 * len(CARDS) * len(self._rules.situations), np.int64)
        unasked = self._rules.planes[of.UNASKED].ravel()
        play[at.MOVES] = self.moves.extend(np.tile(unasked, len(CARDS)))
        return self.add(play)

    def record(self, question: int, inputs: set[int], now: Sequence[int], answer: int) -> None:
        """Keep an answer that depends on these inputs, at their values in the cursor."""
        holder, place, inputs = self.entries.array, question, set(inputs)
        while (entry := int(holder[place])) or inputs:
            assert entry <= 0, "the kernel missed an answer that the table has"
            if not entry:
                counts = 2 * at.MAX_TRUE_COUNT * (min(inputs) == at.TRUE_COUNT)
                in_entries = holder is self.entries.array
                entry = -self.add([min(inputs)] + [0] * counts)
                (self.entries.array if in_entries else holder)[place] = entry
            read = int(self.entries.array[-entry])
            inputs.discard(read)
            if read == at.TRUE_COUNT and -at.MAX_TRUE_COUNT <= now[read] < at.MAX_TRUE_COUNT:
                holder, place = self.entries.array, 1 + at.MAX_TRUE_COUNT + now[read] - entry
            else:
                holder, place = self.hashed.slot(-entry, now[read], 0), SLOT_VALUE
        holder[place] = answer

    def follow(self, play: int, situation: int, up: int, action: int) -> None:
        """Write into a play's planes an action that is taken whatever the inputs."""
        _follow(self._rules, self._planes(play)[up], situation, action)

    def _planes(self, play: int) -> Array:
        start = self.entries.array[play + at.MOVES]
        return self.moves.array[start : start + len(CARDS) * of.PLANE].reshape(
            len(CARDS), -1, of.HANDS
        )


def _follow(rules: of.RuleTables, plane: Array, situation: int, action: int) -> None:
    """A split is left to the kernel, and so is a hand whose choices depend on earlier splits."""
    if action != of.SPLIT and (hand := rules.only_situation_of.get(situation)):
        plane[:, hand] = rules.planes[action, :, hand]


@lru_cache(maxsize=32)
def _basic_strategy(rules: BlackjackRules) -> tuple[Array, Array]:
    """A play's questions, all answered, and its planes."""
    tables = rule_tables(rules)
    questions = np.zeros((len(tables.situations), len(CARDS), 2), np.int64)
    planes = np.tile(tables.planes[of.UNASKED], (len(CARDS), 1, 1))
    for situation, (hand, allowed) in enumerate(tables.situations[1:], 1):
        for up, value in enumerate(CARDS):
            best_first = ranking(rules, hand, value, allowed)
            free = next(action for action in best_first if action not in Blackjack.costs)
            actions = of.ANSWERS.index(best_first[0]), of.ANSWERS.index(free)
            questions[situation, up] = actions
            _follow(tables, planes[up], situation, actions[0])
    return np.append(of.DECLINES, questions) + 1, planes
