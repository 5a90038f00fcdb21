"""Joins traces into one program for the kernel.

The traces of a node and phase form a tree. They share their instructions as far as their guards
agree, and a guard that fails jumps to the trace that goes on from there. A term is computed only
where a guard or a result first needs it.
"""

from bisect import bisect
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from houseedge.engines.proxies.tape import MAX_INTEGER, CannotFollow, Guard, Op
from houseedge.engines.proxies.traced import term_of
from houseedge.engines.table.hashing import SLOT_VALUE, HashTable
from houseedge.engines.table.indexing import Tickets
from houseedge.engines.table.operations import GUARDS
from houseedge.engines.table.sessions import KernelRules, kernel_rules
from houseedge.engines.tabulator.arrays import GrowingArray
from houseedge.engines.tabulator.registers import CONSTANTS, MAX_VALUES, MEMORY, SCRATCH
from houseedge.engines.tabulator.tracing import Phase, Trace, Tracer
from houseedge.stats.columns import Array

BETS_STAND, FIRST_GROUP, TICKETS = range(len(Phase), len(Phase) + 3)
"""A node's columns, after the place where each phase's tree begins."""
NATIVE = TICKETS + 1
"""From this column on, the address of each phase's native code, or 0."""
NODE_WIDTH = NATIVE + len(Phase)

Instruction = tuple[Op, int, int, int]
"""The operation; the register for its result, or a guard's jump; and two operands' registers."""
_ENDS = {Phase.BET: Op.PLACED, Phase.MEASURE: Op.MEASURED}
_TESTS = {comparison: guard for guard, comparison in GUARDS.items()}


class Code(NamedTuple):
    """All that the kernel reads. Instruction 0 is MISSING, so a jump of 0 asks for a trace."""

    instructions: Array
    nodes: Array
    tables: Array
    groups: Array
    ends: Array
    slots: Array
    """Where a SWITCH goes, by its place and the value that it met."""
    rules: KernelRules


class Branch(NamedTuple):
    """The instructions that one trace added to its tree, from `start` to `end` inclusive."""

    number: int
    tree: int
    """Its place in the nodes."""
    start: int
    end: int
    counter: int
    """The register in which the interpreter counts its visits."""
    parent: int = -1
    guard: int = 0
    value: int | None = None
    """With `guard`, the jump from its parent."""

    @property
    def size(self) -> int:
        return self.end + 1 - self.start


class OutOfRange(Exception):
    """A trace needs a number that no register holds, or more registers than there are."""


class Program:
    def __init__(self, tracer: Tracer) -> None:
        self.registers = GrowingArray(np.int64)
        self.registers.extend(np.zeros(CONSTANTS, np.int64))
        self.instructions: list[Instruction] = [(Op.MISSING, 0, 0, 0)]
        self.jumps: dict[tuple[int, int | None], int] = {}
        """By a guard's place and, for a SWITCH, the value."""
        self.branches: list[Branch] = []
        self._counters, self._lengths = GrowingArray(np.int64), GrowingArray(np.int64)
        self._tracer, self.rules = tracer, kernel_rules(tracer.setup.rules)
        self._code, self._nodes = GrowingArray(np.int32), GrowingArray(np.int64)
        self._code.extend(self.instructions[0])
        self._tables, self._tickets = GrowingArray(np.int64), Tickets()
        self._places: dict[Any, int] = {}
        self._cases = HashTable()
        self._add_nodes()

    def code(self, copy: bool = False) -> Code:
        """Unless copied, the arrays change when the program next grows."""
        parts = self._code, self._nodes, self._tables, self._tickets.groups, self._tickets.ends
        live = [*(part.array[: part.size] for part in parts), self._cases.slots]
        return Code._make([*(array.copy() if copy else array for array in live), self.rules])

    def add(self, node: int, phase: Phase, trace: Trace) -> None:
        """Raises `CannotFollow` unless the trace branches off the tree as a new one must."""
        self._add_nodes()
        entry = node * NODE_WIDTH + phase
        path = _Path(self, trace, int(self._nodes.array[entry]))
        path.finish(_ENDS.get(phase, Op.SETTLED))
        start, counter = len(self.instructions), self.registers.extend([0])
        path.new.insert(-1, (Op.ADD, counter, counter, self.constant(1)))
        self.instructions += path.new
        self._code.extend([number for instruction in path.new for number in instruction])
        self._add_branch(entry, start, counter, path.branch)
        if path.branch is None:
            self._nodes.array[entry] = start
            return
        self.jumps[path.branch] = start
        place, value = path.branch
        if value is None:
            self._code.array[4 * place + 1] = start
        else:
            self._cases.slot(place, value, 0)[SLOT_VALUE] = start

    def column(self, node: int, column: int) -> int:
        return int(self._nodes.array[node * NODE_WIDTH + column])

    def use_native(self, address: int, trees: Iterable[int]) -> None:
        for tree in trees:
            self._nodes.array[NATIVE + tree] = address

    def take_counts(self, registers: Array) -> Array:
        """How many instructions were interpreted on the way to each trace's end, since last asked.

        The registers may be an older copy, which lacks the latest traces.
        """
        known = self._counters.array[: len(self.branches)]
        counters = known[: np.searchsorted(known, len(registers))]
        visits, registers[counters] = registers[counters], 0
        work: Array = visits * self._lengths.array[: len(visits)]
        return work

    def constant(self, bits: int) -> int:
        """The register that holds it."""
        if bits not in self._places:
            self._places[bits] = self.registers.extend([bits])
        return self._places[bits]

    def table(self, numbers: tuple[int, ...]) -> int:
        """The register that says where it begins."""
        if numbers not in self._places:
            self._places[numbers] = self.constant(self._tables.extend(numbers))
        return self._places[numbers]

    def _add_branch(
        self, tree: int, start: int, counter: int, jump: tuple[int, int | None] | None
    ) -> None:
        branch = Branch(len(self.branches), tree, start, len(self.instructions) - 1, counter)
        length = branch.size
        if jump:
            guard, value = jump
            parent = self.branches[bisect(self.branches, guard, key=lambda b: b.start) - 1]
            branch = branch._replace(parent=parent.number, guard=guard, value=value)
            length += self._lengths.array[parent.number] - (parent.end - guard)
        self._counters.extend([counter])
        self._lengths.extend([length])
        self.branches.append(branch)  # last, as other threads go by this list's length

    def _add_nodes(self) -> None:
        for node in self._tracer.nodes[self._nodes.size // NODE_WIDTH :]:
            rolls = self._tracer.rolls(node)
            tickets, first = self._tickets.of(rolls) if rolls else (0, 0)
            no_code = [0] * len(Phase)
            self._nodes.extend([*no_code, node.bets_stand, first, tickets, *no_code])


class _Path:
    """Follows a trace down the tree until it leaves it. The instructions after that are `new`."""

    def __init__(self, program: Program, trace: Trace, start: int) -> None:
        self.new: list[Instruction] = []
        self.branch: tuple[int, int | None] | None = None
        self._program, self._trace, self._tape = program, trace, trace.tape
        self._place = start
        """In the tree, or 0 once the trace has left it."""
        self._registers: dict[int, int] = {}
        self._free = SCRATCH
        for guard in self._tape.guards:
            self._guard(guard)
        if self._place:
            raise CannotFollow

    def finish(self, end: Op) -> None:
        trace = self._trace
        if max(trace.stores, default=0) >= MEMORY + MAX_VALUES:
            raise OutOfRange
        for term, (op, _, _) in enumerate(self._tape.terms):
            if op is Op.FLOOR:  # even if unused: Python raises an error at infinity
                self._register(term)
        sources = {place: self._held(value) for place, value in trace.stores.items()}
        moves = {place: source for place, source in sources.items() if place != source}
        amount = self._held(trace.amount)
        if amount in moves:
            amount = self._computed(Op.MOVE, amount, 0)
        # The moves are made in ascending order, so a source below its target is saved first.
        for place, source in moves.items():
            if source < place and source in moves:
                moves[place] = self._computed(Op.MOVE, source, 0)
        self.new += [(Op.MOVE, place, moves[place], 0) for place in sorted(moves)]
        self.new.append((end, trace.ending, amount, trace.target))

    def _held(self, value: Any) -> int:
        return self._register(term_of(value, self._tape))

    def _register(self, term: int) -> int:
        if term not in self._registers:
            op, a, b = self._tape.terms[term]
            if op is Op.REGISTER:
                register = a
            elif op is Op.CONSTANT:
                if not b and abs(a) > MAX_INTEGER:
                    raise OutOfRange
                register = self._program.constant(a)
            elif op is Op.LOOK_UP:
                register = self._computed(op, self._register(a), self._program.table(b))
            else:
                first = self._register(a)
                register = self._computed(op, first, first if b is None else self._register(b))
            self._registers[term] = register
        return self._registers[term]

    def _computed(self, op: Op, a: int, b: int) -> int:
        register, self._free = self._free, self._free + 1
        if self._free > CONSTANTS:
            raise OutOfRange
        self._put((op, register, a, b))
        return register

    def _put(self, instruction: Instruction) -> None:
        if not self._place:
            self.new.append(instruction)
        elif self._program.instructions[self._place] == instruction:
            self._place += 1
        else:
            raise CannotFollow

    def _guard(self, guard: Guard) -> None:
        value = None if guard.truth_only else guard.value
        if value is None:
            test, opposite = self._tests(guard.term)
            mine, other = (test, opposite) if guard.value else (opposite, test)
            leaves = self._program.instructions[self._place] == other
        else:
            if not -(2**63) <= value < 2**63:
                raise OutOfRange
            mine = Op.SWITCH, 0, self._register(guard.term), self._program.constant(value)
            there = self._program.instructions[self._place]
            leaves = there[:3] == mine[:3] and there != mine
        if not leaves:
            self._put(mine)
            return
        branch = self._place, value
        self._place = self._program.jumps.get(branch, 0)
        self.branch = branch

    def _tests(self, term: int) -> tuple[Instruction, Instruction]:
        """The guard that goes straight on if the term is true, and the one for false."""
        op, a, b = self._tape.terms[term]
        if op in _TESTS:
            test, a, b = _TESTS[op], self._register(a), self._register(b)
        else:
            test, a, b = Op.IF_UNEQUAL, self._register(term), self._program.constant(0)
        if test in (Op.IF_LESS, Op.IF_AT_MOST):
            return (test, 0, a, b), (Op.IF_AT_MOST if test is Op.IF_LESS else Op.IF_LESS, 0, b, a)
        return (test, 0, a, b), (Op.IF_EQUAL if test is Op.IF_UNEQUAL else Op.IF_UNEQUAL, 0, a, b)
