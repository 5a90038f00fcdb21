"""Turns chosen traces of a program into one function of machine code, through LLVM.

The function runs a tree, and returns what the end of its trace says. At a branch that was left
out, and where an operation gives up, it returns `LEFT_OUT` with the memory unchanged, and the
interpreter starts that tree again.

Given a last round, it does not return from an ordinary half round. It keeps the score, rolls, and
jumps to the next tree. Whatever could end a session is still returned to the kernel.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from llvmlite import binding, ir

from houseedge.engines.proxies.tape import Op
from houseedge.engines.table.machine import INTEGER, Machine, Value
from houseedge.engines.table.operations import GUARDS, drawn, holds, result_of
from houseedge.engines.table.program import FIRST_GROUP, NODE_WIDTH, TICKETS, Branch, Program
from houseedge.engines.tabulator.arrays import MAX_AMOUNT
from houseedge.engines.tabulator.registers import CONSTANTS, NET, OUTCOME, ROUND, SCRATCH
from houseedge.engines.tabulator.tracing import Phase

SIGNATURE = ir.FunctionType(
    ir.LiteralStructType([INTEGER] * 4),
    [INTEGER.as_pointer(), INTEGER.as_pointer(), ir.IntType(32).as_pointer(), *[INTEGER] * 3],
)
"""From the registers, tables, groups, tree, key for rolls and last round (or 0), to the amount,
ending, node and phase of the half round at which it stopped."""
LEFT_OUT = -1
"""In place of an ending."""
STAKED, PEAK, DRAWDOWN = range(SCRATCH, SCRATCH + 3)
"""Native code needs no scratch registers, so these hold the rest of the score while it runs."""
_ROLL = SCRATCH + 3
"""The next roll's bits. Drawn a round early, they are ready sooner after a mispredicted branch."""


class NativeCode:
    """The function at `address` can start at any of `trees`. It is freed with this object."""

    def __init__(self, program: Program, branches: Sequence[Branch]) -> None:
        module = ir.Module(context=ir.Context())
        _Emitter(program, ir.Function(module, SIGNATURE, "play"), branches)
        machine = _this_machine()
        # LLVM's shared context would keep each program's constants for good.
        with (
            binding.create_context() as context,
            binding.parse_assembly(str(module), context) as parsed,
            binding.create_pipeline_tuning_options() as options,
            binding.create_pass_builder(machine, options) as builder,
        ):
            parsed.triple, parsed.data_layout = machine.triple, str(machine.target_data)
            parsed.verify()
            _passes().run(parsed, builder)
            code = machine.emit_object(parsed)
        # A machine that has compiled holds far more memory than a new one.
        self._loader = binding.create_mcjit_compiler(binding.parse_assembly(""), _this_machine())
        self._loader.add_object_file(binding.ObjectFileRef.from_data(code))
        self._loader.finalize_object()
        self.address: int = self._loader.get_function_address("play")
        self.trees = {branch.tree for branch in branches}


@cache
def _passes() -> Any:
    """Made once, since llvmlite never frees a pass manager. More passes gain little."""
    passes = binding.create_new_module_pass_manager()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.add_instruction_combine_pass()
    return passes


def _this_machine() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system
        features = ""
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(binding.get_host_cpu_name(), features, opt=2, jit=True)


class _Emitter:
    """Each of the `branches` must come after its parent."""

    def __init__(self, program: Program, function: Any, branches: Sequence[Branch]) -> None:
        self._program, self._block = program, function.append_basic_block
        self._builder = builder = ir.IRBuilder(self._block())
        registers, tables, self._groups, tree, *rest = function.args
        registers.add_attribute("noalias")
        self._key, self._last = (Value(builder, each) for each in rest)
        self._m = Machine(builder, registers, tables, None)
        blocks = [self._block() for _ in branches]
        self._roots: dict[int, Any] = {}
        self._jumps: dict[int, dict[int | None, Any]] = defaultdict(dict)
        self._arrivals: dict[int, tuple[Any, Value]] = {}
        """For a tree that another leads to: the block between them, and the amount brought."""
        for branch, block in zip(branches, blocks, strict=True):
            if branch.parent < 0:
                self._roots[branch.tree] = block
            else:
                self._jumps[branch.guard][branch.value] = block
        # At SETTLE, the kernel has already used this round's roll.
        rolled = Value(builder, tree).remainder(NODE_WIDTH).equals(int(Phase.SETTLE)).bits()
        self._m.store(_ROLL, drawn(self._key, self._m.load(ROUND) + rolled))
        starts = builder.switch(tree, never := self._block())
        ir.IRBuilder(never).unreachable()
        left_out = {}
        for tree, block in self._roots.items():
            starts.add_case(tree, block)
            left_out[tree] = self._exit(self._m.integer(0), LEFT_OUT, *divmod(tree, NODE_WIDTH))
        scratch: dict[int, dict[int, Value]] = {}
        for branch, block in zip(branches, blocks, strict=True):
            self._scratch = scratch[branch.number] = dict(scratch.get(branch.parent, {}))
            self._m.given_up = left_out[branch.tree]
            builder.position_at_end(block)
            self._trace(branch)
            self._end(branch)
        for tree, (block, amount) in self._arrivals.items():
            builder.position_at_end(block)
            node, phase = divmod(tree, NODE_WIDTH)
            (self._before_bet if phase == Phase.BET else self._before_settling)(node, amount)
            builder.branch(self._roots[tree])

    def _trace(self, branch: Branch) -> None:
        m = self._m
        for place in range(branch.start, branch.end):
            op, to, a, b = self._program.instructions[place]
            if op is Op.SWITCH:
                cases = self._builder.switch(self._value(a).bits().raw, m.given_up)
                cases.add_case(self._value(b).raw, onward := self._block())
                for value, block in self._jumps[place].items():
                    cases.add_case(value, block)
                self._builder.position_at_end(onward)
            elif op in GUARDS:
                truth = holds(m, op, self._value(a), self._value(b))
                m.require(truth, self._jumps[place].get(None))
            elif to < SCRATCH:
                m.store(to, result_of(m, op, self._value(a), self._value(b)))
            elif to != branch.counter:
                self._scratch[to] = result_of(m, op, self._value(a), self._value(b))

    def _value(self, register: int) -> Value:
        if register >= CONSTANTS:
            return self._m.integer(int(self._program.registers.array[register]))
        return self._m.load(register) if register < SCRATCH else self._scratch[register]

    def _end(self, branch: Branch) -> None:
        _, ending, register, node = self._program.instructions[branch.end]
        amount, phase = self._value(register), branch.tree % NODE_WIDTH
        tree = node * NODE_WIDTH + (Phase.SETTLE if phase == Phase.BET else Phase.BET)
        rolls = self._program.column(node, TICKETS) > 0
        if ending or phase > Phase.SETTLE or tree not in self._roots or not rolls:
            self._builder.branch(self._exit(amount, ending, node, phase))
            return
        if tree not in self._arrivals:
            with self._builder.goto_block(block := self._block()):
                self._arrivals[tree] = block, Value(self._builder, self._builder.phi(INTEGER))
        block, brought = self._arrivals[tree]
        brought.raw.add_incoming(amount.raw, self._builder.block)
        self._builder.branch(block)

    def _exit(self, amount: Value, *rest: int) -> Any:
        """A block that returns these."""
        builder = ir.IRBuilder(self._block())
        result = SIGNATURE.return_type([0, *map(int, rest)])
        builder.ret(builder.insert_value(result, amount.raw, 0))
        return builder.block

    def _before_settling(self, node: int, stake: Value) -> None:
        """As `with_stake` and `group_drawn`."""
        m, builder, wide = self._m, self._builder, ir.IntType(128)
        m.given_up = self._exit(stake, 0, node, Phase.BET)
        round, staked = m.load(ROUND), m.load(STAKED) + stake
        m.require(round <= self._last)
        m.require(staked.within(MAX_AMOUNT))
        m.store(STAKED, staked)
        tickets, first = (self._program.column(node, each) for each in (TICKETS, FIRST_GROUP))
        product = builder.mul(builder.zext(m.load(_ROLL).raw, wide), wide(tickets))
        ticket = Value(builder, builder.trunc(builder.lshr(product, wide(64)), INTEGER))
        group = builder.load(builder.gep(self._groups, [(ticket + first).raw]))
        m.store(_ROLL, drawn(self._key, round + 1))
        m.store(OUTCOME, Value(builder, group).bits())

    def _before_bet(self, node: int, won: Value) -> None:
        """As `after_round`, while the net is clear of every limit."""
        m, limits = self._m, self._program.rules.limits
        m.given_up = self._exit(won, 0, node, Phase.SETTLE)
        round, net, peak = m.load(ROUND), m.load(NET) + won, m.load(PEAK)
        m.require(round < self._last)
        m.require(net >= max(limits.ruin_below, 1 - limits.stop_loss, -MAX_AMOUNT))
        m.require(net < min(limits.stop_win, MAX_AMOUNT))
        peak, drawdown = (net > peak).choose(net, peak), m.load(DRAWDOWN)
        m.store(DRAWDOWN, (peak - net > drawdown).choose(peak - net, drawdown))
        m.store(PEAK, peak)
        m.store(NET, net)
        m.store(ROUND, round + 1)
