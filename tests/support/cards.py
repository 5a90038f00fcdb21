"""Strategies and tables that reach every corner of the card games."""

import runpy
from pathlib import Path

from agents import events
from houseedge import Bet, Strategy
from houseedge.casino.one_table import play_table
from houseedge.inputs.setups import read_setup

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
    """Makes these bets, or 10 on the usual wager, and takes these actions in turn."""

    def __init__(self, *actions, bets=None, insures=False):
        self.actions, self.bets, self.insures = " ".join(actions).split(), bets, insures

    def bet(self, view):
        return [Bet(*bet) for bet in (self.bets or {view.game.usual_wager: 10}).items()]

    def act(self, hand, view):
        return self.actions.pop(0) if self.actions else None

    def insure(self, view):
        return self.insures


class Noting(Scripted):
    def act(self, hand, view):
        view.log.info("act", total=hand.total, allowed=" ".join(hand.allowed))
        return super().act(hand, view)


class WildCounter(Strategy):
    """Bets on any wagers, and takes any action, by the count and its own generator."""

    def bet(self, view):
        count = view.true_count if view.game.decks else 0
        wagers = view.game.wagers
        wagers = view.rng.sample(wagers, min(view.rng.randrange(3), len(wagers)))
        return [Bet(wager, view.rng.randrange(1, 9) + abs(count)) for wager in wagers]

    def act(self, hand, view):
        view.log.info("seen", balance=float(view.balance), bet=float(view.bets[view.spot]))
        return hand.allowed[-1 - int(view.balance + view.bets[view.spot]) % 2 % len(hand.allowed)]

    def insure(self, view):
        return view.rng.random() < 0.5


class Dealt:
    """What the agents made of these cards. Amounts are in chips of 1."""

    def __init__(self, cards, strategy=None, game="blackjack", rule=None, **options):
        options = {"chip": 1, "rule": rule, **options}
        setup = read_setup(game, strategy or Scripted(), options, options.get("bank"))
        self.events = []
        [self.visit] = play_table([setup], 0, 0, self.events.append, cards=cards)
        self.net = self.visit.net

    def of(self, kind):
        return [event for event in self.events if type(event) is kind]

    @property
    def actions(self):
        return " ".join(event.action for event in self.of(events.Action))

    def notes(self, field):
        return [note.fields[field] for note in self.of(events.Note) if field in note.fields]
