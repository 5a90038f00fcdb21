"""Runs the blackjack kernel, and has each question that it finds unanswered put to the strategy."""

import math
from typing import cast

import numpy as np

from agents.rules import endless
from games.blackjack.game import Blackjack
from games.cards.deck import DECK
from games.cards.game import cut_card
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table.base import KernelEngine
from houseedge.engines.table.sessions import (
    DONE,
    ENDLESS,
    FOR_LOOP,
    MISSING,
    PAUSED,
    UNPLAYABLE,
    kernel_rules,
)
from houseedge.engines.tabulator.arrays import NO_LIMIT
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.engines.tabulator.budget import Budget
from houseedge.families.blackjack.kernel import layout as at
from houseedge.families.blackjack.kernel.layout import Tables, Workspace
from houseedge.families.blackjack.kernel.lookups import TALLY_SHAPE, new_workspace
from houseedge.families.blackjack.kernel.questions import Answers, ForLoop, Questions
from houseedge.families.blackjack.kernel.rules import (
    prize_table,
    rule_tables,
    shoe_of,
    true_count_lines,
)
from houseedge.families.blackjack.kernel.walk import next_session, walk
from houseedge.families.cards.counting import count_scale
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import ENDING, ROUNDS, Array, Columns

_ROUNDS_PER_CALL = 4_000_000
"""The kernel pauses after this many rounds, so that Ctrl-C is never kept waiting."""
_FREE_QUESTIONS = 6_000
_ROUNDS_A_QUESTION = 4
"""A question costs about as much as this many rounds in `loop`."""
_VALUES_A_QUESTION, _BYTES_A_QUESTION = 100, 4_000
_MAX_BYTES = 100_000_000
_BYTES_A_ROUND = 100
_NO_TALLY = np.zeros(0, np.int64)


def tables_of(setup: Setup, answers: Answers, first_node: int) -> Tables:
    """The first three are the answers as they now stand, and the rest never change."""
    game = cast(Blackjack, setup.game)
    rules, count = rule_tables(game.rules), setup.rules.count
    return Tables(
        answers.entries.array,
        answers.hashed.slots,
        answers.moves.array,
        rules.planes,
        rules.wins,
        prize_table(),
        shoe_of(game.decks),
        np.array([int(tag * count_scale(count)) for tag in count.tags], np.int32),
        true_count_lines(count, game.decks or 0),
        kernel_rules(setup.rules),
        first_node,
        answers.basic_play,
        len(DECK) * (game.decks or 0),
        max(cut_card(game), 1),
        int(bool(game.rules.peek)),
        game.other_players,
    )


class BlackjackEngine(KernelEngine):
    """Threads may call `play` at once. Each walks a copy of the answers until it misses one.

    It then walks the answers themselves, under a lock, until they have stopped growing for long
    enough to pay for a new copy.
    """

    def __init__(self, assumptions: Assumptions, seed: int, budget: Budget) -> None:
        self._questions = questions = Questions(assumptions)
        super().__init__(assumptions.setup, questions.watch, seed, budget)
        self._fixed = tables_of(assumptions.setup, questions.answers, questions.first_node)[3:]
        self._allowed = 0
        self._published = self._tables(copy=True)

    def play(self, first: int, count: int) -> Columns:
        out = self._play(first, count, _NO_TALLY, NO_LIMIT)
        with self._locked():
            return self._finished(first, out)

    def tally(self, session: int, rounds: int) -> Array:
        """A session of whole shoes, and so of a few more rounds than this, as `TALLY_SHAPE`."""
        tally = np.zeros(TALLY_SHAPE, np.int64)
        if self._play(session, 1, tally.ravel(), rounds)[ENDING, 0] == FOR_LOOP:
            self._replay(session, [0])  # it says what went wrong
            raise AssertionError("the kernel gave up a session that `loop` can play")
        return tally

    def _play(self, first: int, count: int, tally: Array, shoes_until: int) -> Array:
        out, seat = np.zeros((5, count), np.int64), new_workspace(self._published.size)

        def go_on(tables: Tables, rounds: int) -> int:
            self._check_cancelled()
            status = walk(tables, seat, self._root, first, out, rounds, tally, shoes_until)
            if status == ENDLESS:
                raise endless(first + int(seat.now[at.INDEX]))
            return _leave_to_loop(seat, out) if status == UNPLAYABLE else status

        while (status := go_on(self._published, _ROUNDS_PER_CALL)) != DONE:
            if status != MISSING:
                continue
            with self._locked():
                asked, answers = self._questions.asked, self._questions.answers
                while go_on(self._tables(), answers.size // _BYTES_A_ROUND) == MISSING:
                    self._answer(seat, out)
                if self._questions.asked > asked:
                    self._published = self._tables(copy=True)
        return out

    def _tables(self, copy: bool = False) -> Tables:
        answers = self._questions.answers
        live = answers.entries.array, answers.hashed.slots, answers.moves.array
        return Tables._make((*(map(np.copy, live) if copy else live), *self._fixed))

    def _answer(self, seat: Workspace, out: Array) -> None:
        questions, now = self._questions, seat.now.tolist()
        if (size := questions.answers.size) > _MAX_BYTES:
            raise Untabulable(Obstacle.TOO_MANY_ENTRIES(limit=_MAX_BYTES // 8))
        if questions.by_amounts >= self._budget.most_rows:
            raise Untabulable(Obstacle.MANY_ROWS())
        effort = max(
            questions.asked,
            questions.values_handled // _VALUES_A_QUESTION,
            size // _BYTES_A_QUESTION,
        )
        if effort >= self._allowed and not self._budget.forced:
            rounds = self._rounds_earned(out[ROUNDS, : now[at.INDEX]], now[at.PLAYED])
            self._allowed = _FREE_QUESTIONS + rounds // _ROUNDS_A_QUESTION
            if effort >= self._allowed:
                # Traces can be many where hands are read, so rows get a second try after them.
                traces_next = self._budget.most_rows < math.inf
                raise Untabulable(
                    Obstacle.MANY_ROWS() if traces_next else questions.too_many_states()
                )
        try:
            questions.answer(now)
        except ForLoop:
            _leave_to_loop(seat, out)


def _leave_to_loop(seat: Workspace, out: Array) -> int:
    out[ENDING, seat.now[at.INDEX]] = FOR_LOOP
    next_session(seat.now)
    return PAUSED
