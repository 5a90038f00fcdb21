"""One session, round by round, as data. Amounts are exact credits."""

from collections.abc import Iterable, Mapping
from itertools import accumulate

import attrs

from agents import events
from agents.strategy import BetResult
from agents.visit import Ending, Visit
from games.errors import InputError
from games.money import Amount, exact, show, to_credits
from houseedge.casino.sessions import Session, session_of
from houseedge.display.results import Record
from houseedge.journal.audit.auditor import Audit
from houseedge.journal.audit.books import Breach, Rulebook, SeatBook
from houseedge.journal.audit.cards import CardTable
from houseedge.journal.audit.referees.interface import AuditedHand
from houseedge.journal.outputs import readable
from houseedge.journal.schema import BadLine

FACE_DOWN = "??"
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
    events.LimitsChange,
    events.ChosenRolls,
    events.Shuffle,
)


@attrs.frozen
class DealtHand:
    """One hand of cards in a round.

    Attributes:
        name: A spot's wager, `other player` for a spot with no bet, or a name such as `dealer`.
            At draw poker, a spot also has its `discards`.
        player: The name of the player who bet on it, if any.
        spot: The spot's number, or None for a hand of the house's.
        split: Which of the spot's split hands it is, from 1, or None.
        cards: Its cards, in the order dealt.
        total: Its total in words, such as `soft 17`. None at a game of your own.
        actions: What was done with it, leaving out offers that were declined.
    """

    name: str
    player: str | None
    spot: int | None
    split: int | None
    cards: tuple[str, ...]
    total: str | None
    actions: tuple[str, ...]

    @property
    def _title(self) -> str:
        return self.name if self.split is None else f"{self.name}, split {self.split}"

    @property
    def _holding(self) -> str:
        return " ".join(self.cards) + f" ({self.total})" * bool(self.total)

    def __str__(self) -> str:
        owner = "" if self.player is None else f"{self.player}, "
        played = f"; {', '.join(self.actions)}" * bool(self.actions)
        return f"{owner}{self._title}: {self._holding}{played}"


def hands_on(table: CardTable, as_seen: bool = False) -> tuple[DealtHand, ...]:
    """The spots in order, then the house's. `as_seen` hides cards that still lie face down."""
    hands = sorted(table.hands, key=lambda hand: (hand.spot is None, hand.spot or 0))
    return tuple(_dealt(hand, table, as_seen and table.dealing) for hand in hands if hand.cards)


def _dealt(hand: AuditedHand, table: CardTable, hide: bool) -> DealtHand:
    hidden, referee = hand.face_down * hide, table.rules.referee
    return DealtHand(
        hand.stake.wager or "other player" if hand.to == "spot" else hand.to,
        hand.stake.player,
        hand.spot,
        hand.number + 1 if hand.split or hand.number else None,
        tuple(FACE_DOWN if n in hidden else card for n, card in enumerate(hand.cards)),
        referee.total(hand.valued, hand.split) or None if referee and not hidden else None,
        tuple(action for action in hand.actions if action != "decline"),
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
        transferred: What the player was paid apart from bets, by the house or by other players.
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
        faults: In words, each way in which the round fails the audit, such as a wrong payout.
    """

    table: str
    number: int
    time: int
    state: str | None
    outcome: str | None
    turns: tuple[Turn, ...]
    notes: tuple[str, ...] = ()
    hands: tuple[DealtHand, ...] = ()
    faults: tuple[str, ...] = ()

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
        return f"{house.name} {house.total}" if house.total and house.spot is None else "dealt"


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

    @property
    def _first_fault(self) -> str | None:
        found = (f"in round {r.number}, {fault}" for r in self.rounds for fault in r.faults)
        return next(found, None)

    def __repr__(self) -> str:
        return f"<Story of session {self.number}: {len(self.rounds):,} rounds>"


@attrs.define
class _TurnDraft:
    """A `Turn` in the making, in chips."""

    balance: int = 0
    standing: int = 0
    played: bool = False
    outcome: str | None = None
    transferred: int = 0
    placed: dict[str, int] = attrs.Factory(dict)
    bets: dict[str, int] = attrs.Factory(dict)
    results: list[events.Settlement] = attrs.Factory(list)
    notes: list[str] = attrs.Factory(list)


@attrs.define
class _RoundDraft:
    time: int
    state: str | None = None
    outcome: str | None = None
    turns: dict[str, _TurnDraft] = attrs.Factory(dict)
    notes: list[str] = attrs.Factory(list)
    hands: tuple[DealtHand, ...] = ()
    faults: list[str] = attrs.Factory(list)
    dealing: CardTable | None = None
    """Until the round's last card is dealt."""

    def show_hands(self) -> None:
        if self.dealing:
            self.hands, self.dealing = hands_on(self.dealing), None


class StoryBuilder:
    """Listens to one session's events. An audit of its own keeps the books.

    A fault raises `BrokenRule`. If `lenient`, it marks its round instead, and the story goes on
    for as long as the books can be followed.
    """

    def __init__(self, rules: Rulebook, number: int, lenient: bool = False) -> None:
        self._rules, self._number = rules, number
        self._tables = [table.name for table in rules.header.tables]
        self._audit = Audit(rules, lambda *_: None, lenient)
        self._stopped = False
        self._seats: dict[str, SeatBook] = {}
        self._rounds: dict[tuple[int, int], _RoundDraft] = {}
        """By the numbers of the table and of the round."""

    def hear(self, event: events.Event) -> None:
        if not self._follows(event):
            return
        match event:
            case events.Arrival():
                self._seats[event.player] = self._audit.seats[event.player]
            case events.Roll():
                self._roll(event)
            case events.BetPlaced():
                placed = self._turn(event, event.player).placed
                placed[event.wager] = placed.get(event.wager, 0) + event.stake
            case events.Settlement():
                self._turn(event, event.player).results.append(event)
            case events.BalanceChange():
                self._turn(event, event.player)
            case events.CardDealt():
                self._round(event).dealing = self._audit.cards_at(event.table)
            case events.Shuffle() if self._audit.cards_at(event.table).rules.described:
                self._round(event)  # every round has a new deck, which is no news
            case _ if isinstance(event, _TOLD_IN_WORDS):
                player = getattr(event, "player", None)
                about = self._round(event) if player is None else self._turn(event, player)
                about.notes.append(self._in_words(event))
        if isinstance(event, events.Transfer):
            self._turn(event, event.player).transferred += event.amount

    def _follows(self, event: events.Event) -> bool:
        """Whether the books can still be followed, once the audit has heard the event."""
        if self._stopped:
            return False
        breaches = self._audit.findings.breaches
        try:
            self._audit.hear(event)
        except BadLine as fault:
            if breaches is None:
                raise
            self._stopped = True
            latest = next(reversed(self._rounds), (0, 0))
            what = f"{fault.what} (amounts in chips), so the story stops here"
            breaches.append(Breach(*latest, what))
        while breaches:
            table, round, what = breaches.pop(0)
            self._rounds.setdefault((table, round), _RoundDraft(event.time)).faults.append(what)
        return not self._stopped

    def _roll(self, event: events.Roll) -> None:
        seats = [seat for seat in self._audit.seats.values() if seat.table.number == event.table]
        for seat in seats:
            if seat.first <= event.round and event.player in (None, seat.name):
                turn = self._turn(event, seat.name)
                turn.bets, turn.played = dict(seat.rolled_on), True
                turn.outcome = None if event.player is None else event.outcome
        round, before = self._round(event), seats[0].table.before
        round.show_hands()
        if round.outcome is None:
            round.time, round.outcome = event.time, event.outcome
            round.state = before.name if before and before.name != "None" else None

    def _round(self, event: events.Event) -> _RoundDraft:
        key = event.table, event.round
        if event.table == events.LOBBY:  # the casino's own notes go with the latest round
            key = next(reversed(self._rounds), (0, 0))
        if key not in self._rounds:
            self._rounds[key] = _RoundDraft(event.time)
        return self._rounds[key]

    def _turn(self, event: events.Event, player: str) -> _TurnDraft:
        """The player's turn in the event's round, brought up to date."""
        turn = self._round(event).turns.setdefault(player, _TurnDraft())
        seat = self._seats[player]
        turn.balance, turn.standing = seat.balance, sum(seat.bets.values())
        return turn

    def _in_words(self, event: events.Event) -> str:
        e = readable(event, self._rules.chip, self._tables)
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
            case "transfer" if e.counterparty is not None:
                does, way = ("is paid", "by") if e.amount > 0 else ("pays", "to")
                return f"{does} {show(abs(e.amount))} {way} {e.counterparty}: {e.reason}"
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
        # The first entry holds any transfer from before the first round.
        wins: dict[str, list[int]] = {player: [0] for player in self._seats}
        rounds = []
        for (table, number), draft in self._rounds.items():
            draft.show_hands()
            order = sorted(draft.turns, key=lambda player: self._seats[player].number)
            turns = tuple(self._finished(player, draft.turns[player]) for player in order)
            about = self._tables[table], number, draft.time, draft.state, draft.outcome
            rounds.append(
                Round(*about, turns, tuple(draft.notes), draft.hands, tuple(draft.faults))
            )
            for player, turn in draft.turns.items():
                if turn.played:
                    wins[player].append(sum(result.net for result in turn.results))
                wins[player][-1] += turn.transferred
        players = {name: self._session(seat, wins[name]) for name, seat in self._seats.items()}
        kinds = {name: seat.kind for name, seat in self._seats.items()}
        return Story(self._number, tuple(rounds), players, kinds)

    def _finished(self, player: str, draft: _TurnDraft) -> Turn:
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
        chip, path = self._rules.chip, list(accumulate(wins, initial=seat.bankroll))
        del path[1]  # a transfer before the first round counts with that round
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
