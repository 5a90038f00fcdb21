"""The names of a model's figures: `house.mean_net`, `ann.p_ruin`, or a measure's own."""

from collections.abc import Iterable, Sequence
from typing import Any

import attrs

from games.errors import InputError, suggest
from houseedge.analysis.compare.metrics import Metric, figure_name
from houseedge.analysis.models.differences import RunTotals
from houseedge.analysis.models.runs import HOUSE, CasinoRun
from houseedge.display.blocks import clipped
from houseedge.stats.columns import Array
from houseedge.stats.sample import MIN_SESSIONS
from houseedge.stats.summary import TITLES

FIGURES = {**TITLES, "mean_net": "Mean net", "mean_transfers": "Mean transfers"}


@attrs.frozen
class ModelMetric(Metric):
    """Reads a `CasinoRun` or a `CasinoDifference`. With no `player`, a figure is the house's."""

    player: str | None = None

    @property
    def _whose(self) -> str:
        return {None: HOUSE, HOUSE: f"players.{HOUSE}"}.get(self.player, str(self.player))

    @property
    def name(self) -> str:
        return self.figure if self.is_measure else f"{self._whose}.{self.figure}"

    @property
    def title(self) -> str:
        if self.is_measure:
            return f"Mean {clipped(self.figure, 40)}"
        return f"{clipped(self._whose, 40)}: {FIGURES[self.figure].lower()}"

    def holder(self, run: Any) -> Any:
        if self.is_measure or run is None:
            return run
        return run.house if self.player is None else run.players.get(self.player)

    def by_session(self, run: Any) -> Array | None:
        totals, figure = RunTotals.of(run), self.figure
        if self.is_measure:
            found = totals.measures.get(figure)
        else:
            own = totals.house if self.player is None else totals.players[self.player]
            found = own.get("mean_net" if figure == "expected_net" else figure)
        return found.linearised() if found and found.sessions >= MIN_SESSIONS else None


def player_metrics(runs: Iterable[CasinoRun], figures: Sequence[str]) -> list[ModelMetric]:
    """These figures of the house, and then of each player who is in any of the runs."""
    players = dict.fromkeys(kind for run in runs for kind in run)
    return [ModelMetric(figure, player=each) for each in (None, *players) for figure in figures]


def measure_metrics(runs: Iterable[CasinoRun]) -> list[ModelMetric]:
    measures = dict.fromkeys(name for run in runs for name in run.measures)
    return [ModelMetric(name, is_measure=True) for name in measures]


def read_model_metric(runs: Sequence[CasinoRun], typed: str, refusal: str) -> ModelMetric:
    """`refusal` starts the error for an unknown name."""
    measures = {each.name: each for each in measure_metrics(runs)}
    figures = {each.name: each for each in player_metrics(runs, list(FIGURES))}
    whose, dot, figure = typed.rpartition(".")
    if found := measures.get(typed) or figures.get(whose + dot + figure_name(figure)):
        return found
    if not dot and figure_name(figure) in FIGURES:
        named = [each.name for each in player_metrics(runs, [figure_name(figure)])]
        raise InputError(f"{refusal}; say whose, as in {' or '.join(named[:2])}")
    if any(typed in run.recorded for run in runs):
        raise InputError(
            f"{refusal}, which is a series; draw it with plot_series, or keep one value for each "
            "session in casino.measures"
        )
    usual = [each.name for each in player_metrics(runs, ["mean_net"])]
    raise InputError(f"{refusal}; {suggest(typed, dict.fromkeys([*measures, *usual, *figures]))}")
