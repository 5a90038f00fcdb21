"""The mean of a recorded series over sessions."""

import numpy as np
import pytest
from scipy import stats

from games.errors import InputError
from houseedge import replay, simulate_casino, write_report
from houseedge.display.charts import new_figure


def scripted(scripts):
    """Each session records its own (minute, value) pairs as `x`."""

    def model(casino):
        def process():
            for minute, value in scripts[casino.session]:
                yield casino.wait(minutes=minute - casino.minutes)
                casino.record(x=value)

        casino.open_table("coin").seat("flat", rounds=1)
        casino.env.process(process())

    return simulate_casino(model, sessions=len(scripts), seed=1)


def test_a_session_counts_from_its_first_sample_and_keeps_its_latest():
    runs = scripted([[(0, 9), (0, 1), (5, 3)], [], [(2, 11)], [(2, 0), (7, 4)]])
    series = runs.series("x")
    assert series.minutes.tolist() == [0, 2, 5, 7]
    assert series.sessions.tolist() == [1, 3, 3, 3]
    assert series.mean == pytest.approx([1, 4, 14 / 3, 6])
    interval = stats.ttest_1samp([3, 11, 4], 0).confidence_interval()
    assert (series.low[-1], series.high[-1]) == pytest.approx(interval)
    assert (series.q05[-1], series.q95[-1]) == (3, 11)
    assert np.isnan(series.low[0])
    assert series.to_frame().sessions.tolist() == [1, 3, 3, 3]
    [line] = runs.plot_series("x", new_figure(4, 3).subplots()).lines
    assert line.get_ydata().tolist()[:-1] == series.mean.tolist()


def test_many_times_are_read_on_a_grid_as_pandas_would():
    rng = np.random.default_rng(1)
    runs = scripted([[(int(t), rng.random()) for t in np.sort(rng.integers(9000, size=60))]
                     for _ in range(12)])  # fmt: skip
    series, frame = runs.series("x"), runs.to_frame("series")
    wide = frame.pivot_table("value", "minutes", "session", aggfunc="last").ffill()
    assert len(series.minutes) == 500
    assert series.mean == pytest.approx(wide.reindex(series.minutes, method="ffill").mean(axis=1))


def test_huge_samples_have_a_mean_and_a_chart():
    runs = scripted([[(0, 1.5e308)], [(0, 1.7e308)]])
    assert runs.series("x").mean[0] == pytest.approx(1.6e308)
    runs.plot_series("x", new_figure(4, 3).subplots())


def test_an_unknown_series_is_refused():
    with pytest.raises(InputError, match=r"no series was recorded as 'y'.*x"):
        scripted([[(0, 1)]]).series("y")
    with pytest.raises(InputError, match="recorded no samples"):
        scripted([[]]).plot_series("x")


def measured(casino):
    casino.open_table("coin").seat("flat", rounds=1)
    casino.measures["<third>"] = casino.session % 3 == 0
    casino.record(**{"<b>$pot$": casino.session})


def test_a_measure_is_drawn_like_any_figure():
    runs = simulate_casino(measured, sessions=6, seed=1)
    ax = runs.plot(new_figure(4, 3).subplots(), of="<third>")
    assert [bar.get_height() for bar in ax.containers[0]] == pytest.approx([200 / 3, 100 / 3])
    assert ax.lines[0].get_xdata()[0] == pytest.approx(1 / 3)
    with pytest.raises(InputError, match="did you mean '<third>'"):
        runs.plot(of="third")
    with pytest.raises(InputError, match="with plot_series"):
        runs.plot(of="<b>$pot$")
    assert runs.figure().axes[-1].lines[0].get_ydata()[0] == 2.5


def test_the_pages_of_a_run_and_of_its_log_show_its_series(tmp_path):
    runs = simulate_casino(measured, sessions=6, seed=1, log=tmp_path / "log.jsonl")
    for result in runs, replay(tmp_path / "log.jsonl"):
        [section] = [s for s in result._page().sections if s.heading == "Recorded through time"]
        [chart] = section.parts[0].parts
        assert chart.draw(new_figure(4, 3).subplots()).lines[0].get_ydata()[0] == 2.5
    page = write_report(runs, tmp_path / "page.html").read_text()
    assert "&lt;third&gt;: 6 sessions" in page
    assert "<b>$pot" not in page
