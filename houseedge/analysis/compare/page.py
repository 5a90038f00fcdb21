"""A page's section that sets strategies side by side."""

from collections.abc import Sequence
from functools import partial

import attrs

from houseedge.analysis.compare.display import difference_cells, draw_comparison, verdict
from houseedge.analysis.pages.panels import headlines, key
from houseedge.analysis.pages.subjects import MAX_ROWS, Subject
from houseedge.display.blocks import TextTable, clipped
from houseedge.display.pages import Beside, Chart, Part, Section
from houseedge.stats.differences import Difference, compared_shares
from houseedge.stats.summary import TITLES, Summary, shown_figures
from houseedge.stats.tables import marked_figure

_MAX_CHARTED = 16
_CAPTIONS = {
    "p_goal": "Reaching the goal",
    "p_ahead": "Finishing ahead",
    "expected_net": "Expected net",
}


def overview_section(
    subjects: Sequence[Subject], differences: Sequence[Difference] = ()
) -> Section | None:
    """None unless there are several to compare."""
    summaries = [subject.summary for subject in subjects if subject.summary]
    if len(summaries) < 2:
        return None
    shown = summaries[:MAX_ROWS]
    parts: list[Part] = [_overview_table(shown), key(shown)]
    if summaries[MAX_ROWS:]:
        parts.append(f"Only the first {MAX_ROWS} of {len(summaries):,} are shown.")
    if len(shown) <= _MAX_CHARTED:
        parts.append(Beside(_charts(shown)))
    if differences:
        verdicts = [clipped(verdict(each), 400) for each in differences[:_MAX_CHARTED]]
        heading = "Differences" + ", session by session" * bool(shown[0].sessions)
        parts.append(Section(heading, [_differences_table(differences[:MAX_ROWS]), *verdicts]))
    return Section("Side by side", parts)


def _charts(summaries: Sequence[Summary]) -> list[Chart]:
    named = [attrs.evolve(each, strategy=clipped(each.strategy, 28)) for each in summaries]
    return [
        Chart(partial(draw_comparison, runs=named, of=of), _CAPTIONS[of], 1 + 0.4 * len(named))
        for of in shown_figures(_CAPTIONS, summaries)
    ]


def _overview_table(summaries: Sequence[Summary]) -> TextTable:
    titles = headlines(summaries)
    rows = ([clipped(s.strategy), *(marked_figure(s, name) for name in titles)] for s in summaries)
    return TextTable(["", *titles.values()], rows)


def _differences_table(differences: Sequence[Difference]) -> TextTable:
    shares = compared_shares(differences)
    rows = (
        [f"{clipped(d.strategy)} less {clipped(d.baseline)}", *difference_cells(d, shares)]
        for d in differences
    )
    return TextTable(["", *(f"{TITLES[name]}, in points" for name in shares), "Expected net"], rows)
