"""Red Dog. Like a game of your own, it gives only its round and its pays."""

from fractions import Fraction

from games.cards.deck import Card
from games.cards.game import CardGame, Decide, Draw, Hand, RaisedPayoff, Round
from games.game import Outcome, Payoff, State, name_as_words
from games.spellings import words

_ACTIONS = words("stay", "double")
_BY_SPREAD = {1: 5, 2: 4, 3: 2}
_THREE_OF_A_KIND = 11
_NAMES = {0: "push", -1: "lose 1", -2: "lose 2"} | {n: f"win {n}" for n in (1, 2, 4, 5, 8, 10, 11)}
_ENDS = {net: Outcome(name) for net, name in _NAMES.items()}
name_as_words(_ENDS.values())
_PAYS = {end.name: RaisedPayoff(net) for net, end in _ENDS.items()}


def _height(card: Card) -> int:
    return 14 if card.number == 1 else card.number


class RedDog(CardGame):
    """Two cards are dealt. Bet that a third falls between them, and double if you like.

    Aces are high, and all players share the cards. Neighbours push. A pair gets a third card, and
    pays 11 to 1 for three of a kind, or else pushes. A win pays 5, 4 or 2 to 1 with one, two or
    three ranks between the cards, and even money with more.
    """

    name = "red-dog"
    wagers = spot_wagers = ("hand",)
    costs = {"double": 1}  # noqa: RUF012
    penetration = Fraction(0)

    def play(self, spots: int) -> Round:
        cards = (yield Draw("board")), (yield Draw("board"))
        low, high = sorted(map(_height, cards))
        if high == low + 1:
            return [_ENDS[0]] * spots
        if high == low:
            matches = _height((yield Draw("board"))) == low
            return [_ENDS[_THREE_OF_A_KIND if matches else 0]] * spots
        stakes = []
        for spot in range(spots):
            action = yield Decide(spot, Hand(cards, None, _ACTIONS))
            stakes.append(2 if action == "double" else 1)
        between = low < _height((yield Draw("board"))) < high
        odds = _BY_SPREAD.get(high - low - 1, 1) if between else -1
        return [_ENDS[odds * each] for each in stakes]

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        return _PAYS[outcome.name]
