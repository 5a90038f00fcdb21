"""Holds a table to the real class, on sessions that are steered into its rare rows too."""

import random
from itertools import count

import attrs

from agents.rules import ending_after
from agents.streams import chances_of
from games.errors import HouseEdgeError
from games.settlement import settle
from houseedge.engines.loop import Loop
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.tabulator.tabulating import FAULT, Row, Tabulator

_LEAST_ROUNDS, _ROUNDS_A_ROW, _MOST_ROUNDS = 300, 3, 5_000
_LONGEST_SESSION = 200
_HABITS = [(0.0, 0.0), (1.0, 0.0), (0.8, 0.1), (0.0, 1.0), (0.5, 0.2), (0.1, 0.8), (0.9, 0.1)]
"""How often a session takes the worst outcome and the best. Otherwise all count alike."""


def check_table(table: Tabulator) -> None:
    """Raise `Untabulable` unless `loop`, given the same rolls, plays the sessions alike."""
    setup, luck = table.setup, random.Random(0)
    left = min(_LEAST_ROUNDS + _ROUNDS_A_ROW * len(table.rows), _MOST_ROUNDS)
    loops: dict[int, Loop] = {}
    for number in count():
        if left <= 0 and number >= len(_HABITS):
            return
        most = min(setup.rules.rounds or _LONGEST_SESSION, _LONGEST_SESSION, max(left // 4, 20))
        expected, rolls, rounds = _walk(table, most, luck, *_HABITS[number % len(_HABITS)])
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
    table: Tabulator, rounds: int, luck: random.Random, worst: float, best: float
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
        group = _chosen_group(row, luck, worst, best)
        members = [n for n, each in enumerate(row.grouping.group_of) if each == group]
        rolls.append(row.grouping.chances.ends[luck.choice(members)] - 1)
        win, number = row.edges[group]
        if number == FAULT:
            return None, rolls, rounds
        node, net = table.nodes[number], net + win * scale
        ending = ending_after(rules.limits, row.ending, net, node.at_stake > 0, 0)
    state, standing = node.state, node.standing
    while standing and len(rolls) < 10 * _LONGEST_SESSION:
        rolls.append(luck.getrandbits(64))
        outcome = chances_of(game)[state].pick(rolls[-1])
        win, _, standing = settle(game, state, standing, outcome)
        state, net = game.next_state(state, outcome), net + win
    return (net, staked, len(rolls)) if rounds and not standing else None, rolls, rounds


def _chosen_group(row: Row, luck: random.Random, worst: float, best: float) -> int:
    wins, habit = [win for win, _ in row.edges], luck.random()
    wanted = min(wins) if habit < worst else max(wins) if habit < worst + best else None
    return luck.choice([n for n, win in enumerate(wins) if wanted in (None, win)])
