"""The labels under a histogram keep apart."""

from itertools import pairwise

import pytest

from houseedge.display.charts import BLUE, new_figure
from houseedge.display.plots import draw_distribution


@pytest.mark.parametrize("width", [3, 4.6])
@pytest.mark.parametrize("ends", [(-19_000, 300), (-750_000, 900_000), (-0.0019, 0), (0, 100)])
def test_labels_do_not_overlap(ends, width):
    figure = new_figure(width, 3)
    draw_distribution(axes := figure.subplots(), ends, [0.5, 0.5], 0, BLUE, "")
    figure.draw_without_rendering()
    low, high = axes.get_xlim()
    labels = [each for each in axes.get_xticklabels() if low <= each.get_position()[0] <= high]
    assert len(labels) >= 2
    assert all(a.get_window_extent().x1 + 4 < b.get_window_extent().x0 for a, b in pairwise(labels))
