"""From the solver's arrays to a strategy."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from agents.policy import Move, Policy, PolicyTable, Situation, state_name
from agents.strategy import Leave
from games.errors import InputError, quote
from games.money import to_credits
from houseedge.analysis.solve.moves import LEAVE, DecisionProcess
from houseedge.inputs.policies import policy_terms
from houseedge.stats.columns import Array


def policy_of(model: DecisionProcess, choices: list[Array]) -> Policy:
    """It lists what the best play can lead to, from any balance with no bet standing."""
    rules, positions = model.problem.rules, model.positions
    cells = list(_reached(model, choices))
    round_starts = np.cumsum([0, *(len(each[0]) for each in cells[:-1])])
    position, column, own = map(np.concatenate, zip(*cells, strict=True))
    # An entry is a run of balances that make the same move in one situation.
    new_situation = np.append(True, position[1:] != position[:-1])
    new_situation[round_starts] = True
    starts = np.flatnonzero(new_situation | np.append(True, own[1:] != own[:-1]))
    position, lasts = position[starts], np.append(starts[1:], len(own)) - 1
    in_hand = rules.bankroll - np.array([sum(stakes) for _, stakes in positions])[position]
    lows, highs = (model.grid.nets()[column[ends]] + in_hand for ends in (starts, lasts))
    picks, moves = _listed(model, model.numbers(position, own[starts]))

    firsts, names = np.flatnonzero(new_situation[starts]), _names(model)
    rounds = np.searchsorted(round_starts, starts[firsts], side="right") - 1
    ranges = pairwise([*firsts.tolist(), len(starts)])
    situations = {}
    for played, number, bounds in zip(
        rounds.tolist(), position[firsts].tolist(), ranges, strict=True
    ):
        (state, wagers), stakes = positions[number]
        standing = tuple(zip(wagers, (to_credits(s, rules.chip) for s in stakes), strict=True))
        left = rules.rounds and rules.rounds - played
        situations[Situation(left, names[state], standing)] = range(*bounds)
    entries = _packed(lows), _packed(highs), _packed(picks)
    terms = policy_terms(model.problem.game, rules)
    return Policy(PolicyTable(terms, rules.chip, rules.rounds, situations, *entries, moves))


def _packed(numbers: Array) -> Sequence[int]:
    return array("q", numbers.astype(np.int64).tobytes())


def _listed(model: DecisionProcess, numbers: Array) -> tuple[Array, tuple[Move, ...]]:
    """The moves that are used, and each number's place among them."""
    moves: dict[Move, int] = {Leave(): 0}
    places = np.zeros(len(model.wager) + 1, int)  # the last is for LEAVE
    for number in np.flatnonzero(np.bincount(numbers[numbers != LEAVE])).tolist():
        places[number] = moves.setdefault(model.move(number), len(moves))
    return places[numbers], tuple(moves)


def _names(model: DecisionProcess) -> dict[object, str]:
    names: dict[object, str] = {each.state: state_name(each.state) for each, _ in model.positions}
    if len(set(names.values())) < len(names):
        listed = list(names.values())
        twice = next(name for name in listed if listed.count(name) > 1)
        raise InputError(f"two states of the game print as {quote(twice)}; give each its own text")
    return names


def _reached(model: DecisionProcess, choices: list[Array]) -> Iterator[tuple[Array, Array, Array]]:
    """For each round, the positions and columns that can come up, and the choices there."""
    ahead: list[Array] = [np.zeros(0, int)] * 2
    only, every = np.zeros(model.grid.width, np.int8), np.arange(model.grid.width, dtype=np.int32)
    for span, choice in zip(model.spans, choices, strict=True):
        if len(choice) == 1:
            yield only[span], every[span], choice[0]
            continue
        reached = np.zeros(choice.shape, bool)
        fresh = _arrivals(span, reached, *ahead)
        fresh[0] = True
        while fresh.any():
            reached |= fresh
            positions, columns = np.nonzero(fresh & (choice > 0))
            numbers = model.numbers(positions, choice[positions, columns])
            ahead = list(model.branches(columns + span.start, numbers)[2:])
            if model.problem.rules.rounds:
                break
            fresh = _arrivals(span, reached, *ahead)
        positions, columns = np.nonzero(reached)
        yield positions, columns + span.start, choice[positions, columns]


def _arrivals(span: slice, reached: Array, positions: Array, columns: Array) -> Array:
    """Those of the situations in which play goes on, and that were not yet `reached`."""
    goes_on = (span.start <= columns) & (columns < span.stop)
    found = np.zeros_like(reached)
    found[positions[goes_on], columns[goes_on] - span.start] = True
    found[reached] = False
    return found
