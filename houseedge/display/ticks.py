"""Ticks whose labels do not run into each other. Importing this loads matplotlib."""

from collections.abc import Sequence

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import Locator, MaxNLocator

_DIGIT = 0.65
"""The width of a digit, as a share of the font's size."""


class RoomyLocator(Locator):
    """Round numbers on an x axis, as many as there is room for when it is drawn.

    matplotlib's own choice allows for labels of about four digits, so `-17500` meets its neighbour.
    """

    def __init__(self, axes: Axes) -> None:
        self._axes = axes

    def __call__(self) -> Sequence[float]:
        return self.tick_values(*self._axes.get_xlim())

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        axes, size = self._axes, FontProperties(size=rcParams["xtick.labelsize"]).get_size()
        digits = axes.bbox.width * 72 / axes.figure.dpi / (_DIGIT * size)
        for bins in range(9, 0, -1):
            ticks = MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10]).tick_values(vmin, vmax)
            longest = max(map(len, axes.xaxis.get_major_formatter().format_ticks(list(ticks))))
            if digits * (ticks[1] - ticks[0]) >= (longest + 1.5) * abs(vmax - vmin):
                break
        return ticks
