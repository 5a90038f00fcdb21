"""Figures, axes and colours. Nothing touches pyplot's global state unless asked to."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from houseedge.files.paths import FilePath
from houseedge.files.writing import save

if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes
    from matplotlib.figure import Figure as Figure
else:
    Axes = Figure = Any  # for annotations only: matplotlib is slow to import

BLUE, ORANGE, GREY = "#1f6fb2", "#d95f02", "#666666"


def literal(text: str) -> str:
    """A user's text, kept from being read as a formula."""
    return text.replace("$", r"\$")


def axes_or_new(axes: Axes | None) -> Axes:
    """The axes given, or else new ones in pyplot, which a notebook shows."""
    if axes is not None:
        return axes
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def new_figure(width: float, height: float) -> Figure:
    """A matplotlib figure of this size in inches, which needs no screen."""
    import matplotlib.figure

    return matplotlib.figure.Figure(figsize=(width, height), layout="constrained")


def side_by_side(*plots: Callable[[Axes], object]) -> Figure:
    figure = new_figure(3 + 5 * len(plots), 5)
    for place, plot in enumerate(plots, 1):
        plot(figure.add_subplot(1, len(plots), place))
    return figure


def save_figure(figure: Figure, path: FilePath, overwrite: bool = False) -> Path:
    """Write a matplotlib figure in the format that the path's ending names, and return the path."""
    image = io.BytesIO()
    figure.savefig(image, format=Path(path).suffix[1:] or "png", dpi=110)
    return save(path, image.getvalue(), overwrite)


def label_axes(axes: Axes, **labels: Any) -> Axes:
    """Set what `Axes.set` takes, and leave the frame open at the top and on the right."""
    axes.set(**labels)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def space_x_labels(axes: Axes) -> None:
    """Give a linear x axis only as many ticks as their labels have room for."""
    from houseedge.display.ticks import RoomyLocator

    axes.xaxis.set_major_locator(RoomyLocator(axes))
