"""One night's totals, as whole numbers: by pit, by kind of player and by hour."""

from collections import Counter, defaultdict

from agents.host import Stay, VisitorRecord
from agents.player import seat_of
from agents.table import HOUR, SECOND
from agents.visit import Ending
from houseedge.floor.plan import Floor, Shift
from houseedge.floor.theoretical import FINE, ExpectedWins
from houseedge.floor.visitors import FloorPlayer

Totals = dict[str, int]
Place = tuple[str, str | int]
"""`floor`, `tables`, `players` or `hours`, and which pit, kind or hour."""


class NightTotals:
    """Times are milliseconds, and seats and tables count only while open.

    Amounts are chips, but the theoretical win, the cost and the profits are in `FINE` parts.
    """

    def __init__(self, floor: Floor, expected: ExpectedWins) -> None:
        self._floor, self._expected = floor, expected
        self.seated: dict[str, FloorPlayer] = {}
        self.tables: dict[str, Totals] = {p.name: defaultdict(int) for p in floor.pits if p.count}
        self.players: dict[str, Totals] = {kind.name: defaultdict(int) for kind in floor.kinds}
        self.hours: list[Totals] = [defaultdict(int) for _ in range(floor.hours)]
        self.floor: Totals = defaultdict(int)
        self.lobby: dict[tuple[str, int], Totals] = defaultdict(lambda: defaultdict(int))
        """By kind and hour of arrival."""
        self.waits: Counter[tuple[str, int, int]] = Counter()
        """Visitors who sat down or queued, by kind, hour of arrival and seconds waited."""
        self.play: dict[tuple[str, str, int], Totals] = defaultdict(lambda: defaultdict(int))
        """By pit, kind and hour of play."""
        self.unknown_edges: set[str] = set()
        """The pits at which some actual wins stand in for theoretical ones."""
        self._changes: dict[str, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        """For each kind of span, the change at each hour in how many cover the whole hour."""

    def sits(self, player: FloorPlayer) -> None:
        self.seated[player.name] = player
        for totals in (self.tables[player.shift.pit.name], self.players[player.drawn.kind.name]):
            totals["seated"] += 1
            totals["bought_in"] += player.spec.rules.bankroll

    def moves(self, player: FloorPlayer, to: Shift, now: int) -> None:
        self._gets_up(player, now)
        self.tables[to.pit.name]["seated"] += to.pit is not player.shift.pit
        player.shift, player.since = to, now

    def add(self, visit: VisitorRecord) -> None:
        visitor, fate = visit.visitor, visit.fate
        wait, hour = visit.until - visitor.arrives, visitor.arrives // HOUR
        lobby = self.lobby[visitor.kind, hour]
        lobby["visitors"] += 1
        if isinstance(fate, Stay):
            self._gets_up(player := self.seated.pop(visitor.name), fate.left)
            lobby["reached_goal"] += fate.visit.net >= seat_of(player).rules.limits.stop_win
            lobby["ran_out"] += fate.visit.ending in (Ending.RUIN, Ending.SHORT)
            if fate.visit.ending is (Ending.LEFT if player.sent_home else Ending.TABLE_CLOSED):
                lobby["sent_home"] += player.sent_home or player.shift.closes < self._floor.length
        else:
            lobby["lost"] += 1
            lobby[fate] += 1
        if visit.queued or isinstance(fate, Stay):
            lobby["admitted"] += 1
            self.waits[visitor.kind, hour, round(wait / SECOND)] += 1
        if visit.queued:
            lobby["queued"] += 1
            lobby["waited"] += wait
            self._spread("queue_time", visitor.arrives, visit.until)
            self.floor["longest_wait"] = max(self.floor["longest_wait"], wait)

    def count_play(self, player: FloorPlayer, hour: int) -> None:
        """Put a visitor's play since the last count down to this hour."""
        if (seat := seat_of(player)).seated:
            pit, win, theoretical = player.shift.pit, -seat.account.net, seat.account.theoretical
            if player.has_own_edge() or pit.game in self._expected.unknown:
                theoretical = win * FINE  # it has the right mean, though with all of the luck
                self.unknown_edges.add(pit.name)
            so_far = {
                "win": win,
                "theoretical": theoretical,
                "staked": seat.account.staked,
                "rounds": seat.rounds,
                "missed": seat.missed,
                "raised": seat.raised_to_minimum,
            }
            play = self.play[pit.name, player.drawn.kind.name, hour]
            for name, amount in so_far.items():
                play[name] += amount - player.counted.get(name, 0)
            player.counted = so_far

    def _gets_up(self, player: FloorPlayer, now: int) -> None:
        self.count_play(player, min(now // HOUR, len(self.hours) - 1))
        pit, until = self.tables[player.shift.pit.name], min(now, player.shift.closes)
        pit["stayed"] += now - player.since
        self.players[player.drawn.kind.name]["stayed"] += now - player.since
        pit["occupied"] += max(0, until - player.since)
        self._spread("occupied", player.since, until)

    def _spread(self, name: str, start: int, end: int) -> None:
        """Share a span of time among its hours. `finish` adds the whole hours between its ends."""
        first, end = start // HOUR, min(end, self._floor.length)
        if (last := (end - 1) // HOUR) > first:
            self.hours[first][name] += (first + 1) * HOUR - start
            self.hours[last][name] += end - last * HOUR
            self._changes[name][first + 1] += 1
            self._changes[name][last] -= 1
        elif start < end:
            self.hours[first][name] += end - start

    def finish(self) -> None:
        self._spread("time", 0, self._floor.length)
        for name, changes in self._changes.items():
            under_way = 0
            for hour, totals in enumerate(self.hours):
                under_way += changes[hour]
                totals[name] += under_way * HOUR
        for (pit, kind, hour), play in self.play.items():
            _add(play, self.tables[pit], self.players[kind], self.hours[hour])
        for (kind, hour), lobby in self.lobby.items():
            _add(lobby, self.players[kind], self.hours[hour])
        self._count_opening_hours()
        for totals in self.hours:
            _add(totals, self.floor)
        for name in ("seated", "stayed", "bought_in"):
            self.floor[name] = sum(totals[name] for totals in self.players.values())
        self.floor["rolls"] = sum(totals["rolls"] for totals in self.tables.values())
        for totals in (self.floor, *self.tables.values(), *self.hours):
            totals["profit"] = totals["win"] * FINE - totals["cost"]
            totals["theoretical_profit"] = totals["theoretical"] - totals["cost"]

    def _count_opening_hours(self) -> None:
        for pit in self._floor.pits:
            for hour, (count, rate) in enumerate(zip(pit.counts, pit.costs, strict=True)):
                if time := count * pit.open_for(hour):
                    cost = rate.numerator * time * FINE // (rate.denominator * HOUR)
                    opened = {"table_time": time, "seat_time": time * pit.seats, "cost": cost}
                    _add(opened, self.tables[pit.name], self.hours[hour])

    def places(self) -> dict[Place, Totals]:
        places: dict[Place, Totals] = {("floor", ""): self.floor}
        places |= {("tables", name): totals for name, totals in self.tables.items()}
        places |= {("players", name): totals for name, totals in self.players.items()}
        return places | {("hours", hour): totals for hour, totals in enumerate(self.hours)}


def _add(more: Totals, *targets: Totals) -> None:
    for totals in targets:
        for name, amount in more.items():
            totals[name] += amount
