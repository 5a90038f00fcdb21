"""One night's totals, as whole numbers: by pit, by kind of player and by hour."""

from collections import Counter, defaultdict

from agents.host import Stay, VisitorRecord
from houseedge.floor.plan import HOUR, Floor

Totals = Counter[str]


class Counts:
    """Amounts are chips and times milliseconds. Seats and tables count only while open."""

    def __init__(self, floor: Floor) -> None:
        self._length = floor.length
        self._pits = floor.tables
        self._kinds = {kind.name: kind for kind in floor.kinds}
        self.tables: dict[str, Totals] = {p.name: Counter() for p in floor.pits if p.count}
        self.players: dict[str, Totals] = {kind.name: Counter() for kind in floor.kinds}
        self.hours: list[Totals] = [Counter() for _ in range(floor.hours)]
        self.longest_wait = 0
        self._changes: dict[str, Counter[int]] = defaultdict(Counter)
        """For each thing that is timed, how the number under way changed within each hour."""
        for pit in floor.pits:
            if pit.count:
                self.tables[pit.name]["table_time"] = pit.count * (pit.closes - pit.opens)
                self.tables[pit.name]["seat_time"] = (
                    pit.count * pit.seats * (pit.closes - pit.opens)
                )
                self._spread("seat_time", pit.opens, pit.closes, pit.count * pit.seats)
        self._spread("time", 0, floor.length)

    def add(self, visit: VisitorRecord) -> None:
        visitor, queued, until, fate = visit.visitor, visit.queued, visit.until, visit.fate
        wait, played = until - visitor.arrives, isinstance(fate, Stay)
        lobby = {"visitors": 1, "queued": queued, "admitted": queued or played, "waited": wait}
        if isinstance(fate, Stay):
            self._add_stay(visitor.kind, until, fate)
        else:
            lobby |= {"lost": 1, fate: 1}
        self.players[visitor.kind].update(lobby)
        self.hours[visitor.arrives // HOUR].update(lobby)
        self._spread("queue_time", visitor.arrives, until)
        self.longest_wait = max(self.longest_wait, wait)

    def _add_stay(self, kind: str, seated: int, stay: Stay) -> None:
        pit = self._pits[stay.table]
        play = {
            "seated": 1,
            "stayed": stay.left - seated,
            "win": -stay.visit.net,
            "staked": stay.visit.staked,
            "bought_in": self._kinds[kind].setups[pit.name].rules.bankroll,
            "rounds": stay.visit.rounds,
            "missed": stay.missed,
        }
        self.players[kind].update(play)
        self.tables[pit.name].update(play)
        self.tables[pit.name]["occupied"] += min(stay.left, pit.closes) - seated
        self._spread("occupied", seated, min(stay.left, pit.closes))

    def _spread(self, name: str, start: int, end: int, times: int = 1) -> None:
        """Count a span's ends now, and leave the whole hours between them to `finish`."""
        for moment, change in ((start, times), (end, -times)):
            if moment < self._length and start < end:
                hour = moment // HOUR
                self.hours[hour][name] += change * (self._end_of(hour) - moment)
                self._changes[name][hour] += change

    def _end_of(self, hour: int) -> int:
        return min((hour + 1) * HOUR, self._length)

    def finish(self) -> None:
        for name, changes in self._changes.items():
            under_way = 0
            for hour, totals in enumerate(self.hours):
                totals[name] += under_way * (self._end_of(hour) - hour * HOUR)
                under_way += changes[hour]
        self._changes.clear()

    @property
    def floor(self) -> Totals:
        """Play is summed over the pits, and the lobby over the hours."""
        totals: Totals = Counter(longest_wait=self.longest_wait)
        for hour in self.hours:
            totals.update(hour)
        del totals["seat_time"], totals["occupied"]
        for pit in self.tables.values():
            totals.update(pit)
        return totals
