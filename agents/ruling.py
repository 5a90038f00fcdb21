"""The table's ruling on a player's order: rounding, limits and cover, in that order."""

import math

import attrs

from agents.rules import Rules
from agents.strategy_calls import Order
from agents.visit import Ending
from games.cards.game import has_spots
from games.errors import InputError
from games.game import Game, State
from games.money import MAX_CHIPS, Amount, to_chips
from games.settlement import Bets

RAISED, ROUNDED = "raised to the table minimum", "rounded down to the chip"


@attrs.frozen
class Change:
    """A change to a stake asked for in credits. A refusal leaves a stake of 0 chips."""

    wager: str
    asked: Amount | float
    stake: int
    reason: str


class Ruling:
    """What will be put on the table and taken off it, and why that differs from the order."""

    __slots__ = ("bets", "changes", "ending", "moves", "need", "restart", "staked")

    def __init__(self, standing: Bets) -> None:
        self.bets = dict(standing)
        """The player's bets once the moves are made."""
        self.moves: list[tuple[str, int]] = []
        """Chips put on a wager, or taken off it if negative."""
        self.staked = 0
        """The sum of the moves."""
        self.need = 0
        """With this much to spend, or more, the player is not short."""
        self.changes: list[Change] = []
        self.restart: str | None = None
        """Why the strategy must start afresh and be asked again."""
        self.ending: Ending | None = None

    def move(self, wager: str, chips: int) -> None:
        self.moves.append((wager, chips))
        self.staked += chips
        total = self.bets[wager] = self.bets.get(wager, 0) + chips
        if not total:
            del self.bets[wager]


def rule_on(
    order: Order,
    game: Game,
    state: State,
    standing: Bets,
    spendable: int | None,
    rules: Rules,
    may_restart: bool,
) -> Ruling:
    """Put each request through the table's rules, in the order listed."""
    ruling = Ruling(standing)
    requests, leaves = order
    kept = 0  # chips that must stay in hand, for the bets that a hand goes on to need
    for wager, asked in requests:
        if asked is None:
            _take_down(ruling, game, state, wager)
            continue
        if leaves or not asked:
            continue
        if rules.typed_stakes and asked in rules.typed_stakes:
            rules.typed_stakes.require_chip(game, wager, asked, rules.chip)
        stake = _within_the_game(ruling, game, state, rules, wager, asked)
        if not stake:
            continue
        if rules.table_max is not None:
            room = rules.table_max - ruling.bets.get(wager, 0)
            if stake > room:
                if rules.when_capped == "stop" or (rules.when_capped == "restart" and may_restart):
                    return _void(ruling, standing, rules.when_capped, Ending.CAPPED)
                stake = _cut(ruling, rules, wager, asked, room, "over the table maximum")
        times = rules.cover if rules.cover > 1 and _is_a_spot(game, wager) else 1
        need = ruling.staked + kept + stake * times
        ruling.need = max(ruling.need, need)
        if spendable is not None and need > spendable:
            if rules.when_short == "stop" or (rules.when_short == "restart" and may_restart):
                return _void(ruling, standing, rules.when_short, Ending.SHORT)
            room, why = (spendable - ruling.staked - kept) // times, "short of money"
            why += f", as a hand needs {rules.cover} times its stake" * (rules.cover > 1)
            stake = _cut(ruling, rules, wager, asked, room, why)
        if stake > MAX_CHIPS:
            raise InputError("a stake passed 1e300 chips; set a table maximum or limit the credit")
        if stake:
            ruling.move(wager, stake)
            kept += stake * (times - 1)
    if leaves:
        ruling.ending = Ending.LEFT
    return ruling


def _is_a_spot(game: Game, wager: str) -> bool:
    return has_spots(game) and wager in game.spot_wagers


def _take_down(ruling: Ruling, game: Game, state: State, wager: str) -> None:
    if wager not in ruling.bets:
        ruling.changes.append(Change(wager, 0, 0, "no bet stands there to take down"))
    elif not game.removable(state, wager):
        ruling.changes.append(Change(wager, 0, 0, "a contract bet cannot be taken down"))
    else:
        ruling.move(wager, -ruling.bets[wager])
        for other in list(ruling.bets):
            backing = game.backs(state, other)
            if backing is not None and backing[0] == wager:
                ruling.move(other, -ruling.bets[other])


def _within_the_game(
    ruling: Ruling, game: Game, state: State, rules: Rules, wager: str, asked: Amount | float
) -> int:
    """The stake in chips, at least the minimum, as far as the game itself allows it."""
    if reason := game.closed(state, wager):
        return _cut(ruling, rules, wager, asked, 0, reason)
    if wager in game._unlisted and any(game.origin(s) == wager != s for s in ruling.bets):
        return _cut(ruling, rules, wager, asked, 0, "an earlier bet on it still stands")
    stake, rounded = to_chips(asked, rules.chip)
    if stake < rules.table_min:
        stake = rules.table_min
        ruling.changes.append(Change(wager, asked, stake, RAISED))
    elif rounded:
        ruling.changes.append(Change(wager, asked, stake, ROUNDED))
    if backing := game.backs(state, wager):
        base, multiple = backing
        if base not in ruling.bets:
            return _cut(ruling, rules, wager, asked, 0, f"needs a bet on {base}")
        room = math.floor(ruling.bets[base] * multiple) - ruling.bets.get(wager, 0)
        if stake > room:
            return _cut(ruling, rules, wager, asked, room, f"over {multiple} times the {base} bet")
    return stake


def _cut(
    ruling: Ruling, rules: Rules, wager: str, asked: Amount | float, room: int, why: str
) -> int:
    stake = room if room >= rules.table_min else 0
    ruling.changes.append(Change(wager, asked, stake, why))
    return stake


def _void(ruling: Ruling, standing: Bets, action: str, cause: Ending) -> Ruling:
    """Nothing of the order is placed: the strategy restarts, or the player stops."""
    void = Ruling(standing)
    void.need = ruling.need
    if action == "restart":
        void.restart = cause.label
    else:
        void.ending = cause
    return void
