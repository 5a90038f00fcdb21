"""The figures that every engine reports."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import attrs

from agents.rules import Ending
from games.money import plain, to_credits
from houseedge.caveats import HARMLESS, caveats
from houseedge.intervals import Interval, deviation, mean, mean_interval, share_interval
from houseedge.report.console import say
from houseedge.report.notebook import Shown
from houseedge.tally import Tally

QUANTILES = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)
SAMPLE_MEAN = "sample mean"


@attrs.frozen(kw_only=True, repr=False)
class Summary(Shown):
    """How sessions end, in credits. *Ahead* is a net above zero; breaking even counts apart.

    `mean_net` is the plain mean of the sessions played. `expected_net` is the best estimate of
    the true mean, by `expected_net_method`; the two differ only under a heavy tail. `intervals`
    maps a figure's name to its 95% interval. `endings` gives the share of sessions that ended
    for each reason, and a drawdown is the deepest fall from a session's peak.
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
    endings: Mapping[str, float]
    intervals: Mapping[str, Interval]
    warnings: tuple[str, ...]

    @property
    def expected_net_in_doubt(self) -> bool:
        """Whether `expected_net` is a plain mean that a warning says not to trust."""
        doubts = [warning for warning in self.warnings if warning not in HARMLESS]
        return bool(doubts) and self.expected_net_method == SAMPLE_MEAN

    def to_dict(self) -> dict[str, Any]:
        """The summary as JSON values."""
        values = {field.name: getattr(self, field.name) for field in attrs.fields(Summary)}
        intervals = {name: list(interval) for name, interval in self.intervals.items()}
        return values | {"intervals": intervals, "warnings": list(self.warnings)}

    def show(self) -> None:
        from houseedge.report.terminal import print_summary, print_warnings

        for line in self._heading():
            say(line)
        say()
        print_summary(self)
        print_warnings([self])

    def _heading(self) -> list[str]:
        return [f"{self.strategy} at {self.game}."]

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} {self.strategy} at {self.game}: p_ahead={self.p_ahead:.6g}, "
            f"p_ruin={self.p_ruin:.6g}, expected_net={self.expected_net:.6g}, engine={self.engine}>"
        )


def figures(tally: Tally, chip: Fraction) -> dict[str, Any]:
    """The fields of a `Summary` that follow from the sessions played, and from nothing else."""

    def credits(chips: int) -> float:
        return plain(to_credits(chips, chip))

    sessions, nets = tally.net.count, tally.nets
    counts = {
        "p_ahead": int(nets.counts[nets.values > 0].sum()),
        "p_even": int(nets.counts[nets.values == 0].sum()),
        "p_behind": int(nets.counts[nets.values < 0].sum()),
        "p_ruin": tally.endings[Ending.RUIN],
    }
    means = {
        "mean_net": (tally.net, chip),
        "expected_net": (tally.net, chip),
        "mean_staked": (tally.staked, chip),
        "mean_rounds": (tally.rounds, Fraction(1)),
        "mean_drawdown": (tally.drawdown, chip),
    }
    intervals = {name: share_interval(count, sessions) for name, count in counts.items()}
    intervals |= {name: found for name, m in means.items() if (found := mean_interval(*m))}
    return {
        "sessions": sessions,
        **{name: count / sessions for name, count in counts.items()},
        **{name: mean(*moments) for name, moments in means.items()},
        "expected_net_method": SAMPLE_MEAN,
        "sd_net": deviation(tally.net, chip),
        "worst_net": credits(tally.net.least),
        "best_net": credits(tally.net.most),
        "longest_rounds": tally.rounds.most,
        "worst_drawdown": credits(tally.drawdown.most),
        "quantiles": {str(level): credits(nets.quantile(level)) for level in QUANTILES},
        "endings": {Ending(e).label: n / sessions for e, n in sorted(tally.endings.items())},
        "intervals": intervals,
        "warnings": tuple(caveats(tally)),
    }
