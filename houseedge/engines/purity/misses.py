"""Keys that equal a card or an outcome, but under which a set or a dict never finds it.

An ace equals 11, 1 and "A", yet has one hash. So `hand.dealer in {"A"}` is false, and nothing can
make it true or raise while it runs. It has to be read from the code.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any

import attrs

from agents.dealing import play_round, trial_chances
from agents.shoe import Shoe
from agents.strategy import Strategy
from games.blackjack.hands import VALUES
from games.card_game import CardGame, Decide, Hand, usual_answer
from games.cards import DECK, Card, Value
from games.game import Game
from games.slots.machine import SlotMachine
from houseedge.engines.purity.expressions import Expression, variable
from houseedge.engines.purity.flows import Flows, called, name_of, traced
from houseedge.engines.purity.sets import SetUses

_TRIAL_ROUNDS = 50


@attrs.frozen
class Miss:
    """`what` is looked up among keys of which one is `written`, and equals its `value`."""

    what: str
    written: object
    fix: str
    value: object = None


class Misses:
    """Only what is plain from the code counts: a value that may have been converted is let be."""

    def __init__(self, flows: Flows, sets: SetUses, parts: Sequence[Strategy], game: Game) -> None:
        self._flows, self._sets, self._game = flows, sets, game
        self._hands = {"hand", *_first_arguments(parts, "act")}
        self._results = {"result", *_first_arguments(parts, "update")}

    def __iter__(self) -> Iterator[Miss]:
        for sought, among in self._sets.silent_look_ups():
            for what, keys in self._sought_among(sought, among):
                yield from _missed(what, self._could_be(what), keys)

    def may_be_guarded(self, miss: Miss) -> bool:
        """Whether the code also compares with that value, and so may never look it up."""
        tests = (each.operands for each in self._flows.all if each.kind == "COMPARE_OP")
        return any(
            type(constant) in (str, int) and _equal(miss.value, constant)
            for pair in tests
            if len(pair) == 2
            for one, other in (pair, pair[::-1])
            if self._only(one, self._one_value) == miss.what
            for constant in self._flows.values(other)
        )

    def _sought_among(
        self, sought: Expression, among: Expression
    ) -> Iterator[tuple[str, set[object]]]:
        if called(among) in ("set", "frozenset", "Counter") and among.operands[1:]:
            if self._only(among.operands[1], self._field) == "hand.cards":
                yield "hand.cards", {k for k in self._flows.values(sought) if type(k) in (str, int)}
        elif what := self._only(sought, self._one_value):
            yield what, self._sets.keys(among)
        for key in traced(sought, self._flows.aliases):
            for place, part in enumerate(key.operands if key.kind == "BUILD_TUPLE" else ()):
                if what := self._only(part, self._one_value):
                    tuples = (k for k in self._sets.keys(among) if isinstance(k, tuple))
                    yield what, {k[place] for k in tuples if len(k) == len(key.operands)}

    def _only(self, start: Expression, name: Callable[[Expression], str | None]) -> str | None:
        """The name of what it stands for, if it can stand for nothing that has none."""

        def back(each: Expression) -> list[Expression]:
            return [] if name(each) else self._flows.aliases(each)

        names = [name(each) for each in traced(start, back) if not back(each)]
        return min(filter(None, names)) if names and all(names) else None

    def _one_value(self, expression: Expression) -> str | None:
        if expression.kind in ("each", "item"):
            of_cards = self._only(expression.operands[0], self._field) == "hand.cards"
            return "hand.cards" if of_cards else None
        return None if (field := self._field(expression)) == "hand.cards" else field

    def _field(self, expression: Expression) -> str | None:
        if expression.kind != "attribute":
            return None
        field = expression.detail
        names = {name_of(each) for each in traced(expression.operands[0], self._flows.aliases)}
        names |= {name.partition("@")[0] for name in names}
        if field in ("dealer", "pair", "cards") and names & self._hands:
            return f"hand.{field}"
        return "result.outcome" if field == "outcome" and names & self._results else None

    def _could_be(self, what: str) -> Sequence[Any]:
        game = self._game
        if what == "result.outcome":
            if isinstance(game, CardGame):
                return trial_chances(game).outcomes
            return () if isinstance(game, SlotMachine) else list(game.outcomes(game.start))
        if not isinstance(game, CardGame) or not (hand := _some_hand(game)):
            return ()
        shown = [*hand.cards[:1], None][0] if what == "hand.cards" else hand.dealer
        if isinstance(shown, Value):
            return [Value(value) for value in VALUES]
        return DECK if isinstance(shown, Card) and what != "hand.pair" else ()


def _first_arguments(parts: Sequence[Strategy], method: str) -> Iterator[str]:
    for function in (getattr(type(part), method) for part in parts):
        if isinstance(function, FunctionType) and (code := function.__code__).co_argcount > 1:
            yield variable(code, code.co_varnames[1])


def _some_hand(game: CardGame) -> Hand | None:
    """A game of one's own may show its cards as anything."""
    shown: list[Hand] = []

    def note(_: object, step: object, answer: object) -> None:
        if isinstance(step, Decide):
            shown.append(step.shown)

    shoe = Shoe(game, 0)
    for _ in range(_TRIAL_ROUNDS):
        shoe.shuffle_if_due()
        play_round(game, shoe, [], lambda _, step: usual_answer(game, step), note)
        if shown:
            return shown[0]
    return None


def _missed(what: str, values: Sequence[Any], keys: set[object]) -> Iterator[Miss]:
    # An outcome among numbers has a warning of its own.
    kinds = (str,) if what == "result.outcome" else (str, int)
    for key in sorted((key for key in keys if type(key) in kinds), key=repr):
        for value in values:
            try:
                missed = value == key and value not in keys
            except TypeError as error:  # as for a pocket and a colour
                if keys.isdisjoint(values):
                    yield Miss(what, key, str(error).partition("; ")[2])
                break
            if missed:
                fix = f"write {value} there" if isinstance(value, Value) else "use a tuple or =="
                yield Miss(what, key, fix, value)


def _equal(value: object, constant: object) -> bool:
    with suppress(TypeError):  # as for a card and a number
        return value == constant
    return False
