"""Card games that were made up to try the solver: hidden cards, several decisions, suits."""

import random
from functools import cache

from games import CardGame, Decide, Draw, Hand, Outcome, RaisedPayoff


class Small(CardGame):
    """A subclass plays one spot, and returns its net."""

    wagers = spot_wagers = ("hand",)
    costs = {"raise": 1, "triple": 2}  # noqa: RUF012
    decks, penetration = 1, 0

    def play(self, spots):
        ends = []
        for spot in range(spots):
            ends.append(Outcome(str((yield from self.alone(spot)))))
        return ends

    def payoff(self, state, wager, outcome):
        return RaisedPayoff(outcome.name)


class Guess(Small):
    """One who saw the hidden card would always win."""

    def alone(self, spot):
        hidden = yield Draw("dealer", face_down=True)
        guess = yield Decide(spot, Hand((), None, ("high", "low")))
        return 1 if (hidden.number > 6) == (guess == "high") else -1


class Made(Small):
    """Two hints about a hidden card, each with a decision. Its pays are drawn from `salt`.

    The second hand does not show the first hint or action, so best play must remember them.
    """

    wagers = ("hand", "side")
    salt = 0

    def alone(self, spot):
        hidden = (yield Draw("dealer", face_down=True)).number % 3
        first = yield Decide(spot, Hand((hidden == 0,), None, ("raise", "check")))
        card = yield Draw(spot)
        hint = (card.number + hidden) % 2
        second = yield Decide(spot, Hand((hint,), None, ("triple", "raise", "check")))
        stakes = 1 + self.costs.get(first, 0) + self.costs.get(second, 0)
        return stakes * pay(self.salt, hidden, first, second, card.number > 8)

    def payoff(self, state, wager, outcome):
        return RaisedPayoff(outcome.name if wager == "hand" else 5 if outcome == "0" else -1)


@cache
def pay(*deal):
    return random.Random(repr(deal)).choice([-1, -1, 0, 1, 2])


class Suited(Small):
    """Raise on one card. From a four up, it wins 4 to 1 if the next matches its suit."""

    def alone(self, spot):
        card = yield Draw(spot)
        action = yield Decide(spot, Hand((card,), None, ("stay", "raise")))
        other = yield Draw("dealer", face_down=True)
        odds = 4 if card.suit == other.suit and card.number > 3 else -1
        return odds * (1 + (action == "raise"))


class Large(Small):
    def alone(self, spot):
        cards = []
        for _ in range(6):
            cards.append((yield Draw(spot)))
        action = yield Decide(spot, Hand(tuple(cards), None, ("stay", "raise")))
        return (1 if cards[0].number > 7 else -1) * (1 + (action == "raise"))


def variant(kind, **members):
    return type(kind.__name__, (kind,), members)
