"""Poker at the console, with a coach for those who ask for one."""

import re
from fractions import Fraction
from functools import partial

from agents.rules import Rules
from agents.strategy import View
from games.cards.deck import Card
from games.errors import InputError, quote
from games.poker.draw import DrawPoker
from games.poker.game import Poker, PokerHand
from houseedge.families.cards.dialogue import CoachedPerson
from houseedge.play.console import Console

_MOST_HINTED = 5


class PokerPerson(CoachedPerson):
    game: Poker
    _hand: PokerHand

    def __init__(self, console: Console, game: Poker, rules: Rules, coach: bool = False) -> None:
        super().__init__(console, game, rules, coach)
        self._draws = isinstance(game, DrawPoker)
        if coach:
            game.outcomes(game.start)  # so that any solving is over before the first hand

    def act(self, hand: PokerHand, view: View) -> str | None:
        self._hand = hand
        if not self._draws:
            return super().act(hand, view)
        return self.ask("Hold which cards?", partial(_read_hold, hand), view)

    def _values(self, view: View) -> dict[str, Fraction]:
        every = self.game._best_play.values(self._hand)
        return {action: value for action, value in every.items() if action in self._hand.allowed}

    def _hinted(self, values: dict[str, Fraction]) -> dict[str, float]:
        return super()._hinted(dict(list(values.items())[: _MOST_HINTED if self._draws else None]))

    def _in_words(self, action: str) -> str:
        if not self._draws:
            return action
        held = [str(card) for place, card in enumerate(self._hand.cards, 1) if str(place) in action]
        return f"holding {' '.join(held) or 'none'}"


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
    stray = next((part for part in parts if part not in named and len(part) == 2), typed)
    wrong = f"{quote(stray.capitalize())} is not among your cards. "
    wrong *= typed not in ("", "help", "?")
    example = f"{hand.cards[0]} {hand.cards[2]}"
    raise InputError(f"{wrong}Type cards ({example}), their places (1 3), all, none, or quit.")
