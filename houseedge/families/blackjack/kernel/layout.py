"""How a strategy's answers, and a session in mid-play, lie in arrays.

The answers are one array of integers, `entries`. A *question* is a place in it, and holds:

- 0, until the question is first met;
- its answer, above 0, if the strategy read no input to give it; or
- minus the place of a *branch*: the number of an input that it read. For each value of that input
  there is then another question, kept beside the branch for a true count, and else in a hash table.
"""

from typing import NamedTuple

from houseedge.engines.table.sessions import KernelRules
from houseedge.stats.columns import Array

# A node is the strategy's memory. It holds four questions, where its play of hands is, and
# whether it has an `update`.
BET, LOST, PUSHED, WON, PLAY, LEARNS = range(6)

# A play has the place of its planes in `moves`, and then questions: insurance, and each situation.
MOVES, INSURANCE, FIRST_SITUATION = range(3)
ACTION_BITS = 3
"""An answer about a hand is the action plus 1 and, above these bits, the node if that changes."""

# An order is the answer to `BET`. It holds for a player who can spend `NEED`; another is asked
# the question `SHORT`. Each spot then has its stake, and the place of each result's net.
# `PLAIN_FROM` is the least net with which its round can be a plain one, `PLAYED_BY` that play.
# `SIDES` is the place of the side bets' net for each of the prizes, or 0.
NEED, SHORT, PLAIN_FROM, PLAYED_BY, TOTAL, NEXT_NODE, ENDS, SIDES, SPOTS, STAKE, NETS = range(11)

MAX_TRUE_COUNT = 64
"""A branch on the true count is followed by a question for each count from minus this."""

# The cursor: first the inputs that a question can branch on,
TRUE_COUNT, RUNNING_COUNT, CARDS_LEFT, BALANCE, ROUND = range(5)
ORDER, SPOT, ADDED, CARDS, OUTCOME, ALL_RESULTS, PRIZES = range(5, 12)
ADDED_BITS, INSURED, CARD_BITS, RESULT_BITS = 4, 8, 4, 6
"""`ADDED` packs each spot's further stakes and insurance, `CARDS` a hand's, and `ALL_RESULTS`
each spot's result."""
MAX_CARDS = 15
# then the round in play,
QUESTION, NODE, START, HOLE, STATUS, NATURAL = range(12, 18)
# and the session as it stood before that round.
INDEX, FIRST_NODE, NET, STAKED, PLAYED, PEAK, DRAWDOWN, SHOE, NEXT_CARD, READY = range(18, 28)
SCORE, CURSOR_SIZE = NET, 28
"""From `NET` to `DRAWDOWN` is a `Score`."""
# After the cursor: the place of the next card at a question, and a traced strategy's answers in
# this round, with how many there are and how many have been used.
PLACE, ASKED, ANSWERED, ANSWERS = range(CURSOR_SIZE, CURSOR_SIZE + 4)
MAX_ANSWERS = 128

OUT_OF_CARDS = -1
"""A status beside those of `sessions.py`: the round needs more of the shoe to be shuffled."""


class Tables(NamedTuple):
    """All that the kernel reads. A tuple, because numba takes no attrs record."""

    entries: Array
    slots: Array
    moves: Array
    """For each play and up card, a plane in which the answers that need no input are followed."""
    planes: Array
    wins: Array
    prizes: Array
    deck: Array
    tags: Array
    lines: Array
    rules: KernelRules
    first_node: int
    basic_play: int
    size: int
    """The cards in the shoe, or 0."""
    cut: int
    peeks: int
    """1 if there is a hole card."""
    other_players: int


class Workspace(NamedTuple):
    """All that the kernel changes: each thread has its own."""

    now: Array
    """The cursor."""
    cards: Array
    """In the order dealt. If the shoe runs out, the discards follow it."""
    sums: Array
    """The sum of the tags before each card."""
    picks: Array
    hands: Array
    """Of a round's finished hands, each one's number and its spot's."""
    results: Array
    """Of each spot."""
