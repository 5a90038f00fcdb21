"""A page's section on each strategy. In a cell, a figure's interval is its second line."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from games.money import show, to_credits
from houseedge.analysis.pages.inputs import inputs_of
from houseedge.analysis.pages.subjects import MAX_PANELS, MAX_ROWS, Subject, sessions_to_step
from houseedge.display.blocks import TextTable, clipped
from houseedge.display.charts import BLUE
from houseedge.display.numbers import Interval, amount, counted, percents
from houseedge.display.pages import Beside, Chart, Headlines, Page, Part, Section
from houseedge.display.plots import draw_paths
from houseedge.stats.intervals import as_float
from houseedge.stats.measures import measure_rows
from houseedge.stats.sample import (
    all_end_alike,
    draw_final_balances,
    draw_lengths,
    draw_nets,
    mostly_ruined,
)
from houseedge.stats.summary import TITLES, Summary, shown_figures
from houseedge.stats.tables import key_to_marks, marked_figure

_HEADLINES = ("p_goal", "p_ahead", "p_ruin", "expected_net", "mean_staked")
_EXTREMES = ("worst_net", "best_net", "worst_drawdown")
_OTHERS = "p_even p_behind mean_net sd_net mean_rounds longest_rounds mean_drawdown".split()


def page_of(
    title: str,
    about: str,
    subjects: Sequence[Subject],
    warnings: Iterable[str],
    first: Iterable[Section | None] = (),
    inputs: Iterable[Part] = (),
) -> Page:
    """The `first` sections, and then each subject's. Likewise the `inputs`."""
    own = [
        f"{subject.name}: {warning}"
        for subject in subjects
        for warning in [*subject.warnings, *(subject.summary.warnings if subject.summary else ())]
    ]
    sections = [*filter(None, first), *_panels(subjects)]
    inputs = [*inputs, *inputs_of(subjects)]
    return Page(title, about, sections, inputs, sessions_to_step(subjects), [*warnings, *own])


def title_of(players: Sequence[str], games: Sequence[str]) -> str:
    def listed(names: Sequence[str], noun: str) -> str:
        names = list(dict.fromkeys(names))
        return ", ".join(map(clipped, names)) if len(names) <= 3 else f"{len(names):,} {noun}"

    return f"{listed(players, 'strategies')} at {listed(games, 'games')}"


def headlines(summaries: Sequence[Summary]) -> dict[str, str]:
    return {name: TITLES[name] for name in shown_figures(_HEADLINES, summaries)}


def key(summaries: Sequence[Summary]) -> str:
    notes = ["Under a figure is its 95% interval."] * any(each.sessions for each in summaries)
    if any(each.engine == "bounds" for each in summaries):
        notes.append("An answer that is not exact has certain bounds under it.")
    return " ".join([*notes, "Amounts are credits.", key_to_marks(summaries)])


def measures_table(measures: Mapping[str, float], intervals: Mapping[str, Interval]) -> TextTable:
    rows = measure_rows(measures, intervals)
    return TextTable([], [[clipped(title), (mean, ends)] for title, mean, ends in rows][:MAX_ROWS])


def _panels(subjects: Sequence[Subject]) -> Iterator[Section]:
    shown, alone = subjects[:MAX_PANELS], len(subjects) == 1
    tallies = [subject.tally for subject in shown if subject.tally and subject.rules]
    finals, lengths = not all(map(all_end_alike, tallies)), any(map(mostly_ruined, tallies))
    for subject in shown:
        charts = Beside([*_charts(subject, finals, lengths), *subject.charts])
        parts: list[Part] = ["No session was finished, so there are no figures.", charts]
        if summary := subject.summary:
            figures = {t: marked_figure(summary, name) for name, t in headlines([summary]).items()}
            details = Section("" if alone else "All figures", _details(subject, summary), not alone)
            parts = [Headlines(figures), key([summary]), charts, details]
        yield Section("Results" if alone else clipped(subject.name), parts)
    if subjects[MAX_PANELS:]:
        yield Section("", [f"Only the first {MAX_PANELS} have charts and sessions of their own."])


def _charts(subject: Subject, finals: bool, lengths: bool) -> Iterator[Chart]:
    tally, rules, noun = subject.tally, subject.rules, subject.noun
    # On a floor, a high roller's scale would flatten everyone else's chart.
    group = rules and noun == "visit" and rules.bankroll

    def chart(caption: str, draw: Callable[..., object], *drawn: object) -> Chart:
        return Chart(lambda axes: draw(axes, *drawn, BLUE, ""), caption, scale=(draw, group))

    if visits := [each.visit for each in subject.firsts]:
        paths = [[as_float(balance) for balance in visit.balances] for visit in visits]
        caption = f"Balance in the first {f'{len(paths)} {noun}s' if paths[1:] else noun}"
        if cut := [v.rounds for v, each in zip(visits, subject.firsts, strict=True) if each.cut]:
            caption += f" ({len(cut)} cut short, by round {max(cut):,})"
        yield chart(caption, draw_paths, paths)
    if not tally:
        return
    count = counted(tally.net.count, noun)
    if not (rules and subject.one_bankroll):
        yield chart(f"Net of {count}", draw_nets, tally, subject.chip)
    elif finals:
        yield chart(f"Final balance of {count}", draw_final_balances, tally, rules)
    if rules and lengths:
        yield chart(f"How long {count} last", draw_lengths, tally)


def _details(subject: Subject, summary: Summary) -> list[Part]:
    quantiles = [[f"{float(q):.0%}", amount(net)] for q, net in summary.quantiles.items()]
    for row, rounds in zip(quantiles, (summary.rounds_quantiles or {}).values(), strict=False):
        row.append(amount(rounds))
    headings = ["", "Net", "Rounds"][: len(quantiles[0])]
    endings = TextTable([], list(percents(summary.endings).items()))
    spread = [
        Section("Quantiles", [TextTable(headings, quantiles)]),
        Section("Why sessions ended", [endings]),
    ]
    more = Section("More figures", [TextTable([], list(_more_figures(subject, summary)))])
    engine = f"Engine: {summary.engine}, as {clipped(summary.engine_reason, 500)}."
    return [
        Beside([more, Section("", spread)]),
        f"Expected net by: {summary.expected_net_method}. {engine}",
    ]


def _more_figures(subject: Subject, summary: Summary) -> Iterator[Sequence[object]]:
    for name in _OTHERS:
        if getattr(summary, name) is not None and (summary.sessions or name != "mean_net"):
            yield TITLES[name], marked_figure(summary, name)
    if tally := subject.tally:  # its extremes are exact at any size
        extremes = tally.net.lowest, tally.net.highest, tally.drawdown.highest
        for name, chips in zip(_EXTREMES, extremes, strict=True):
            yield TITLES[name], show(to_credits(chips, subject.chip))
    else:
        yield from ((TITLES[name], marked_figure(summary, name)) for name in _EXTREMES[:2])
    own = {"transfers": paid} if (paid := getattr(summary, "mean_transfers", 0)) else {}
    intervals = {"transfers": ends} if (ends := summary.intervals.get("mean_transfers")) else {}
    yield from measures_table(
        own | getattr(summary, "measures", {}), {**summary.intervals, **intervals}
    ).rows
