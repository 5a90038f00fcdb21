"""The chart of how long sessions last."""

import pytest

from houseedge import simulate, write_report
from houseedge.display.charts import BLUE, new_figure
from houseedge.display.plots import draw_survival


def test_the_curve_is_the_share_still_playing():
    draw_survival(ax := new_figure(4, 3).add_subplot(), [2, 5, 9, 700], [30, 30, 39, 1], BLUE, "")
    rounds, shares = ax.lines[0].get_data()
    assert list(rounds) == [0, 2, 5, 9]
    assert list(shares) == pytest.approx([100, 70, 40, 1])
    assert ax.get_legend().get_texts()[0].get_text() == "Half are over by round 5"
    assert "700" in ax.get_xlabel()


@pytest.mark.parametrize(
    ("rounds", "final", "lengths"), [(3, True, False), (25, True, True), ("unlimited", False, True)]
)
def test_it_is_drawn_if_most_are_ruined(tmp_path, rounds, final, lengths):
    options = {"bankroll": 3, "rounds": rounds, "sessions": 40, "seed": 1, "engine": "agents"}
    run = simulate("coin", rule={"p": 0.4}, **options)
    page = write_report(run, tmp_path / "page.html").read_text()
    assert ("Final balance of 40" in page, "How long 40 sessions last" in page) == (final, lengths)
    axes = run.figure().axes
    assert (len(axes), "Still playing" in axes[-1].get_ylabel()) == (1 + final + lengths, lengths)
