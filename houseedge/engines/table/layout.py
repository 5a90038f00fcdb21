"""Where things lie in the arrays that the kernel walks."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

Array = NDArray[Any]


class Arrays(NamedTuple):
    nodes: Array
    rows: Array
    edges: Array
    groups: Array
    """For each split, the group of each ticket, or of each outcome if tickets are too many."""
    ends: Array
    """Beside `groups`: each outcome's last draw, where outcomes must be searched for."""
    slots: Array
    """An open hash table of the rows that are keyed on a balance or a round."""
    rules: Array


# nodes
FIRST_ROW, AT_STAKE, PLAY_OUT, KEYED = range(NODE_WIDTH := 4)
# rows
LOW, HIGH, STAKE, ROW_ENDING, KIND, TICKETS, GROUPS, EDGES, NEXT_ROW = range(ROW_WIDTH := 9)
PLAIN, ALL_IN, NO_ROLL, FOR_LOOP = range(4)
# edges
WIN, TARGET = range(2)
# slots
SLOT_NODE, SLOT_BALANCE, SLOT_ROUND, SLOT_ROW = range(4)
# rules
BANKROLL, CREDIT, RUIN_BELOW, STOP_WIN, STOP_LOSS, LAST_ROUND, ENDLESS_AFTER = range(7)
# why the kernel returned, and what happened in one step
DONE, MISSING, TIRED, ENDLESS, ROLLED, UNROLLED, TOO_MUCH = range(7)
# in place of an ending
DEFERRED, ESCAPED = 0, -1

NONE = -1
ANY = -(2**63)
BIG = 2**58
"""A session whose amounts pass this is played by `loop`, whose integers cannot wrap."""
FAR = 2**61
"""In place of a limit that is absent, or that no amount within `BIG` can reach."""
MOST_ALL_IN_STAKE, MOST_ALL_IN_ODDS = 2**42, 2**16
MOST_TICKETS = 4096
