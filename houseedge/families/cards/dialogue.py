"""The dialogue at a card table: the hands as they are dealt, and a question for each decision."""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from typing import Any, cast

from agents import events
from agents.croupier import Croupier
from agents.dealing import HandView, affordable
from agents.rules import Rules
from agents.strategy import Request, View
from games.cards.game import (
    DECLINE,
    CardGame,
    Hand,
    action_cost,
    best_play,
    shuffles_every_round,
    tree_of,
)
from games.errors import InputError, quote
from games.game import Outcome
from games.money import to_chips, to_credits
from games.settings import settings_in_words
from games.spellings import spelling
from houseedge.casino.sessions import Session
from houseedge.casino.story import DealtHand, hands_on
from houseedge.families.cards.coach import Scorer, hint_in_words
from houseedge.journal.audit.auditor import Audit
from houseedge.journal.audit.books import Rulebook
from houseedge.journal.audit.cards import CardTable
from houseedge.journal.audit.referees.interface import Stake
from houseedge.journal.outputs import ReadableEvent
from houseedge.journal.schema import Header
from houseedge.play.console import Console, InputEnded
from houseedge.play.table import QUIT, TablePerson

_HELP = """\
A line is one round. Separate its parts with commas.
  STAKE WAGER  bet{}
  again        repeat your last bets
  ... 50 times end a line so, to play it for that many rounds
  roll         watch a round with no bet
  wagers       list the wagers that are open
  quit         leave
A card is its rank (T is ten) and its suit: s, h, d or c. ?? lies face down."""
_KEYS = {"s": "stand", "p": "split", "r": "surrender"}
_STAKE_ALONE = re.compile(r"(?<![^,;]) *([+-]?[\d.]+) *(?![^,;]|,\d)")
"""Not the 1 of `1,500`, which would bet 1 and then 500."""


class CardPerson(TablePerson):
    """One who leaves in the middle of a hand has it finished with the usual actions."""

    game: CardGame

    def __init__(self, console: Console, game: CardGame, rules: Rules) -> None:
        super().__init__(console, game, rules)
        self._shown: set[str] = set()
        alone = f"; a stake alone goes on {game.usual_wager}" * bool(game.spot_wagers)
        self.help = _HELP.format(alone)

    def greet(self) -> None:
        super().greet()
        self.console.say(f"Rules: {settings_in_words(self.game.settings)}.")

    def recorder(self, header: Callable[[], Header]) -> events.Recorder:
        """Subscribers hear of a deal only once it is over, which is too late to play it."""
        self._audit = Audit(Rulebook(header()), lambda *_: None)
        return self._audit.hear

    def read_bets(self, typed: str, view: View) -> list[Request] | None:
        if self.game.spot_wagers:
            typed = _STAKE_ALONE.sub(lambda stake: f"{stake[1]} {self.game.usual_wager}", typed)
        return super().read_bets(typed, view)

    def act(self, hand: Any, view: View) -> str | None:
        *some, last = hand.allowed
        question = f"{', '.join(some)} or {last}?" if some else f"{last}?"
        return self.ask(question.capitalize(), partial(_read_action, hand), view)

    def insure(self, view: View) -> bool:
        cost = self.credits(action_cost(self.game, "insure", self.stake(view).chips))
        return self.offer(f"Insure for {cost}?", "insure", view) == "insure"

    def offer(self, question: str, action: str, view: View) -> str | None:
        return self.ask(f"{question} Yes or no?", partial(_read_answer, action), view)

    def ask(self, question: str, read: Callable[[str], str], view: View) -> str | None:
        """None once the person has gone."""

        def heard(typed: str) -> str:
            if typed.lower() in QUIT:
                self.console.gone = True
                raise InputEnded
            return read(spelling(typed))

        if self.console.gone:
            return None
        self._show(self.stake(view).wager)
        try:
            return self.console.ask(question, heard)
        except InputEnded:
            self.console.say("The round is played out for you.")
            return None

    @property
    def cards(self) -> CardTable:
        return self._audit.cards_at(0)

    def stake(self, view: View) -> Stake:
        """The first stake of the spot that is being played."""
        return next(bet for bet in self.cards.bets if bet.wager == cast(HandView, view).spot)

    def _show(self, asking: str | None = None) -> None:
        """The hands that have changed. Before a question, the dealer's is first and yours last."""
        hands, asked = hands_on(self.cards, as_seen=True), self.cards.asked
        current = [
            hand
            for hand in hands
            if hand.player
            and hand.name == asking
            and (not asked or (hand.split or 1) == asked.hand.number + 1)
        ]
        for hand in sorted(hands, key=lambda hand: bool(asking) and hand.spot is not None):
            waiting = hand.split and len(hand.cards) == 1
            if hand not in current and not waiting and _line(hand) not in self._shown:
                self.console.say(_line(hand))
        for hand in current:
            self.console.say(_line(hand))
        self._shown = set(map(_line, hands)) if asking else set()

    def hear(self, croupier: Croupier, event: ReadableEvent) -> None:
        if event.event == "shuffle" and event.discards:
            self.console.say("The shoe ran out, and the discards were shuffled in.")
        elif event.event == "shuffle" and event.shoe > 1 and not shuffles_every_round(self.game):
            self.console.say("The shoe is shuffled.")
        elif event.event != "roll":
            super().hear(croupier, event)
        else:
            self._show()
            if verdict := self.verdict(croupier.last_outcome):
                self.console.say(verdict)

    def verdict(self, outcome: Outcome | None) -> str | None:
        return f"The round ends: {outcome}."


class CoachedPerson(CardPerson):
    """At a game whose best play is known exactly. A subclass gives the values of its actions."""

    own_options = ("coach",)

    def __init__(self, console: Console, game: CardGame, rules: Rules, coach: bool = False) -> None:
        super().__init__(console, game, rules)
        self._coach = Scorer() if coach else None

    def greet(self) -> None:
        super().greet()
        if self._coach:
            self.console.say("The coach says what each mistake costs. Type hint to ask first.")

    def ask(self, question: str, read: Callable[[str], str], view: View) -> str | None:
        if not ((coach := self._coach) and (values := self._values(view))):
            return super().ask(question, read, view)
        stake = to_credits(self.stake(view).chips, self.rules.chip)

        def heard(typed: str) -> str:
            if typed == "hint":
                raise InputError(hint_in_words(self._hinted(values), stake))
            return read(typed)

        if answer := super().ask(question, heard, view):
            coach.decisions += 1
            # Any other action declines an offer.
            taken = answer if answer in values else DECLINE
            if loss := values[best := next(iter(values))] - values[taken]:
                actions = self._in_words(best), self._in_words(taken)
                self.console.say(coach.mistake(*actions, float(loss), stake))
        return answer

    def _values(self, view: View) -> dict[str, Fraction]:
        """The mean net after each answer that can be covered, in first bets, best first."""
        raise NotImplementedError

    def _hinted(self, values: dict[str, Fraction]) -> dict[str, float]:
        return {self._in_words(action): float(net) for action, net in values.items()}

    def _in_words(self, action: str) -> str:
        return action

    def farewell(self, session: Session, seed: int) -> None:
        if self._coach:
            self.console.say()
            self.console.say(self._coach.summary())
        super().farewell(session, seed)


class TreePerson(CoachedPerson):
    """At a small game. Its coach takes every round for the first of a fresh shoe."""

    def __init__(self, console: Console, game: CardGame, rules: Rules, coach: bool = False) -> None:
        super().__init__(console, game, rules, coach)
        if coach and not (game.spot_wagers and tree_of(game)):
            why = "is too large to solve" if game.spot_wagers else "has no decisions"
            raise InputError(f"{game.name} {why}, so it has no coach; play without --coach")

    def _values(self, view: View) -> dict[str, Fraction]:
        best, step = best_play(self.game, insures=True), cast(HandView, view)._step
        if (turn := best.turn_at(step)) is None:
            return {}
        means = self.rules.spendable(to_chips(view.balance, self.rules.chip)[0])
        allowed = affordable(self.game, step.shown, self.stake(view).chips, means).allowed
        return {a: net for a, net in best.values(turn).items() if a in (*allowed, DECLINE)}


def _line(hand: DealtHand) -> str:
    if hand.player:
        return f"Your {hand._title}: {hand._holding}"
    number = "" if hand.spot is None else f" {hand.spot + 1}"
    return f"{hand._title.replace(hand.name, hand.name.capitalize() + number, 1)}: {hand._holding}"


def _read_action(hand: Hand, typed: str) -> str:
    """A whole action, its usual key, or a beginning that only one of them has."""
    spelt = {spelling(action): action for action in hand.allowed}
    begun = [action for action in spelt if typed and action.startswith(typed)]
    for meant in (typed, _KEYS.get(typed), begun[0] if len(begun) == 1 else None):
        if meant in spelt:
            return spelt[meant]
    keys = {action: key for key, action in _KEYS.items()}
    choices = ", ".join(
        f"{action} ({key})"
        if _is_key(key := keys.get(action, action[0]), action, spelt)
        else action
        for action in spelt
    )
    wrong = f"{quote(typed)} is not open to this hand. " * (typed not in ("", "help", "?"))
    raise InputError(f"{wrong}Type {choices}, or quit.")


def _is_key(key: str, action: str, actions: Iterable[str]) -> bool:
    return _KEYS.get(key) == action or sum(each.startswith(key) for each in actions) == 1


def _read_answer(offer: str, typed: str) -> str:
    if typed in ("y", "yes", offer):
        return offer
    if typed in ("n", "no", DECLINE):
        return DECLINE
    raise InputError("Type yes (y) or no (n), or quit.")
