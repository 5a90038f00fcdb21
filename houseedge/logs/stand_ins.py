"""The agents who play a model's, a floor's or a recorded session's visits again.

The visits are played one after another, each alone, at one table that gives it what the log shows:
its rolls or cards, and at the same rounds the same limits, credit and transfers.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

import attrs
import msgspec

from agents import events
from agents.bank import Bank
from agents.hooks import checked_outcome
from agents.ledger import Ledger
from agents.messages import RoundOver
from agents.player import Player, PlayerSpec, seat_of
from agents.shoe import Shoe, StackedShoe
from agents.strategy_calls import Order
from agents.streams import Purpose, seeded_rolls, session_key
from agents.table import Pace, TableLimits, TableState
from agents.visit import Ending, Visit
from games.cards.deck import Card, read_cards
from games.cards.game import CardGame, Decide
from games.description import states_of
from games.errors import HouseEdgeError
from games.game import Outcome, State
from games.money import Amount, to_credits
from houseedge.casino.casino import EngineCasino
from houseedge.casino.one_table import play_table
from houseedge.casino.sessions import MemoryLoggingPlayer
from houseedge.inputs.rules import read_chips
from houseedge.inputs.setups import Setup
from houseedge.journal.audit.books import Rulebook
from houseedge.journal.header import terms_of
from houseedge.logs.visits import DealLine, LoggedRound, LoggedVisit


class LastRound(NamedTuple):
    """After so many rounds a player must stop, for this reason.

    It is not `certain` if the log only fails to show how much longer they could have stayed.
    """

    rounds: int
    ending: Ending
    certain: bool = True


@attrs.frozen(kw_only=True)
class Role:
    """A logged visit, and who now plays it.

    If `seeded`, the seed gives what the log does not. `fixed` are the terms that were asked for,
    which no logged change replaces.
    """

    visit: LoggedVisit
    name: str
    setup: Setup
    seeded: bool
    deals: bool
    last: LastRound | None = None
    fixed: frozenset[str] = frozenset()


class Timetable:
    """When the rounds after a logged visit would have come, at the pace of its last one."""

    def __init__(self, visit: LoggedVisit, pace: Pace) -> None:
        self._visit, self._betting = visit, pace.betting
        last = visit.rounds[-1] if visit.rounds else None
        if last and last.roll.table != visit.table.number:
            last = None
        self._period = pace.betting + pace.settling + pace.each_player * (last.seats if last else 1)
        self._next_roll = last.roll.time + self._period if last else visit.departed + pace.betting

    def last_rounds(self) -> Iterator[LastRound]:
        """For the end of the stay and for closing time. The logged visit has the last word."""
        visit = self._visit
        if visit.leaves_at is not None:
            yield LastRound(self._rolled_before(visit.leaves_at) + 1, Ending.TIME_UP)
        if visit.table.closes is not None:
            rounds = max(self._opened_before(visit.table.closes), visit.betting)
            if visit.ending == Ending.TABLE_CLOSED and self._next_roll > visit.table.closes:
                rounds = min(rounds, len(visit.rounds))
            yield LastRound(rounds, Ending.TABLE_CLOSED)

    def add_later_limits(self) -> None:
        """Those that the table posted after the player had left."""
        visit = self._visit
        for event in visit.table.limits if visit.player else ():
            if event.time > visit.departed:
                visit.changes[self._unlogged_before(event.time + self._betting)].append(event)

    def _opened_before(self, time: int) -> int:
        """How many of the visit's rounds open before this time at its last table."""
        for position, round in enumerate(self._visit.rounds):
            roll = round.roll
            if roll.table == self._visit.table.number and roll.time - self._betting >= time:
                return position
        return self._unlogged_before(time + self._betting)

    def _rolled_before(self, time: int) -> int:
        for position, round in enumerate(self._visit.rounds):
            if round.roll.time >= time:
                return position
        return self._unlogged_before(time)

    def _unlogged_before(self, time: int) -> int:
        return len(self._visit.rounds) + max(0, -((self._next_roll - time) // max(self._period, 1)))


class ShoeAsLogged(Shoe):
    """The seed's shuffles, from where the logged player joined them.

    Where other players took cards, each round starts where the logged one did, and their cards are
    seen and passed over.
    """

    def __init__(self, game: CardGame, visit: LoggedVisit, keys: Sequence[int]) -> None:
        super().__init__(game, keys[visit.table.number])
        self._visit, self._keys, self._position = visit, keys, 0
        self._in_company = any(visit.is_anothers(line) for r in visit.rounds for line in r.deal)
        self._coming: deque[DealLine] = deque()

    def shuffle_if_due(self) -> bool:
        if self._position >= len(self._visit.rounds):
            return super().shuffle_if_due()
        round = self._visit.rounds[self._position]
        key = self._keys[round.roll.table]
        is_new = (key, round.shoe) != (self._session_key, self.number)
        if self.number and key == self._session_key and not self._in_company:
            return super().shuffle_if_due()
        if is_new or self._dealt > round.dealt:
            self._session_key = key
            self.shuffle(round.shoe)
        while self._dealt < round.dealt:
            super().deal()
        super().end_round()
        self._coming = deque(round.deal if self._in_company else ())
        return is_new

    def deal(self, face_down: bool = False) -> Card:
        while self._coming and not isinstance(self._next_own(), events.CardDealt):
            pass
        return super().deal(face_down)

    def before_decision(self) -> None:
        """Those who sat further up have played by now."""
        own = (line for line in self._coming if not self._visit.is_anothers(line))
        if isinstance(next(own, None), events.Action):
            self._next_own()

    def _next_own(self) -> DealLine | None:
        while self._coming:
            if not self._visit.is_anothers(line := self._coming.popleft()):
                return line
            if isinstance(line, events.CardDealt):
                super().deal(line.face_down)
        return None

    def end_round(self) -> None:
        super().end_round()
        self._coming.clear()
        self._position += 1


class LoggedCards(StackedShoe):
    """`in_whole_rounds` is how many of them have gone into rounds that could be finished."""

    def __init__(self, game: CardGame, cards: list[str]) -> None:
        super().__init__(game, ())  # they may come from several shoes, so they are not counted
        self._given, self.in_whole_rounds = read_cards(cards, joker=True), 0

    def end_round(self) -> None:
        super().end_round()
        self.in_whole_rounds = self._dealt


class StandIn(Player):
    """Meets what the logged player met, and stops where they would have had to."""

    def __init__(self, stage: "Stage", role: Role, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._stage, self._role = stage, role

    def thinking_seconds(self) -> int:
        return 3600 if self.rounds in self._role.visit.late else 0

    def _sit_down(self) -> None:
        super()._sit_down()
        self._meet_changes()

    def _ask_strategy(self) -> Order:
        if self._must_stop() or self.rounds in self._role.visit.waiting:
            return Order([])
        return super()._ask_strategy()

    def _play_hand(self, step: Decide, wager: str, stake: int) -> tuple[str, int]:
        if isinstance(shoe := self._seat.table.shoe, ShoeAsLogged):
            shoe.before_decision()
        return super()._play_hand(step, wager, stake)

    def _hear(self, news: RoundOver) -> None:
        super()._hear(news)
        self._must_stop()
        self._meet_changes()

    def _must_stop(self) -> bool:
        if (last := self._role.last) is None or self.rounds < last.rounds:
            return False
        self._seat.stop_betting(last.ending)
        return True

    def _meet_changes(self) -> None:
        visit, bank, credits = self._role.visit, self.casino.bank, self._stage.credits
        for event in visit.changes.get(self.rounds, ()):
            if isinstance(event, events.Transfer):
                bank.transfer(self, credits(event.amount), event.reason)
            elif isinstance(event, events.CreditChange) and "credit" not in self._role.fixed:
                bank.set_credit(self, event.credit and credits(event.credit))
            elif isinstance(event, events.LimitsChange | events.Move):
                self._post_limits(event.table_min, event.table_max)
            # Bets that still stand keep the game in the state that they were made in.
            if isinstance(event, events.Move | events.Resume) and not self._seat.account.bets:
                self._stage.resume(visit.rounds[self.rounds : self.rounds + 1])

    def _post_limits(self, least: int, most: int | None) -> None:
        rules, fixed = self._seat.rules, self._role.fixed

        def chips(logged: int) -> int:
            return read_chips(self._stage.credits(logged), "a logged limit", rules.chip)

        least = rules.table_min if "table_min" in fixed else chips(least)
        most = rules.table_max if "table_max" in fixed else most and chips(most)
        if most is not None and most < least:
            least, most = (least, least) if "table_min" in fixed else (most, most)
        self._seat.table.post_limits(TableLimits(least, most))


class NotingStandIn(StandIn, MemoryLoggingPlayer):
    """Also writes notes of the strategy's memory."""


class _PartingBank(Bank):
    def on_departure(self, player: Player) -> None:
        assert isinstance(player, StandIn)
        for paid in player._role.visit.parting:
            self.transfer(player, player._stage.credits(paid.amount), paid.reason)


class Stage:
    """One session's table. Its events fit a header for the `first` setup, with no seed."""

    def __init__(
        self, rules: Rulebook, first: Setup, session: int, record: events.Recorder | None = None
    ) -> None:
        self._rules, self._game, self._session = rules, first.game, session
        self._seed, self._record, self._shuffles = rules.header.seed or 0, record, 0
        self._terms = terms_of(first.strategy, first.rules) if record else None
        ledger = Ledger(reserve=first.bank)
        self._casino = EngineCasino(
            self._seed, session, first.rules.chip, ledger, record and self._hear
        )
        self._casino.open_bank(_PartingBank)
        self._table: TableState = self._casino.add_table(
            first.game.name, first.game, 0, screened=True
        )

    def credits(self, logged_chips: int) -> Amount:
        return to_credits(logged_chips, self._rules.chip)

    def play(self, role: Role, player: type[StandIn] = StandIn) -> Visit:
        table, setup = self._table, role.setup
        table.limits, table.limits_were_changed = TableLimits(), False
        table.collect_new_limits()
        self._lay_out(role)
        self.resume(role.visit.rounds[:1])
        self._setup = setup
        key = session_key(self._seed, Purpose.STRATEGY, self._session, role.visit.arrival)
        spec = PlayerSpec(role.name, setup.name, setup.strategy, setup.rules, key)
        stand_in = self._casino.add_player(table, spec, partial(player, self, role))
        self._casino.play_until(stand_in.left)
        del self._casino.players[role.name]
        return seat_of(stand_in).visit()

    def resume(self, coming: Sequence[LoggedRound]) -> None:
        """Put the game in the state in which the `coming` round was played."""
        state = coming[0].state if coming else 0
        if state or self._table.state != self._game.start:
            self._table.state = list(states_of(self._game))[state]
        self._table.record(events.Resume, state)

    def _lay_out(self, role: Role) -> None:
        """Give the table the visit's rolls or cards."""
        visit, table, game = role.visit, self._table, self._game
        rounds = visit.rounds if role.seeded else [*visit.rounds, *visit.later]
        stream, played = self._rules.streams[visit.table.number], table.round
        seeded = seeded_rolls(game, self._seed, self._session, stream)

        def roll(state: State, round: int, seat: int = 0) -> Outcome:
            if (position := round - played - 1) < len(rounds):
                return checked_outcome(game, state, rounds[position].roll.outcome, "the log")
            own_seat = visit.seat * self._rules.header.tables[visit.table.number].own_rolls
            return seeded(state, visit.next_round + position - len(rounds), own_seat)

        table.rolls, table.last_round = roll, None if role.seeded else played + len(rounds)
        table.shoe = self._shoe(role, rounds) if role.deals else None

    def _shoe(self, role: Role, rounds: Sequence[LoggedRound]) -> Shoe | None:
        game, visit = cast(CardGame, self._game), role.visit
        if role.seeded:
            key = partial(session_key, self._seed, Purpose.OUTCOMES, self._session)
            return ShoeAsLogged(game, visit, [key(stream) for stream in self._rules.streams])
        cards = [
            line.card
            for position, round in enumerate(rounds)
            for line in round.deal
            if isinstance(line, events.CardDealt)
            and not (position < len(visit.rounds) and visit.is_anothers(line))
        ]
        if not cards and not game.spot_wagers:
            return None
        # Other play takes other cards, so only a trial shows which round they do not last for.
        trial = LoggedCards(game, cards)
        try:
            play_table([role.setup], self._seed, self._session, cards=trial)
        except HouseEdgeError:
            if not trial.empty:
                raise
            del cards[trial.in_whole_rounds :]
        return LoggedCards(game, cards)

    def _hear(self, event: events.Event) -> None:
        """To a log these are given cards, whose shoes are numbered as they come."""
        assert self._record
        if isinstance(event, events.Shuffle):
            if event.discards:
                return
            self._shuffles += 1
            event = msgspec.structs.replace(event, shoe=self._shuffles)
        elif isinstance(event, events.Arrival):
            terms = terms_of(self._setup.strategy, self._setup.rules)
            if terms != self._terms:
                self._terms = terms
                self._record(events.NewTerms.before(event, terms))
        self._record(event)
