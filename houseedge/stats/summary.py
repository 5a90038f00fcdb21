"""The figures that every engine reports."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs

from houseedge.display import numbers
from houseedge.display.blocks import Block, Notice, TextTable
from houseedge.display.numbers import Interval
from houseedge.display.results import Displayable, public_fields
from houseedge.stats.caveats import APPROXIMATIONS, HARMLESS, Caveats, in_words

QUANTILES = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)
SAMPLE_MEAN = "sample mean"
TITLES = {
    "p_goal": "Reached goal",
    "p_ahead": "Ahead",
    "p_even": "Even",
    "p_behind": "Behind",
    "p_ruin": "Ruined",
    "expected_net": "Expected net",
    "mean_net": "Mean net of these sessions",
    "mean_staked": "Mean staked",
    "mean_rounds": "Mean rounds",
    "mean_drawdown": "Mean drawdown",
    "sd_net": "Standard deviation of net",
    "worst_net": "Worst net",
    "best_net": "Best net",
    "worst_drawdown": "Worst drawdown",
    "longest_rounds": "Most rounds",
}
SHARES = [name for name in TITLES if name.startswith("p_")]


@attrs.frozen(kw_only=True, repr=False)
class Summary(Displayable):
    """How sessions end. Amounts are credits, and shares are from 0 to 1.

    A session's *net* is its final balance less its bankroll.

    Attributes:
        game: The game's name.
        strategy: The strategy's name.
        engine: The engine that gave the figures.
        engine_reason: Why that engine was used, in words.
        seed: The seed, which gives the same sessions again. None for an exact answer.
        sessions: How many sessions were played. None for an exact answer.
        p_ahead: The share of sessions with a net above zero.
        p_even: The share with a net of zero.
        p_behind: The share with a net below zero.
        p_ruin: The share that ended unable to cover the table minimum.
        p_goal: The share that left with the goal: a net of at least the stop-win. 0 without one.
        mean_net: The plain mean net of the sessions played.
        expected_net: The best estimate of the true mean net. It differs from `mean_net` only under
            a heavy tail, where rare sessions matter too much for a plain mean. Both are NaN
            where `exact` can put no bound on the sessions that it pruned.
        expected_net_method: How that estimate was made, such as `sample mean`.
        sd_net: The standard deviation of the net.
        worst_net: The lowest net.
        best_net: The highest net.
        mean_staked: The mean of all the stakes placed in a session, less any taken down.
        mean_rounds: The mean length of a session, in rounds.
        longest_rounds: The length of the longest session, or None if it is not known.
        mean_drawdown: The mean of each session's deepest fall from a peak. None for an exact
            answer.
        worst_drawdown: The deepest such fall in any session. None for an exact answer.
        quantiles: The net at the levels `"0.01"`, `"0.05"`, `"0.25"`, `"0.5"`, `"0.75"`, `"0.95"`
            and `"0.99"`: the least with that share of sessions at or below it.
        rounds_quantiles: The same for a session's length, in rounds. None for an exact answer.
        endings: The share of sessions that ended for each reason, such as `ruin`.
        intervals: The 95% interval of each sampled figure, by the figure's name, as (low, high).
        warnings: Reasons to doubt a figure, and likely mistakes in the strategy, in words.
    """

    game: str
    strategy: str
    engine: str
    engine_reason: str
    seed: int | None
    sessions: int | None
    p_ahead: float
    p_even: float
    p_behind: float
    p_ruin: float
    p_goal: float
    mean_net: float
    expected_net: float
    expected_net_method: str
    sd_net: float
    worst_net: float
    best_net: float
    mean_staked: float
    mean_rounds: float
    longest_rounds: int | None
    mean_drawdown: float | None
    worst_drawdown: float | None
    quantiles: Mapping[str, float]
    rounds_quantiles: Mapping[str, int] | None = None
    endings: Mapping[str, float]
    intervals: Mapping[str, Interval]
    _caveats: Caveats = attrs.field(eq=False)
    _has_stop_win: bool = attrs.field(default=False, eq=False)
    warnings: tuple[str, ...] = attrs.field(init=False)

    @warnings.default
    def _warnings(self) -> tuple[str, ...]:
        return in_words(self._caveats)

    @property
    def expected_net_in_doubt(self) -> bool:
        """Whether `expected_net` is a plain mean that a warning says not to trust."""
        return in_doubt(self, "expected_net")

    def _describe(self) -> Iterator[Block]:
        yield from self._heading()
        yield ""
        yield from describe_figures(self, self._more_figures())
        yield from notices([self])

    def _more_figures(self) -> Iterable[tuple[str, str, str]]:
        return ()

    def _heading(self) -> list[str]:
        return [f"{self.strategy} at {self.game}."]

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} {self.strategy} at {self.game}: p_ahead={self.p_ahead:.6g}, "
            f"p_ruin={self.p_ruin:.6g}, expected_net={self.expected_net:.6g}, engine={self.engine}>"
        )


SUMMARY_KEYS = public_fields(Summary)


def arguments_of(summary: Summary) -> dict[str, Any]:
    """The keyword arguments that make this summary again, for a subclass to be built on it."""
    return {str(f.alias): getattr(summary, f.name) for f in attrs.fields(Summary) if f.init}


def bare(summary: Summary) -> Summary:
    """Only what every summary has, such as an exact answer without its distribution."""
    return Summary(**arguments_of(summary))


def in_doubt(summary: Summary, figure: str) -> bool:
    """Whether a warning says not to trust this figure. Shares and extremes are never in doubt."""
    sampled = figure == "expected_net" and summary.expected_net_method == SAMPLE_MEAN
    if not (sampled or figure.startswith(("mean_", "sd_"))):
        return False
    return any(caveat.kind not in HARMLESS for caveat in summary._caveats)


def is_exact(summary: Summary) -> bool:
    """Whether nothing was sampled, pruned or approximated."""
    kinds = {caveat.kind for caveat in summary._caveats}
    return summary.engine == "exact" and kinds.isdisjoint(APPROXIMATIONS)


def has_goal(summaries: Iterable[Summary]) -> bool:
    """Whether any was played with a stop-win, even one that no session reached."""
    return any(each._has_stop_win or each.p_goal > 0 for each in summaries)


def shown_figures(names: Iterable[str], summaries: Iterable[Summary]) -> list[str]:
    """The names, without `p_goal` unless there is a goal."""
    goal = has_goal(summaries)
    return [name for name in names if goal or name != "p_goal"]


def notices(summaries: Iterable[Summary]) -> list[Notice]:
    return [Notice(f"{each.strategy}: {text}") for each in summaries for text in each.warnings]


def figure_in_words(summary: Summary, name: str) -> tuple[str, str]:
    """A figure, and its interval or its bounds if it has any."""
    value, interval = getattr(summary, name), summary.intervals.get(name)
    words, ends = (
        (numbers.percent, numbers.percent_range)
        if name in SHARES
        else (numbers.amount, numbers.amount_range)
    )
    if interval and summary.sessions is None:
        return words(value), " to ".join(numbers.outwards(interval, share=name in SHARES))
    return words(value), ends(interval) if interval else ""


def describe_figures(
    summary: Summary, more: Iterable[tuple[str, str, str]] = ()
) -> Iterator[Block]:
    """Every figure of one summary."""
    rows = []
    for name in shown_figures(TITLES, [summary]):
        value = getattr(summary, name)
        if name == "sd_net" and summary.mean_staked and not in_doubt(summary, "mean_staked"):
            rows.append(
                ("Return on stakes", f"{1 + summary.mean_net / summary.mean_staked:.2%}", "")
            )
        is_repeat = name == "mean_net" and (value == summary.expected_net or not summary.sessions)
        if value is not None and not is_repeat:
            rows.append((TITLES[name], *figure_in_words(summary, name)))
    rows += more
    if summary.intervals:
        yield TextTable(["", "", "95% interval" if summary.sessions else "Certain bounds"], rows)
    else:
        yield TextTable(["", "Exact" if is_exact(summary) else ""], [row[:2] for row in rows])
    yield ""
    levels = (f"{float(q):.0%}: {numbers.amount(net)}" for q, net in summary.quantiles.items())
    yield f"Quantiles of net. {', '.join(levels)}."
    if len(set((lengths := summary.rounds_quantiles or {}).values())) > 1:
        levels = (f"{float(q):.0%}: {rounds:,}" for q, rounds in lengths.items())
        yield f"Quantiles of rounds. {', '.join(levels)}."
    endings = (f"{why}: {share}" for why, share in numbers.percents(summary.endings).items())
    yield f"Endings. {', '.join(endings)}."
    if summary.expected_net_method != "exact":
        yield f"Expected net by: {summary.expected_net_method}."
    yield f"Engine: {summary.engine}, as {summary.engine_reason}."
