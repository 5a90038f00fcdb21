"""Rulings and settlements that a Croupier has made before. Most rounds bring nothing new."""

from collections.abc import Hashable
from functools import lru_cache

from agents.asking import Order, order_of
from agents.ledger import PlayerAccount
from agents.rules import Rules
from agents.ruling import Ruling, rule_on
from agents.strategy import Bet
from agents.table import RoundOver
from games.card_game import CardGame
from games.game import Game, Outcome, State
from games.settlement import Bets, settle

_MAX_KEPT = 20_000


class Layout(dict[str, int]):
    """A player's bets, with what each roll seen so far did to them, by state and name."""

    __slots__ = ("fates",)

    def __init__(self, bets: Bets) -> None:
        super().__init__(bets)
        self.fates: dict[tuple[State, str], Fate] = {}


Fate = tuple[RoundOver, Layout | None]
"""What a player is told, and the bets left standing. None means that the roll changed nothing."""


class Routine:
    """A ruling. It is `plain` if it is kept, and only adds the stakes that were asked for."""

    __slots__ = ("need", "plain", "ruling")

    def __init__(self, ruling: Ruling, may_be_plain: bool) -> None:
        self.ruling, self.need = ruling, ruling.need
        unusual = ruling.changes or ruling.restart or ruling.ending or not ruling.moves
        self.plain = may_be_plain and not unusual and all(chips > 0 for _, chips in ruling.moves)


class Rulings:
    """For one game under one set of limits. Nobody may change a ruling that it gives."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._known: dict[tuple[object, ...], Routine] = {}

    def on(self, asked: Bet | Order, state: State, account: PlayerAccount, rules: Rules) -> Routine:
        """As `rule_on`, where the strategy may yet be restarted."""
        standing = account.bets
        # Only a float is forgiven its rounding noise, so equal stakes of two types are kept apart.
        if isinstance(asked, Bet):
            key: tuple[object, ...] = state, asked.wager, asked.stake
        else:
            key = state, asked[1], *[(*request, type(request[1])) for request in asked[0]]
        if standing:
            key += tuple(standing.items())
        routine = self._known.get(key)
        if routine and (rules.credit is None or routine.need <= account.balance + rules.credit):
            return routine
        spendable, order = rules.spendable(account.balance), as_order(asked, self._game)
        ruling = rule_on(order, self._game, state, standing, spendable, rules, True)
        if spendable is not None and spendable < ruling.need:
            return Routine(ruling, may_be_plain=False)
        if len(self._known) >= _MAX_KEPT:
            self._known.clear()
        ruling.bets = Layout(ruling.bets)
        # Whether there are spots for several hands depends on the other players.
        several_hands = isinstance(self._game, CardGame) and len(ruling.moves) > 1
        routine = self._known[key] = Routine(ruling, may_be_plain=not several_hands)
        return routine


def as_order(asked: Bet | Order, game: Game) -> Order:
    return order_of(asked, game) if isinstance(asked, Bet) else asked


def rulings_of(game: Game, rules: Rules) -> Rulings:
    limits = rules.table_min, rules.table_max, rules.when_capped, rules.chip.as_integer_ratio()
    return _rulings(game, limits)


@lru_cache(maxsize=16)
def _rulings(game: Game, limits: Hashable) -> Rulings:
    return Rulings(game)


class Settlements:
    """For one game. Nobody may change a fate that it gives."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._layouts: dict[Hashable, Layout] = {}
        self._filled: list[Layout] = []
        """Each layout, once for each of its fates."""

    def fate(self, state: State, bets: Bets, outcome: Outcome) -> Fate:
        layout = bets if isinstance(bets, Layout) else self._layout(bets)
        fate = layout.fates.get((state, outcome.name))
        if fate is None or fate[0].outcome is not outcome:
            if len(self._filled) >= _MAX_KEPT:
                self._forget()
            net, settled, standing = settle(self._game, state, bets, outcome)
            changed = self._layout(standing) if net or standing != bets else None
            fate = layout.fates[state, outcome.name] = RoundOver(net, settled, outcome), changed
            self._filled.append(layout)
        return fate

    def _layout(self, bets: Bets) -> Layout:
        if (key := tuple(bets.items())) not in self._layouts:
            self._layouts[key] = Layout(bets)
        return self._layouts[key]

    def _forget(self) -> None:
        for layout in self._filled:
            layout.fates.clear()
        self._layouts, self._filled = {}, []


settlements_of = lru_cache(maxsize=8)(Settlements)
