"""Each operation is Python's own, and native code is made only where it pays.

`by_traces` holds native code to `loop` in every test of tracing.
"""

import ctypes
import gc
import math
import operator
import weakref
from fractions import Fraction
from itertools import product
from unittest import mock

import pytest
from llvmlite import binding, ir

from benchmarks.styles import RUNS
from houseedge import Bet, Strategy, simulate
from houseedge.engines.proxies.tape import MAX_INTEGER, Op, bits_of
from houseedge.engines.replays import ReplaySample
from houseedge.engines.table import hot_traces, native
from houseedge.engines.table.machine import INTEGER, Machine
from houseedge.engines.table.operations import result_of
from houseedge.inputs.setups import read_setup
from tests.support.compiled_ways import by_loop, by_traces
from tests.support.tables import already_tried

WHOLE = [0, 1, 2, 3, 7, 100, 2**31, 2**32 + 1, 2**53, 2**53 + 1, MAX_INTEGER - 1, MAX_INTEGER]
REAL = [0.0, 5e-324, 0.1, 0.3, 0.5, 1.0, 1.5, 2.5, 7.0, 1e15 + 0.5, 2.0**62, 1e300, math.inf]
ON_INTEGERS = {
    Op.ADD: operator.add,
    Op.SUBTRACT: operator.sub,
    Op.MULTIPLY: operator.mul,
    Op.FLOOR_DIVIDE: operator.floordiv,
    Op.MODULO: operator.mod,
    Op.AND: operator.and_,
    Op.OR: operator.or_,
    Op.XOR: operator.xor,
    Op.MIN: min,
    Op.MAX: max,
    Op.GCD: math.gcd,
    Op.LESS: operator.lt,
    Op.AT_MOST: operator.le,
    Op.TO_FLOAT: lambda x, _: float(x) if abs(x) <= 2**53 else math.nan,
}
ON_FLOATS = {
    Op.FLOAT_ADD: operator.add,
    Op.FLOAT_SUBTRACT: operator.sub,
    Op.FLOAT_MULTIPLY: operator.mul,
    Op.FLOAT_DIVIDE: operator.truediv,
    Op.FLOAT_FLOOR_DIVIDE: operator.floordiv,
    Op.FLOAT_MODULO: operator.mod,
    Op.FLOAT_MIN: min,
    Op.FLOAT_MAX: max,
    Op.FLOAT_EQUAL: operator.eq,
    Op.ABSOLUTE: lambda x, _: abs(x),
    Op.NEAREST: lambda x, _: round(x, 0),
    Op.ROOT: lambda x, _: math.sqrt(x) if x >= 0 else math.nan,
    Op.FLOOR: lambda x, _: math.floor(x) if math.isfinite(x) else math.nan,
}


def on_pairs(op, pairs):
    """The bits of each result, or None where the operation gives up."""
    module = ir.Module()
    function = ir.Function(module, ir.FunctionType(INTEGER, [INTEGER.as_pointer()]), "one")
    builder, given_up = ir.IRBuilder(function.append_basic_block()), function.append_basic_block()
    m = Machine(builder, function.args[0], None, given_up)
    m.store(2, result_of(m, op, m.load(0), m.load(1)))
    builder.ret(INTEGER(1))
    ir.IRBuilder(given_up).ret(INTEGER(0))
    machine = native._this_machine()
    with binding.create_mcjit_compiler(binding.parse_assembly(str(module)), machine) as loader:
        run = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(loader.get_function_address("one"))
        registers = [(ctypes.c_int64 * 3)(bits_of(x), bits_of(y)) for x, y in pairs]
        return [each[2] if run(each) else None for each in registers]


@pytest.mark.parametrize("op", [*ON_INTEGERS, *ON_FLOATS], ids=lambda op: op.name)
def test_an_operation_gives_pythons_bits_or_gives_up_where_no_register_holds_them(op):
    values = WHOLE if op in ON_INTEGERS else REAL
    divides = op.name.endswith(("DIVIDE", "MODULO"))
    pairs = [
        (x, y) for x, y in product([*values, *(-v for v in values)], repeat=2) if y or not divides
    ]
    for pair, found in zip(pairs, on_pairs(op, pairs), strict=True):
        truth = (ON_INTEGERS | ON_FLOATS)[op](*pair)
        held = not math.isnan(truth) if type(truth) is float else abs(truth) <= MAX_INTEGER
        assert found == (bits_of(truth) if held else None), pair


def test_what_a_product_loses_is_exact():
    lost = float(Fraction(0.1) * Fraction(0.3) - Fraction(0.1 * 0.3))
    assert on_pairs(Op.PRODUCT_ERROR, [(0.1, 0.3)]) == [bits_of(lost)] != [0]


@pytest.fixture
def made(monkeypatch):
    """A weak reference to each piece of native code."""
    references = []

    def noted(*arguments):
        references.append(weakref.ref(code := native.NativeCode(*arguments)))
        return code

    monkeypatch.setattr(hot_traces, "NativeCode", noted)
    return references


@pytest.mark.parametrize(
    ("name", "limits"),
    [
        ("OnSchedule", {"stop_win": 3, "stop_loss": 4}),
        ("Cancellation", {"bankroll": 12}),
        ("Cancellation", {"bankroll": 2**51}),
        ("Presser", {"bankroll": 4, "stop_win": 5}),
    ],
)
def test_a_run_of_native_rounds_stops_at_each_limit(name, limits, made):
    setup = read_setup(RUNS[name]["game"], RUNS[name]["strategy"], {"rounds": 12, **limits})
    assert by_traces(setup, 60, most_instructions=500) == by_loop(setup, 60)
    assert made


def test_a_session_that_outlasts_several_pauses_meets_new_branches_on_the_way(made):
    class Laps(Strategy):
        lap = 0

        def bet(self, view):
            return Bet("heads", 3 if self.lap > 1_200_000 else 2 if self.lap > 600_000 else 1)

        def update(self, result):
            self.lap += 1

    options = {"rounds": 1_800_001, "bankroll": 10**6, "measure": ["lap"], "engine": "table"}
    with mock.patch.object(ReplaySample, "agrees_with_loop", return_value=True):
        run = simulate("coin", Laps, sessions=2, seed=1, **options)
    assert (run.mean_staked, run.measures["lap"]) == (600_001 + 5 * 600_000, 1_800_001)
    assert made


def test_only_a_long_run_is_compiled_and_its_code_goes_with_it(made, monkeypatch):
    def play(sessions, workers):
        return simulate(**RUNS["OnSchedule"], sessions=sessions, seed=1, workers=workers).to_dict()

    assert play(1_000, 1)["engine"] == "table"
    assert not made
    with already_tried():
        compiled = play(50_000, 2)
        gc.collect()
        assert made
        assert not any(code() for code in made)
        monkeypatch.setattr(hot_traces, "COST_TO_START", math.inf)
        assert play(50_000, 1) == compiled
