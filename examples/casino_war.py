"""Casino War, as a card game of your own. Run this file, or give `CasinoWar` to `simulate`.

The higher card wins, and aces are high. On a tie the player surrenders half of the stake, or
goes to war: the bet is raised by as much again, and each side gets another card. If the player's
is at least as high, the raise wins even money and the first stake pushes. Otherwise both lose.
"""

from fractions import Fraction

from games import CardGame, Decide, Draw, Hand, Outcome, RaisedPayoff
from houseedge import odds, simulate

PAYS = {"win": 1, "lose": -1, "surrender": Fraction(-1, 2), "war won": 1, "war lost": -2}


def height(card):
    return 14 if card.rank == "A" else card.number


class CasinoWar(CardGame):
    name = "casino-war"
    wagers = ("hand", "tie")
    spot_wagers = ("hand",)
    costs = {"war": 1}  # noqa: RUF012

    def play(self, spots):
        cards = []
        for spot in range(spots):
            cards.append((yield Draw(spot)))
        dealer = yield Draw("dealer")
        results, at_war = {}, {}
        for spot, card in enumerate(cards):
            if height(card) != height(dealer):
                results[spot] = "win" if height(card) > height(dealer) else "lose"
            elif (yield Decide(spot, Hand((card,), dealer, ("war", "surrender")))) == "war":
                at_war[spot] = yield Draw(spot)
            else:
                results[spot] = "surrender"
        if at_war:
            dealer = yield Draw("dealer")
            for spot, card in at_war.items():
                results[spot] = "war won" if height(card) >= height(dealer) else "war lost"
        return [Outcome(results[spot]) for spot in range(spots)]

    def payoff(self, state, wager, outcome):
        if wager == "tie":
            return RaisedPayoff(-1 if outcome in ("win", "lose") else 10)
        return RaisedPayoff(PAYS[outcome.name])


if __name__ == "__main__":
    odds(CasinoWar).show()
    simulate(CasinoWar, "martingale", sessions=500, seed=1).show()
