"""Blackjack at the console, with a coach for those who ask for one."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from agents.rules import Rules
from agents.strategy import Request, View
from games import Blackjack
from games.blackjack.rules import INSURE, STAND, SURRENDER
from games.cards.game import DECLINE
from games.errors import InputError
from games.game import Outcome
from games.money import to_credits
from houseedge.casino.sessions import Session
from houseedge.casino.story import hands_on
from houseedge.families.cards.dialogue import CardPerson
from houseedge.play.console import Console

if TYPE_CHECKING:
    from houseedge.families.blackjack.coach import Choice, Coach


class BlackjackPerson(CardPerson):
    own_options = ("coach",)
    _choice: "Callable[[Coach], Choice]"
    """Values the answers to the question that is being asked."""

    def __init__(
        self, console: Console, game: Blackjack, rules: Rules, coach: bool = False
    ) -> None:
        super().__init__(console, game, rules)
        self._coach: Coach | None = None
        if coach:
            from houseedge.families.blackjack import coach as coaching  # loads NumPy

            self._coach = coaching.Coach(game.rules)

    def greet(self) -> None:
        super().greet()
        if self._coach:
            self.console.say(
                "The coach says what each mistake costs. Type hint to ask first, or count to check "
                "your count."
            )

    def read_bets(self, typed: str, view: View) -> list[Request] | None:
        if typed.lower() == "count" and self._coach:
            self.console.say(self._coach.count(view))
            return None
        return super().read_bets(typed, view)

    def act(self, hand: Any, view: View) -> str | None:
        if self.cards.asked and DECLINE in self.cards.asked.actions:
            self._choice = lambda coach: coach.early_surrender(hand, view)
            answer = self.offer("Surrender before the dealer peeks?", SURRENDER, view)
            return STAND if answer == DECLINE else answer  # any other action declines it
        hands = sum(each.stake == self.stake(view) for each in self.cards.hands)
        self._choice = lambda coach: coach.action(hand, view, hands)
        return super().act(hand, view)

    def insure(self, view: View) -> bool:
        self._choice = lambda coach: coach.insurance(view)
        return super().insure(view)

    def ask(self, question: str, read: Callable[[str], str], view: View) -> str | None:
        if not (coach := self._coach):
            return super().ask(question, read, view)
        stake = to_credits(self.stake(view).chips, self.rules.chip)

        def heard(typed: str) -> str:
            if typed == "hint":
                raise InputError(coach.hint(self._choice(coach), stake))
            if typed == "count":
                raise InputError(coach.count(view))
            return read(typed)

        answer = super().ask(question, heard, view)
        if answer and (remark := coach.judge(self._choice(coach), answer, stake)):
            self.console.say(remark)
        return answer

    def verdict(self, outcome: Outcome | None) -> str | None:
        *spots, dealer = hands_on(self.cards)
        if any(INSURE in hand.actions for hand in spots):
            return f"Insurance {'wins' if dealer.total == 'blackjack' else 'loses'}."
        return None

    def farewell(self, session: Session, seed: int) -> None:
        if self._coach:
            self.console.say()
            self.console.say(self._coach.summary())
        super().farewell(session, seed)
