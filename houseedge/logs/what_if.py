"""A what-if: the logged strategy, or another, on a log's rolls, beside the logged play."""

from collections.abc import Callable, Iterator
from typing import Any

import attrs
import numpy as np

from games.errors import InputError
from games.money import Amount
from houseedge.analysis.compare.display import difference_table, verdict
from houseedge.casino.story import Story
from houseedge.display.blocks import Block, Notice
from houseedge.display.numbers import counted
from houseedge.display.results import Columns, Tabular
from houseedge.inputs.options import Work
from houseedge.inputs.rules import rules_in_words
from houseedge.journal.outputs import outputs_of
from houseedge.logs.reruns import Rerun
from houseedge.stats.caveats import Caveat
from houseedge.stats.columns import NET, ROUNDS
from houseedge.stats.differences import Difference, difference, in_one_unit
from houseedge.stats.sample import SessionRows, summarise
from houseedge.stats.sampled import SampledSummary, session_number
from houseedge.stats.summary import arguments_of, notices
from houseedge.stats.tables import side_by_side


@attrs.frozen(repr=False)
class PairedRows(Tabular):
    """A what-if's rows, with the logged figures beside them and the `gain` in net."""

    _played: SampledSummary
    _logged: SampledSummary

    def _columns(self, written: Callable[[Amount], object]) -> Columns:
        names, ours = self._played._columns(lambda amount: amount)
        theirs, net = self._logged._columns(lambda amount: amount)[1], names.index("net")
        amounts = {"net", "final_balance", "staked", "drawdown", "gain"}
        names = [*names, *(f"logged_{name}" for name in names[net:]), "gain"]
        is_amount = [name.removeprefix("logged_") in amounts for name in names]

        def row(new: Any, old: Any) -> list[object]:
            values = *new, *old[net:], new[net] - old[net]
            return [written(v) if yes else v for v, yes in zip(values, is_amount, strict=True)]

        return names, map(row, ours, theirs)

    def __repr__(self) -> str:
        return f"<PairedRows of {self._played.strategy} and {self._logged.strategy}>"


@attrs.frozen(kw_only=True, repr=False)
class WhatIf(SampledSummary):
    """A log's sessions played again, from `Replay.play`."""

    _rerun: Rerun = attrs.field(eq=False)
    _logged: SampledSummary | None = attrs.field(eq=False)
    _difference: Difference | None

    @property
    def difference(self) -> Difference | None:
        """These figures less the logged ones, session by session. None for a newcomer."""
        return self._difference

    @property
    def paired(self) -> PairedRows:
        """For `to_frame` or `to_csv`: the rows, with `logged_net` and the like, and the `gain`."""
        if self._logged is None:
            raise InputError("a newcomer has no logged play to pair with; leave out the table")
        ours, theirs = self._rerun.paired(self._sample)
        return PairedRows(
            attrs.evolve(self, sample=ours), attrs.evolve(self._logged, sample=theirs)
        )

    def session(self, number: int | str) -> Story:
        """The `Story` of one new session: by number, or the `"worst"`, `"best"` or `"median"`."""
        return self._rerun.story(session_number(number, self))

    def to_dict(self) -> dict[str, Any]:
        """The figures as JSON values, with the `difference`."""
        return {**super().to_dict(), "difference": self.difference and self.difference.to_dict()}

    def _describe(self) -> Iterator[Block]:
        summaries = [self] if self._logged is None else [self, self._logged]
        yield f"What if: {self.strategy} at {self.game}. {self._terms_in_words()}"
        yield ""
        yield from side_by_side(summaries)
        if self.difference:
            yield ""
            yield f"Less the logged play, {self._noun} by {self._noun}:"
            yield difference_table([self.difference])
            yield verdict(self.difference)
            yield self._counts_in_words()
        yield f"{self.strategy}: {self.engine_reason}."
        own = [str(notice.text) for notice in notices(summaries)]
        yield from map(Notice, self.difference.warnings if self.difference else own)

    @property
    def _noun(self) -> str:
        return "visit" if self._sample.tally.sessions < self._sample.tally.net.count else "session"

    def _terms_in_words(self) -> str:
        setup, log, place = self._rerun.setup, self._rerun.log, self._rerun.place
        if log.varied[place.kind] and not place.is_newcomer:
            return "Each visit keeps its own terms, but for those given."
        return rules_in_words(setup.rules, setup.bank)

    def _counts_in_words(self) -> str:
        ours, theirs = self._rerun.paired(self._sample)
        gains = np.subtract(
            *in_one_unit(ours.kept[NET], theirs.kept[NET], ours.rules.chip / theirs.rules.chip)
        )
        better, worse = int((gains > 0).sum()), int((gains < 0).sum())
        return (
            f"It did better in {counted(better, self._noun)}, worse in {worse:,}, "
            f"and the same in {len(gains) - better - worse:,}."
        )


def what_if(rerun: Rerun, logged: SampledSummary | None, work: Work) -> WhatIf:
    """`logged` is the summary of those whose place is taken."""
    rerun.refuse_unrepeatable()
    with outputs_of(work, rerun.header) as outputs:
        rows, ran_out = rerun.play(outputs.record)
    setup, count = rerun.setup, rows.tally.net.count
    cut = [Caveat.ROLLS_RAN_OUT(cut=ran_out, sessions=count)] if ran_out else []
    caveats = [*cut, *rerun.checks.caveats(setup.name)]
    engine = "agents" if work.recorded else rerun.engine
    about = setup.game.name, setup.name, engine, _reason(rerun, rows), rerun.log.rules.header.seed
    summary = summarise(rows.tally, setup.rules.chip, *about, caveats, bool(setup.rules.stop_win))
    less = None
    if logged is not None:
        logged = attrs.evolve(logged, strategy=f"{logged.strategy} (logged)")
        ours, theirs = rerun.paired(rows)
        less = difference(summary, ours, logged, theirs)
    return WhatIf(**arguments_of(summary), sample=rows, rerun=rerun, logged=logged, difference=less)


def _reason(rerun: Rerun, rows: SessionRows) -> str:
    seeded = rerun.is_seeded(rerun.place.table)
    reason = f"it played on the logged {'shuffles' if seeded and rerun.deals else 'rolls'}"
    if rerun.place.is_newcomer:
        return f"{reason}, as a newcomer who sat through all the table's rounds"
    ours, theirs = rerun.paired(rows)
    if seeded and (longer := int((ours.kept[ROUNDS] > theirs.kept[ROUNDS]).sum())):
        times = counted(longer, "time")
        return f"{reason}, and on the seed's next ones where it outlasted them ({times})"
    return reason
