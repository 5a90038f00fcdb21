"""The source of classes whose counters may or may not matter, at a game of the user's own.

They slice, copy and alias what they keep, put None in it, and now and then raise an error.
"""

import re

import attrs

from games import Game, Outcome, Payoff
from tests.support.ordinary_classes import PRELUDE, load


@attrs.frozen(eq=False)
class Finish(Outcome):
    """Its fields have names that a proxy might want for itself."""

    position: int
    term: str
    concrete: bool
    sources: int | None
    through: float
    shown: tuple

    def pinned(self):
        return self.position % 2


@attrs.frozen(eq=False)
class Placing(Finish):
    """The two that lose are equal."""

    def __eq__(self, other):
        return str(other) in (["first"] if self.concrete else ["second", "third"])

    __hash__ = Outcome.__hash__


class Race(Game):
    """The third place is rare. With `extra`, there are too many outcomes to number."""

    wagers = ("win", "show")

    def __init__(self, kind=Finish, extra=0):
        self.finishes = {
            kind("first", 1, "up", True, 2, 0.5, (1, 2)): 5 + extra,
            kind("second", 2, "down", False, 0, -1.0, (0,)): 5 + extra,
            kind("third", 3, "odd", False, None, 0.0, ()): 1,
        }
        self.finishes |= {kind(f"n{n}", 2, f"n{n}", True, n, 1.0, (n,)): 1 for n in range(extra)}

    def outcomes(self, state):
        return self.finishes

    def payoff(self, state, wager, outcome):
        return Payoff(
            1 if outcome.position == 1 else 0.5 if wager == "show" and outcome.sources else -1
        )


NUMBERS = ["1", "1", "2", "0.5", "result.net", "result.stake", "result.balance", "result.won"]
NUMBERS += ["result.outcome.position", "result.outcome.through", "self.run", "self.a", "self.b"]
NUMBERS += ["result.outcome.pinned()", "len(result.outcome.shown)", "Fraction(1, 3)"]
KEYS = ["result.won", "result.outcome.term", "result.outcome.position", "self.run", "'up'", "0"]
KEYS += ["result.outcome", "(result.lost, self.run)", "result.outcome.sources", "self.a"]
ITEMS = ["N", "N", "N", "K", "None", "[N]", "result.outcome.sources", "Note(N, True)", "self.spare"]
WHEN = ["True"] * 4 + ["result.won", "result.lost", "result.outcome.concrete", "self.run > 2"]
WHEN += ["result.outcome.position == 3", "self.a > 2", "self.run == 4 and result.outcome.sources"]
WHEN += ["getattr(result.outcome, 'tape', None) is None"]

# How each may begin, what is safe to do to it, what may fail or leak, and the ways to read a number
# from it. X is its name and Y that of another like it; N is a number, K a key and I any item.
NUMBER = (
    ["0", "0", "1", "0.0", "-math.inf", "None", "False"],
    [
        "X += N",
        "X -= N",
        "X = max(X, N)",
        "X = min(N, X, 3)",
        "X = N",
        "X = abs(Y - N)",
        "X = Y",
        "X = 0.9 * X + N",
        "X = round(X / 3, 2)",
        "X = int(Y) % 3",
        "X += Y > N",
        "X = (X or 0) + N",
    ],
    [
        "X = None",
        "X = N / (Y - 3)",
        "X = math.sqrt(Y + 3)",
        "X = X * 1e19 * 1e19 * 1e19; int(X)",
        "X = X * X + 1e40; X ** 2",
        "X = [1, 2, 3, 4][int(Y)]",
        "X += result.outcome.sources",
        "X = Y // self.run",
        "log.debug(f'{X:d}')",
        "log.debug(f'{X:.1f}')",
        "log.debug('%x' % X)",
        "X = math.log(4 - Y)",
        "X = (X or 1) * 10**70; X + 0.5",
        "assert X != 4",
        "X = Y << 1",
        "X = K",
        "X = result.outcome == Y",
        "X = copy.copy(Y)",
        "X = round(Y, 1.0 if Y == 3 else 1)",
    ],
    ["(X is None)", "(X == 3)", "bool(X)", "(X in (Y, 2))", "([X] == [Y])"],
)
SEQUENCE = (
    ["[]", "[]", "[0, 0, 0, 0]", "[[], [], [], []]", "deque([0], maxlen=3)", "()"],
    [
        "X.append(I)",
        "X.extend([N, I])",
        "X += [I]",
        "X = X + [I]",
        "X = X[-3:]",
        "X.clear()",
        "self.a = len(X)",
        "X[result.outcome.position] += 1",
        "X[result.won].append(I)",
    ],
    [
        "X[self.run] = I",
        "X.append(X[-1] + N)",
        "X = Y",
        "X = Y[:]",
        "X = Y.copy()",
        "X.pop()",
        "X = copy.deepcopy(Y)",
        "X = list(Y)",
        "self.b = X[-2]",
        "self.b = max(X)",
        "del X[2]",
        "X.append(Y)",
        "self.spare = X",
        "X = self.spare",
        "X[0] = self.spare",
        "X[0].append(1)",
        "self.spare += X[:1]",
        "X += (I,)",
        "X.appendleft(I)",
        "X = None",
        "X[::self.run]",
    ],
    [
        "len(X or ())",
        "(X[-2:] in (X[-4:-2], X[-3:-1]))",
        "(None in X)",
        "(X == Y)",
        "X.count(1)",
        "(bool(X) and X[-1] is None)",
        "(X[:1] == Y[:1])",
    ],
)
MAP = (
    [
        "{}",
        "Counter()",
        "defaultdict(int)",
        "defaultdict(list)",
        "dict.fromkeys(range(4), 0)",
        "{'up': 0, 'down': 0}",
        "{'up': [], 0: self.spare}",
        "{'up': 5}",
    ],
    [
        "X[K] += N",
        "X[K] = X.get(K, 0) + N",
        "X[K] = I",
        "X.setdefault(K, 0)",
        "X[K].append(I)",
        "X['up'] = X['up'] + 1 if 'up' in X else 0",
        "X.update([K])",
        "X.clear()",
    ],
    [
        "X = Y.copy()",
        "X = dict(Y)",
        "X = Y",
        "X['up'] = None",
        "del X[K]",
        "X.pop(K)",
        "X[[1]] = 1",
        "self.b = X.get(K)",
        "self.b = X[K]",
        "X.get(K, self.spare).append(1)",
        "X = {**Y}",
        "X.setdefault(K, []).append(I)",
        "X = {'up': I}",
        "X[K] = X[K] * 1e70; int(X[K])",
    ],
    ["(X.get('up') is None)", "('up' in X)", "len(X)", "(X == Y)", "(X.get(0, 0) == 2)"],
)
SET = (
    ["set()"],
    ["X.add(K)", "X.discard(K)", "X.clear()", "self.a += K in X"],
    ["X.remove(K)", "X.add(I)", "X = Y", "X = Y.copy()", "X |= Y"],
    ["len(X)", "(0 in X)", "(X == Y)"],
)
VALUE = (
    ["''", "None", "'up'"],
    ["X = result.outcome", "X = result.outcome.term", "X = K", "X = Y", "X = (X or '') + 'w'"],
    [
        "self.b = X.position",
        "self.b = X.sources",
        "X += I",
        "self.a += X == result.outcome",
        "log.debug(f'{X:>4}')",
        "self.b = X.kind",
        "self.b = X[0]",
        "X = copy.deepcopy(Y)",
    ],
    ["(X is None)", "(X == Y)", "getattr(X, 'position', 0)", "hasattr(X, 'counters')"],
)
TALLY = (
    ["[0] * 4", "dict.fromkeys(range(4), 0)", "[0] * 7", "dict.fromkeys(range(7), 0)"],
    ["X[self.run] += N", "X[0] += N", "X[result.won] = Y[0] + N"],
    ["X[0] = result.outcome.sources", "X = Y", "X = Y.copy()", "X[0] = Y[1]", "X[1] -= Y[0]"],
    ["0", "(X[0] is None)", "(X[0] == 2)"],
)


def source(luck):
    """A module with a class `S`. Its `run` is the losses in a row, and `a` and `b` are numbers."""
    one = luck.choice
    starts, safe, unsafe, reads = one([NUMBER, SEQUENCE, MAP, TALLY] * 2 + [SET, VALUE])
    start = one(starts)

    def filled(form, names):
        parts = dict(zip("XY", luck.sample(names, 2), strict=True), K=one(KEYS))
        form = re.sub(r"\bI\b", lambda _: one(ITEMS), form)
        return re.sub(r"\b[XYNK]\b", lambda name: parts.get(name[0]) or one(NUMBERS), form)

    own, numbers = ["self.x", "self.y"], ["self.a", "self.b"]
    forms = [(one(safe), own) for _ in range(luck.randint(1, 3))]
    forms += [(one(unsafe), own) for _ in range(luck.randint(0, 2))]
    forms += [(one(NUMBER[1]), numbers) for _ in range(luck.randint(0, 2))]
    luck.shuffle(forms)
    changed = "\n        ".join(f"if {one(WHEN)}: {filled(*form)}" for form in forms)
    extra = one(["0", "len(self.spare) % 2", filled(one(reads), own), "(self.b is None)"])
    # A stake that drifts makes every state new, so that only traces are used twice.
    stake = one(["1", "1", "1 + self.run", "self.share"])
    drift = "self.share *= 1.03 if result.lost else 0.98" if "share" in stake else ""
    return f"""import copy{PRELUDE}
class S(Strategy):
    def __init__(self):
        self.run, self.a, self.b, self.spare, self.share = 0, 0, 0, [], 1.0
        self.x, self.y = {start}, {one([start, start, one(starts)])}
    def bet(self, view):
        extra = {extra} if {one(["True", "self.run == 3", "view.round > 4"])} else 0
        return Bet({one(Race.wagers)!r}, {stake} + extra)
    def update(self, result):
        self.run = min(self.run + 1, 6) if result.lost else 0
        {drift}
        {changed}
"""


def random_class(luck, fails_at_once):
    """A class and its source. One that `fails_at_once` would test little, so it is drawn again."""
    while fails_at_once(kind := load(text := source(luck))):
        continue
    return kind, text
