"""A policy as a chart."""

from typing import Any

import numpy as np

from agents.policy import PolicyTable, Situation, state_name
from agents.strategy import Bet
from houseedge.display import charts
from houseedge.display.blocks import clipped
from houseedge.display.charts import Axes
from houseedge.inputs.problems import Problem
from houseedge.stats.columns import Array

_MAX_POINTS, _MAX_ROWS, _MAX_WAGERS = 2_000, 400, 10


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
