"""A page's charts, each as a caption and an SVG image in a `data:` address."""

import base64
import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import attrs

from houseedge.analysis.comparison_charts import draw_comparison
from houseedge.display.blocks import clipped
from houseedge.display.charts import BLUE, Axes, new_figure
from houseedge.display.numbers import counted
from houseedge.display.plots import draw_paths
from houseedge.report.subjects import Subject
from houseedge.stats.intervals import as_float
from houseedge.stats.sample import draw_final_balances, draw_nets
from houseedge.stats.summary import Summary

Chart = tuple[str, str]


def _chart(caption: str, draw: Callable[[Axes], object], height: float = 3.2) -> Chart:
    from matplotlib import rc_context

    image = io.BytesIO()
    style: Any = {"svg.fonttype": "none", "svg.hashsalt": "houseedge", "text.usetex": False}
    with rc_context(style), warnings.catch_warnings():
        # The browser draws the letters, with fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = new_figure(4.8, height)
        draw(figure.subplots())
        blank = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(image, format="svg", metadata=blank)
    return caption, f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"


def comparison_charts(summaries: Sequence[Summary]) -> list[Chart]:
    named = [attrs.evolve(each, strategy=clipped(each.strategy, 28)) for each in summaries]
    captions = {"p_ahead": "Finishing ahead", "expected_net": "Expected net"}
    return [
        _chart(caption, partial(draw_comparison, runs=named, of=of), 1 + 0.4 * len(named))
        for of, caption in captions.items()
    ]


def subject_charts(subject: Subject) -> Iterator[Chart]:
    if visits := [each.story.players[each.player] for each in subject.firsts]:
        noun = subject.noun
        paths = [[as_float(balance) for balance in visit.balances] for visit in visits]
        caption = f"Balance in the first {f'{len(paths)} {noun}s' if paths[1:] else noun}"
        if cut := [v.rounds for v, each in zip(visits, subject.firsts, strict=True) if each.cut]:
            caption += f" ({len(cut)} cut short, by round {max(cut):,})"
        yield _chart(caption, lambda ax: draw_paths(ax, paths, BLUE, ""))
    if tally := subject.tally:
        many, rules = counted(tally.net.count, subject.noun), subject.rules
        if rules and subject.one_bankroll:
            draw = partial(draw_final_balances, tally=tally, rules=rules, colour=BLUE, title="")
            yield _chart(f"Final balance of {many}", draw)
        else:
            yield _chart(f"Net of {many}", lambda ax: draw_nets(ax, tally, subject.chip, BLUE, ""))
