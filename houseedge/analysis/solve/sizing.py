"""How large a problem is, found before any of it is solved."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import count

import attrs

from games.errors import InputError
from games.game import State
from games.money import to_chips
from games.settlement import winnings
from houseedge.analysis.solve.layouts import Layout, Layouts
from houseedge.inputs.problems import Problem, can_bet

MAX_PAYOFFS = 300_000
"""Roughly each layout's outcomes, times its wagers, times those that may be added to it."""
MAX_POSITIONS = 20_000
MAX_BRANCHES = 5_000_000
"""The different results of every move from every position."""
MAX_VALUES = 15_000_000
"""Positions times the balances at which a session can be, or end."""
MAX_EQUATION_TERMS = 10_000_000
"""With no round limit: positions times balances times the branches of a move."""
MAX_CHOICES = 100_000_000
"""Positions times balances times rounds."""
MAX_BALANCES = 2_000_000
"""Balances times rounds, which the policy has to list."""
MAX_TRIALS = 40_000_000_000
"""Branches times balances times rounds."""
MAX_ROUNDS = 100_000
MAX_CHIPS = 10**15

_USUAL_SWEEPS = 100
_COPYING = 20
"""What it costs to carry a value through a round, in branches."""
_STAKES_SAMPLED = 12
_LARGER_CHIP = "a larger chip"


class ProblemTooLarge(Exception):
    """Its arguments say what there is too much of, and any cure that is peculiar to that."""


@attrs.frozen
class Extent:
    """Nets in chips. Play goes on within `spans`: one for each round, or one for good.

    Sessions end between `bottom` and `top`, or so far above the goal that `top` stands for them.
    """

    spans: list[tuple[int, int]]
    bottom: int
    top: int
    on_table: int
    """The most that can be at stake at once."""


@attrs.frozen
class _Survey:
    """The layouts that can come up, each with how many branches each of its bets has."""

    choices: dict[Layout, list[int]]
    odds: set[Fraction]
    wins_and_stays: bool


def too_large(problem: Problem, layouts: Layouts, excess: ProblemTooLarge) -> InputError:
    """An error that says what would make the problem small enough."""
    rules = problem.rules
    what, *others = excess.args
    others += ["fewer wagers (--on)"] * (len(problem.wagers) > 1)
    others += ["a goal"] if rules.stop_win is None else ["a nearer goal"]
    others += ["a table maximum"] * (rules.table_max is None)
    others += ["fewer rounds"] * (rules.rounds is not None)
    fix = "no --step would fit, so try"
    for step in _larger_steps(problem):
        try:
            measure(attrs.evolve(problem, step=step), layouts)
        except ProblemTooLarge:
            continue
        fix = f"--step {problem.credits(step)} would fit, or try"
        break
    return InputError(
        f"too large to solve in steps of {problem.credits(problem.step)}, as it has {what}; "
        f"{fix} {', '.join(others[:-1]) + ' or ' * (len(others) > 1)}{others[-1]}"
    )


def _larger_steps(problem: Problem) -> Iterator[int]:
    """1, 2, 5, 10, ... credits, in chips, up to the largest stake of the first round."""
    largest = int(min(problem.rules.table_max or math.inf, problem.funds(0), MAX_CHIPS))
    sizes = (digit * Fraction(10) ** power for power in count(-18) for digit in (1, 2, 5))
    for size in sizes:
        chips, rounded = to_chips(size, problem.rules.chip)
        step = min(chips, largest)
        if step > problem.step and can_bet(attrs.evolve(problem, step=step)):
            yield from [step] * (step == largest or not rounded)
        if step == largest:
            return


def _within(size: float, limit: int, what: str, *cures: str) -> None:
    if size > limit:
        raise ProblemTooLarge(f"more than {limit:,} {what}", *cures)


def measure(problem: Problem, layouts: Layouts) -> Extent:
    """The problem's extent. Raises `ProblemTooLarge`."""
    rules, most = problem.rules, problem.stakes[1]
    _within(rules.rounds or 0, MAX_ROUNDS, "rounds")
    _within(rules.bankroll + (rules.credit or 0), MAX_CHIPS, "chips in a balance", _LARGER_CHIP)
    survey = _survey(problem, layouts)
    if not any(survey.odds):
        return Extent([(0, 0)] * (rules.rounds or 1), 0, 0, 0)
    stands = any(layout.wagers for layout in survey.choices)
    unit = _unit(problem, survey.odds)
    best = max(*survey.odds, Fraction(0))
    spans = _spans(problem, best, stands, unit)
    low, high = spans[-1]
    at_once = (rules.rounds or max(len(layout.wagers) + 1 for layout in survey.choices)) ** stands
    on_table = int(min(problem.funds(high), most * at_once))
    if stands and rules.credit is not None and rules.rounds is None:
        on_table = int(problem.funds(high))  # bets that move can pile up past the maximum
    rise: float = math.inf if survey.wins_and_stays else winnings(on_table, best)
    if problem.capped and rules.stop_win:
        rise = min(rise, rules.stop_win + on_table * stands - low + unit)
    if rise == math.inf:
        raise InputError(
            "the problem is unbounded: a bet that stays up can win for ever; set a goal"
        )
    extent = Extent(spans, int(max(-problem.funds(0), low - on_table)), high + int(rise), on_table)
    _within(max(extent.top, -extent.bottom), MAX_CHIPS, "chips in a balance")
    tops = max(abs(odds.numerator) for odds in survey.odds)
    if on_table * tops > 2**62:
        raise ProblemTooLarge("payouts that do not fit in 64 bits", _LARGER_CHIP)
    _check_counts(problem, survey, extent, unit, best)
    return extent


def _survey(problem: Problem, layouts: Layouts) -> _Survey:
    limits = problem.rules.limits
    most_bets = problem.funds(limits.stop_win - 1) / problem.stakes[0]
    waiting, work = [(Layout(problem.game.start), 1)], 0
    choices, spots = {waiting[0][0]: list[int]()}, set[tuple[State, str]]()
    for layout, round in waiting:
        if round > limits.rounds and not layout.wagers:
            continue
        room = round <= limits.rounds and len(layout.wagers) + 1 <= most_bets
        wagers = layouts.choices(layout) if room else []
        work += (layouts.outcomes(layout) + 10) * (1 + room * len(layouts.allowed) // 2)
        work += (layouts.outcomes(layout) + 50) * (len(layout.wagers) + 1) * (len(wagers) + 1)
        if work > MAX_PAYOFFS and round > 1:
            raise ProblemTooLarge("too many combinations of states and standing bets")
        choices[layout] = [len(layouts.branches(layout.with_bet(wager))) for wager in wagers]
        spots.update((layout.state, wager) for wager in (*layout.wagers, *wagers))
        for played in (layout, *layouts.removals(layout), *map(layout.with_bet, wagers)):
            for branch in layouts.branches(played):
                if branch.following not in choices:
                    choices[branch.following] = []
                    waiting.append((branch.following, round + 1))
    alone = (layouts.branches(Layout(state, (wager,))) for state, wager in spots)
    payoffs = {branch.payoffs[0] for branches in alone for branch in branches}
    return _Survey(choices, {p.odds for p in payoffs}, any(p.stays and p.odds for p in payoffs))


def _unit(problem: Problem, odds: set[Fraction]) -> int:
    """The gap between balances, as far as the payouts on the first few stakes show it."""
    (least, most), unit = problem.stakes, 0
    for stake in range(least, least + _STAKES_SAMPLED * problem.step, problem.step):
        if stake <= most and unit != 1:
            unit = math.gcd(unit, *(winnings(stake, each) for each in odds))
    return unit or problem.step


def _spans(problem: Problem, best: Fraction, stands: bool, unit: int) -> list[tuple[int, int]]:
    """The nets that each round can start from. A limit that is ever met is used throughout."""
    limits, most = problem.rules.limits, problem.stakes[1]
    floor, ceiling = max(limits.ruin_below, 1 - limits.stop_loss), limits.stop_win - 1
    if not (rounds := problem.rules.rounds):
        return [(int(floor), int(ceiling))]
    spans, low, high, listed = [(0, 0)], 0, 0, 0
    for round in range(1, rounds):
        on_table = int(min(problem.funds(high), most * round**stands))
        low = int(max(floor, low - on_table))
        high = int(min(ceiling, high + winnings(on_table, best)))
        if (low, high) == spans[-1] and (not stands or (low, high) == (floor, ceiling)):
            break
        spans.append((low, high))
        _within(listed := listed + (high - low) // unit, MAX_BALANCES, "balances over its rounds")
    spans = [(low if low == floor else a, high if high == ceiling else b) for a, b in spans]
    return spans + spans[-1:] * (rounds - len(spans))


def _check_counts(
    problem: Problem, survey: _Survey, extent: Extent, unit: int, best: Fraction
) -> None:
    (least, most), step, (low, high) = problem.stakes, problem.step, extent.spans[-1]
    largest = int(min(most, problem.funds(high)))
    stakes = (largest - least) // step + 1

    def ways(bets: int) -> int:
        """To give so many bets a stake each."""
        if problem.rules.credit is None:
            return int(stakes**bets)
        spare = int(problem.funds(high) - bets * least) // step
        return min(int(stakes**bets), math.comb(max(spare + bets, 0), bets))

    positions = sum(ways(len(layout.wagers)) for layout in survey.choices)
    branches = sum(sum(n) * ways(len(each.wagers) + 1) for each, n in survey.choices.items())
    balances = (high - low) // unit + 1
    listed = sum((high - low) // unit + 1 for low, high in extent.spans)
    chip = [_LARGER_CHIP] * (unit < step)  # uneven payouts make many more balances
    _within(positions, MAX_POSITIONS, "positions of standing bets")
    _within(branches, MAX_BRANCHES, "bets and results")
    _within(listed, MAX_BALANCES, "balances over its rounds", *chip)
    values = positions * ((extent.top - extent.bottom) // unit + 1)
    _within(values, MAX_VALUES, "balances over its positions", *chip)
    if problem.rules.rounds:
        _within(positions * balances * len(extent.spans), MAX_CHOICES, "situations", *chip)
    else:
        widest = max((n for counts in survey.choices.values() for n in counts), default=1)
        _within(positions * balances * widest, MAX_EQUATION_TERMS, "terms to solve for", *chip)
        # The worth of the goal is known one win further down after each sweep.
        wins = (high - low) // max(winnings(largest, best), unit)
        listed = balances * max(_USUAL_SWEEPS, wins)
    _within((branches + _COPYING * positions) * listed, MAX_TRIALS, "results to weigh", *chip)
