"""Finds the table's rows for a whole distribution at once, and makes those that are missing.

`check_table` then compares the table with the real class, on sessions steered into its rare rows.
"""

import random
from itertools import count

import attrs
import numpy as np

from agents.rules import ending_after
from agents.strategy_calls import StrategyError
from agents.streams import chances_of
from games.errors import HouseEdgeError
from games.money import show, to_credits
from games.settlement import settle
from houseedge.engines.loop import Loop
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.tabulator.arrays import MAX_AMOUNT, NO_ROW, TableArrays
from houseedge.engines.tabulator.tabulating import FAULT, Row, Tabulator
from houseedge.stats.columns import Array, floats

_VALUES_A_UNIT = 12


class Rows(TableArrays):
    """`made` measures the Python work done on the table: one for each row and each edge, or
    more for a strategy whose memory is large."""

    def __init__(self, table: Tabulator) -> None:
        super().__init__(table)
        self.made = 0
        self.largest_multiple = 1
        self.reads_round = False
        self.max_lost = np.inf
        """If more probability than this would be left without rows, none are made."""
        self._by_balance: dict[tuple[int, int], int] = {}
        self.update()

    def find(self, nodes: Array, balances: Array, round: int, mass: Array, most: float) -> Array:
        """Each situation's row. At most `most` is added to `made`, for the likeliest first."""
        found = self._known(nodes, balances)
        missing = np.flatnonzero(found == NO_ROW)
        if not len(missing) or self._lost(nodes[missing], mass[missing], most) > self.max_lost:
            return found
        if 3 * len(missing) > most and not self.reads_round:
            missing = missing[np.argsort(-mass[missing], kind="stable")]
        numbers = self._ask(nodes[missing].tolist(), balances[missing].tolist(), round, most)
        asked, rest = missing[: len(numbers)], missing[len(numbers) :]
        found[asked] = numbers
        found[rest] = self._known(nodes[rest], balances[rest])
        return found

    def _lost(self, nodes: Array, mass: Array, most: float) -> float:
        """The probability at nodes that cannot be afforded, even if rows get a fifth cheaper."""
        affordable = 1.25 * most * len(self.table.rows) / max(self.made, 1)
        if not self.made or len(nodes) <= affordable:
            return 0.0
        by_node = np.sort(np.bincount(nodes.astype(np.int64), mass))
        return float(by_node[: max(len(by_node) - int(affordable) - 1, 0)].sum())

    def _known(self, nodes: Array, balances: Array) -> Array:
        rows, spendable = self.rows, self.table.setup.rules.credit
        found = self.nodes["first_row"][nodes]
        if spendable is not None:
            looking = np.flatnonzero(~self._fits(found, balances + spendable))
            while len(looking := looking[found[looking] != NO_ROW]):
                found[looking] = rows["next_row"][found[looking]]
                looking = looking[~self._fits(found[looking], balances[looking] + spendable)]
        if self._by_balance:
            missing = np.flatnonzero(found == NO_ROW)
            keys = zip(nodes[missing].tolist(), balances[missing].tolist(), strict=True)
            found[missing] = [self._by_balance.get(key, NO_ROW) for key in keys]
        return found

    def _fits(self, numbers: Array, spendable: Array) -> Array:
        rows = self.rows
        fits: Array = (rows["low"][numbers] <= spendable) & (spendable < rows["high"][numbers])
        return fits

    def _ask(self, nodes: list[int], balances: list[int], round: int, most: float) -> list[int]:
        rules, limit = self.table.setup.rules, self.made + most
        numbers: list[int] = []
        row = None
        for node, balance in zip(nodes, balances, strict=True):
            if row and row.key[:2] == (node, None) and row.holds_for(rules.spendable(balance)):
                numbers.append(numbers[-1])
                continue
            if self.made >= limit:
                break
            handled, known = self.table.values_handled, len(self.table.rows)
            row = self.table.row(node, balance, round)
            if row.number > known:
                if row.faulty or any(target < 0 for _, target in row.edges):
                    raise self._error(row, balance, round) from row.cause
                copying = (self.table.values_handled - handled) // _VALUES_A_UNIT
                self.made += max(1 + len(row.edges), copying)
                self._make_room(row)
            numbers.append(row.number)
        self.update()
        return numbers

    def _error(self, row: Row, balance: int, round: int) -> StrategyError:
        setup = self.table.setup
        held = (
            show(to_credits(balance, setup.rules.chip))
            if abs(balance) < 10**18
            else "a vast amount"
        )
        name = type(setup.strategy).__name__
        return StrategyError(
            f"strategy {name} can fail in round {round}, at a balance of {held}: {row.error}"
        )

    def _make_room(self, row: Row) -> None:
        wins = [abs(win) for win, _ in row.edges]
        standing = [self.table.nodes[target].at_stake for _, target in row.edges]
        if max(row.low, row.high or 0, abs(row.staked), *wins, *standing) > MAX_AMOUNT:
            self.widen()
        if row.all_in:
            self.largest_multiple = max(self.largest_multiple, *wins)

    def _index(self, row: Row) -> None:
        node, balance, round = row.key
        if round is not None:
            self.reads_round = True
        elif balance is not None:
            self._by_balance[node, balance] = row.number
        # A node not yet played is guessed to stake what the node before it did.
        usual = self.nodes["usual_stake"]
        usual[node] = 0 if balance is not None else float(row.high or max(row.staked, 0))
        for _, target in row.edges:
            if np.isnan(usual[target]):
                usual[target] = usual[node]

    def largest_stake(self) -> float:
        """The most that any round can stake, if the table is complete; else infinity."""
        numbers = self.nodes["first_row"][: self.nodes.size]
        if self.table.setup.rules.credit is not None or (numbers == NO_ROW).any():
            return np.inf
        return max(0.0, float(self.rows["staked"][numbers].max()))

    def usual_stakes(self, nodes: Array, nets: Array) -> Array:
        """A guess at the next stakes, without asking the strategy; 0 if they follow the balance."""
        rules = self.table.setup.rules
        stakes: Array = np.nan_to_num(self.nodes["usual_stake"][nodes])
        if rules.credit is not None:
            stakes = np.minimum(stakes, floats(nets) + float(rules.bankroll + rules.credit))
        return stakes


_LEAST_ROUNDS, _ROUNDS_A_ROW, _MOST_ROUNDS = 300, 3, 5_000
_LONGEST_SESSION = 200
_BIASES = [(0.0, 0.0), (1.0, 0.0), (0.8, 0.1), (0.0, 1.0), (0.5, 0.2), (0.1, 0.8), (0.9, 0.1)]
"""How often a session takes the worst outcome and the best. Otherwise all count alike."""


def check_table(table: Tabulator) -> None:
    """Raise `Untabulable` unless `loop`, given the same rolls, plays the sessions alike."""
    setup, rng = table.setup, random.Random(0)
    left = min(_LEAST_ROUNDS + _ROUNDS_A_ROW * len(table.rows), _MOST_ROUNDS)
    loops: dict[int, Loop] = {}
    for number in count():
        if left <= 0 and number >= len(_BIASES):
            return
        most = min(setup.rules.rounds or _LONGEST_SESSION, _LONGEST_SESSION, max(left // 4, 20))
        expected, rolls, rounds = _walk(table, most, rng, *_BIASES[number % len(_BIASES)])
        left -= 5 + len(rolls)
        if expected is None:
            continue
        if rounds not in loops:
            rules = attrs.evolve(setup.rules, rounds=rounds)
            loops[rounds] = Loop(attrs.evolve(setup, rules=rules), seed=0)
        try:
            played = loops[rounds].session(0, rolls)
        except HouseEdgeError:  # which the table did not foresee, or it played on past the rolls
            played = None
        table.watch.check()
        if played is None or (played.net, played.staked, played.rounds) != expected:
            raise Untabulable(Obstacle.PLAYS_DIFFERENTLY())


def _walk(
    table: Tabulator, rounds: int, rng: random.Random, worst: float, best: float
) -> tuple[tuple[int, int, int] | None, list[int], int]:
    """A session's net, stakes and length; its rolls; and the limit on rounds that it kept to.

    It ends early where the strategy was never asked, as in a situation that was pruned.
    """
    game, rules, rolls = table.setup.game, table.setup.rules, list[int]()
    node, number, net, staked = table.nodes[0], 0, 0, 0
    ending = rules.ending(0, False, 0)
    while not ending and len(rolls) < rounds:
        balance = rules.bankroll + net - node.at_stake
        if (row := table.known_row(number, balance, len(rolls) + 1)) is None:
            rounds = len(rolls)
            break
        scale = (rules.spendable(balance) or 0) if row.all_in else 1
        staked += scale if row.all_in else row.staked
        if row.grouping is None:  # the player leaves with nothing standing, or the row is faulty
            return None if row.faulty else (net, staked, len(rolls)), rolls, rounds
        group = _chosen_group(row, rng, worst, best)
        members = [n for n, each in enumerate(row.grouping.group_of) if each == group]
        rolls.append(row.grouping.chances.ends[rng.choice(members)] - 1)
        win, number = row.edges[group]
        if number == FAULT:
            return None, rolls, rounds
        node, net = table.nodes[number], net + win * scale
        ending = ending_after(rules.limits, row.ending, net, node.at_stake > 0, 0)
    state, standing = node.state, node.standing
    while standing and len(rolls) < 10 * _LONGEST_SESSION:
        rolls.append(rng.getrandbits(64))
        outcome = chances_of(game)[state].pick(rolls[-1])
        win, _, standing = settle(game, state, standing, outcome)
        state, net = game.next_state(state, outcome), net + win
    return (net, staked, len(rolls)) if rounds and not standing else None, rolls, rounds


def _chosen_group(row: Row, rng: random.Random, worst: float, best: float) -> int:
    wins, draw = [win for win, _ in row.edges], rng.random()
    wanted = min(wins) if draw < worst else max(wins) if draw < worst + best else None
    return rng.choice([n for n, win in enumerate(wins) if wanted in (None, win)])
