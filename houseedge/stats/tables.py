"""Tables that set summaries side by side."""

from collections.abc import Iterator, Mapping, Sequence

from houseedge.display.blocks import Block, Notice, TextTable, Wording, wrapped
from houseedge.display.numbers import amount, outwards, percent
from houseedge.display.terminal import print_blocks, print_table, say
from houseedge.stats.caveats import Caveat
from houseedge.stats.summary import (
    SAMPLE_MEAN,
    SHARES,
    TITLES,
    Summary,
    figure_in_words,
    notices,
    shown_figures,
)

_MARKS = {
    "~": "~ Estimated apart, as rare sessions weigh too much for a run's own mean to be trusted.",
    "*": "* See the warning.",
}
_DASH = "-"
_SMALL_SHARES = 0.0001, 0.001
_RARE = "rare sessions weigh so much that its expected net may be far out"
_BRIEFLY: dict[Wording, str] = {
    Caveat.TAIL_ESTIMATED: "",  # the table's mark says it
    Caveat.TAIL_NEEDS_SESSIONS: f"{_RARE}; play more sessions",
    Caveat.HEAVY_TAIL: _RARE,
    Caveat.TAIL_NOT_ESTIMATED: _RARE,
    Caveat.POSSIBLE_TAIL: _RARE,
}


def side_by_side(summaries: Sequence[Summary]) -> Iterator[Block]:
    """A row for each summary, with intervals under the figures and warned means starred."""
    rows, names = [], shown_figures([*SHARES, "expected_net"], summaries)
    for summary in summaries:
        name = wrapped(summary.strategy, 12, break_long_words=False)
        rows.append((name, *(marked_figure(summary, n) for n in names), amount(summary.worst_net)))
    yield TextTable(["", *(TITLES[name] for name in names), "Worst"], rows)
    yield f"Under each figure is its 95% interval. {key_to_marks(summaries)}"


def print_side_by_side(summaries: Sequence[Summary]) -> None:
    """Print a row for each summary, with intervals under the figures."""
    print_blocks(side_by_side(summaries))


def mark(summary: Summary) -> str:
    """What follows an expected net that is not simply the sessions' mean."""
    if summary.expected_net_in_doubt:
        return "*"
    return "" if summary.expected_net_method == SAMPLE_MEAN or not summary.sessions else "~"


def marked_figure(summary: Summary, name: str) -> tuple[str, str]:
    figure, interval = figure_in_words(summary, name)
    return figure + mark(summary) * (name == "expected_net"), interval


def key_to_marks(summaries: Sequence[Summary]) -> str:
    marks = set(map(mark, summaries))
    return " ".join(words for sign, words in _MARKS.items() if sign in marks)


def print_simulated_beside_exact(
    rows: Mapping[tuple[str, ...], tuple[Summary, Summary | None]],
    headings: Sequence[str] = ("",),
    brief: bool = False,
) -> None:
    """Print a row for each run and its exact answer, after the labels that are its key.

    A pruned answer shows its bounds, and None shows a dash. `headings` are over the labels.
    `brief` keeps each row to one line: it has no raw means, and wide bounds become a dash.
    """
    table, shares = [], {"p_goal": "Goal", "p_ahead": "Ahead", "p_ruin": "Ruined"}
    names = shown_figures(shares, [run for run, _ in rows.values()])
    for labels, (run, answer) in rows.items():
        net = amount(run.expected_net) + mark(run)
        plain_mean = (f"raw {amount(run.mean_net)}",) if mark(run) == "~" and not brief else ()
        row: list[object] = [*labels]
        for name in names:
            row += [percent(getattr(run, name)), _worked_out(answer, name, brief)]
        table.append([*row, (net, *plain_mean), _worked_out(answer, "expected_net", brief)])
    titles = [title for name in names for title in (shares[name], "exact")]
    print_table([*headings, *titles, "Exp. net", "exact"], table, left=len(headings))
    notes = [key_to_marks([run for run, _ in rows.values()])]
    if not brief and any(answer and answer.engine != "exact" for _, answer in rows.values()):
        notes.append("A range in an exact column is a pair of certain bounds.")
    if any(_DASH in row[len(headings) :] for row in table):
        notes.append("A dash: too many possible sessions to work out quickly.")
    if any(notes):
        say(" ".join(notes).strip())


def _worked_out(answer: Summary | None, name: str, brief: bool) -> object:
    words = percent if name in SHARES else amount
    if answer is None or (answer.engine != "exact" and name not in answer.intervals):
        return _DASH
    if answer.engine == "exact":
        return words(getattr(answer, name))
    if not brief:
        low, high = outwards(answer.intervals[name], share=name in SHARES)
        return low, f"to {high}"
    least, most = answer.intervals[name]
    if name in SHARES:
        for limit in _SMALL_SHARES:
            if most < limit:
                return f"<{100 * limit:g}%"
            if least > 1 - limit:
                return f">{100 - 100 * limit:g}%"
    close = most - least <= (0.001 if name in SHARES else 0.01 * abs(least))
    return f"about {words((least + most) / 2)}" if close else _DASH


def print_warnings(summaries: Sequence[Summary], brief: bool = False) -> None:
    """Print each summary's warnings on standard error, after its strategy's name.

    `brief` suits a table whose only mean is the expected net: each warning comes once, and none
    names a field.
    """
    print_blocks(_brief_notices(summaries) if brief else notices(summaries))


def _brief_notices(summaries: Sequence[Summary]) -> Iterator[Notice]:
    named: dict[str, list[str]] = {}
    for summary in summaries:
        for caveat in summary._caveats:
            if text := _BRIEFLY.get(caveat.kind, str(caveat)):
                named.setdefault(text, []).append(summary.strategy)
    for text, names in named.items():
        whose = "every strategy" if len(names) == len(summaries) > 1 else ", ".join(names)
        yield Notice(f"{whose}: {text}")
