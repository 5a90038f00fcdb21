"""One session, round by round, as data. Amounts are exact credits."""

from collections.abc import Iterable, Mapping
from itertools import accumulate

import attrs
import msgspec

from agents import events
from agents.strategy import BetResult
from agents.visit import Ending, Visit
from games.errors import InputError
from games.money import Amount, exact, show, to_credits
from houseedge.casino.hands import DealtHand, hands_on
from houseedge.casino.sessions import Session, session_of
from houseedge.display.results import Record
from houseedge.journal.audit.auditor import Audit
from houseedge.journal.audit.books import Rulebook, SeatBook
from houseedge.journal.audit.cards import CardTable
from houseedge.journal.outputs import readable

UNFINISHED = "unfinished"
_TOLD_IN_WORDS = (
    events.Restart,
    events.Adjustment,
    events.Refusal,
    events.TakenDown,
    events.Transfer,
    events.Note,
    events.CreditChange,
    events.Move,
)


@attrs.frozen
class Turn:
    """One player's part in a `Round`. Amounts are credits.

    Attributes:
        player: The player's name.
        placed: The bets that are new this round, by wager.
        bets: All the bets that met the roll, by wager.
        results: A `BetResult` for each bet that the roll decided or moved.
        net: What the round's bets won or lost.
        balance: The money in hand afterwards.
        standing: The money still on the table afterwards.
        notes: Restarts, changed stakes, refusals, bets taken down, transfers and the strategy's
            notes.
        transferred: What the house paid the player apart from bets.
        played: False for a round that the player was not in.
        outcome: The player's own spin or ticket, where each seat has one. Otherwise None.
    """

    player: str
    placed: Mapping[str, Amount]
    bets: Mapping[str, Amount]
    results: tuple[BetResult, ...]
    net: Amount
    balance: Amount
    standing: Amount
    notes: tuple[str, ...]
    transferred: Amount = 0
    played: bool = True
    outcome: str | None = None


@attrs.frozen
class Round:
    """One round at one table, in a `Story`.

    Attributes:
        table: The table's name.
        number: The round's number at that table.
        time: Milliseconds since the session began.
        state: The game's state before the roll, such as the point.
        outcome: What came up, for the first seat if each has its own. None if there was no roll:
            everyone left, or the log stops.
        turns: A `Turn` for each player.
        notes: Notes about the table or the casino, and no one player.
        hands: At a card table, a `DealtHand` for every hand dealt, the house's too.
    """

    table: str
    number: int
    time: int
    state: str | None
    outcome: str | None
    turns: tuple[Turn, ...]
    notes: tuple[str, ...] = ()
    hands: tuple[DealtHand, ...] = ()

    def _came_up(self, player: str | None = None) -> str:
        """The outcome, unless it is that of one spot among several, or of another player's."""
        own = [t.outcome for t in self.turns if t.outcome and player in (None, t.player)]
        if own:
            return own[0] if len(own) == 1 else "each seat has its own roll"
        spots = {(hand.player, hand.spot) for hand in self.hands if hand.spot is not None}
        owners = [owner for owner, _ in spots if owner is not None]
        if self.outcome is None or not spots or (len(owners) == 1 and player in (None, *owners)):
            return self.outcome or "not rolled"
        house = self.hands[-1]
        return f"{house.name} {house.total}" if house.total else "dealt"


@attrs.frozen(repr=False)
class Story(Record):
    """One session round by round, as `Replay.session` and `CasinoRun.replay` give it.

    Attributes:
        number: The session's number, from 0.
        rounds: A `Round` for each round, at every table.
        players: Each player's `Session`, by name. One that the log cuts short ends as `unfinished`.
        kinds: Each player's kind, as `Replay.players` names it.
    """

    number: int
    rounds: tuple[Round, ...]
    players: Mapping[str, Session]
    kinds: Mapping[str, str]

    def __repr__(self) -> str:
        return f"<Story of session {self.number}: {len(self.rounds):,} rounds>"


@attrs.define
class _Draft:
    """A `Turn` in the making, in chips."""

    balance: int
    standing: int
    played: bool = False
    outcome: str | None = None
    transferred: int = 0
    placed: dict[str, int] = attrs.Factory(dict)
    bets: dict[str, int] = attrs.Factory(dict)
    results: list[events.Settlement] = attrs.Factory(list)
    notes: list[str] = attrs.Factory(list)


class StoryBuilder:
    """Listens to one session's events. An audit of its own keeps the books."""

    def __init__(self, rules: Rulebook, number: int) -> None:
        self._rules, self._number = rules, number
        self._audit = Audit(rules, lambda *_: None)
        self._seats: dict[str, SeatBook] = {}
        self._rounds: dict[tuple[int, int], tuple[Round, dict[str, _Draft]]] = {}
        self._dealing: dict[tuple[int, int], CardTable] = {}

    def hear(self, event: events.Event) -> None:
        self._audit.hear(event)
        if isinstance(event, events.Arrival):
            self._seats[event.player] = self._audit.seats[event.player]
        elif isinstance(event, events.Roll):
            self._roll(event)
        elif isinstance(event, events.BetPlaced):
            placed = self._turn(event, event.player).placed
            placed[event.wager] = placed.get(event.wager, 0) + event.stake
        elif isinstance(event, events.Settlement):
            self._turn(event, event.player).results.append(event)
        elif isinstance(event, events.CardDealt):
            self._round(event)
            self._dealing[event.table, event.round] = self._audit.cards_at(event.table)
        elif isinstance(event, events.LimitsChange | events.ChosenRolls | events.Shuffle) or (
            isinstance(event, events.Note) and event.player is None
        ):
            self._remark(event)
        elif isinstance(event, events.BalanceChange):
            self._turn(event, event.player)
        elif isinstance(event, _TOLD_IN_WORDS) and event.player is not None:
            turn = self._turn(event, event.player)
            turn.notes.append(self._in_words(event))
            turn.transferred += event.amount if isinstance(event, events.Transfer) else 0

    def _remark(self, event: events.Event) -> None:
        """The casino's own notes go with the latest round."""
        if event.table == events.LOBBY:
            table, number = next(reversed(self._rounds), (0, 0))
            event = msgspec.structs.replace(event, table=table, round=number)
        round, turns = self._round(event)
        noted = attrs.evolve(round, notes=(*round.notes, self._in_words(event)))
        self._rounds[event.table, event.round] = noted, turns

    def _roll(self, event: events.Roll) -> None:
        seats = [seat for seat in self._audit.seats.values() if seat.table.number == event.table]
        for seat in seats:
            if seat.first <= event.round and event.player in (None, seat.name):
                turn = self._turn(event, seat.name)
                turn.bets, turn.played = dict(seat.rolled_on), True
                turn.outcome = None if event.player is None else event.outcome
        self._show_hands((event.table, event.round))
        round, turns = self._round(event)
        table = seats[0].table
        state = table.before.name if table.before and table.before.name != "None" else None
        if round.outcome is None:
            round = attrs.evolve(round, time=event.time, state=state, outcome=event.outcome)
            self._rounds[event.table, event.round] = round, turns

    def _show_hands(self, key: tuple[int, int]) -> None:
        if cards := self._dealing.pop(key, None):
            round, turns = self._rounds[key]
            self._rounds[key] = attrs.evolve(round, hands=hands_on(cards)), turns

    def _round(self, event: events.Event) -> tuple[Round, dict[str, _Draft]]:
        if (key := (event.table, event.round)) not in self._rounds:
            table = self._rules.header.tables[event.table].name
            self._rounds[key] = Round(table, event.round, event.time, None, None, ()), {}
        return self._rounds[key]

    def _turn(self, event: events.Event, player: str) -> _Draft:
        """The player's turn in the event's round, brought up to date."""
        turn = self._round(event)[1].setdefault(player, _Draft(0, 0))
        seat = self._seats[player]
        turn.balance, turn.standing = seat.balance, sum(seat.bets.values())
        return turn

    def _in_words(self, event: events.Event) -> str:
        tables = [table.name for table in self._rules.header.tables]
        e = readable(event, self._rules.chip, tables)
        match e.event:
            case "restart":
                return f"restarts the strategy ({e.reason})"
            case "refusal":
                asked = "take-down" if e.asked == "0" else _shortened(e.asked)
                return f"{asked} on {e.wager} refused: {e.reason}"
            case "adjustment":
                return f"{_shortened(e.asked)} on {e.wager} becomes {show(e.stake)}: {e.reason}"
            case "take_down":
                return f"{show(e.stake)} on {e.wager} taken down"
            case "transfer":
                way = "is paid" if e.amount > 0 else "is charged"
                return f"{way} {show(abs(e.amount))} by the house: {e.reason}"
            case "credit":
                return f"credit is now {'unlimited' if e.credit is None else show(e.credit)}"
            case "move":
                return f"moves to {e.to_table}"
            case "limits":
                most = "no maximum" if e.table_max is None else f"maximum {show(e.table_max)}"
                return f"new limits: minimum {show(e.table_min)}, {most}"
            case "shuffle":
                return (
                    "the discards are shuffled in" if e.discards else f"new shoe, number {e.shoe}"
                )
            case "chosen_rolls" if self._rules.cards[event.table]:
                return "the deal was given, and does not come from the seed"
            case "chosen_rolls":
                return "the croupier chooses the rolls, and the seed does not"
        fields = ", ".join(f"{name}={value}" for name, value in e.fields.items())
        return f"note: {e.text}{f' ({fields})' if fields else ''}"

    def story(self) -> Story:
        for key in list(self._dealing):
            self._show_hands(key)
        # The first entry holds any transfer from before the first round.
        wins: dict[str, list[int]] = {player: [0] for player in self._seats}
        rounds = []
        for round, drafts in self._rounds.values():
            order = sorted(drafts, key=lambda player: self._seats[player].number)
            turns = tuple(self._finished(player, drafts[player]) for player in order)
            rounds.append(attrs.evolve(round, turns=turns))
            for player, draft in drafts.items():
                if draft.played:
                    wins[player].append(sum(result.net for result in draft.results))
                wins[player][-1] += draft.transferred
        players = {name: self._session(seat, wins[name]) for name, seat in self._seats.items()}
        kinds = {name: seat.kind for name, seat in self._seats.items()}
        return Story(self._number, tuple(rounds), players, kinds)

    def _finished(self, player: str, draft: _Draft) -> Turn:
        def credits(chips: int) -> Amount:
            return to_credits(chips, self._rules.chip)

        return Turn(
            player,
            {wager: credits(stake) for wager, stake in draft.placed.items()},
            {wager: credits(stake) for wager, stake in draft.bets.items()},
            tuple(
                BetResult(r.wager, credits(r.stake), credits(r.net), r.stays) for r in draft.results
            ),
            credits(sum(result.net for result in draft.results)),
            credits(draft.balance),
            credits(draft.standing),
            tuple(draft.notes),
            credits(draft.transferred),
            draft.played,
            draft.outcome,
        )

    def _session(self, seat: SeatBook, wins: Iterable[int]) -> Session:
        chip, path = (
            self._rules.chip,
            [seat.bankroll, *list(accumulate(wins, initial=seat.bankroll))[2:]],
        )
        if seat.left_for:
            return session_of(self._number, seat.visit(), seat.bankroll, chip, path)
        fall = max(peak - now for peak, now in zip(accumulate(path, max), path, strict=True))
        so_far = Visit(path[-1] - path[0], seat.staked, len(path) - 1, fall, Ending.LEFT)
        session = session_of(self._number, so_far, seat.bankroll, chip, path)
        return attrs.evolve(session, ending=UNFINISHED)


def _shortened(asked: str) -> str:
    try:
        return show(exact(asked, "it"))
    except InputError:  # it has hundreds of digits
        return f"{asked:.20}..."
