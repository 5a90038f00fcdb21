"""A finished run's rows: those that it kept, or else those of its sessions played again."""

from contextlib import closing

import numpy as np

from agents.visit import Ending
from houseedge.analysis.models import frames
from houseedge.analysis.models.collecting import Collected, RowStore
from houseedge.analysis.models.sessions import SESSIONS_A_CHUNK, Model, Totals
from houseedge.casino.clock import ModelError
from houseedge.engines.workers.pools import chunks_between, spread
from houseedge.stats.columns import SAFE, Array
from houseedge.stats.measures import merged
from houseedge.stats.sample import SessionRows, VisitLabels
from houseedge.stats.tally import Moments

_AMOUNTS = ("net", "staked", "rounds", "drawdown")
_ENDINGS = {ending.label: ending.value for ending in Ending}


class ModelRows:
    """Any sessions are played again on so many `workers` here, as a cluster may be gone by then."""

    def __init__(self, model: Model, totals: Totals, workers: int | None) -> None:
        self._model, self._totals, self._workers = model, totals, workers

    def stores(self, *names: str) -> list[RowStore]:
        """Those of `Collected`, whole."""
        kept = self._totals.collected
        if missing := kept.dropped.intersection(names):
            for name, store in self._played_again(missing).items():
                setattr(kept, name, store)
            kept.dropped -= missing
        return [getattr(kept, name) for name in names]

    def frame(self, rows: str, written: frames.Written) -> frames.Frame:
        chip = self._totals.chip
        if rows == "sessions":
            sessions, measures = self.stores("sessions", "measures")
            return frames.session_frame(sessions, measures, chip, written)
        if rows == "visits":
            visits, measures = self.stores("visits", "measures")
            return frames.visit_frame(visits, measures, chip, written)
        return frames.series_frame(self._totals.collected.samples)

    def of_player(self, kind: str) -> SessionRows:
        [visits] = self.stores("visits")
        wanted = *_AMOUNTS, "ending", "session", "name", "bankroll", "goal"
        *figures, sessions, names, bankrolls, goals = visits.where("kind", kind, *wanted)
        labels = VisitLabels(sessions, names, bankrolls, goals.astype(bool))
        rules, tally = self._totals.firsts[kind][1], self._totals.players[kind]
        return SessionRows(rules, tally, _columns(figures), labels)

    def of_house(self) -> SessionRows:
        """Its bankroll is its reserve, or 0 if that is unlimited."""
        [house] = self.stores("sessions")
        names, goals = np.full(len(house), "house", object), np.zeros(len(house), bool)
        labels = VisitLabels(house["session"], names, house["reserve"], goals)
        columns = _columns([house[name] for name in (*_AMOUNTS, "ending")])
        return SessionRows(self._totals.house_rules, self._totals.house, columns, labels)

    def _played_again(self, names: set[str]) -> dict[str, RowStore]:
        found: dict[str, RowStore] = {name: getattr(Collected(), name) for name in names}
        chunks = chunks_between(0, self._totals.house.net.count, SESSIONS_A_CHUNK, self._workers)
        sums: dict[str, Moments] = {}
        with closing(spread(self._model, chunks, self._workers or 1)) as results:
            for more in results:
                for name, store in found.items():
                    store.extend(getattr(more.collected, name))
                sums = merged(sums, more.fingerprint())
        if sums != self._totals.fingerprint():
            raise ModelError(
                f"{self._model.name} did not play as it did in the run, as it depends on something "
                "that the seed does not fix, or that has changed since; run it again"
            )
        return found


def _columns(figures: list[Array]) -> Array:
    *amounts, endings = figures
    columns = np.array([*amounts, [_ENDINGS[label] for label in endings]])
    return columns if -SAFE < columns.min() <= columns.max() < SAFE else columns.astype(object)
