"""The table in NumPy columns, so that a whole crowd finds its rows at once."""

from typing import Any

import numpy as np

from houseedge.engines.table.layout import Array
from houseedge.engines.table.tabulator import Row, Tabulator
from houseedge.shapes import floats

UNKNOWN = 0
"""In place of a row's number: it has not been made. This row fits no balance."""
_VALUES_A_UNIT = 12
_NARROW = 2**58
_AMOUNTS = ("low", "high", "staked", "win", "at_stake")


class Columns:
    """Named arrays of one length that grow at the end. They may be longer than `size`."""

    def __init__(self, **kinds: Any) -> None:
        self.size = 0
        self.arrays = {name: np.zeros(64, kind) for name, kind in kinds.items()}

    def __getitem__(self, name: str) -> Array:
        return self.arrays[name]

    def extend(self, entries: list[tuple[Any, ...]]) -> None:
        if not entries:
            return
        start, self.size = self.size, self.size + len(entries)
        for name, values in zip(self.arrays, zip(*entries, strict=True), strict=True):
            if self.size > len(self.arrays[name]):
                self.arrays[name] = np.resize(self.arrays[name], 2 * self.size)
            self.arrays[name][start : self.size] = values

    def widen(self) -> None:
        for name in self.arrays.keys() & _AMOUNTS:
            self.arrays[name] = self.arrays[name].astype(object)


class Rows:
    """`made` measures the Python work done on the table: one for each row and each edge, or
    more for a strategy whose memory is large."""

    def __init__(self, table: Tabulator) -> None:
        self.table = table
        self.made = 0
        self.wide = False
        """Whether amounts have outgrown int64, and are held as Python integers."""
        self.largest_multiple = 1
        self.reads_round = False
        self.nodes = Columns(at_stake=int, play_out=int, first_row=int, usual_stake=float)
        self.rows = Columns(
            low=int, high=int, open_ended=bool, next_row=int, staked=int, ending=int,
            all_in=bool, rolls=float, first_edge=int, edges=int,
        )  # fmt: skip
        self.edges = Columns(chance=float, win=int, target=int)
        self.rows.extend([(1, 0, False, UNKNOWN, 0, 0, False, 0.0, 0, 0)])
        self._numbers: dict[Row, int] = {}
        self._by_balance: dict[tuple[int, int], int] = {}
        self._enter([])

    def widen(self) -> None:
        if not self.wide:
            self.wide = True
            for columns in (self.nodes, self.rows, self.edges):
                columns.widen()

    def find(self, nodes: Array, balances: Array, round: int, mass: Array, most: float) -> Array:
        """Each situation's row. At most `most` is added to `made`, for the likeliest first."""
        found = self._known(nodes, balances)
        missing = np.flatnonzero(found == UNKNOWN)
        if not len(missing):
            return found
        if 3 * len(missing) > most and not self.reads_round:
            missing = missing[np.argsort(-mass[missing], kind="stable")]
        numbers = self._ask(nodes[missing].tolist(), balances[missing].tolist(), round, most)
        asked, rest = missing[: len(numbers)], missing[len(numbers) :]
        found[asked] = numbers
        found[rest] = self._known(nodes[rest], balances[rest])
        return found

    def _known(self, nodes: Array, balances: Array) -> Array:
        rows, spendable = self.rows, self.table.setup.rules.credit
        found = self.nodes["first_row"][nodes]
        if spendable is not None:
            looking = np.flatnonzero(~self._fits(found, balances + spendable))
            while len(looking := looking[found[looking] != UNKNOWN]):
                found[looking] = rows["next_row"][found[looking]]
                looking = looking[~self._fits(found[looking], balances[looking] + spendable)]
        if self._by_balance:
            missing = np.flatnonzero(found == UNKNOWN)
            keys = zip(nodes[missing].tolist(), balances[missing].tolist(), strict=True)
            found[missing] = [self._by_balance.get(key, UNKNOWN) for key in keys]
        return found

    def _fits(self, numbers: Array, spendable: Array) -> Array:
        rows = self.rows
        under = rows["open_ended"][numbers] | (spendable < rows["high"][numbers])
        fits: Array = under & (rows["low"][numbers] <= spendable)
        return fits

    def _ask(self, nodes: list[int], balances: list[int], round: int, most: float) -> list[int]:
        credit, limit = self.table.setup.rules.credit, self.made + most
        numbers: list[int] = []
        new: list[Row] = []
        row = None
        for node, balance in zip(nodes, balances, strict=True):
            if (
                row is not None
                and row.key[:2] == (node, None)
                and (credit is None or row.low <= balance + credit < (row.high or np.inf))
            ):
                numbers.append(numbers[-1])
                continue
            if self.made >= limit:
                break
            handled = self.table.values_handled
            row = self.table.row(node, balance, round)
            if row not in self._numbers:
                if row.faulty or any(target < 0 for _, target in row.edges):
                    raise Faulty(node, balance, round)
                self._numbers[row] = self.rows.size + len(new)
                copying = (self.table.values_handled - handled) // _VALUES_A_UNIT
                self.made += max(1 + len(row.edges), copying)
                new.append(row)
            numbers.append(self._numbers[row])
        self._enter(new)
        return numbers

    def _enter(self, new: list[Row]) -> None:
        nodes = self.table.nodes[self.nodes.size :]
        amounts = [node.at_stake for node in nodes]
        rows = []
        edges: list[tuple[float, int, int]] = []
        for row in new:
            first = self.edges.size + len(edges)
            rolls, moves = self._moves(row)
            edges += moves
            if row.all_in:
                self.largest_multiple = max(self.largest_multiple, *(abs(w) for w, _ in row.edges))
            amounts += (row.low, row.high or 0, row.staked)
            span = (row.low, row.high or 0, row.high is None, UNKNOWN)
            play = (row.staked, row.ending or 0, row.all_in, rolls)
            rows.append((*span, *play, first, len(moves)))
        if max(map(abs, amounts + [win for _, win, _ in edges]), default=0) > _NARROW:
            self.widen()
        self.nodes.extend([(node.at_stake, node.play_out, UNKNOWN, np.nan) for node in nodes])
        self.rows.extend(rows)
        self.edges.extend(edges)
        for row in new:
            self._link(row, self._numbers[row])

    def _moves(self, row: Row) -> tuple[float, list[tuple[float, int, int]]]:
        """The expected number of rolls that a row takes, and each chance, win and next node."""
        if row.split is None:
            return 0.0, [(1.0, 0, 0)]  # the player leaves with nothing standing, as at node 0
        node, weighted = row.key[0], list(zip(row.split.weights, row.edges, strict=True))
        if self.table.nodes[node].strategy is None:
            # In a play-out, rolls that change nothing only take time.
            weighted = [each for each in weighted if each[1] != (0, node)] or weighted
        total = sum(weight for weight, _ in weighted)
        return row.split.chances.total / total, [(w / total, *edge) for w, edge in weighted]

    def _link(self, row: Row, number: int) -> None:
        node, balance, round = row.key
        if round is not None:
            self.reads_round = True
        elif balance is not None:
            self._by_balance[node, balance] = number
        else:
            first, following = self.nodes["first_row"], self.rows["next_row"]
            if first[node] == UNKNOWN or row.high is None:
                following[number], first[node] = first[node], number
            else:
                following[number], following[first[node]] = following[first[node]], number
        # A node not yet played is guessed to stake what the node before it did.
        usual = self.nodes["usual_stake"]
        usual[node] = 0 if balance is not None else float(row.high or max(row.staked, 0))
        for _, target in row.edges:
            if np.isnan(usual[target]):
                usual[target] = usual[node]

    def largest_stake(self) -> float:
        """The most that any round can stake, if the table is complete; else infinity."""
        numbers = self.nodes["first_row"][: self.nodes.size]
        if self.table.setup.rules.credit is not None or (numbers == UNKNOWN).any():
            return np.inf
        return max(0.0, float(self.rows["staked"][numbers].max()))

    def usual_stakes(self, nodes: Array, nets: Array) -> Array:
        """A guess at the next stakes, without asking the strategy; 0 if they follow the balance."""
        rules = self.table.setup.rules
        stakes: Array = np.nan_to_num(self.nodes["usual_stake"][nodes])
        if rules.credit is not None:
            stakes = np.minimum(stakes, floats(nets) + float(rules.bankroll + rules.credit))
        return stakes


class Faulty(Exception):
    """The strategy raises an error at this node, balance and round."""
