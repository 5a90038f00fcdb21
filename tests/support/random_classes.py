"""The source of small strategy classes, put together from ways of remembering."""

from hypothesis import strategies as st

PRELUDE = """
import collections, copy, functools
from houseedge import Bet, Leave, Strategy

class Phase:
    def __init__(self, units): self.units = units

CALM, KEEN, LINE = Phase(0), Phase(2), [1, 2]

@functools.cache
def triangle(n): return n and n + triangle(n - 1)

@functools.lru_cache(2)
def ladder(n): return [n, n + 1]
"""

# Only a class that calls it has it, since `isinstance` rules out tracing.
FIRST = """@functools.cache
    def first(self, key):
        return self.m0 if isinstance(self.m0, int) else key"""

# How each begins, the ways to read a number from it, and the ways to change it. X is its name.
MEMORIES = [
    ("0", ["X", "triangle(X)", "ladder(X)[1]"], ["X = (X + 1) % 4", "X = 0", "X = min(X + 2, 5)"]),
    ("1", ["self.first(X > 1)"], ["X += 1"]),
    ("3", ["X % 3", "X // -7 % 4"], ["X *= -40_000", "X += 2**60", "X //= 3"]),
    ("0.125", ["round(X % 3, 2)", "int(X // 0.3) % 4"], ["X += 0.005 * N", "X *= -1.5"]),
    ("0.29", ["X", "round(X)", "X * 3"], ["X = min(X * 1.5, 4.0)", "X = 1", "X += 0.1"]),
    ("LINE", ["len(X)", "sum(X[-2:])"], ["X.append(N)", "del X[:1]", "X.reverse()", "X = X[-2:]"]),
    ("collections.deque(maxlen=2)", ["sum(X)"], ["X.append(N)", "X.rotate()", "X.clear()"]),
    (
        "{1: 2}",
        ["next(iter(X), 0)", "sum(X.values())", "X.get(1, 0)"],
        ["X[N] = X.pop(N, 0) % 2 + 1", "X and X.popitem()", "X.setdefault(2, 1)"],
    ),
    ("collections.Counter()", ["X[1]", "len(X)"], ["X[N] += 1", "X.clear()"]),
    (
        "{1, 9}",
        ["len(X)", "(9 in X)", "max(X, default=0) % 4", "next(iter(X), 0) % 5"],
        ["X.add(8 * N + 1)", "X.discard(1)", "X ^= {17}", "X and X.add(X.pop())"],
    ),
    ("frozenset()", ["len(X)", "[*X, 0][0] % 3"], ["X = X | {8 * N}", "X = X - {0}"]),
    ("CALM", ["X.units", "(X is CALM)"], ["X = KEEN", "X = CALM", "X = Phase(0)"]),
    ("Phase(1)", ["X.units"], ["self.bump = lambda: 1", "X = Phase(X.units % 3 + 1)"]),
    ("[[0]] * 2", ["X[1][0]"], ["X[0][0] = N", "X = [[1], [1]]", "X = [X[0]] * 2"]),
    ("None", ["(next(X) if X else 0)"], ["X = X or (n % 3 for n in range(99))", "X = None"]),
]
NUMBERS = ["int(result.won)", "result.outcome.number % 3", "int(copy.deepcopy(result).net > 1)"]
AFTER = ["True", "result.won", "result.lost", "result.stake > 2", "result.outcome.number > 24"]
BEFORE = ["False", "view.round == 2", "view.balance < 9", "units > 2"]
OTHERWISE = ["None", "Leave()", "Bet('dozen-1', 1)", "[Bet('odd', units), Bet('red', 1)]"]


@st.composite
def sources(draw):
    """A module with a class `S`. Nothing that it does outlasts a session."""

    def one(choices):
        return draw(st.sampled_from(choices))

    starts, reads, changes = [], [], []
    for number in range(draw(st.integers(1, 2))):
        start, ways_to_read, ways_to_change = one(MEMORIES)
        name = f"self.m{number}"
        starts.append(f"{name} = {start}")
        reads.append(one(ways_to_read).replace("X", name))
        for _ in range(draw(st.integers(1, 3))):
            change = one(ways_to_change).replace("X", name)
            changes.append(f"if {one(AFTER)}: {change}")
    changed = "\n        ".join(changes)
    return f"""{PRELUDE}
class S(Strategy):
    def __init__(self):
        {"; ".join(starts)}
    {FIRST if "self.first" in "".join(reads) else ""}
    def bet(self, view):
        units = 1 + {" + ".join(reads)}
        return {one(OTHERWISE)} if {one(BEFORE)} else Bet("red", units)
    def update(self, result):
        N = {one(NUMBERS)}
        {changed}
"""
