"""Follows a log's players round by round, in one pass. Amounts are chips.

SQL could not: who is in a round depends on who came and went, in order.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

import msgspec

from agents import events
from houseedge.journal.audit.books import Rulebook
from houseedge.journal.audit.cards import CardRules
from houseedge.journal.audit.referees.interface import AuditedHand, Deal, Verdict
from houseedge.journal.reading import EVENTS


class PlayerRound(msgspec.Struct, gc=False):
    """A row of the view `rounds`. `seq` is that of its roll."""

    session: int
    player: str
    table_number: int = 0
    round: int = 0
    time: int = 0
    seq: int = 0
    outcome: str | None = None
    staked: int = 0
    net: int = 0
    transferred: int = 0
    balance: int = 0
    drawdown: int = 0
    streak: int = 0


class PlayerVisit(msgspec.Struct, gc=False):
    """A row of the view `sessions`. What only its end can tell is None until then."""

    number: int
    """Its place among the session's arrivals."""
    session: int
    table_number: int
    player: str
    kind: str
    bankroll: int
    arrived: int
    staked: int = 0
    final_balance: int | None = None
    rounds: int | None = None
    drawdown: int | None = None
    ending: str | None = None
    departed: int | None = None


class Tab:
    """One visit so far. Its totals leave out `last`, to which later lines may still add."""

    def __init__(self, number: int, arrival: events.Arrival, coming: PlayerRound) -> None:
        who = arrival.session, arrival.table, arrival.player, arrival.kind
        self.visit = PlayerVisit(number, *who, arrival.balance, arrival.time)
        self.first = arrival.round + 1
        """The first round that the player is in, at the present table."""
        self.last: PlayerRound | None = None
        self.coming = coming
        """Gathers what happens before the next roll."""
        self.balance = arrival.balance
        self.on_table = self.rounds = self.fall = self.worst_fall = self.streak = 0

    def round_of(self, event: events.Event) -> PlayerRound:
        last = self.last
        if last and last.round == event.round and last.table_number == event.table:
            return last
        return self.coming

    def close(self, row: PlayerRound) -> None:
        """As in a run, a transfer counts in the balance and not in the drawdown."""
        if (net := row.net) > 0:
            self.streak = self.streak + 1 if self.streak > 0 else 1
            self.fall = self.fall - net if self.fall > net else 0
        elif net:
            self.streak = self.streak - 1 if self.streak < 0 else -1
            self.fall -= net
            if self.fall > self.worst_fall:
                self.worst_fall = self.fall
        self.rounds += 1
        self.balance += net + row.transferred
        row.balance, row.drawdown, row.streak = self.balance, self.fall, self.streak


def _own_results(deal: list[Any], roll: events.Roll, rules: CardRules) -> dict[str, str]:
    """Each player's result on their first spot. The roll names only that of the table's first."""
    owners = {line.spot: line.player for line in deal if line.spot is not None}
    staked = sorted(spot for spot, player in owners.items() if player is not None)
    results = dict(enumerate(_spot_results(deal, len(owners), rules)))
    results |= dict.fromkeys(staked[:1], roll.outcome)
    return {owners[spot]: results[spot] for spot in reversed(staked) if spot in results}


def _spot_results(deal: list[Any], spots: int, rules: CardRules) -> Sequence[str]:
    """Nothing for a deal that breaks the rules, which is for the audit to report."""
    if rules.referee is None:
        return ()
    steps = rules.referee.round([AuditedHand("spot", spot) for spot in range(spots)], ())
    try:
        due = next(steps)
        for line in deal:
            if isinstance(due, Deal):
                if getattr(line, "card", None) not in rules.deck:
                    break
                due.hand.cards.append(line.card)
            elif getattr(line, "action", None) in due.actions:
                due.hand.actions.append(line.action)
            else:
                break
            due = next(steps)
    except StopIteration as end:
        return cast(Verdict, end.value).results
    return ()


class RoundWalk:
    """Adds to `rounds` and `visits`, which the caller empties. It takes the play on trust.

    An event goes to the method named after it, if there is one: `_on_bet`, `_on_roll` and so on.
    A visit's last round comes only at the session's end, as it can be paid until then.
    """

    _new_round: Callable[[int, str], PlayerRound] = PlayerRound

    def __init__(self, rules: Rulebook) -> None:
        self.rounds: list[Any] = []
        self.visits: list[PlayerVisit] = []
        self._cards = {n: c for n, c in enumerate(rules.cards) if c and c.spot_wagers}
        self._handlers = {
            numbered: getattr(self, f"_on_{kind.__struct_config__.tag}", None)
            for kind, numbered in EVENTS.items()
        }
        self._session: int | None = None
        self._tabs: list[Tab] = []
        self._by_name: dict[str, Tab] = {}
        self._seated: dict[int, dict[str, Tab]] = defaultdict(dict)
        self._rolled: dict[int, int] = {}
        self._deals: dict[int, list[Any]] = defaultdict(list)
        """The cards and actions since the last roll, at tables where players have own hands."""

    def follow(self, batch: Iterable[Any]) -> None:
        handlers, session = self._handlers, self._session
        for event in batch:
            if handler := handlers[type(event)]:
                if event.session != session:
                    self.end_session()
                    session = self._session = event.session
                try:  # noqa: SIM105, as `suppress` would double the time
                    handler(event)
                except KeyError:  # no such player has arrived, which is for the audit to report
                    pass

    def end_session(self) -> None:
        for tab in self._tabs:
            self._end_visit(tab)
        for state in (self._tabs, self._by_name, self._seated, self._rolled, self._deals):
            state.clear()

    def _end_visit(self, tab: Tab) -> None:
        visit, last, rest = tab.visit, tab.last, tab.coming
        if visit.ending is None:
            # The log stops here, perhaps before the last round's settlements.
            if last and (rest.staked or not tab.on_table):
                tab.close(last)
                self.rounds.append(last)
        else:
            if last:
                last.staked += rest.staked
                last.transferred += rest.transferred
                tab.close(last)
                self.rounds.append(last)
            visit.final_balance = tab.balance if last else tab.balance + rest.transferred
            visit.rounds, visit.drawdown = tab.rounds, tab.worst_fall
        self.visits.append(visit)

    def _on_arrival(self, event: events.Arrival) -> None:
        tab = Tab(len(self._tabs), event, self._new_round(event.session, event.player))
        self._by_name[event.player] = self._seated[event.table][event.player] = tab
        self._tabs.append(tab)

    def _on_bet(self, event: events.BetPlaced) -> None:
        tab, stake = self._by_name[event.player], event.stake
        tab.coming.staked += stake
        tab.visit.staked += stake
        tab.on_table += stake

    def _on_take_down(self, event: events.TakenDown) -> None:
        tab, stake = self._by_name[event.player], event.stake
        tab.round_of(event).staked -= stake
        tab.visit.staked -= stake
        tab.on_table -= stake

    def _on_card(self, event: events.CardDealt) -> None:
        if event.table in self._cards:
            self._deals[event.table].append(event)

    def _on_action(self, event: events.Action) -> None:
        if event.table in self._cards:
            self._deals[event.table].append(event)
        if event.player is not None:
            self._by_name[event.player].on_table += event.stake

    def _on_roll(self, event: Any) -> None:
        table, round = event.table, event.round
        self._rolled[table] = round
        seated, deal = self._seated[table], self._deals.pop(table, None)
        own = _own_results(deal, event, self._cards[table]) if deal and len(seated) > 1 else None
        for tab in seated.values() if event.player is None else (seated[event.player],):
            if tab.first <= round:
                if last := tab.last:
                    tab.close(last)
                    self.rounds.append(last)
                row = tab.last = tab.coming
                tab.coming = self._new_round(row.session, row.player)
                row.table_number, row.round, row.time = table, round, event.time
                row.seq, row.outcome = event.seq, own.get(row.player) if own else event.outcome

    def _on_settlement(self, event: events.Settlement) -> None:
        tab = self._by_name[event.player]
        if tab.last:
            tab.last.net += event.net
        if event.stays is None:
            tab.on_table -= event.stake

    def _on_transfer(self, event: events.Transfer) -> None:
        self._by_name[event.player].round_of(event).transferred += event.amount

    def _on_move(self, event: events.Move) -> None:
        tab = self._seated[event.to_table][event.player] = self._vacate(event)
        tab.first = event.to_round + 1

    def _on_departure(self, event: events.Departure) -> None:
        visit = self._vacate(event).visit
        visit.ending, visit.departed = event.reason, event.time

    def _vacate(self, event: events.Move | events.Departure) -> Tab:
        """One who sat down in an open round waits for the next, unless all who were in it leave."""
        seated, round = self._seated[event.table], event.round
        tab = seated.pop(event.player)
        unrolled = round > self._rolled.get(event.table, 0)
        if unrolled and all(other.first > round for other in seated.values()):
            for other in seated.values():
                other.first = round
        return tab
