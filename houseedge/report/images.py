"""A page's charts, each as a caption and an SVG image in a `data:` address."""

import base64
import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

import attrs

from houseedge.analysis.compare.display import draw_comparison
from houseedge.analysis.odds.sheet import OddsSheet
from houseedge.display.blocks import clipped
from houseedge.display.charts import BLUE, Axes, Figure, new_figure
from houseedge.display.numbers import counted
from houseedge.display.plots import draw_paths
from houseedge.floor.results import PLOTS, FloorRun
from houseedge.report.sheet import drawings
from houseedge.report.subjects import Subject
from houseedge.stats.intervals import as_float
from houseedge.stats.sample import (
    all_end_alike,
    draw_final_balances,
    draw_lengths,
    draw_nets,
    mostly_ruined,
)
from houseedge.stats.summary import Summary, shown_figures

Chart = tuple[str, str]


@contextmanager
def _for_a_browser() -> Iterator[None]:
    from matplotlib import rc_context

    style: Any = {"svg.fonttype": "none", "svg.hashsalt": "houseedge", "text.usetex": False}
    with rc_context(style), warnings.catch_warnings():
        # The browser draws the letters, with fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _new_axes(height: float = 3.2, like: Axes | None = None) -> Axes:
    return new_figure(4.8, height).add_subplot(sharex=like, sharey=like)


def _image(axes: Axes) -> str:
    image, figure = io.BytesIO(), cast(Figure, axes.figure)
    blank = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    figure.savefig(image, format="svg", metadata=blank)
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"


@_for_a_browser()
def comparison_charts(summaries: Sequence[Summary]) -> list[Chart]:
    named = [attrs.evolve(each, strategy=clipped(each.strategy, 28)) for each in summaries]
    captions = {
        "p_goal": "Reaching the goal",
        "p_ahead": "Finishing ahead",
        "expected_net": "Expected net",
    }
    return [
        (captions[of], _image(draw_comparison(_new_axes(1 + 0.4 * len(named)), named, of)))
        for of in shown_figures(captions, summaries)
    ]


@_for_a_browser()
def floor_charts(run: FloorRun) -> list[Chart]:
    drawn = [plot(run, _new_axes()) for plot in PLOTS]
    captions = [axes.get_title() for axes in drawn]
    for axes in drawn:
        axes.set_title("")
    return list(zip(captions, map(_image, drawn), strict=True))


@_for_a_browser()
def sheet_charts(sheet: OddsSheet) -> dict[str, Chart]:
    """By the section that each goes in."""
    charts = {}
    for section, caption, draw in drawings(sheet):
        draw(axes := _new_axes())
        charts[section] = caption, _image(axes)
    return charts


@_for_a_browser()
def subject_charts(subjects: Sequence[Subject]) -> list[list[Chart]]:
    """Each subject's charts. Like ones share their scales, so all are drawn before any is saved."""
    firsts: dict[object, Axes] = {}

    def axes_for(chart: str, subject: Subject) -> Axes:
        # On a floor, a high roller's scale would flatten everyone else's chart.
        group = chart, subject.rules and subject.noun == "visit" and subject.rules.bankroll
        axes = _new_axes(like=firsts.get(group))
        firsts.setdefault(group, axes)
        return axes

    tallies = [subject.tally for subject in subjects if subject.tally and subject.rules]
    finals, lengths = not all(map(all_end_alike, tallies)), any(map(mostly_ruined, tallies))
    drawn = [list(_drawn(subject, axes_for, finals, lengths)) for subject in subjects]
    return [[(caption, _image(axes)) for caption, axes in charts] for charts in drawn]


def _drawn(
    subject: Subject, axes_for: Callable[[str, Subject], Axes], finals: bool, lengths: bool
) -> Iterator[tuple[str, Axes]]:
    if visits := [each.story.players[each.player] for each in subject.firsts]:
        noun = subject.noun
        paths = [[as_float(balance) for balance in visit.balances] for visit in visits]
        caption = f"Balance in the first {f'{len(paths)} {noun}s' if paths[1:] else noun}"
        if cut := [v.rounds for v, each in zip(visits, subject.firsts, strict=True) if each.cut]:
            caption += f" ({len(cut)} cut short, by round {max(cut):,})"
        draw_paths(axes := axes_for("paths", subject), paths, BLUE, "")
        yield caption, axes
    if (tally := subject.tally) and not (subject.rules and subject.one_bankroll):
        draw_nets(axes := axes_for("nets", subject), tally, subject.chip, BLUE, "")
        yield f"Net of {counted(tally.net.count, subject.noun)}", axes
    elif tally and subject.rules and finals:
        draw_final_balances(axes := axes_for("final", subject), tally, subject.rules, BLUE, "")
        yield f"Final balance of {counted(tally.net.count, subject.noun)}", axes
    if tally and subject.rules and lengths:
        draw_lengths(axes := axes_for("lengths", subject), tally, BLUE, "")
        yield f"How long {counted(tally.net.count, subject.noun)} last", axes
