"""Only what is shown to be pure is tabulated, and whatever runs gives `loop`'s sessions."""

import importlib.util
import re
import sys
import textwrap

import pytest

from houseedge import Bet, InputError, Strategy, StrategyError, exact, simulate
from houseedge.engines.independence import Independence
from tests.support.tables import already_tried

PRELUDE = """
import collections, copy, dataclasses, enum, functools, itertools, math, random, time, typing
from fractions import Fraction
import attrs, numpy as np
from houseedge import Bet, Strategy
"""


def strategy(stake, update="pass", top="", body="", init="self.n = 0"):
    return f"""{top}
class S(Strategy):
    {body}
    def __init__(self):
        {init}
    def bet(self, view):
        return Bet("red", {stake})
    def update(self, result):
        {update}
"""


STEP = "self.n = min(self.n + 1, 3) if result.lost else 0"
RARE = "if result.outcome.name == '00' and result.stake == 4: "
COUNTER = (
    "def make():\n n = 0\n def more():\n  nonlocal n\n  n += 1\n  return n % 3 + 1\n return more"
)
HIDDEN = {
    "global": strategy("N % 3 + 1", "global N; N += 1", top="N = 0"),
    "global list": strategy("len(SEEN) % 3 + 1", "SEEN.append(1)", top="SEEN = []"),
    "rarely changed": strategy(
        "BOX[0] + self.n", f"{STEP}\n        {RARE}BOX[0] += 1", "BOX = [1]"
    ),
    "class attribute": strategy("S.k % 3 + 1", "S.k += 1", body="k = 0"),
    "through type": strategy("self.k % 3 + 1", "type(self).k += 1", body="k = 0"),
    "class list": strategy("len(S.all) % 3 + 1", "S.all.append(1)", body="all = []"),
    "closure": strategy("more()", top=f"{COUNTER}\nmore = make()"),
    "stored function": strategy("self.f()", top=COUNTER, init="self.f = make()"),
    "mutable default": strategy("f()", top="def f(s=[]):\n s.append(1)\n return len(s) % 3 + 1"),
    "function attribute": strategy("f.k % 3 + 1", "f.k += 1", top="def f(): pass\nf.k = 0"),
    "global iterator": strategy("next(C)", top="C = itertools.cycle([1, 2, 3])"),
    "own iterator": strategy("next(self.c, 1)", init="self.c = iter([1, 2, 3])"),
    "global array": strategy("int(A[0]) % 3 + 1", "A[0] += 1", top="A = np.zeros(1)"),
    "global object": strategy("B.k % 3 + 1", "B.k += 1", top="class K: k = 0\nB = K()"),
    "alias of a global": strategy(
        "len(L) % 3 + 1", "self.l.append(1); self.l = L", top="L = []", init="self.l = []"
    ),
    "random": strategy("random.randint(1, 3)", top="random.seed(1)"),
    "imported name": strategy("choice([1, 2])", top="from random import choice\nrandom.seed(1)"),
    "numpy.random": strategy("np.random.randint(1, 3)", top="np.random.seed(1)"),
    "own generator": strategy("self.r.randint(1, 3)", init="self.r = random.Random(1)"),
    "clock": strategy("1 + (time.time() < 0)"),
    "view.rng": strategy("view.rng.randint(1, 3)"),
    "swallowed rng": strategy(
        "f(view)", top="def f(v):\n try: return v.rng.randint(1, 3)\n except: return 1"
    ),
    "kept result": strategy(
        "1 if self.r is None else self.r.stake", "self.r = result", init="self.r = None"
    ),
    "history": strategy(
        "1 + len(set(self.h)) % 2", "self.h.append(result.outcome)", init="self.h = []"
    ),
    "cached method": strategy(
        "self.first() if self.n > 1 else 1",
        STEP,
        body="first = functools.cache(lambda self: self.n)",
    ),
    "list from a cache": strategy(
        "len(f(1)) % 3 + 1", "f(1).append(1)", top="@functools.cache\ndef f(n): return []"
    ),
    "list from a limited cache, changed at once": strategy(
        "f(n=1).append(1) or len(f(n=1)) % 3 + 1",
        top="@functools.lru_cache(4, typed=True)\ndef f(n): return []",
    ),
    "popped set": strategy("self.s.add(n := self.s.pop()) or n", init="self.s = {1, 2, 3}"),
    "popped global set": strategy("P.add(n := P.pop()) or n", top="P = {1, 2, 3}"),
    "order of a changing set": strategy(
        "next(iter(self.s))", "self.s ^= {9 if result.won else 17}", init="self.s = {1}"
    ),
    "set given away": strategy(
        "f(self.s)", "self.s ^= {9}", top="def f(s): return [*s][0]", init="self.s = {1}"
    ),
    "generator made in play": strategy(
        "next(self.g) if self.g else 1",
        "self.g = self.g if result.won else (n for n in itertools.count(1))",
        init="self.g = None",
    ),
    "iterator of an imported class": strategy(
        "next(self.c) if self.c else 1",
        "self.c = self.c or cycle([1, 2])",
        top="from itertools import cycle",
        init="self.c = None",
    ),
    "subclass of an iterator": strategy(
        "next(C) % 3 + 1", top="class K(itertools.count): pass\nC = K()"
    ),
    "single dispatch": strategy(
        "f(1)",
        top="L = []\n@functools.singledispatch\ndef f(x): return L.append(1) or len(L) % 3 + 1",
    ),
    "default factory": strategy(
        "K().n",
        top=f"{COUNTER}\n@dataclasses.dataclass\nclass K:\n"
        " n: int = dataclasses.field(default_factory=make())",
    ),
    "special name": strategy("len(S.__all__) % 3 + 1", "S.__all__.append(1)", body="__all__ = []"),
    "shallow copies": strategy(
        "1 + self.l[0]",
        "self.l[0] = (self.l[0] + result.lost) % 3",
        body="def __deepcopy__(self, memo): return copy.copy(self)",
        init="self.l = [0]",
    ),
}
CARRIED_OVER = [
    name
    for name in HIDDEN
    if re.search("global|class |type|closure|default|function|from a|rarely|dispatch|special", name)
    and name not in ("iterator of an imported class", "alias of a global")
]
PURE = {
    "constant list": strategy("STEPS[self.n]", STEP, top="STEPS = [1, 3, 2, 6]"),
    "class constant": strategy("self.steps[self.n]", STEP, body="steps = {0: 1, 1: 2, 2: 5, 3: 9}"),
    "slots": strategy("2 ** self.n", STEP, body="__slots__ = ('n',)"),
    "math": strategy("math.ceil(1.5 ** self.n) * Fraction(1, 2)", STEP),
    "numpy": strategy("np.sqrt(A[self.n])", STEP, top="A = np.array([1, 4, 9, 16])"),
    "cached helper": strategy("f(self.n)", STEP, top="@functools.cache\ndef f(n): return n + 1"),
    "stored lambda": strategy("self.f(self.n)", STEP, init="self.n = 0; self.f = lambda n: n + 1"),
    "deque": strategy(
        "1 + sum(self.d)", "self.d.append(result.lost)", init="self.d = collections.deque(maxlen=3)"
    ),
    "aliased lists": strategy(
        "1 + self.b[0]",
        "self.a[0] = int(result.lost); self.b = self.a if result.won else list(self.a)",
        init="self.a = [0]; self.b = self.a",
    ),
    "enum": strategy(
        "self.m.value",
        "self.m = M.HOT if result.won else M.COLD",
        top="class M(enum.Enum):\n HOT = 2\n COLD = 1",
        init="self.m = M.COLD",
    ),
    "named tuple": strategy(
        "self.p.a",
        "self.p = P(1 + result.won)",
        top="class P(typing.NamedTuple):\n a: int",
        init="self.p = P(1)",
    ),
    "one, 1.0 and True": strategy(
        "{int: 1, float: 2, bool: 3}[type(self.n)]",
        "self.n = True if result.won else 1.0",
        init="self.n = 1",
    ),
    "annotated": strategy("self.stake", body="stake: int = 1"),
    "copied result": strategy("1 + self.n", "self.n = int(copy.copy(result).outcome.number > 9)"),
    "deep copy of a result": strategy(
        "1 + self.n", "self.n = int(copy.deepcopy(result).outcome.number > 9)"
    ),
    "deep copy of a view": strategy("1 + copy.deepcopy(view).round % 2"),
    "constant list from a cache": strategy(
        "f(2, by=3)[self.n]",
        STEP,
        top="@functools.lru_cache(typed=True)\ndef f(n, by): return [n, by, 5, 7]",
    ),
    "set whose order is not read": strategy(
        "1 + len(self.s) + (8 in self.s) + max([n // 8 for n in self.s], default=0)"
        " + any(n > 8 for n in self.s) + sum({n % 3 for n in self.s})",
        "self.s.clear() if result.won else self.s.add(result.outcome.number % 3 * 8)",
        init="self.s = set()",
    ),
    "constant set in a loop": strategy("[n for n in self.s][0]", init="self.s = {3, 1, 2}"),
    "same outcome": strategy(
        "1 + self.n",
        "self.n = int(self.o is result.outcome); self.o = result.outcome",
        init="self.n = 0; self.o = None",
    ),
    "equal but not the same": strategy(
        "1 + (self.t is T)",
        "self.t = T if result.won else tuple([1, 2])",
        top="T = (1, 2)",
        init="self.t = T",
    ),
    "swallowed read": strategy(
        "f(view)", top="def f(v):\n try: return v.balance // 40 + 1\n except: return 1"
    ),
}
for decorator in ("attrs.define", "dataclasses.dataclass", "dataclasses.dataclass(slots=True)"):
    PURE[decorator] = f"@{decorator}\n" + textwrap.dedent(f"""\
        class S(Strategy):
            n: int = 0
            def bet(self, view):
                return Bet("red", self.n + 1)
            def update(self, result):
                {STEP}
        """)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Simulates the class in a source, from a module loaded afresh."""

    def run(source, **options):
        (path := tmp_path / "mine.py").write_text(PRELUDE + source)
        spec = importlib.util.spec_from_file_location("mine", path)
        monkeypatch.setitem(sys.modules, "mine", importlib.util.module_from_spec(spec))
        spec.loader.exec_module(sys.modules["mine"])
        return simulate(
            strategy=sys.modules["mine"].S, sessions=150, seed=1, **{"rounds": 30} | options
        )

    return run


def sessions(run):
    return [run.session(number) for number in range(run.sessions)]


@pytest.mark.parametrize("name", HIDDEN)
def test_hidden_state_runs_on_loop_and_says_why(name, run, monkeypatch):
    monkeypatch.setattr(Independence, "check_alone", lambda *_: None)
    auto = run(HIDDEN[name])
    assert auto.engine == "loop"
    assert auto.engine_reason.startswith("S ")
    assert "replayed" not in auto.engine_reason, "inspection must find it, not the sample"
    with already_tried():
        assert sessions(auto) == sessions(run(HIDDEN[name], engine="loop"))


@pytest.mark.parametrize("name", PURE)
def test_pure_strategies_are_tabulated(name, run):
    auto = run(PURE[name], engine="table")
    assert auto.engine == "table", auto.engine_reason
    with already_tried():
        assert sessions(auto) == sessions(run(PURE[name], engine="loop"))


def test_the_sample_catches_what_inspection_cannot(run):
    assert "replayed" in run(strategy("view._balance // 4000 + 1")).engine_reason


@pytest.mark.parametrize("options", [{"rounds": 30}, {"rounds": "unlimited", "stop_win": 9}])
def test_exact_checks_even_the_rare_rows_against_the_class(options):
    class Peeks(Strategy):
        losses = 0

        def bet(self, view):
            return Bet("red", 1 + view._balance // 100 % 2 if self.losses == 12 else 1)

        def update(self, result):
            self.losses = 0 if result.won else min(self.losses + 1, 12)

    with pytest.raises(InputError, match="played a session differently"):
        exact(strategy=Peeks, bankroll=30, **options)


@pytest.mark.parametrize("name", CARRIED_OVER)
def test_state_that_carries_over_into_the_bets_is_refused(name, run):
    with pytest.raises(StrategyError, match="carries over"):
        run(HIDDEN[name], rounds=31, engine="loop")


def test_too_many_states_is_the_reason_given(run):
    assert "too many states" in run(HIDDEN["history"]).engine_reason


def test_a_share_of_the_balance_is_worth_its_many_rows():
    assert simulate(strategy="fixed-fraction", seed=1).engine == "table"


def test_a_forced_table_engine_refuses_with_the_cause(run):
    with pytest.raises(InputError, match="changes the global 'N'; use the loop engine"):
        run(HIDDEN["global"], engine="table")
