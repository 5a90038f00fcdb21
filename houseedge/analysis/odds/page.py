"""An odds sheet, or a machine's PAR sheet, as a page: its headlines and its charts."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from houseedge.analysis.odds.tables import BANDS, COMBINATIONS, EDGES, PRIZES, points
from houseedge.analysis.odds.wagers import PLAYS, Z_90, Z_95, WagerOdds
from houseedge.display.blocks import clipped
from houseedge.display.charts import BLUE, GREY, ORANGE, Axes, label_axes, literal
from houseedge.display.numbers import amount
from houseedge.display.pages import Beside, Chart, Headlines, Page, Part, Section

if TYPE_CHECKING:
    from houseedge.analysis.odds.sheet import OddsSheet, SheetWriter

Drawing = tuple[str, str, Callable[[Axes], object]]
"""The section that a chart goes in, its caption, and what draws it."""
_MAX_BARS, _TOO_LARGE = 28, 1e100


def sheet_page(sheet: "OddsSheet", writer: "SheetWriter[Any]") -> Page:
    charts = {at: Chart(draw, caption) for at, caption, draw in _drawings(sheet, writer)}
    sections = []
    if figures := _headlines(sheet, writer):
        sections.append(Section("", [Headlines(figures)]))
    for heading, blocks in sheet._sections():
        parts: list[Part] = list(blocks)
        if heading in charts:
            parts = [Beside([Section("", parts), charts[heading]])]
        sections.append(Section(heading, parts))
    settings = [f"Settings: {sheet._settings_in_words()}."] if sheet.settings else []
    about = clipped(" ".join([*settings, *sheet._terms()]), 900)
    return Page(clipped(sheet.game, 300), about, sections, warnings=sheet.warnings)


def _headlines(sheet: "OddsSheet", writer: "SheetWriter[Any]") -> dict[str, str]:
    if (figures := _only_wager(sheet)) is None:
        return {}
    facts = {
        "Return": f"{points(figures.return_to_player)}%",
        "Hit frequency": f"{points(figures.hit_frequency)}%",
        "Volatility index": amount(figures.volatility_index),
    }
    return facts | writer.headlines(figures)


def _drawings(sheet: "OddsSheet", writer: "SheetWriter[Any]") -> Iterator[Drawing]:
    if (figures := _only_wager(sheet)) is None:
        edges = {name: each.house_edge for name, each in sheet.wagers.items()}
        if len(distinct := {edge: name for name, edge in reversed(edges.items())}) > 1:
            bars = {distinct[edge]: edge for edge in sorted(distinct)}
            yield EDGES, "House edge, for one wager of each size", partial(_bars, bars, "Edge (%)")
        return
    shares = {each.name: each.returns for each in figures.combinations}
    shares = shares or {f"{amount(1 + each.odds)} for 1": each.returns for each in figures.prizes}
    ranked = sorted(shares.items(), key=lambda pair: -pair[1])
    if len(ranked) > _MAX_BARS:
        rest = ranked[_MAX_BARS - 1 :]
        ranked[_MAX_BARS - 1 :] = [(f"{len(rest)} others", sum(s for _, s in rest) + Fraction(0))]
    for section, caption, parts in writer.charts(figures):
        yield section, caption, partial(_bars, parts, "Return (%)")
    section = COMBINATIONS if figures.parts else PRIZES
    if ranked:
        yield section, "Where the return comes from", partial(_bars, dict(ranked), "Return (%)")
    if figures.bands and 0 < figures.sd < _TOO_LARGE:
        yield BANDS, "The return that a run of plays may show", partial(_bands, figures)


def _only_wager(sheet: "OddsSheet") -> WagerOdds | None:
    """The figures of all of its wagers, if they are alike."""
    distinct = list(set(sheet.wagers.values()))
    return distinct[0] if len(distinct) == 1 and isinstance(distinct[0], WagerOdds) else None


def _bars(shares: dict[str, Fraction], label: str, axes: Axes) -> None:
    values = [min(max(100 * float(share), -_TOO_LARGE), _TOO_LARGE) for share in shares.values()]
    names, values = list(shares)[:_MAX_BARS], values[:_MAX_BARS]
    axes.figure.set_figheight(1 + 0.26 * max(len(names), 4))  # type: ignore[union-attr]
    bars = axes.barh(range(len(names)), values, 0.7, color=BLUE)
    axes.bar_label(bars, fmt="%.3g", padding=3, fontsize=8, color=GREY)
    axes.set_yticks(range(len(names)), [literal(clipped(name, 26)) for name in names], fontsize=9)
    axes.invert_yaxis()
    axes.margins(x=0.12, y=0.03)
    label_axes(axes, xlabel=label)


def _bands(figures: WagerOdds, axes: Axes) -> None:
    plays, centre = np.geomspace(PLAYS[0], PLAYS[-1], 120), 100 * float(figures.return_to_player)
    for z, name, alpha in ((Z_95, "95% of runs", 0.2), (Z_90, "90% of runs", 0.45)):
        low, high = 100 * np.transpose([figures.band(n, z) for n in plays])
        axes.fill_between(plays, low, high, color=BLUE, alpha=alpha, linewidth=0, label=name)
    axes.axhline(centre, color=BLUE, linewidth=1)
    axes.axhline(100, color=ORANGE, linewidth=1, linestyle="--", label="Break even")
    if (rough_until := figures.bands_hold_from or 0) > PLAYS[0]:
        end = min(rough_until, PLAYS[-1])
        axes.axvspan(PLAYS[0], end, color=GREY, alpha=0.12, linewidth=0, label="Rough")
    label_axes(axes, xlabel="Plays", ylabel="Return (%)", xscale="log", xlim=(PLAYS[0], PLAYS[-1]))
    axes.legend(frameon=False, fontsize=8, loc="upper right")
