"""Strategies and tables that reach every corner of the card games."""

import runpy
from pathlib import Path

from houseedge import Bet, Strategy

WAR = Path(__file__).parents[2] / "examples" / "casino_war.py"
CasinoWar = runpy.run_path(str(WAR))["CasinoWar"]


class Wild(Strategy):
    """Bets odd numbers of chips on any wagers, splits when it can, and else acts at random."""

    def __init__(self, wagers=3):
        self.wagers = wagers

    def bet(self, view):
        wagers = view.game.wagers[: self.wagers]
        chosen = view.rng.sample(wagers, view.rng.randint(0, len(wagers)))
        return [Bet(wager, view.rng.choice([0.01, 0.03, 1, 2.55])) for wager in chosen]

    def act(self, hand, view):
        if "split" in hand.allowed and view.rng.random() < 0.9:
            return "split"
        return view.rng.choice([*hand.allowed, None])

    def insure(self, view):
        return view.rng.random() < 0.5


class Scripted(Strategy):
    """Bets 10 on the usual wager, and takes these actions in turn."""

    def __init__(self, *actions, insures=False):
        self.actions, self.insures = list(actions), insures

    def bet(self, view):
        return Bet(view.game.usual_wager, 10)

    def act(self, hand, view):
        return self.actions.pop(0) if self.actions else None

    def insure(self, view):
        return self.insures
