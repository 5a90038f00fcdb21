"""The pit boss: changes the minimums on the hour, and finds seats for those who must get up."""

from collections.abc import Mapping, Sequence

import simpy

from agents.host import Host
from agents.messages import Steps
from agents.player import Player, seat_of
from agents.table import HOUR, TableLimits, TableState
from houseedge.floor.counts import Counts, Tab
from houseedge.floor.plan import Floor


class PitBoss:
    """Also closes each hour's books. `choices` has the numbers of the tables for each kind."""

    def __init__(
        self,
        env: simpy.Environment,
        tables: Sequence[TableState],
        floor: Floor,
        host: Host,
        counts: Counts,
        choices: Mapping[str, Sequence[int]],
    ) -> None:
        self._env, self._tables, self._floor, self._host = env, tables, floor, host
        self._counts, self._choices = counts, choices
        env.process(self._run())

    def _run(self) -> Steps:
        env, floor = self._env, self._floor
        closings = {shift.closes for shift in floor.shifts} - {floor.length}
        # The alarms are all set now, so that each rings before anything else of its moment.
        moments = sorted({*range(HOUR, floor.length, HOUR), *closings})
        for alarm in [env.timeout(moment, moment) for moment in moments]:
            moment = yield alarm
            hour, on_the_hour = moment // HOUR, moment % HOUR == 0
            changed = on_the_hour and self._change_minimums(hour)
            for tab in self._counts.tabs.values():
                if on_the_hour:
                    self._counts.count_play(tab, hour - 1)
                if changed or moment in closings:
                    self._look_after(tab)
            if changed:
                self._host.look_again()

    def _change_minimums(self, hour: int) -> bool:
        changed = False
        for shift, table in zip(self._floor.shifts, self._tables, strict=True):
            minimum = shift.pit.minimums[hour]
            if shift.opens < hour * HOUR < shift.closes and minimum != table.limits.least:
                table.post_limits(TableLimits(minimum, table.limits.most))
                changed = True
        return changed

    def has_moved(self, player: Player) -> None:
        """The new table may itself have closed, or raised its minimum, in the meantime."""
        tab, shift = (
            self._counts.tabs[player.name],
            self._floor.shifts[seat_of(player).table.number],
        )
        self._counts.moves(tab, shift, int(self._env.now))
        self._look_after(tab)

    def _look_after(self, tab: Tab) -> None:
        """Move a player whose table has closed or become too dear, or else send them home."""
        player, pit, kind = tab.player, tab.shift.pit, tab.guest.kind
        seat = seat_of(player)
        if not seat.seated or seat.leaving or seat.moving_to or tab.sent_home:
            return
        money = seat.rules.bankroll + seat.account.net
        highest = kind.accepts_up_to(tab.guest.rank, money, seat.rules.credit)
        too_dear = seat.table.limits.least > max(highest, tab.shift.lowest_minimum)
        if player.table.closed:
            if pit.scheduled if pit.move_at_closing is None else pit.move_at_closing:
                self._host.move(player, self._same_game(tab), highest)
        elif too_dear and not self._host.move(player, self._same_game(tab), highest):
            tab.sent_home = True
            player.leave()

    def _same_game(self, tab: Tab) -> list[int]:
        """A strategy takes its memory along, and that would mean nothing at another game."""
        game = tab.shift.pit.game
        alike = {
            pit.name
            for pit in self._floor.pits
            if (pit.game.name, pit.game.wagers) == (game.name, game.wagers)
        }
        shifts = self._floor.shifts
        return [n for n in self._choices[tab.guest.kind.name] if shifts[n].pit.name in alike]
