"""Poker at the console, with a coach for those who ask for one."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from agents.rules import Rules
from agents.strategy import View
from games.cards.deck import Card
from games.errors import InputError, quote
from games.money import Amount, to_credits
from games.poker.draw import DrawPoker
from games.poker.game import Poker, PokerHand
from houseedge.casino.sessions import Session
from houseedge.families.cards.coach import Scorer, hint_in_words
from houseedge.families.cards.dialogue import CardPerson
from houseedge.play.console import Console

_MOST_HINTED = 5


class PokerPerson(CardPerson):
    own_options = ("coach",)
    game: Poker
    _hand: PokerHand

    def __init__(self, console: Console, game: Poker, rules: Rules, coach: bool = False) -> None:
        super().__init__(console, game, rules)
        self._draws = isinstance(game, DrawPoker)
        self._coach = Scorer() if coach else None
        if coach:
            game.outcomes(game.start)  # so that any solving is over before the first hand

    def greet(self) -> None:
        super().greet()
        if self._coach:
            self.console.say("The coach says what each mistake costs. Type hint to ask first.")

    def act(self, hand: PokerHand, view: View) -> str | None:
        self._hand = hand
        if not self._draws:
            return super().act(hand, view)
        return self.ask("Hold which cards?", partial(_read_hold, hand), view)

    def ask(self, question: str, read: Callable[[str], str], view: View) -> str | None:
        if not (coach := self._coach):
            return super().ask(question, read, view)
        hand, stake = self._hand, to_credits(self.stake(view).chips, self.rules.chip)
        every = self.game._best_play.values(hand)
        values = {action: value for action, value in every.items() if action in hand.allowed}

        def heard(typed: str) -> str:
            if typed == "hint":
                raise InputError(self._hint(values, stake))
            return read(typed)

        if answer := super().ask(question, heard, view):
            coach.decisions += 1
            if loss := values[best := next(iter(values))] - values[answer]:
                actions = self._in_words(best), self._in_words(answer)
                self.console.say(coach.mistake(*actions, float(loss), stake))
        return answer

    def _hint(self, values: dict[str, Fraction], stake: Amount) -> str:
        best = list(values.items())[: _MOST_HINTED if self._draws else None]
        return hint_in_words({self._in_words(action): float(net) for action, net in best}, stake)

    def _in_words(self, action: str) -> str:
        if not self._draws:
            return action
        held = [str(card) for place, card in enumerate(self._hand.cards, 1) if str(place) in action]
        return f"holding {' '.join(held) or 'none'}"

    def farewell(self, session: Session, seed: int) -> None:
        if self._coach:
            self.console.say()
            self.console.say(self._coach.summary())
        super().farewell(session, seed)


def _read_hold(hand: PokerHand, typed: str) -> str:
    """Cards with their suits, or their places from the left."""
    text = typed.removeprefix("hold").strip("-")
    if text in ("all", "none"):
        return hand.hold(hand.cards if text == "all" else ())
    named: dict[str, Card] = {str(place): card for place, card in enumerate(hand.cards, 1)}
    named |= {str(card).lower(): card for card in hand.cards}
    parts = re.findall(r"joker|[2-9tjqka][shdc]|[^-,;]", text.replace("10", "t"))
    if parts and all(part in named for part in parts):
        return hand.hold(named[part] for part in parts)
    wrong = f"{quote(typed)} is not among your cards. " * (typed not in ("", "help", "?"))
    example = f"{hand.cards[0]} {hand.cards[2]}"
    raise InputError(f"{wrong}Type cards ({example}), their places (1 3), all, none, or quit.")
