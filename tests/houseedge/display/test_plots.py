from houseedge.display.plots import draw_distribution, draw_paths
from houseedge.studies import BLUE, new_figure


def axes():
    return new_figure(5, 4).subplots()


def test_ruin_and_the_goal_get_narrow_bars():
    draw_distribution(ax := axes(), [0, 20], [0.75, 0.25], 10, BLUE, "")
    assert [(round(bar.get_center()[0]), bar.get_height()) for bar in ax.patches] == [
        (0, 75),
        (20, 25),
    ]
    assert all(bar.get_width() < 2 for bar in ax.patches)


def test_a_single_balance_gets_an_axis_that_can_be_read():
    draw_distribution(ax := axes(), [20], [1], 20, BLUE, "")
    low, high = ax.get_xlim()
    assert low < 15 < 25 < high
    assert ax.patches[0].get_width() > 1


def test_no_bar_reaches_below_zero_and_the_span_is_in_full():
    draw_distribution(ax := axes(), [0, 36, 7_051_950], [0.6, 0.39999, 0.00001], 30, BLUE, "")
    assert min(bar.get_x() for bar in ax.patches) == 0
    assert ax.get_xlabel().endswith("0.001% left out; all span 0 to 7,051,950")


def test_rounds_are_whole():
    draw_paths(ax := axes(), [[20, 21, 20]], BLUE, "")
    assert all(tick == round(tick) for tick in ax.get_xticks())
