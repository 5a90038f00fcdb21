"""A floor's charts. Each draws onto the axes given."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from houseedge.display.blocks import clipped
from houseedge.display.charts import BLUE, GREY, ORANGE, Axes, label_axes, literal
from houseedge.floor.estimates import FloorFigures

_MAX_TICKS = 6
_MAX_DOTS = 48
_MAX_NUMBERED = 24
_UNDER_LEGEND = 0.86


def draw_hours(
    axes: Axes,
    starts: Sequence[str],
    hours: Sequence[FloorFigures],
    series: Mapping[str, str],
    title: str,
    unit: str,
) -> Axes:
    """A line for each figure named in `series`, in a band of its 95% interval."""
    scale, places = 100 if unit == "%" else 1, np.arange(len(hours))
    for (name, label), colour in zip(series.items(), (BLUE, ORANGE, GREY), strict=False):
        values = np.array([getattr(hour, name) for hour in hours], float)
        ranges = [hour.intervals.get(name, (v, v)) for hour, v in zip(hours, values, strict=True)]
        dot = "o" if len(hours) <= _MAX_DOTS else ""
        axes.plot(places, scale * values, marker=dot, color=colour, label=label, clip_on=False)
        axes.fill_between(places, *scale * np.array(ranges).T, color=colour, alpha=0.2, linewidth=0)
    _label_hours(axes, starts)
    if unit == "Credits":
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.yaxis.set_major_formatter(_short)
    else:
        axes.set_ylim(0, 100 if unit == "%" else None)
    if len(series) > 1:
        axes.legend(frameon=False)
    return label_axes(axes, title=f"{title}, with 95% intervals", ylabel=unit)


def draw_tables(axes: Axes, starts: Sequence[str], counts: Mapping[str, Sequence[int]]) -> Axes:
    """A row for each pit, with the number of tables that are open in each hour."""
    grid = np.array(list(counts.values()))
    axes.imshow(grid, cmap="Blues", vmin=0, vmax=2 * grid.max(), aspect="auto")
    if len(starts) <= _MAX_NUMBERED and len(counts) <= _MAX_NUMBERED:
        for (row, hour), count in np.ndenumerate(grid):
            axes.text(hour, row, str(count), ha="center", va="center")
    axes.set_yticks(range(len(counts)), [literal(clipped(name, 20)) for name in counts])
    _label_hours(axes, starts)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize="small")
    axes.set_title("Tables open")
    return axes


def _label_hours(axes: Axes, starts: Sequence[str]) -> None:
    step = math.ceil(len(starts) / _MAX_TICKS)
    axes.set_xticks(range(0, len(starts), step), starts[::step])
    axes.set_xlabel("Hour starting")


def _space_out_amounts(axes: Axes) -> None:
    """Few enough labels that long amounts cannot run into each other."""
    from matplotlib.ticker import MaxNLocator

    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10], min_n_ticks=3))
    axes.xaxis.set_major_formatter(_short)


def _short(credits: float, _: object = None) -> str:
    return f"{credits:,.9g}" if abs(credits) < 1e8 else f"{credits:.3g}"


def draw_wins(axes: Axes, wins: Sequence[float], theoretical: float) -> Axes:
    bars = min(40, 2 + math.isqrt(2 * len(wins)))
    spare = max(0.5, abs(wins[0]) / 100) if min(wins) == max(wins) else 0
    span, shares = (min(wins) - spare, max(wins) + spare), [100 / len(wins)] * len(wins)
    axes.hist(wins, bars, range=span, weights=shares, color=BLUE, rwidth=0.9)
    axes.axvline(0, ymax=_UNDER_LEGEND, color=GREY, linewidth=0.8, linestyle="--")
    axes.axvline(theoretical, ymax=_UNDER_LEGEND, color=ORANGE, label="theoretical win")
    axes.margins(y=0.2)
    axes.legend(frameon=False, loc="upper left")
    _space_out_amounts(axes)
    return label_axes(
        axes, title="The house's win in a night", xlabel="Credits", ylabel="Nights (%)"
    )


def draw_reserve(
    axes: Axes, needs: Mapping[str, Sequence[float]], risk: float, bank: float | None
) -> Axes:
    for (label, each_night), colour in zip(needs.items(), (BLUE, ORANGE), strict=True):
        short = np.linspace(100, 0, len(each_night) + 1)
        axes.step([0, *sorted(each_night)], short, where="post", color=colour, label=label)
    axes.axhline(100 * risk, color=GREY, linewidth=0.8, linestyle="--", label="the chosen risk")
    if bank is not None and bank <= 2 * max(map(max, needs.values())):
        axes.axvline(bank, color=GREY, linewidth=0.8, linestyle=":", label="this floor's reserve")
    axes.set_xlim(left=0)
    axes.set_ylim(0, 102)
    _space_out_amounts(axes)
    axes.legend(frameon=False)
    return label_axes(
        axes,
        title="How often a reserve is too small",
        xlabel="Reserve (credits)",
        ylabel="Nights (%)",
    )
