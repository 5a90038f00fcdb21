"""The charts that several results share. Each draws onto the axes given."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from houseedge.display.charts import BLUE, GREY, Axes, label_axes, literal, space_x_labels
from houseedge.display.numbers import amount_range, percent

_BARS = 60
_POINTS, _MIN_POINTS = 4000, 400
"""The points in a chart of paths, and the fewest that one long path is thinned to."""
MOST_DRAWN = 1e200
"""Further out, matplotlib's margins and ticks overflow."""


def outline(path: Sequence[float], most: int) -> list[int]:
    """About so many of a path's rounds: its ends, and the high and the low of each stretch."""
    if len(path) <= most:
        return list(range(len(path)))
    values, size = np.asarray(path), -(-2 * len(path) // most)
    kept = {0, len(path) - 1}
    for start in range(0, len(path), size):
        stretch = values[start : start + size]
        kept |= {start + int(stretch.argmin()), start + int(stretch.argmax())}
    return sorted(kept)


def too_large(axes: Axes, reach: float, title: str) -> bool:
    """Whether the amounts cannot be drawn, which the axes then say."""
    if reach > MOST_DRAWN:
        axes.text(0.5, 0.5, "Too large to draw", ha="center", transform=axes.transAxes)
        axes.set_title(literal(title))
        axes.set_axis_off()
    return reach > MOST_DRAWN


def draw_paths(axes: Axes, paths: Sequence[Sequence[float]], colour: str, title: str) -> None:
    """Each session's balance, round by round, with a dot where it ended early."""
    longest, reach = max(map(len, paths)), max(max(map(max, paths)), -min(map(min, paths)))
    if too_large(axes, reach, title):
        return
    for path in paths:
        rounds = outline(path, max(_MIN_POINTS, _POINTS // len(paths)))
        alpha = 0.4 if len(paths) > 2 else 1
        axes.plot(rounds, [path[n] for n in rounds], color=colour, alpha=alpha, linewidth=0.9)
        if len(path) < longest:
            axes.plot(len(path) - 1, path[-1], ".", color=colour)
    start = paths[0][0]
    axes.axhline(start, color=GREY, linewidth=0.8, linestyle="--")
    unit = max(start, 1)
    if reach > 50 * unit:
        # The linear part grows with the range, or its labels would lie on each other.
        axes.set_yscale("symlog", linthresh=unit, linscale=max(1, np.log10(reach / unit) / 4))
        axes.yaxis.get_major_locator().set_params(numticks=9)  # type: ignore[call-arg]
        axes.autoscale_view()  # or the margins stay those of the linear scale
    axes.locator_params(axis="x", integer=True)
    label_axes(axes, xlabel="Round", ylabel="Balance (credits)", title=literal(title))


class Histogram(NamedTuple):
    """Bars of one `width`, with heights in percent. `left_out` names any far tails."""

    middles: list[float]
    heights: list[float]
    width: float
    low: float
    high: float
    left_out: str


def histogram(results: Sequence[float], shares: Sequence[float], mark: float) -> Histogram:
    """Of values in ascending order. It reaches `mark`, and has no bars if too large to draw."""
    values, weights = np.asarray(results, float), 100 * np.asarray(shares, float)
    below = np.cumsum(weights)
    first, last = np.searchsorted(below, [0.0005 * below[-1], 0.9995 * below[-1]])
    low, high = float(min(values[first], mark)), float(max(values[last], mark))
    if max(-low, high) > MOST_DRAWN:
        return Histogram([], [], 0, low, high, "")
    inside = (low <= values) & (values <= high)
    # Bars span a whole number of the steps between results, or they would alternate in height.
    step = np.diff(values[inside]).min() if inside.sum() > 1 else max(high - low, 1) / _BARS
    step = max(step, max(high - low, abs(low), abs(high)) * 1e-9)
    width = step * max(1, round((high - low) / _BARS / step))
    edges = (
        values[inside][0] - step / 2 + width * np.arange((high - values[inside][0]) // width + 2)
    )
    heights, _ = np.histogram(values[inside], edges, weights=weights[inside])
    middles, seen = edges[:-1] + width / 2, heights > 0
    # Between few results, such as ruin and a goal, wide bars would cover balances that never occur.
    drawn = min(0.8 * width, (high - low) / 12) if low < high else max(abs(high), 1) / 12
    left_out = ""
    if not inside.all():
        span = amount_range((values[0], values[-1]))
        left_out = f"{percent(weights[~inside].sum() / 100)} left out; all span {span}"
    bars = middles[seen].tolist(), heights[seen].tolist()
    return Histogram(*bars, float(drawn), low, high, left_out)


def draw_distribution(
    axes: Axes,
    results: Sequence[float],
    shares: Sequence[float],
    mark: float,
    colour: str,
    title: str,
    what: str = "Final balance (credits)",
) -> None:
    """Values in ascending order with their shares, and a dashed line at `mark`.

    Far tails are named, not drawn.
    """
    middles, heights, width, low, high, left_out = histogram(results, shares, mark)
    if too_large(axes, max(-low, high), title):
        return
    if low == high:
        axes.update_datalim([(low - 6 * width, 0), (high + 6 * width, 0)])
    left, right = np.array(middles) - width / 2, np.array(middles) + width / 2
    if results[0] >= 0:  # no bar may suggest a debt where there was none
        left = np.maximum(left, 0)
    # The outline keeps a bar in sight where it shares its axis with a far wider spread.
    axes.bar(left, heights, right - left, align="edge", color=colour, ec=colour, linewidth=0.5)
    axes.axvline(mark, color=GREY, linewidth=0.8, linestyle="--")
    label = f"{literal(what)}\n{left_out}" if left_out else literal(what)
    label_axes(axes, xlabel=label, ylabel="Sessions (%)", title=literal(title))
    space_x_labels(axes)


def draw_at_least(
    axes: Axes, balances: Sequence[float], shares: Sequence[float], bankroll: float
) -> None:
    """The share of sessions that end with each balance or more. Far tails are left out."""
    values, at_least = np.asarray(balances), 100 * np.cumsum(shares[::-1])[::-1]
    # The last balance above each of many levels, so that a long list makes a small image.
    levels = np.linspace(0.9995 * at_least[0], 0.0005 * at_least[0], _MIN_POINTS)
    kept = np.unique(np.searchsorted(-at_least, -levels, "right") - 1)
    if too_large(axes, float(np.abs(values[kept]).max()), ""):
        return
    axes.step(
        values[kept], at_least[kept], ".-" if len(kept) < 30 else "-", where="pre", color=BLUE
    )
    axes.axvline(bankroll, color=GREY, linewidth=0.8, linestyle="--")
    label_axes(axes, xlabel="Final balance (credits)", ylabel="Sessions (%)", ylim=(0, 105))


def draw_survival(
    axes: Axes, lengths: Sequence[int], counts: Sequence[int], colour: str, title: str
) -> None:
    """The share of sessions that go on after each round. The lengths are in ascending order."""
    rounds, ended = np.asarray(lengths), np.cumsum(counts) / np.sum(counts)
    median, last = (int(rounds[np.searchsorted(ended, share)]) for share in (0.5, 0.95))
    kept = np.unique(np.searchsorted(rounds, np.linspace(0, last, _MIN_POINTS), "right") - 1)
    kept = kept[kept >= 0]
    axes.step([0, *rounds[kept]], [100, *100 * (1 - ended[kept])], where="post", color=colour)
    half = f"Half are over by round {median:,}"
    axes.vlines(median, 0, 100, color=GREY, linewidth=0.8, linestyle="--", label=half)
    axes.legend(frameon=False, loc="upper right")
    axes.locator_params(axis="x", integer=True, nbins=6)
    label = "Round" + f"\nThe longest session has {rounds[-1]:,}" * bool(rounds[-1] > last)
    label_axes(axes, xlabel=label, ylabel="Still playing (%)", ylim=(0, 115), title=literal(title))
    axes.set_yticks(range(0, 101, 25))


def draw_counts(
    axes: Axes, counts: Mapping[str, int], expected: Mapping[str, float], title: str
) -> None:
    """How often each outcome came up, with the range that holds 95% of fair counts."""
    from scipy.stats import binom

    total, means = sum(counts.values()), np.array([expected[name] for name in counts])
    low, high = binom.interval(0.95, total, means / total)
    places = np.arange(len(counts))
    axes.bar(places, high - low, bottom=low, color=GREY, alpha=0.25, label="95% of fair counts")
    axes.hlines(means, places - 0.4, places + 0.4, color=GREY, linewidth=0.8)
    axes.plot(places, list(counts.values()), "o", color=BLUE, markersize=4, label="Seen")
    step = -(-len(counts) // 40)
    names = [literal(name) for name in counts][::step]
    crowded = len(names) > 12 or len(names) * max(map(len, names)) > 100
    axes.set_xticks(places[::step], names, rotation=90 if crowded else 0, fontsize=8)
    axes.use_sticky_edges = False
    axes.margins(y=0.15)
    label_axes(axes, xlabel="Outcome", ylabel="Count", title=literal(title))
    axes.legend(frameon=False, ncols=2, loc="upper right")
