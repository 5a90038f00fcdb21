"""A solution in words, tables and charts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from agents.policy import Move, PolicyTable, Situation, state_name
from agents.strategy import Bet, TakeDown
from games.money import Amount, plain, show, to_credits
from houseedge.display import charts
from houseedge.display.blocks import Block, TextTable, clipped
from houseedge.display.charts import Axes
from houseedge.family import family_of
from houseedge.files.tabular import Row
from houseedge.inputs.policies import move_as_json
from houseedge.inputs.problems import Problem
from houseedge.stats.columns import Array

_MAX_BALANCES, _MAX_ROUNDS, _MAX_STANDING, _MAX_NAMED = 25, 5, 12, 6
_WIDTH = 100
_MAXIMISED = {
    "goal": "chance of reaching",
    "mean": "mean final balance",
    "log": "mean logarithm of the final balance",
    "utility": "mean utility",
}
_MAX_POINTS, _MAX_ROWS, _MAX_WAGERS = 2_000, 400, 10


def value_in_words(problem: Problem, value: float) -> str:
    what, rules = _MAXIMISED[problem.maximise], problem.rules
    goal = problem.credits(rules.bankroll + (rules.stop_win or 0))
    if problem.maximise == "goal":
        what += f" {goal}"
    elif problem.capped:
        what += f", counted up to {goal},"
    return f"The best {what} is {_figure(problem, value, 9)}."


def grid_in_words(problem: Problem, ceiling: float | None = None) -> str:
    """Which strategies it is the best of."""
    game, wagers, (least, most) = problem.game, problem.wagers, problem.stakes
    named = ", ".join(map(clipped, wagers[:_MAX_NAMED])) + ", ..." * (len(wagers) > _MAX_NAMED)
    has_all = len(wagers) == len(game.wagers) > 1 and not game.numbered_wagers
    on = "any wager" if has_all else named
    upper = "up" if problem.rules.table_max is None else f"to {problem.credits(int(most))}"
    words = (
        f"No strategy does better with one bet a round on {on}, and stakes from "
        f"{problem.credits(least)} {upper} in steps of {problem.credits(problem.step)}."
    )
    if ceiling is not None:
        words += f" No stakes, however fine, could pass {_figure(problem, ceiling, 9)}."
    if family_of(game).deals_cards:
        words += " Every round is taken to be dealt from a fresh shoe."
    return words


def _figure(problem: Problem, value: float, digits: int) -> str:
    return f"{100 * value:.{digits}g}%" if problem.maximise == "goal" else f"{value:,.{digits}g}"


def move_in_words(move: Move) -> str:
    if isinstance(move, Bet):
        return f"{show(move.stake)} on {clipped(move.wager, 30)}"  # type: ignore[arg-type]
    if isinstance(move, TakeDown):
        return f"take down {clipped(move.wager, 30)}"
    return "wait" if move is None else "leave"


def policy_rows(table: PolicyTable) -> Iterator[Row]:
    for situation in table.situations:
        left, state, _ = situation
        where = {"rounds_left": left, "state": state, "standing": _standing(situation)}
        for low, high, move in table.entries(situation):
            yield (
                where | {"balance_from": plain(low), "balance_to": plain(high)} | move_as_json(move)
            )


def _standing(situation: Situation) -> str:
    return ", ".join(f"{show(stake)} on {wager}" for wager, stake in situation.standing)


def policy_tables(
    problem: Problem, table: PolicyTable, values: Mapping[Amount, float]
) -> Iterator[Block]:
    """A sample of the moves: with no bet standing, and then in other situations."""
    start, rounds = state_name(problem.game.start), problem.rules.rounds
    if len(table.moves) == 1:
        yield "No bet helps, so the best play is to leave at once."
        return
    for columns in range(_MAX_ROUNDS, 1, -1):
        spread = {round(rounds ** (n / (columns - 1))) if rounds else None for n in range(columns)}
        lefts = sorted(spread, key=lambda left: -(left or 0))
        headings = ["Move" if left is None else f"{left:,} left" for left in lefts]
        headings = ["Balance", *headings, "Chance" if problem.maximise == "goal" else "Value"]
        rows = list(_balance_rows(problem, table, [Situation(n, start) for n in lefts], values))
        if (
            sum(max(map(len, cells)) + 2 for cells in zip(headings, *rows, strict=True))
            <= _WIDTH + 2
        ):
            break
    yield TextTable(headings, rows, left=0)
    if rounds:
        yield f"Moves by the rounds left. The {headings[-1].lower()} is that of a whole session."
    if others := [each for each in table.situations if each[1:] != (start, ())]:
        yield ""
        yield from _other_situations(table, others)
    if len(rows) * len(lefts) < len(table.picks):
        yield "This is a sample of the moves; --csv writes them all."


def _balance_rows(
    problem: Problem, table: PolicyTable, columns: list[Situation], values: Mapping[Amount, float]
) -> Iterator[list[str]]:
    """A cell is empty where the balance cannot come up."""
    entries = [table.situations[situation] for situation in columns]
    ends = [(table.lows[each[0]], table.highs[each[-1]]) for each in entries]
    for chips in _round_balances(problem, *ends[-1]):
        balance = to_credits(chips, table.chip)
        moves = [
            move_in_words(table.move(situation, balance)) if low <= chips <= high else ""
            for situation, (low, high) in zip(columns, ends, strict=True)
        ]
        worth = _figure(problem, values[balance], 5) if balance in values else ""
        yield [show(balance), *moves, worth]


def _round_balances(problem: Problem, low: int, high: int) -> list[int]:
    """In chips: the bankroll, and evenly spaced balances a whole number of steps from it."""
    bankroll, step = problem.rules.bankroll, problem.step
    gaps = (step * digit * 10**power for power in range(20) for digit in (1, 2, 5))
    gap = next(gap for gap in gaps if (high - low) // gap < _MAX_BALANCES)
    return list(range(low + (bankroll - low) % gap, high + 1, gap))


def _other_situations(table: PolicyTable, situations: Sequence[Situation]) -> Iterator[Block]:
    left = max(each.rounds_left or 0 for each in situations) or None
    entries = [
        (situation, *entry)
        for situation in situations
        if situation.rounds_left == left
        for entry in table.entries(situation)
    ]
    acts = [entry for entry in entries if entry[3] is not None]
    when = f", with {left:,} rounds left" if left else ""
    yield f"In other states, or with bets standing{when}:{' wait.' * (not acts)}"
    rows = [
        (
            clipped(situation.state, 20),
            clipped(_standing(situation), 50),
            show(low) if low == high else f"{show(low)} to {show(high)}",
            move_in_words(move),
        )
        for situation, low, high, move in acts[:: -(-len(acts) // _MAX_STANDING) or 1]
    ]
    if rows:
        yield TextTable(["State", "Standing", "Balance", "Move"], rows, left=2)


def draw_policy(ax: Axes | None, problem: Problem, table: PolicyTable, unit: int) -> Axes:
    """The stakes with no bet standing. `unit` is the gap between balances, in chips."""
    axes, start, chip = charts.axes_or_new(ax), state_name(problem.game.start), float(table.chip)
    widest = table.situations[Situation(table.rounds and 1, start)]
    low, high = table.lows[widest[0]], table.highs[widest[-1]]
    gap = unit * ((high - low) // unit // _MAX_POINTS + 1)
    balances = np.arange(low, high + 1, gap)
    stakes = np.array([float(m.stake) if isinstance(m, Bet) else 0.0 for m in table.moves])
    if table.rounds:
        lefts = range(1, table.rounds + 1, -(-table.rounds // _MAX_ROWS))
        picks = np.array([_picks(table, Situation(left, start), balances) for left in lefts])
        edges = (low - gap / 2) * chip, (balances[-1] + gap / 2) * chip, 0.5, table.rounds + 0.5
        _draw_map(axes, np.where(picks < 0, np.nan, stakes[picks]), edges)
    else:
        picks = _picks(table, Situation(None, start), balances)
        _draw_points(axes, balances * chip, stakes[picks], [table.moves[pick] for pick in picks])
    title = charts.literal(f"The best play at {clipped(problem.game.name, 40)}")
    return charts.label_axes(axes, xlabel="Balance", title=title)


def _picks(table: PolicyTable, situation: Situation, balances: Array) -> Array:
    """-1 where the balance cannot come up."""
    entries = table.situations[situation]
    lows, picks = (
        np.array(each[entries.start : entries.stop]) for each in (table.lows, table.picks)
    )
    inside = (lows[0] <= balances) & (balances <= table.highs[entries[-1]])
    return np.where(inside, picks[np.searchsorted(lows, balances, side="right") - 1], -1)


def _draw_map(axes: Axes, stakes: Array, edges: tuple[float, float, float, float]) -> None:
    import matplotlib

    bets = stakes[stakes > 0]
    least, most = (bets.min(), bets.max()) if len(bets) else (1.0, 1.0)
    colours = matplotlib.colormaps["viridis"].with_extremes(under="#d9d9d9")
    scale: dict[str, Any] = {"vmin": least, "vmax": most if most > least else 2 * least}
    scale["norm"] = "log" if most > 20 * least else "linear"
    image = axes.imshow(
        np.where(stakes == 0, least / 2, stakes),
        cmap=colours,
        extent=edges,
        origin="lower",
        aspect="auto",
        interpolation="nearest",
        **scale,
    )
    axes.figure.colorbar(image, ax=axes, label="Stake (grey: no bet)", format="{x:g}")
    axes.yaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)  # type: ignore[call-arg]
    axes.set_ylabel("Rounds left")


def _draw_points(axes: Axes, balances: Array, stakes: Array, moves: list[Any]) -> None:
    wagers = np.array([move.wager if isinstance(move, Bet) else "" for move in moves])
    names, counts = np.unique(wagers, return_counts=True)
    common = names[np.argsort(-counts, kind="stable")][:_MAX_WAGERS]
    groups = {clipped(name, 30) or "no bet": wagers == name for name in common.tolist()}
    if len(names) > len(common):
        groups["other wagers"] = ~np.isin(wagers, common)
    size = 5 if len(balances) < 300 else 2
    drawn = [axes.plot(balances[on], stakes[on], "o", markersize=size)[0] for on in groups.values()]
    axes.legend(drawn, map(charts.literal, groups), title="Wager", fontsize="small")
    axes.set_ylabel("Stake")
    axes.set_ylim(bottom=-0.03 * max(stakes.max(), 1e-9))
    axes.grid(alpha=0.3)
