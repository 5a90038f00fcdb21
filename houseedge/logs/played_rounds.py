"""A player's rounds in full, in a form that is equal wherever the play is the same."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import attrs

from agents import events
from agents.strategy import BetResult
from games.money import Amount, to_credits
from houseedge.journal.audit.books import Rulebook
from houseedge.logs.rounds import PlayerRound, RoundWalk, Tab


class RoundWithEvents(PlayerRound):
    events: list[Any] = []  # noqa: RUF012, as msgspec copies it


class DetailedWalk(RoundWalk):
    """Each round keeps the player's own events, and the cards that the house was dealt."""

    _new_round = RoundWithEvents

    def _keep(self, event: Any) -> None:
        row: Any = self._by_name[event.player].round_of(event)
        row.events.append(event)

    _on_restart = _on_adjustment = _on_refusal = _keep

    def _on_bet(self, event: events.BetPlaced) -> None:
        super()._on_bet(event)
        self._keep(event)

    def _on_take_down(self, event: events.TakenDown) -> None:
        super()._on_take_down(event)
        self._keep(event)

    def _on_settlement(self, event: events.Settlement) -> None:
        super()._on_settlement(event)
        self._keep(event)

    def _on_action(self, event: events.Action) -> None:
        super()._on_action(event)
        if event.player is not None:
            self._keep(event)

    def _on_card(self, event: events.CardDealt) -> None:
        super()._on_card(event)
        if event.player is not None:
            self._keep(event)
        elif event.spot is None:
            for tab in self._seated[event.table].values():
                if tab.first <= event.round:
                    row: Any = tab.coming
                    row.events.append(event)

    def _on_transfer(self, event: events.Transfer) -> None:
        super()._on_transfer(event)
        self._keep(event)

    def _end_visit(self, tab: Tab) -> None:
        """Money that moves after the last round is a round of its own, with no outcome."""
        rest: Any = tab.coming
        tab.coming = self._new_round(rest.session, rest.player)
        super()._end_visit(tab)
        if rest.staked or rest.transferred:
            first = rest.events[0]
            rest.table_number, rest.round, rest.time = first.table, first.round, first.time
            rest.balance = tab.balance + rest.transferred
            self.rounds.append(rest)


class Play(NamedTuple):
    """What counts in a round, in the order that it happens. Times, names and notes do not."""

    round: int
    bets: list[tuple[str, int]]
    """What each wager gained in stakes, less what was taken down."""
    deal: list[tuple[str, str, int, str]]
    """Each `card` or `decision`, with its hand's name and number."""
    outcome: str | None
    results: list[tuple[str, int, int, str]]
    transferred: int

    @classmethod
    def of(cls, row: RoundWithEvents, scale: int) -> "Play":
        """`scale` turns the log's chips into those of the comparison."""
        bets: dict[str, int] = defaultdict(int)
        deal, results = [], []
        for event in row.events:
            if isinstance(event, events.BetPlaced):
                bets[event.wager] += event.stake * scale
            elif isinstance(event, events.Settlement):
                amounts = event.stake * scale, event.net * scale
                results.append((event.wager, *amounts, event.stays or ""))
            elif isinstance(event, events.TakenDown):
                bets[event.wager] -= event.stake * scale
            elif isinstance(event, events.CardDealt):
                deal.append(("card", event.wager or event.to, event.hand, event.card))
            elif isinstance(event, events.Action):
                deal.append(("decision", event.wager or "", event.hand, event.action))
        placed = sorted(bet for bet in bets.items() if bet[1])
        return cls(row.round, placed, deal, row.outcome, sorted(results), row.transferred * scale)


@attrs.frozen
class PlayedRound:
    """One player's round, on one side of a `Diff`. Amounts are credits.

    Attributes:
        table: The table's name.
        round: The round's number at that table.
        bets: The stakes placed, by wager. One that was taken down is negative.
        changes: What the table's rules did to the strategy's order, in words.
        hands: At cards, each of the player's hands and the house's, with its cards and decisions.
        outcome: What came up, as in the view `rounds`.
        results: A `BetResult` for each bet that the roll decided or moved.
        net: What the round's bets won or lost.
        transferred: What the player was paid apart from bets.
        balance: The player's money afterwards, with any standing bets.
    """

    table: str
    round: int
    bets: Mapping[str, Amount]
    changes: tuple[str, ...]
    hands: Mapping[str, str]
    outcome: str | None
    results: tuple[BetResult, ...]
    net: Amount
    transferred: Amount
    balance: Amount


def played_round(row: RoundWithEvents, rules: Rulebook) -> PlayedRound:
    def credits(chips: int) -> Amount:
        return to_credits(chips, rules.chip)

    play, tables = Play.of(row, 1), dict(enumerate(rules.header.tables))
    hands: dict[str, list[str]] = defaultdict(list)
    for _, name, number, text in play.deal:
        hands[f"{name}, split {number + 1}" if number else name].append(text)
    return PlayedRound(
        tables[row.table_number].name if row.table_number in tables else "",
        row.round,
        {wager: credits(stake) for wager, stake in play.bets},
        tuple(_changes(row.events)),
        {name: " ".join(texts) for name, texts in hands.items()},
        row.outcome,
        tuple(BetResult(w, credits(s), credits(n), to or None) for w, s, n, to in play.results),
        *map(credits, (row.net, row.transferred, row.balance)),
    )


def _changes(happened: Iterable[events.Event]) -> Iterable[str]:
    for event in happened:
        if isinstance(event, events.Restart):
            yield f"restarts the strategy ({event.reason})"
        elif isinstance(event, events.Adjustment):
            yield f"{event.asked:.20} on {event.wager} is changed: {event.reason}"
        elif isinstance(event, events.Refusal):
            yield f"{event.asked:.20} on {event.wager} is refused: {event.reason}"


def common_chip(first: Fraction, second: Fraction) -> Fraction:
    """One of which both are whole multiples."""
    return first / (first / second).numerator
