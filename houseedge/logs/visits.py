"""A logged session, taken apart into visits: what each player met, apart from their own bets."""

from collections import defaultdict
from collections.abc import Iterable

import attrs
import msgspec

from agents import events
from agents.croupier import TOO_LATE
from agents.visit import Ending
from houseedge.journal.audit.books import Rulebook

DealLine = events.CardDealt | events.Action


@attrs.frozen
class LoggedRound:
    """`state` is the game's before the roll, and `seats` is how many played.

    At cards, `deal` began when `dealt` cards had left the `shoe` of that number.
    """

    roll: events.Roll
    state: int
    seats: int
    shoe: int
    dealt: int
    deal: list[DealLine]


@attrs.define
class LoggedTable:
    number: int
    closes: int | None
    in_pieces: bool = False
    """Whether its rolls are pieces of a record, as in a what-if's own log."""
    rolled: int = 0
    state: int = 0
    shoe: int = 0
    dealt: int = 0
    deal: list[DealLine] = attrs.Factory(list)
    rounds: list[LoggedRound] = attrs.Factory(list)
    limits: list[events.LimitsChange] = attrs.Factory(list)
    seated: dict[str, "LoggedVisit"] = attrs.Factory(dict)

    def vacate(self, player: str, round: int) -> "LoggedVisit":
        """A round that all its players leave is opened again, for those who were waiting."""
        visit, others = self.seated.pop(player), self.seated.values()
        if round > self.rolled and all(other.next_round > round for other in others):
            for other in others:
                other.next_round = round
        return visit


@attrs.define(eq=False, kw_only=True)
class LoggedVisit:
    """Positions count the visit's own rounds from 0. `table` and `seat` are the last ones.

    A newcomer, who was not in the log, has no `player`.
    """

    player: str | None
    kind: str
    terms: events.Terms
    table: LoggedTable
    seat: int
    next_round: int
    """The number, at the table, of the round that would have followed."""
    arrival: int = 0
    """How many arrived earlier in the session."""
    leaves_at: int | None = None
    rounds: list[LoggedRound] = attrs.Factory(list)
    changes: dict[int, list[events.Event]] = attrs.Factory(lambda: defaultdict(list))
    """The limits, credit, moves and transfers that came before the round at each position."""
    parting: list[events.Transfer] = attrs.Factory(list)
    late: set[int] = attrs.Factory(set)
    waiting: set[int] = attrs.Factory(set)
    """The rounds in which bets were only played out, before a move to another table."""
    betting: int = 0
    """How many rounds came before those that may only have played out the standing bets."""
    ending: Ending | None = None
    departed: int = 0
    left_when_asked: bool = False
    """Whether it ended once betting had opened, as it does when a strategy asks to leave."""
    _on_table: int = 0
    _has_acted: bool = False
    _table_rounds: list[LoggedRound] = attrs.Factory(list)

    @property
    def later(self) -> list[LoggedRound]:
        """The rounds that the table went on to play, where all seats share them."""
        rounds = self._table_rounds
        return [r for r in rounds if r.roll.round >= self.next_round and r.roll.player is None]

    @property
    def paid_for_play(self) -> bool:
        """Whether any transfer came late enough to depend on how the visit went."""
        later = (event for at, each in self.changes.items() if at for event in each)
        return any(isinstance(event, events.Transfer) for event in (*later, *self.parting))

    def is_anothers(self, line: DealLine) -> bool:
        return self.player is not None and line.player not in (None, self.player)

    def play(self, round: LoggedRound) -> None:
        self.rounds.append(round)
        if self._has_acted or not self._on_table:
            self.betting = len(self.rounds)
        self._has_acted, self.next_round = False, round.roll.round + 1

    def hear(self, event: events.Event) -> None:
        """One of the player's own events, or a change at their table."""
        here = len(self.rounds)
        match event:
            case events.BetPlaced() | events.Action():
                self._on_table, self._has_acted = self._on_table + event.stake, True
            case events.TakenDown():
                self._on_table, self._has_acted = self._on_table - event.stake, True
            case events.Settlement(stays=None):
                self._on_table -= event.stake
            case events.Refusal() if event.reason == TOO_LATE:
                self.late.add(here)
            case events.Transfer() if self.ending:
                self.parting.append(event)
            case events.Transfer() | events.CreditChange() | events.LimitsChange():
                self.changes[here].append(event)
            case events.Move() | events.Resume():
                self.changes[here].append(event)
                self.waiting.update(range(self.betting, here))
                if isinstance(event, events.Move):
                    self.seat, self.next_round = event.seat, event.to_round + 1
            case events.Departure():
                self.ending = Ending[event.reason.upper().replace("-", "_")]
                self.departed, self._table_rounds = event.time, self.table.rounds
                self.left_when_asked = event.round >= self.next_round
                last = self.changes[here]
                while last and isinstance(paid := last[-1], events.Transfer):
                    if paid.time < event.time:
                        break
                    self.parting.insert(0, paid)
                    last.pop()


class LoggedSession:
    """From events that have passed the audit. `visits` are in order of departure."""

    def __init__(self, rules: Rulebook, number: int, heard: Iterable[events.Event]) -> None:
        self.number, self._rules = number, rules
        self.visits: list[LoggedVisit] = []
        self._tables = [LoggedTable(n, t.closes) for n, t in enumerate(rules.header.tables)]
        self._terms = dict(rules.header.players)
        self._by_name: dict[str, LoggedVisit] = {}
        self._arrivals: list[events.Arrival] = []
        for event in heard:
            if event.table != events.LOBBY:
                self._hear(event, self._tables[event.table])

    def newcomer(self, table: int, kind: str, terms: events.Terms) -> LoggedVisit:
        """One who sits through all of a table's rounds.

        Where each seat has its own rolls, they are in each round those of the first in seat order:
        the first of this kind, if any sat there.
        """
        here = [each for each in self._arrivals if each.table == table]
        here = [each for each in here if each.kind == kind] or here
        others = {each.player for each in self._arrivals} - {each.player for each in here}
        visit = LoggedVisit(
            player=None,
            kind=kind,
            terms=terms,
            table=self._tables[table],
            seat=here[0].seat if here else 0,
            next_round=1,
        )
        for round in visit.table.rounds:
            if round.roll.round >= visit.next_round and round.roll.player not in others:
                visit.play(round)
        return visit

    def _hear(self, event: events.Event, table: LoggedTable) -> None:
        if visit := self._by_name.get(getattr(event, "player", "")):
            visit.hear(event)
        match event:
            case events.NewTerms():
                self._terms[event.kind] = event.terms
            case events.Arrival():
                self._arrive(event, table)
            case events.Roll():
                self._roll(event, table)
            case events.CardDealt() | events.Action():
                table.deal.append(event)
            case events.Shuffle(discards=False):
                table.shoe, table.dealt = event.shoe, 0
            case events.Closing():
                table.closes = event.closes
            case events.LimitsChange() | events.Resume():
                for each in table.seated.values():
                    each.hear(event)
                if isinstance(event, events.LimitsChange):
                    table.limits.append(event)
                else:
                    table.state, table.in_pieces = event.state, True
                    table.rounds = table.rounds if table.seated else []
            case events.Move():
                mover = table.vacate(event.player, event.round)
                mover.table = self._tables[event.to_table]
                mover.table.seated[event.player] = mover
            case events.Departure():
                self.visits.append(table.vacate(event.player, event.round))

    def _arrive(self, event: events.Arrival, table: LoggedTable) -> None:
        self._by_name[event.player] = table.seated[event.player] = LoggedVisit(
            player=event.player,
            kind=event.kind,
            terms=msgspec.structs.replace(self._terms[event.kind], credit=event.credit),
            table=table,
            seat=event.seat,
            next_round=event.round + 1,
            arrival=len(self._arrivals),
            leaves_at=event.leaves_at,
        )
        self._arrivals.append(event)

    def _roll(self, event: events.Roll, table: LoggedTable) -> None:
        seats = [v for v in table.seated.values() if v.next_round <= event.round]
        playing = sum(v.next_round <= event.round or _met(v, event) for v in table.seated.values())
        round = LoggedRound(event, table.state, playing, table.shoe, table.dealt, table.deal)
        table.rounds.append(round)
        for visit in seats:
            if event.player in (None, visit.player):
                visit.play(round)
        table.dealt += sum(isinstance(line, events.CardDealt) for line in table.deal)
        table.deal, table.rolled = [], event.round
        if len(states := self._rules.states[table.number]) > 1:
            table.state = states[table.state].following[event.outcome]


def _met(visit: LoggedVisit, roll: events.Roll) -> bool:
    """Whether the player has had their own roll in that round already."""
    last = visit.rounds[-1].roll if visit.rounds else None
    return last is not None and (last.table, last.round) == (roll.table, roll.round)
