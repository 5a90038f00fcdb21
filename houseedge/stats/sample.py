"""The sessions that a run played, the `Summary` that follows, and the signs of a heavy tail."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple, SupportsIndex

import attrs
import numpy as np

from agents.rules import Rules
from agents.visit import Ending
from games.money import plain, to_credits
from houseedge.display.blocks import Message, Wording
from houseedge.display.charts import Axes
from houseedge.display.numbers import counted
from houseedge.display.plots import draw_distribution, draw_survival
from houseedge.inputs.setups import Setup
from houseedge.stats.caveats import Caveat, Sign
from houseedge.stats.columns import (
    NET,
    Array,
    Columns,
    floats,
    refuse_past_floats,
    shape,
    with_goal,
)
from houseedge.stats.intervals import (
    as_float,
    deviation,
    mean,
    visit_mean_interval,
    visit_share_interval,
)
from houseedge.stats.summary import QUANTILES, SAMPLE_MEAN, Summary
from houseedge.stats.tally import Moments, Tally

MIN_SESSIONS = 30
MAX_SKEW = 0.3
"""Past this skewness of the mean, a 95% interval covers less than 93% of the time."""
_EXTREMES = 5
KEPT_SESSIONS = 1_000_000
"""Each session's own figures are kept for this many, from the first."""


class VisitLabels(NamedTuple):
    """Beside the columns of a log's or a model's visits: whose each was, and on what terms."""

    sessions: Array
    players: Array
    bankrolls: Array
    goals: Array


def _as_chunks(kept: Columns | list[Columns]) -> list[Columns]:
    return [*kept] if isinstance(kept, list) else [kept]


@attrs.frozen(eq=False)
class SessionRows:
    """`tally` covers all of the sessions, and `kept` has a column for each of the first.

    Without `labels`, they are numbered from 0, and all were played under the same `rules`.
    """

    rules: Rules
    tally: Tally
    _kept: list[Columns] = attrs.field(converter=_as_chunks)
    labels: VisitLabels | None = None

    @property
    def kept(self) -> Columns:
        """A run's chunks are joined when first needed, as most long runs never read them."""
        if len(chunks := self._kept[:]) > 1:
            self._kept[:] = [np.concatenate(chunks, axis=1)]
        return self._kept[0]

    @property
    def whole(self) -> bool:
        """Whether every session is kept."""
        return bool(sum(chunk.shape[1] for chunk in self._kept) == self.tally.net.count)

    @property
    def goals(self) -> Array:
        """Which of the kept sessions left with the goal."""
        return self.labels.goals if self.labels else with_goal(self.kept[NET], self.rules.stop_win)

    def number(self, column: SupportsIndex) -> int:
        """That of the session in this column."""
        return int(self.labels.sessions[int(column)] if self.labels else column)

    def only(self, columns: Array | slice) -> "SessionRows":
        """With fewer kept, or in another order."""
        labels = self.labels and VisitLabels(*(each[columns] for each in self.labels))
        return SessionRows(self.rules, self.tally, self.kept[:, columns], labels)


@attrs.frozen(eq=False, kw_only=True)
class Sample(SessionRows):
    """Sessions that can be played again."""

    setup: Setup
    seed: int


def summarise(
    tally: Tally,
    chip: Fraction,
    game: str,
    strategy: str,
    engine: str,
    engine_reason: str,
    seed: int | None,
    caveats: Iterable[Message[Wording]] = (),
    has_stop_win: bool = False,
) -> Summary:
    """The figures that follow from the sessions played, and from nothing else."""

    def credits(chips: int) -> float:
        return plain(to_credits(chips, chip))

    refuse_past_floats(max(tally.net.highest, tally.staked.highest, tally.drawdown.highest), chip)
    sessions, nets = tally.net.count, tally.nets
    counts = {
        "p_ahead": int(nets.counts[nets.values > 0].sum()),
        "p_even": int(nets.counts[nets.values == 0].sum()),
        "p_behind": int(nets.counts[nets.values < 0].sum()),
        "p_ruin": tally.endings[Ending.RUIN],
        "p_goal": tally.goals,
    }
    means = {
        "mean_net": (tally.net, chip),
        "mean_staked": (tally.staked, chip),
        "mean_rounds": (tally.rounds, Fraction(1)),
        "mean_drawdown": (tally.drawdown, chip),
    }
    intervals = {name: visit_share_interval(tally, name, count) for name, count in counts.items()}
    for name, moments in means.items():
        if found := visit_mean_interval(tally, name, *moments):
            intervals[name] = found
            if name == "mean_net":
                intervals["expected_net"] = found
    return Summary(
        game=game,
        strategy=strategy,
        engine=engine,
        engine_reason=engine_reason,
        seed=seed,
        sessions=sessions,
        **{name: count / sessions for name, count in counts.items()},
        **{name: mean(*moments) for name, moments in means.items()},
        expected_net=mean(tally.net, chip),
        expected_net_method=SAMPLE_MEAN,
        sd_net=deviation(tally.net, chip),
        worst_net=credits(tally.net.lowest),
        best_net=credits(tally.net.highest),
        longest_rounds=tally.rounds.highest,
        worst_drawdown=credits(tally.drawdown.highest),
        quantiles={str(level): credits(nets.quantile(level)) for level in QUANTILES},
        rounds_quantiles={str(level): tally.lengths.quantile(level) for level in QUANTILES},
        endings={Ending(e).label: n / sessions for e, n in sorted(tally.endings.items())},
        intervals=intervals,
        caveats=(*caveats, *sample_caveats(tally)),
        has_stop_win=has_stop_win,
    )


def sample_caveats(tally: Tally) -> Iterator[Message[Caveat]]:
    """Warnings that the sessions played give cause for."""
    sessions = tally.sessions
    if not tally.staked.highest:
        yield Caveat.NO_BETS()
    elif sessions < MIN_SESSIONS:
        yield Caveat.FEW_SESSIONS(sessions=counted(sessions, "session"))
    elif sign := clear_sign(tally):
        yield Caveat.HEAVY_TAIL(sign=sign)


def clear_sign(tally: Tally) -> Message[Sign] | None:
    """What plainly shows a heavy tail, if anything does."""
    net, ruined = tally.net, tally.endings[Ending.RUIN]
    if ruined >= 0.99 * net.count and net.count - ruined < 100:
        return Sign.NEARLY_ALL_RUINED(ruined=ruined, sessions=net.count)
    if net.lowest == net.highest:
        return Sign.ALL_ALIKE() if tally.staked.highest else None
    if net.count >= 100 and _share_of_the_few(tally) > 0.5:
        return Sign.FEW_DOMINATE()
    if tally.drawdown.highest > 4 * (net.highest - net.lowest):
        return Sign.FAR_DEEPER_FALLS()
    return None


def faint_sign(tally: Tally) -> Message[Sign] | None:
    """What hints at a heavy tail, though a light one may also show it by chance."""
    if abs(skew_of_the_mean(tally)) > MAX_SKEW / 2:
        return Sign.SKEWED()
    if tally.drawdown.highest > 1.5 * (tally.net.highest - tally.net.lowest):
        return Sign.DEEPER_FALLS()
    if _lead_of_the_largest(tally.staked) > max(25, tally.net.count / 10):
        return Sign.FEW_STAKED_MORE()
    return None


def skew_of_the_mean(tally: Tally) -> float:
    """The skewness of the nets, over the root of their number."""
    return shape(floats(tally.nets.values), tally.nets.counts)[1] / math.sqrt(tally.net.count)


def _lead_of_the_largest(moments: Moments) -> float:
    """The square of the number of standard deviations from the mean to the largest value."""
    scatter = moments.count * moments.squares - moments.total**2
    return float(Fraction((moments.count * moments.highest - moments.total) ** 2, scatter or 1))


def _share_of_the_few(tally: Tally) -> float:
    """How much of the variance comes from the most extreme sessions."""
    net, values, counts = tally.net, tally.nets.values, tally.nets.counts
    scatter = net.count * (net.count * net.squares - net.total**2)
    ends = {*range(len(values))[:_EXTREMES], *range(len(values))[-_EXTREMES:]}
    squares = [
        (net.count * int(values[i]) - net.total) ** 2
        for i in ends
        for _ in range(min(counts[i], _EXTREMES))
    ]
    return sum(sorted(squares)[-_EXTREMES:]) / scatter if scatter else 0.0


def final_balances(tally: Tally, rules: Rules) -> tuple[list[float], list[float], float]:
    """Each in ascending order, the share of sessions that end with it, and the bankroll."""
    nets, start = tally.nets, as_float(rules.bankroll * rules.chip)
    balances = [as_float((rules.bankroll + net) * rules.chip) for net in nets.values.tolist()]
    return balances, (nets.counts / tally.net.count).tolist(), start


def draw_final_balances(ax: Axes, tally: Tally, rules: Rules, colour: str, title: str) -> None:
    draw_distribution(ax, *final_balances(tally, rules), colour, title)


def all_end_alike(tally: Tally) -> bool:
    """Whether a chart of lengths should stand in for that of the nets, which would be one bar."""
    return mostly_ruined(tally) and tally.net.lowest == tally.net.highest


def mostly_ruined(tally: Tally) -> bool:
    """Whether the question is how long the money lasts, which a chart of lengths answers."""
    varied = tally.rounds.lowest < tally.rounds.highest
    return varied and 2 * tally.endings[Ending.RUIN] > tally.net.count


def draw_lengths(ax: Axes, tally: Tally, colour: str, title: str) -> None:
    draw_survival(ax, tally.lengths.values.tolist(), tally.lengths.counts.tolist(), colour, title)


def draw_nets(ax: Axes, tally: Tally, chip: Fraction, colour: str, title: str) -> None:
    """Where sessions have no one bankroll to start from."""
    nets = [as_float(net * chip) for net in tally.nets.values.tolist()]
    shares = (tally.nets.counts / tally.net.count).tolist()
    draw_distribution(ax, nets, shares, 0, colour, title, "Net (credits)")
