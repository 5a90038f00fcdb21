"""A floor's charts. Each draws onto the axes given."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from houseedge.display.charts import BLUE, GREY, ORANGE, Axes, label_axes
from houseedge.floor.estimates import Figures

_MAX_TICKS = 8
_MAX_DOTS = 48


def draw_hours(
    axes: Axes,
    starts: Sequence[str],
    hours: Sequence[Figures],
    series: Mapping[str, str],
    unit: str,
) -> Axes:
    """A line for each figure named in `series`, in a band of its 95% interval."""
    scale, places = 100 if unit == "%" else 1, np.arange(len(hours))
    for (name, label), colour in zip(series.items(), (BLUE, ORANGE), strict=False):
        values = np.array([getattr(hour, name) for hour in hours], float)
        ranges = [hour.intervals.get(name, (v, v)) for hour, v in zip(hours, values, strict=True)]
        dot = "o" if len(hours) <= _MAX_DOTS else ""
        axes.plot(places, scale * values, marker=dot, color=colour, label=label, clip_on=False)
        axes.fill_between(places, *scale * np.array(ranges).T, color=colour, alpha=0.2, linewidth=0)
    step = math.ceil(len(hours) / _MAX_TICKS)
    axes.set_xticks(places[::step], starts[::step])
    axes.set_ylim(0, 100 if unit == "%" else None)
    if len(series) > 1:
        axes.legend(frameon=False)
    title = f"{' and '.join(series.values()).capitalize()}, with 95% intervals"
    return label_axes(axes, title=title, xlabel="Hour starting", ylabel=unit)


def draw_wins(axes: Axes, wins: Sequence[float]) -> Axes:
    bars = min(40, 2 + math.isqrt(2 * len(wins)))
    spare = max(0.5, abs(wins[0]) / 100) if min(wins) == max(wins) else 0
    span, shares = (min(wins) - spare, max(wins) + spare), [100 / len(wins)] * len(wins)
    axes.hist(wins, bars, range=span, weights=shares, color=BLUE, rwidth=0.9)
    axes.axvline(0, color=GREY, linewidth=0.8, linestyle="--")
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
    axes.legend(frameon=False)
    return label_axes(
        axes,
        title="How often a reserve is too small",
        xlabel="Reserve (credits)",
        ylabel="Nights (%)",
    )
