"""A page's charts, each as a caption and an SVG image in a `data:` address."""

import base64
import io
import warnings
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, cast

from houseedge.display.charts import Axes, Figure, new_figure
from houseedge.display.pages import Beside, Chart, Part, Section


@contextmanager
def _for_a_browser() -> Iterator[None]:
    from matplotlib import rc_context

    style: Any = {"svg.fonttype": "none", "svg.hashsalt": "houseedge", "text.usetex": False}
    with rc_context(style), warnings.catch_warnings():
        # The browser draws the letters, with fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


@_for_a_browser()
def images_of(parts: Iterable[Part]) -> dict[int, tuple[str, str]]:
    """By each chart's `id`. Some share their scales, so all are drawn before any is saved."""
    firsts: dict[Hashable, Axes] = {}
    drawn = {}
    for chart in _charts(parts):
        like = firsts.get(chart.scale)
        chart.draw(axes := new_figure(4.8, chart.height).add_subplot(sharex=like, sharey=like))
        if chart.scale is not None:
            firsts.setdefault(chart.scale, axes)
        drawn[id(chart)] = chart.caption or axes.get_title().replace(r"\$", "$"), axes
        axes.set_title("")
    return {key: (caption, _image(axes)) for key, (caption, axes) in drawn.items()}


def _charts(parts: Iterable[Part]) -> Iterator[Chart]:
    for part in parts:
        if isinstance(part, Chart):
            yield part
        elif isinstance(part, Section | Beside):
            yield from _charts(part.parts)


def _image(axes: Axes) -> str:
    image, figure = io.BytesIO(), cast(Figure, axes.figure)
    blank = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    figure.savefig(image, format="svg", metadata=blank)
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
