"""`loop`'s cache of rulings and settlements, kept as a graph that it walks.

A `Position` has a `CachedRuling` for each order seen there. That has an `Edge` for each outcome
seen, which leads to the next position. It suits one player under fixed limits.
"""

import math
from collections.abc import Hashable
from fractions import Fraction
from typing import Any, Self

from agents.ruling import Ruling, rule_on
from agents.strategy import Bet
from agents.strategy_calls import order_of
from agents.streams import chances_of, sampled_outcome
from games.game import Outcome, State
from games.money import to_chips
from games.settlement import Bets, Meters, Settled, settle
from houseedge.inputs.setups import Setup

_MAX_REMEMBERED, _MAX_QUICK = 200_000, 5_000
_NAMES = (str, int)
QUICK = (int, float)
"""The types of stake that are quick to hash."""


class Position:
    """The game's state and the bets standing, with each order seen there that was affordable."""

    __slots__ = ("at_stake", "by_bet", "by_order", "ready", "sitting_out", "standing", "state")

    def __init__(self, state: State, standing: Bets) -> None:
        self.state, self.standing, self.at_stake = state, standing, sum(standing.values())
        self.by_bet: dict[tuple[object, object], CachedRuling] = {}
        """The usual order: one bet, under the name that the strategy gave."""
        self.sitting_out: CachedRuling | None = None
        self.ready: dict[str, bool] = {}
        """What `view.ready` has answered."""
        self.by_order: dict[Hashable, CachedRuling] = {}

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Edge:
    """What an outcome does to a ruling's bets, and the position that follows."""

    __slots__ = ("ends_span", "following", "lost", "net", "outcome", "settled", "won")

    def __init__(
        self, net: int, settled: list[Settled], outcome: Outcome, following: Position
    ) -> None:
        self.net, self.won, self.lost = net, net > 0, net < 0
        self.settled, self.outcome, self.following = settled, outcome, following
        self.ends_span = False


class CachedRuling:
    """A ruling, and what each outcome seen so far does to its bets, by its index."""

    __slots__ = ("edges", "ends", "need", "ruling", "staked", "state", "stops")

    def __init__(self, ruling: Ruling, state: State, ends: list[int] | None) -> None:
        self.ruling, self.state, self.ends = ruling, state, ends
        """`ends` is None for the game's usual chances, under which the rolls were drawn."""
        self.need, self.staked = ruling.need, ruling.staked
        self.stops = bool(ruling.restart or ruling.ending)
        self.edges: dict[int, Edge] = {}


class SettlementCache:
    """For one setup. When it holds too much, it forgets everything."""

    def __init__(self, setup: Setup) -> None:
        self._game, self._rules, self._chances = setup.game, setup.rules, chances_of(setup.game)
        self._positions: dict[Hashable, Position] = {}
        self._chip_divides = setup.rules.chip.numerator == 1
        self.usual_ends = self._usual_ends()
        self._size = 0

    def start_session(self) -> None:
        """Only a jackpot's meter depends on what has gone before."""

    def position(self, state: State, standing: Bets) -> Position:
        key = (state, *standing.items())
        if (position := self._positions.get(key)) is None:
            position = self._positions[key] = Position(state, standing)
        return position

    def choice(
        self, here: Position, decision: Any, spendable: int, may_restart: bool
    ) -> CachedRuling:
        """The ruling on what `bet` returned."""
        as_given = self._as_given(decision) if may_restart else None
        if (choice := here.by_order.get(as_given)) is not None and choice.need <= spendable:
            if type(decision) is Bet and len(here.by_bet) < _MAX_QUICK:
                self._remember(here, decision, as_given, choice)
            return choice
        order, rules = order_of(decision, self._game), self._rules
        # Stakes that come to the same chips are ruled on alike, however they were worked out.
        chips = [
            (w, stake and max(to_chips(stake, rules.chip)[0], 1), self._if_typed(stake))
            for w, stake in order.requests
        ]
        key = (may_restart, order.leaves, *chips)
        if (choice := here.by_order.get(key)) is None or choice.need > spendable:
            limit = None if rules.credit is None else spendable
            ruling = rule_on(
                order, self._game, here.state, here.standing, limit, rules, may_restart
            )
            choice = CachedRuling(ruling, here.state, self._ends(here.state))
            if choice.need > spendable:
                return choice
            here.by_order[key] = choice
        if as_given is not None:
            self._remember(here, decision, as_given, choice)
        self._grow()
        return choice

    def _as_given(self, decision: Any) -> Hashable:
        """A key for plain bets that is quicker to make than their order, or else None."""
        key: list[object] = [None]
        for bet in decision if type(decision) is list else () if decision is None else (decision,):
            if type(bet) is not Bet or type(wager := bet.wager) not in _NAMES:
                return None
            stake: Any = bet.stake
            if type(stake) is int:
                key += wager, stake, int
            elif isinstance(stake, Fraction) or (type(stake) is float and math.isfinite(stake)):
                if (chips := to_chips(stake, self._rules.chip)[0]) < 1:
                    return None
                key += wager, chips, self._if_typed(stake)
            else:
                return None
        return tuple(key)

    def _if_typed(self, stake: object) -> Hashable:
        """A typed stake is ruled on by itself, as that is where its chip is checked."""
        typed = self._rules.typed_stakes
        return stake if typed and stake in typed else None

    def _remember(
        self, here: Position, decision: Any, as_given: Hashable, choice: CachedRuling
    ) -> None:
        here.by_order[as_given] = choice
        if decision is None:
            here.sitting_out = choice
        # An `int` and the float that equals it are the same chips, if the chip divides them.
        elif type(decision) is Bet and type(decision.stake) in QUICK and self._chip_divides:
            here.by_bet[decision.wager, decision.stake] = choice

    def play_out(self, here: Position) -> CachedRuling:
        """The standing bets, with no new ones."""
        return self.choice(here, None, 0, may_restart=True)

    def _usual_ends(self) -> list[int]:
        return self._chances[self._game.start].ends

    def _ends(self, state: State) -> list[int] | None:
        return None if (ends := self._chances[state].ends) == self.usual_ends else ends

    def edge(self, choice: CachedRuling, index: int, bits: int) -> Edge:
        game, state = self._game, choice.state
        outcome = self._chances[state].outcomes[index]
        net, settled, standing = settle(game, state, choice.ruling.bets, outcome)
        following = self.position(game.next_state(state, outcome), standing)
        edge = choice.edges[index] = Edge(net, settled, outcome, following)
        edge.ends_span = game._ends_span(state, outcome)
        self._grow()
        return edge

    def _grow(self) -> None:
        self._size += 1
        if self._size > _MAX_REMEMBERED:
            for position in self._positions.values():
                position.by_order.clear()
                position.by_bet.clear()
                position.sitting_out = None
            self._positions.clear()
            self._size = 0


class SampledSettlements(SettlementCache):
    """For a game with too many outcomes to list. They hardly ever repeat, so none is cached."""

    _meters: Meters | None = None

    def start_session(self) -> None:
        self._meters, self._only = self._game._meter and Meters(), self.position(None, {})

    def _usual_ends(self) -> list[int]:
        return []

    def _ends(self, state: State) -> list[int]:
        return []

    def edge(self, choice: CachedRuling, index: int, bits: int) -> Edge:
        outcome = sampled_outcome(self._game, bits)
        bets = choice.ruling.bets
        paying = self._meters.feed(self._game, 0, bets, outcome) if self._meters else outcome
        net, settled, _ = settle(self._game, None, bets, paying)
        return Edge(net, settled, outcome, self._only)
