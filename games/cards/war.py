"""Casino War. Like a game of your own, it gives only its round and its pays."""

from fractions import Fraction

from games.cards.deck import Card
from games.cards.game import CardGame, Decide, Draw, Hand, RaisedPayoff, Round
from games.game import Outcome, Payoff, State, name_as_words
from games.spellings import words

_ACTIONS = words("war", "surrender")
_PAYS = {"win": 1, "lose": -1, "surrender": Fraction(-1, 2), "war won": 1, "war lost": -2}
_ENDS = {name: Outcome(name) for name in _PAYS}
name_as_words(_ENDS.values())


def _height(card: Card) -> int:
    return 14 if card.number == 1 else card.number


class CasinoWar(CardGame):
    """One card each, and the higher wins. On a tie, surrender half the bet or go to war.

    Aces are high. War adds an equal bet, and each side gets another card. If the player's is at
    least as high, the raise wins even money and the first stake pushes. Otherwise both lose.
    The side bet `tie` pays 10 to 1 if the first cards tie.
    """

    name = "casino-war"
    wagers = ("hand", "tie")
    spot_wagers = ("hand",)
    costs = {"war": 1}  # noqa: RUF012
    penetration = Fraction(0)

    def play(self, spots: int) -> Round:
        cards = []
        for spot in range(spots):
            cards.append((yield Draw(spot)))
        dealer = yield Draw("dealer")
        ends, at_war = {}, {}
        for spot, card in enumerate(cards):
            if _height(card) != _height(dealer):
                ends[spot] = "win" if _height(card) > _height(dealer) else "lose"
            elif (yield Decide(spot, Hand((card,), dealer, _ACTIONS))) == "war":
                at_war[spot] = yield Draw(spot)
            else:
                ends[spot] = "surrender"
        if at_war:
            dealer = yield Draw("dealer")
            for spot, card in at_war.items():
                ends[spot] = "war won" if _height(card) >= _height(dealer) else "war lost"
        return [_ENDS[ends[spot]] for spot in range(spots)]

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        if wager == "tie":
            return Payoff(-1 if outcome.name in ("win", "lose") else 10)
        return RaisedPayoff(_PAYS[outcome.name])
