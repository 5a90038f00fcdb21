"""One night on a floor: its tables, its Host and its pit boss."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import partial

from agents import events
from agents.events import Recorder
from agents.host import Host, Visitor
from agents.ledger import Ledger
from agents.messages import Steps
from agents.player import Player, PlayerSpec, seat_of
from agents.table import HOUR, TableLimits, TableState
from houseedge.casino.casino import EngineCasino
from houseedge.floor.plan import Floor, Shift, terms_name
from houseedge.floor.theoretical import ExpectedWins
from houseedge.floor.totals import NightTotals
from houseedge.floor.visitors import FloorPlayer, VisitorDraw, draw_visitors
from houseedge.journal.header import terms_of


def play_night(
    floor: Floor,
    seed: int,
    night: int,
    record: Recorder | None = None,
    watch: Callable[[EngineCasino], object] | None = None,
) -> tuple[NightTotals, Ledger]:
    """`watch` is given the casino before play begins."""
    expected = ExpectedWins()
    totals = NightTotals(floor, expected)
    record = record and _announcing_terms(floor, totals, record)
    ledger = Ledger(floor.reserve, floor.max_credit, floor.minimums[0], expected)
    casino = EngineCasino(seed, night, floor.chip, ledger, record)
    if watch:
        watch(casino)
    boss = PitBoss(casino, floor, totals, draw_visitors(floor, seed, night), record)
    casino.play_until(boss.host.done)
    for shift, table in zip(floor.shifts, casino.tables, strict=True):
        totals.tables[shift.pit.name]["rolls"] += table.round
    totals.finish()
    return totals, ledger


def _open_table(casino: EngineCasino, shift: Shift) -> TableState:
    pit, number = shift.pit, len(casino.tables)
    return casino.add_table(
        str(number),
        pit.game,
        number,
        pace=pit.pace,
        opens=shift.opens,
        closes=shift.closes,
        capacity=pit.seats,
        own_rolls=pit.game.own_rolls,
        limits=TableLimits(pit.minimums[shift.opens // HOUR], pit.maximum),
    )


def _announcing_terms(floor: Floor, totals: NightTotals, record: Recorder) -> Recorder:
    """Logs an arrival's terms first, if they differ from the last that the log has for its kind."""
    last = floor.logged_terms()

    def announce(event: events.Event) -> None:
        if type(event) is events.Arrival:
            spec = totals.seated[event.player].spec
            if (terms := terms_of(spec.strategy, spec.rules)) != last[event.kind]:
                last[event.kind] = terms
                record(events.NewTerms.before(event, terms))
        record(event)

    return announce


class PitBoss:
    """Opens the tables and seats the Host's visitors at them.

    Then it changes the minimums on the hour, reseats players who must get up, and counts each hour.
    """

    def __init__(
        self,
        casino: EngineCasino,
        floor: Floor,
        totals: NightTotals,
        coming: Iterable[VisitorDraw],
        record: Recorder | None,
    ) -> None:
        self._casino, self._env, self._floor, self._totals = casino, casino.env, floor, totals
        tables = self._tables = [_open_table(casino, shift) for shift in floor.shifts]
        self._choices = {
            kind.name: [n for n, shift in enumerate(floor.shifts) if shift.pit.name in kind.setups]
            for kind in floor.kinds
        }
        visitors = map(self._visitor, coming)
        self.host = Host(casino.env, tables, casino.bank, visitors, floor.queue, totals.add, record)
        casino.env.process(self._run())

    def _visitor(self, drawn: VisitorDraw) -> Visitor:
        kind, minimums = drawn.kind.name, self._floor.minimums
        highest = self._floor.highest_on_arrival(drawn.kind, drawn.rank)
        # Round down to a minimum that the floor has, so that like visitors share a queue.
        accepted = [0, *minimums[:-1], math.inf][bisect_right(minimums, highest)]
        name, tables = f"{kind} #{drawn.number}", self._choices[kind]
        sit = partial(self._seat, drawn, name)
        return Visitor(
            name, kind, drawn.arrives, drawn.patience, tables, sit, accepted, self._has_moved
        )

    def _seat(self, drawn: VisitorDraw, name: str, number: int) -> Player:
        shift, table = self._floor.shifts[number], self._tables[number]
        strategy, rules = drawn.kind.terms(shift.pit.name, drawn.rank, table.limits.least)
        leaves_at = math.inf if drawn.stay is None else self._env.now + drawn.stay
        terms = terms_name(drawn.kind.name, shift.pit.name)
        spec = PlayerSpec(name, terms, strategy, rules, drawn.strategy_key, leaves_at)
        player = self._casino.add_player(table, spec, partial(FloorPlayer, drawn, shift))
        self._totals.sits(player)
        # A long night can have a million visitors, so each is forgotten once counted.
        seat_of(player).on_leaving.append(partial(self._casino.players.pop, name))
        return player

    def _run(self) -> Steps:
        env, floor = self._env, self._floor
        closings = {shift.closes for shift in floor.shifts} - {floor.length}
        # All the timeouts are made now, so that each fires before other events of the same time.
        moments = sorted({*range(HOUR, floor.length, HOUR), *closings})
        for timeout in [env.timeout(moment, moment) for moment in moments]:
            moment = yield timeout
            hour, on_the_hour = moment // HOUR, moment % HOUR == 0
            changed = on_the_hour and self._change_minimums(hour)
            for player in self._totals.seated.values():
                if on_the_hour:
                    self._totals.count_play(player, hour - 1)
                if changed or moment in closings:
                    self._reseat(player)
            if changed:
                self.host.look_again()

    def _change_minimums(self, hour: int) -> bool:
        changed = False
        for shift, table in zip(self._floor.shifts, self._tables, strict=True):
            minimum = shift.pit.minimums[hour]
            if shift.opens < hour * HOUR < shift.closes and minimum != table.limits.least:
                table.post_limits(TableLimits(minimum, table.limits.most))
                changed = True
        return changed

    def _has_moved(self, player: Player) -> None:
        """The new table may itself have closed, or raised its minimum, in the meantime."""
        mover = self._totals.seated[player.name]
        shift = self._floor.shifts[seat_of(player).table.number]
        self._totals.moves(mover, shift, int(self._env.now))
        self._reseat(mover)

    def _reseat(self, player: FloorPlayer) -> None:
        """Move a player whose table has closed or become too expensive, or else send them home."""
        seat, pit, kind = seat_of(player), player.shift.pit, player.drawn.kind
        if not seat.seated or seat.leaving or seat.moving_to or player.sent_home:
            return
        money = seat.rules.bankroll + seat.account.net
        highest = kind.accepts_up_to(player.drawn.rank, money, seat.rules.credit)
        too_expensive = seat.table.limits.least > max(highest, player.shift.lowest_minimum)
        if player.table.closed:
            if pit.scheduled if pit.move_at_closing is None else pit.move_at_closing:
                self.host.move(player, self._same_game(player), highest)
        elif too_expensive and not self.host.move(player, self._same_game(player), highest):
            player.sent_home = True
            player.leave()

    def _same_game(self, player: FloorPlayer) -> list[int]:
        """The tables to which a player may move. Their strategy's state suits no other game."""
        game = player.shift.pit.game
        alike = {
            pit.name
            for pit in self._floor.pits
            if (pit.game.name, pit.game.wagers) == (game.name, game.wagers)
        }
        shifts = self._floor.shifts
        return [n for n in self._choices[player.drawn.kind.name] if shifts[n].pit.name in alike]
