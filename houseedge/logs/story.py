"""One session, round by round, as data and as text. Amounts are exact credits."""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any

import attrs

from agents import events
from agents.strategy import BetResult
from agents.visit import Ending, Visit
from games.money import Amount, show, to_credits
from houseedge.casino.sessions import Session, session_of
from houseedge.display.blocks import printable
from houseedge.display.numbers import counted, signed
from houseedge.display.shown import as_json
from houseedge.display.terminal import say, write
from houseedge.journal.audit.auditor import Audit
from houseedge.journal.audit.books import Rulebook, Seat

UNFINISHED = "unfinished"


@attrs.frozen
class Turn:
    """One player's part in a round.

    `bets` are all that met the roll, `placed` those new this round, and `results` those that the
    roll decided or moved. `balance` is the money in hand afterwards, with `standing` more on the
    table. `notes` tell of restarts, changed stakes, refusals and bets taken down.
    """

    player: str
    placed: Mapping[str, Amount]
    bets: Mapping[str, Amount]
    results: tuple[BetResult, ...]
    net: Amount
    balance: Amount
    standing: Amount
    notes: tuple[str, ...]


@attrs.frozen
class Round:
    """`time` is in milliseconds. `state` is the game's before the roll, such as the point.

    `outcome` is None if the round was not rolled: everyone left, or the log stops.
    """

    table: str
    number: int
    time: int
    state: str | None
    outcome: str | None
    turns: tuple[Turn, ...]


@attrs.frozen(repr=False)
class Story:
    """A session's rounds, and each player's visit. One that the log cuts short is `unfinished`."""

    number: int
    rounds: tuple[Round, ...]
    players: Mapping[str, Session]
    kinds: Mapping[str, str]
    """Each player's kind, as `Replay.players` names it."""

    def to_dict(self) -> dict[str, Any]:
        return dict(as_json(self))

    def __repr__(self) -> str:
        return f"<Story of session {self.number}: {len(self.rounds):,} rounds>"


@attrs.define
class _Draft:
    """A `Turn` in the making, in chips."""

    balance: int
    standing: int
    played: bool = False
    placed: dict[str, int] = attrs.Factory(dict)
    bets: dict[str, int] = attrs.Factory(dict)
    results: list[events.Settlement] = attrs.Factory(list)
    notes: list[str] = attrs.Factory(list)


class StoryBuilder:
    """Listens to one session's events. An audit of its own keeps the books."""

    def __init__(self, rules: Rulebook, number: int) -> None:
        self._rules, self._number = rules, number
        self._audit = Audit(rules, self._departed)
        self._seats: dict[str, Seat] = {}
        self._visits: dict[str, Visit] = {}
        self._rounds: dict[tuple[int, int], tuple[Round, dict[str, _Draft]]] = {}

    def _departed(self, session: int, seat: Seat, visit: Visit) -> None:
        self._visits[seat.name] = visit

    def hear(self, event: events.Event) -> None:
        self._audit.follow([event], 0)
        if isinstance(event, events.Arrival):
            self._seats[event.player] = self._audit.seats[event.player]
        elif isinstance(event, events.Roll):
            self._roll(event)
        elif isinstance(event, events.BetPlaced):
            placed = self._turn(event, event.player).placed
            placed[event.wager] = placed.get(event.wager, 0) + event.stake
        elif isinstance(event, events.Settlement):
            self._turn(event, event.player).results.append(event)
        elif isinstance(event, events.BalanceChange):
            self._turn(event, event.player)
        elif isinstance(
            event, events.Restart | events.Adjustment | events.Refusal | events.TakenDown
        ):
            self._turn(event, event.player).notes.append(self._in_words(event))

    def _roll(self, event: events.Roll) -> None:
        seats = [seat for seat in self._audit.seats.values() if seat.table.number == event.table]
        for seat in seats:
            if seat.first <= event.round:
                turn = self._turn(event, seat.name)
                turn.bets, turn.played = dict(seat.rolled_on), True
        round, turns = self._round(event)
        table = seats[0].table
        state = table.before.name if table.before and table.before.name != "None" else None
        round = attrs.evolve(round, time=event.time, state=state, outcome=event.outcome)
        self._rounds[event.table, event.round] = round, turns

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

    def _in_words(self, event: Any) -> str:
        if isinstance(event, events.Restart):
            return f"restarts the strategy ({event.reason})"
        if isinstance(event, events.Refusal):
            what = "take-down" if event.asked == "0" else event.asked
            return f"{what} on {event.wager} refused: {event.reason}"
        stake = show(to_credits(event.stake, self._rules.chip))
        if isinstance(event, events.Adjustment):
            return f"{event.asked} on {event.wager} becomes {stake}: {event.reason}"
        return f"{stake} on {event.wager} taken down"

    def story(self) -> Story:
        wins: dict[str, list[int]] = {player: [] for player in self._seats}
        rounds = []
        for round, drafts in self._rounds.values():
            order = sorted(drafts, key=lambda player: self._seats[player].number)
            turns = tuple(self._finished(player, drafts[player]) for player in order)
            rounds.append(attrs.evolve(round, turns=turns))
            for player, draft in drafts.items():
                if draft.played:
                    wins[player].append(sum(result.net for result in draft.results))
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
        )

    def _session(self, seat: Seat, wins: Iterable[int]) -> Session:
        chip, path = self._rules.chip, list(accumulate(wins, initial=seat.bankroll))
        if visit := self._visits.get(seat.name):
            return session_of(self._number, visit, seat.bankroll, chip, path)
        fall = max(peak - now for peak, now in zip(accumulate(path, max), path, strict=True))
        so_far = Visit(path[-1] - path[0], seat.staked, len(path) - 1, fall, Ending.LEFT)
        session = session_of(self._number, so_far, seat.bankroll, chip, path)
        return attrs.evolve(session, ending=UNFINISHED)


def print_story(story: Story) -> None:
    say(f"Session {story.number}. Amounts are credits; a balance leaves out standing bets.")
    several_tables = len({round.table for round in story.rounds}) > 1
    for round in story.rounds:
        say(_heading(round, several_tables))
        for turn in round.turns:
            for note in turn.notes:
                write(printable(f"  {turn.player}: {note}"))
            if round.outcome is not None or turn.placed:
                write(printable(f"  {turn.player}: {_play(turn)}"))
    for player, visit in story.players.items():
        say(
            f"{player} went from {show(visit.balances[0])} to {show(visit.final_balance)} "
            f"({signed(visit.net)}) in {counted(visit.rounds, 'round')}. Ending: {visit.ending}."
        )


def _heading(round: Round, with_table: bool) -> str:
    minutes, seconds = divmod(round.time // 1000, 60)
    where = f" at {round.table}, {minutes // 60}:{minutes % 60:02}:{seconds:02}" * with_table
    state = "" if round.state is None else f" (on {round.state})"
    return f"Round {round.number}{where}{state}: {round.outcome or 'not rolled'}"


def _play(turn: Turn) -> str:
    results = {result.wager: result for result in turn.results}
    bets = [
        f"{show(stake)} on {wager} {_fate(results.get(wager))}"
        for wager, stake in (turn.bets or turn.placed).items()
    ]
    return f"{', '.join(bets) or 'no bet'}; balance {show(turn.balance)}"


def _fate(result: BetResult | None) -> str:
    if result is None:
        return "stands"
    if result.stays is not None and not result.net:
        return f"moves to {result.stays}"
    if result.net < 0:
        return "loses" if result.net == -result.stake else f"loses {show(-result.net)}"
    return f"wins {show(result.net)}{' and stays' * bool(result.stays)}" if result.net else "pushes"
