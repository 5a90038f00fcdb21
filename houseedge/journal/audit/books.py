"""What an audit keeps track of: the header's rules, each table and each seat. In chips."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache, partial
from itertools import accumulate
from math import inf
from typing import Any, NamedTuple

import msgspec

from agents import events
from agents.visit import Ending, Visit
from games.description import DescribedGame, DescribedState, DescribedWager
from games.errors import InputError, quote
from games.game import Outcome
from games.money import MAX_CHIPS, positive
from houseedge.journal.audit.cards import CardRules, CardTable
from houseedge.journal.audit.referees import (
    POOL_REFEREES,
    ROLL_REFEREES,
    SPOT_REFEREES,
    TARGET_REFEREES,
)
from houseedge.journal.audit.referees.interface import (
    Paid,
    PoolReferee,
    RollReferee,
    SpotReferee,
    TargetReferee,
)
from houseedge.journal.audit.stream import draw, rolls_key
from houseedge.journal.reading import Log
from houseedge.journal.schema import FORMAT, STREAM_NAME, Expected, Header, Terms

Pay = tuple[int, int, str | None]
"""Net odds as numerator and denominator, and the wager that the bet then stays on."""
LOST: Pay = (-1, 1, None)
_NEVER_DUE = set(Ending) - {Ending.ROUNDS, Ending.RUIN, Ending.STOP_WIN, Ending.STOP_LOSS}
"""The endings that no count of chips or rounds makes due."""


class Breach(NamedTuple):
    """A rule that was broken in a round, in a way that leaves the books sound. `what` is words."""

    table: int
    round: int
    what: str


class StateRules:
    """One state of a game, laid out for quick look-up."""

    def __init__(self, number: int, described: DescribedState) -> None:
        self.number, self.name = number, described.name
        self.wagers, self.following = described.wagers, described.following
        self.names = [outcome.name for outcome in described.weights]
        self.tickets = list(accumulate(described.weights.values()))
        self.total = self.tickets[-1]
        self.new_shooter: set[str] = set()
        """The outcomes after which there is one."""
        self.pays: dict[str, dict[str, Pay]] = {
            wager: {name: (*p.odds.as_integer_ratio(), p.stays) for name, p in each.pays.items()}
            for wager, each in described.wagers.items()
        }

    def wager(self, name: str) -> DescribedWager | None:
        return self.wagers.get(name)

    def drawn(self, key: int, round: int) -> str:
        return self.names[bisect_right(self.tickets, draw(key, round) * self.total >> 64)]

    def add_referee(self, referee: SpotReferee) -> None:
        closed = None if referee.is_open(self.name) else "it takes no bet now"
        self.wagers = self.wagers | dict.fromkeys(
            referee.wagers, DescribedWager({}, closed, None, False)
        )
        self.pays = _RefereedPays(self, referee)
        self.new_shooter = {name for name in self.names if referee.ends_turn(self.name, name)}


class _RefereedPays(dict[str, dict[str, Pay]]):
    """Asks the referee about each spot that the header does not list, once a bet stands there."""

    def __init__(self, state: StateRules, referee: SpotReferee) -> None:
        super().__init__(state.pays)
        self._state, self._referee = state, referee

    def __missing__(self, spot: str) -> dict[str, Pay]:
        self[spot] = pays = dict[str, Pay]()
        for outcome in self._state.names:
            odds, stays = self._referee.settle(self._state.name, spot, outcome)
            pays[outcome] = *odds.as_integer_ratio(), stays
        return pays


class RefereedState(StateRules):
    """Its rolls are too many to list, so it knows only the one that it was last shown."""

    def __init__(self, referee: RollReferee) -> None:
        wagers = {referee.wager: DescribedWager({}, None, None, False)}
        super().__init__(0, DescribedState("None", {Outcome(""): 1}, {}, wagers))
        self.referee, self._paid = referee, Paid(Fraction(0))

    def show(self, outcome: str, key: int | None, round: int) -> None:
        bits = None if key is None else partial(draw, draw(key, round))
        self._paid = self.referee.win(outcome, bits)
        self.names, self.following = [outcome], {outcome: 0}
        self.pays = self._paying(self._paid.win)

    def pays_with(self, meter: "MeterBook", stake: int) -> dict[str, dict[str, Pay]]:
        """For a seat that feeds a jackpot's meter, and may have won it."""
        meter.chips += self.referee.contribution * stake
        if not (stake and self._paid.meter):
            return self.pays
        won, meter.chips = meter.chips, Fraction(0)
        return self._paying(self._paid.win + won / stake)

    def _paying(self, win: Fraction) -> dict[str, dict[str, Pay]]:
        top, bottom = win.as_integer_ratio()
        return {self.referee.wager: {self.names[0]: (top - bottom, bottom, None)}}


class MeterBook:
    """What a jackpot has grown by since it was last won."""

    def __init__(self) -> None:
        self.chips = Fraction(0)


Meters = dict[object, MeterBook]
"""A session's, by a link, or by a table and a seat."""


class TargetState(StateRules):
    """It too knows only the last roll, and only the wagers that were bet on for it."""

    def __init__(self, referee: TargetReferee) -> None:
        super().__init__(0, DescribedState("None", {Outcome(""): 1}, {}, {}))
        self._referee, self.odds = referee, lru_cache(maxsize=4096)(referee.odds)

    def wager(self, name: str) -> DescribedWager | None:
        return None if self.odds(name) is None else DescribedWager({}, None, None, False)

    def drawn(self, key: int, round: int) -> str:
        return self._referee.drawn(draw(key, round))

    def show(self, outcome: str, wagers: Iterable[str]) -> None:
        self._referee.check(outcome)
        self.names, self.following, self.pays = [outcome], {outcome: 0}, defaultdict(dict)
        for wager in wagers:
            if (odds := self.odds(wager)) and self._referee.wins(wager, outcome):
                self.pays[wager][outcome] = *odds.as_integer_ratio(), None


def in_range(record: msgspec.Struct) -> bool:
    """Whether every whole number in a record is from 0 to the largest amount."""
    values = msgspec.structs.astuple(record)
    return all(0 <= value <= MAX_CHIPS for value in values if type(value) is int)


class Rulebook:
    """A header, checked. Raises `InputError` for one that no run could have written."""

    def __init__(self, header: Header) -> None:
        if not 1 <= header.format <= FORMAT or header.stream != STREAM_NAME:
            raise InputError(f"expected format 1 to {FORMAT} and the stream {STREAM_NAME!r}")
        if not 0 <= (header.seed or 0) < 2**64 or not 0 <= (header.bank or 0) <= MAX_CHIPS:
            raise InputError("the seed or the bank is out of range")
        if header.format == 1 and not (header.tables and header.players):
            raise InputError("expected at least one table and one kind of player")
        for kind, terms in header.players.items():
            if not in_range(terms):
                raise InputError(f"an amount for {quote(kind)} is out of range")
        self.header = header
        self.chip = Fraction(positive(header.chip, "the chip"))
        if not Fraction(1, 10**18) <= self.chip <= 10**18:
            raise InputError("the chip is out of range")
        self.games = [DescribedGame(table.game) for table in header.tables]
        self.states = [[StateRules(*each) for each in enumerate(g.states)] for g in self.games]
        self._best: dict[tuple[int, int, str], tuple[int, int]] = {}
        self.pool_referees: dict[int, PoolReferee] = {}
        """By the table's number, where its players bet against each other."""
        self._spot_referees: dict[int, SpotReferee] = {}
        for number, table in enumerate(header.tables):
            for key in SPOT_REFEREES.keys() & table.game.keys():
                self._spot_referees[number] = SPOT_REFEREES[key](table.game[key])
                for state in self.states[number]:
                    state.add_referee(self._spot_referees[number])
            for key in POOL_REFEREES.keys() & table.game.keys():
                if len(self.states[number]) != 1 or table.own_rolls:
                    raise InputError("expected a pool to have one state, and one roll for all")
                self.pool_referees[number] = POOL_REFEREES[key](table.game[key])
            for key in ROLL_REFEREES.keys() & table.game.keys():
                referee = ROLL_REFEREES[key](table.game[key])
                self.states[number] = [self._refereed(number, referee)]
            for key in TARGET_REFEREES.keys() & table.game.keys():
                self.states[number] = [TargetState(TARGET_REFEREES[key](table.game[key]))]
        self.cards = [CardRules(t.game) if "cards" in t.game else None for t in header.tables]
        self.streams = [n if t.stream is None else t.stream for n, t in enumerate(header.tables)]
        if not all(0 <= stream < 2**64 for stream in self.streams):
            raise InputError("a table's stream is out of range")
        for table, states, cards in zip(header.tables, self.states, self.cards, strict=True):
            if table.own_rolls and (len(states) != 1 or cards):
                raise InputError("expected own_rolls only at a game with one state and no cards")
        if header.bank is not None and any(cards and not cards.most_won for cards in self.cards):
            raise InputError("expected a card game's most_won, as the bank is finite")

    def open_table(self, number: int, session: int, meters: Meters | None = None) -> "TableBook":
        seed = self.header.seed
        key = None if seed is None else rolls_key(seed, session, self.streams[number])
        return TableBook(self, number, key, {} if meters is None else meters)

    def roll_referee(self, table: int) -> RollReferee | None:
        return next((s.referee for s in self.states[table] if isinstance(s, RefereedState)), None)

    def _refereed(self, table: int, referee: RollReferee) -> RefereedState:
        if (top := referee.top_win) is not None:
            self._best[table, 0, referee.wager] = max(top - 1, Fraction(0)).as_integer_ratio()
        elif self.header.bank is not None:
            raise InputError("expected the game's top_win, as the bank is finite")
        return RefereedState(referee)

    def best_odds(self, table: int, state: int, wager: str) -> tuple[int, int]:
        """The most that one roll can pay on a bet, here or wherever it may come to stand."""
        if known := self._best.get((table, state, wager)):
            return known
        if isinstance(targets := self.states[table][state], TargetState):
            return (targets.odds(wager) or 0).as_integer_ratio()
        referee = self._spot_referees.get(table)
        if referee and wager not in self.games[table].wagers:
            return referee.best_odds(wager).as_integer_ratio()
        best, positions = Fraction(0), [(state, wager)]
        seen = set(positions)
        for number, spot in positions:
            rules = self.states[table][number]
            for outcome, (top, bottom, stays) in rules.pays[spot].items():
                best = max(best, Fraction(top, bottom))
                if stays is not None and (moved := (rules.following[outcome], stays)) not in seen:
                    seen.add(moved)
                    positions.append(moved)
        return self._best.setdefault((table, state, wager), best.as_integer_ratio())

    @classmethod
    def of(cls, log: Log) -> "Rulebook":
        try:
            return cls(log.header)
        except InputError as error:
            raise log.header_fault(str(error)) from None


class SeatBook:
    """One player, from arrival to departure. `net` is from play; standing bets are not in it."""

    def __init__(self, arrival: events.Arrival, terms: Terms, table: "TableBook") -> None:
        self.name, self.kind, self.number = arrival.player, arrival.kind, arrival.seat
        self.terms, self.table = terms, table
        self.first_terms = terms
        """As on arrival, before any change of limits."""
        self.balance = self.bankroll = arrival.balance
        self.credit = arrival.credit
        self.first = arrival.round + 1
        """The first round that the player is in."""
        self.bets: dict[str, int] = {}
        self.rolled_on: dict[str, int] = {}
        """The bets that met the last roll. Good only until the next bet is made."""
        self.promised: dict[str, tuple[int, int]] = {}
        """The stake and line of each adjustment whose bet is still to come."""
        self.outcome, self.roll_line = "", 0
        """The last roll that the player met, and where the log has it."""
        self.won: list[tuple[str, int]] = []
        """Winners of the last roll that stayed up."""
        self.net = self.staked = self.rounds = self.peak = self.drawdown = 0
        self.shoes = self.shooters = 0
        """Those that have ended."""
        self.held = self.bet_round = self.transferred = 0
        self.ending = Ending.RUIN if self.ruined() else None
        """The rule that has put an end to the player's betting."""
        self.may_have_left = False
        self.excused: set[Ending] = set()
        """Endings that were due at some moment between two changes of the player's means."""
        self.left_for: Ending | None = None
        self._before_round = self.peak, self.drawdown, self.ending, self.may_have_left

    def ruined(self) -> bool:
        credit, cards = self.credit, self.table.cards
        least = self.terms.table_min * (cards.rules.cover if cards else 1)
        return credit is not None and self.bankroll + self.net + self.transferred + credit < least

    def close_round(self, round: int) -> None:
        net = self.net
        self._before_round = self.peak, self.drawdown, self.ending, self.may_have_left
        self.rounds += 1
        if net > self.peak:
            self.peak = net
        elif self.peak - net > self.drawdown:
            self.drawdown = self.peak - net
        if not self.ending and (ending := self._ending_due()):
            self.ending = ending
            # A wish to leave is not logged until the last bet is played out.
            self.may_have_left = bool(self.rolled_on) and self.bet_round != round

    def revise_round(self, change: int) -> None:
        """Close the last round again, as it paid this much more than was due."""
        self.peak, self.drawdown, self.ending, self.may_have_left = self._before_round
        self.net += change
        self.rounds -= 1
        self.close_round(self.table.rolled)

    def _ending_due(self) -> Ending | None:
        net, terms = self.net + self.transferred, self.terms
        if not self.bets and self.ruined():
            return Ending.RUIN
        if terms.stop_win is not None and net >= terms.stop_win:
            return Ending.STOP_WIN
        if terms.stop_loss is not None and -net >= terms.stop_loss:
            return Ending.STOP_LOSS
        if terms.rounds is not None and self.rounds >= terms.rounds:
            return Ending.ROUNDS
        if self.shoes >= (terms.shoes or inf) or self.shooters >= (terms.shooters or inf):
            return Ending.ROUNDS
        return None

    @contextmanager
    def changing_means(self) -> Iterator[None]:
        """A transfer, credit or a limit can end a visit or save it, between two rolls.

        The log does not show just when the table looked, so either verdict is allowed.
        """
        before = self.ending, self._ending_due()
        free = not self.ruined() and (not self.ending or self.may_have_left)
        yield
        after = self._ending_due()
        self.excused |= {ending for ending in (*before, after) if ending}
        if free:
            self.excused |= _NEVER_DUE
        if self.bets or not after:
            self.ending = None

    def visit(self) -> Visit:
        assert self.left_for
        return Visit(
            self.net + self.transferred, self.staked, self.rounds, self.drawdown, self.left_for
        )


class TableBook:
    """One table in one session. `state` is None if the header could not describe the game."""

    def __init__(self, rules: Rulebook, number: int, key: int | None, meters: Meters) -> None:
        states, cards = rules.states[number], rules.cards[number]
        self._meters = meters
        self.number, self.states, self.key, self.chip = number, states, key, rules.chip
        self.cards = CardTable(cards) if cards else None
        self.pool = rules.pool_referees.get(number)
        self.state = self.before = states[0] if states else None
        self.seats: list[SeatBook] = []
        self.rolled = 0
        self.own_rolls = rules.header.tables[number].own_rolls
        self.unrolled: deque[SeatBook] = deque()
        """With `own_rolls`, the seats whose rolls of this round are still to come."""
        self.due: deque[Any] = deque()
        """The settlements that the last roll calls for: seat, wager, stake, net and stays."""
        self.out_of_rolls = 0
        """The line of a take-down that only the end of the recorded rolls could excuse."""
        self.chosen = False
        """Whether its Croupier chooses the rolls. Then, as with recorded ones, it has no `key`."""
        self.breaches: list[Breach] | None = None
        """Where a lenient audit notes them."""

    def meter(self, seat: SeatBook, link: str | None) -> MeterBook:
        """Seats that share their rolls are being compared, so no link joins them."""
        machine = (self.own_rolls and link) or (self.number, seat.number)
        return self._meters.setdefault(machine, MeterBook())

    def breach(self, expected: Expected, round: int | None = None) -> None:
        """Raise a fault that leaves the books sound, or in a lenient audit note it and go on."""
        if self.breaches is None:
            raise expected
        what = f"expected {expected.what} (amounts in chips)"
        self.breaches.append(Breach(self.number, round or self.betting_round, what))

    @property
    def betting_round(self) -> int:
        """The round that the next bet or roll belongs to."""
        return self.rolled if self.unrolled else self.rolled + 1

    def vacate(self, seat: SeatBook, round: int) -> None:
        self.seats.remove(seat)
        if self.unrolled:  # it was this seat's turn
            self.unrolled.popleft()
        if round > self.rolled and all(other.first > round for other in self.seats):
            # The round is opened again, for those who were waiting for the next.
            for other in self.seats:
                other.first = round
