"""Bots for crash and crypto dice, written as players write them."""

from houseedge import Bet, Strategy


class Doubler(Strategy):
    def __init__(self, on="x2"):
        self.on, self.stake = on, 1

    def bet(self, view):
        return Bet(self.on, self.stake)

    def update(self, result):
        self.stake = 1 if result.won else min(2 * self.stake, 512)


class Recoverer(Strategy):
    """Aims to win back all that it has lost, with a multiplier that is seldom the same."""

    def __init__(self):
        self.lost = 0.0

    def bet(self, view):
        target = 1.1 + self.lost / 7
        return Bet(f"x{target:.2f}", 3)

    def update(self, result):
        self.lost = 0.0 if self.lost > 500 else max(0.0, self.lost * 0.93 - float(result.net))


class Gambler(Strategy):
    """Two bets at random, one of them by its number alone. They may be on the same wager."""

    def bet(self, view):
        wager = f"x{1.01 + view.rng.random() / 10}"
        return [Bet(wager, 1), Bet(1.01 + view.rng.random() / 2, 2)]


class Waiter(Strategy):
    """Bets after three low crashes."""

    def __init__(self):
        self.lows = 0

    def bet(self, view):
        return Bet("x3", 1) if self.lows == 3 else None

    def update(self, result):
        self.lows = min(self.lows + 1, 3) if result.outcome.multiplier <= 1.1 + 0.6 else 0


class Follower(Strategy):
    """Cashes out where the last round crashed."""

    def __init__(self):
        self.last = None

    def bet(self, view):
        return Bet(f"x{min(self.last.multiplier, 50.0) + 0.01}", 1) if self.last else None

    def update(self, result):
        self.last = result.outcome


class Seesaw(Strategy):
    """At dice, bets against the last roll."""

    def __init__(self):
        self.roll = 50.0

    def bet(self, view):
        side = "under" if self.roll > 50 else "over"
        return Bet(f"{side}-{self.roll * 0.9 + 5}", 1)

    def update(self, result):
        self.roll = result.outcome.roll


class Reader(Strategy):
    """Looks at the name that it has made."""

    def bet(self, view):
        wager = f"x{1.2 + view.rng.random():.1f}"
        return Bet(wager, 2 if wager.endswith("5") else 1)


class Splitter(Strategy):
    """Writes the number in two parts, and reads the wager back."""

    def __init__(self):
        self.cents = 10

    def bet(self, view):
        return Bet(f"x1.{self.cents}", 1)

    def update(self, result):
        self.cents = 10 if result.bets[0].wager == "x1.13" else self.cents + result.won
