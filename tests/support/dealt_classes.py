"""The source of classes that read all that a family's dealer supplies, and tables to play them at.

Whatever a class reads goes into its `check`, so a measure of that shows any input that is wrong.
"""

from fractions import Fraction

from games import Baccarat, Blackjack
from houseedge.inputs.setups import read_setup
from tests.support.machines import random_machine
from tests.support.ordinary_classes import PRELUDE, load

VIEW = ["view.balance", "view.round", "view.rng.randrange(3)", "self.kept"]
COUNT = ["view.true_count", "view.running_count", "view.cards_left", "view.seen[10]"]
COUNT += ["view.seen['K'] - view.seen['A']", "sum(view.seen.values())", "view.seen[8 + self.run]"]
RESULT = ["result.net", "result.balance", "result.stake", "result.won", "len(result.bets)"]
OUTCOMES = {
    "slot": ["O.win", "O.free_spins", "(O.win > 2)", "hasattr(O, 'colour')"],
    "baccarat": ["(O == 'banker')", "O.player_pair", "(O.winner == 'tie')", "O.banker_six"],
    "blackjack": ["(O == 'win')", "O.insurance", "O.odds", "(O == 'blackjack')"],
}
IN_A_HAND = ["sum(view.bets.values())", "(view.spot == 'hand-2')", "view.balance"]
HAND = ["hand.total", "hand.dealer", "hand.soft", "hand.split", "(hand.pair or 0)"]
HAND += ["len(hand.allowed)", "(hand.ranking[0] == 'hit')", "len(hand.cards)", "hand.cards[-1]"]
HAND += ["(hand.total > hand.dealer)", "len(str(hand))"]
ACTIONS = ["None", "None", "hand.allowed[-1]", "'hit' if hand.total < 15 else 'stand'"]
ACTIONS += ["'split' if 'split' in hand.allowed else None", "hand.ranking[self.run % 2 - 1]"]
ACTIONS += ["'double' if hand.total == 11 and self.run == 2 else None"]
STAKES = ["1", "1 + self.run", "abs(view.balance) / 5", "Fraction(3, 2) + self.check % 2", "0.7"]
OTHERWISE = ["None", "None", "Leave() if view.round > 9 else None"]
COUNTS = ["hi-lo", "ko", "ko:half", "wong-halves", "zen:whole"]


def source(luck, family, game):
    one = luck.choice

    def noted(*pools):
        picks = (one(pool) for pool in pools for _ in range(luck.randint(1, 2)) if pool)
        return "; ".join(f"self.note({each})" for each in picks)

    count = COUNT if getattr(game, "decks", None) else []
    wagers = luck.sample(game.wagers, min(len(game.wagers), one([1, 1, 2, 3])))
    bets = ", ".join(f"Bet({wager!r}, {one(STAKES)})" for wager in wagers)
    text = f"""{PRELUDE}
class S(Strategy):
    def __init__(self):
        self.run, self.check, self.kept, self.last = 0, 0, 0, None
    def note(self, number):
        self.check = (self.check * 31 + number * 60 // 1) % 1_000_003
    def bet(self, view):
        {noted(VIEW, count)}
        return {one(OTHERWISE)} if self.check % 7 == 0 else [{bets}]
    def update(self, result):
        O = {one(["result.outcome", "result.outcome", "self.last or result.outcome"])}
        {noted(RESULT, OUTCOMES[family])}
        self.run = min(self.run + 1, 2) if result.lost else 0
        self.last = {one(["None", "result.outcome"])}
"""
    if family == "blackjack" and luck.random() < 0.8:
        text += f"""
    def act(self, hand, view):
        self.note({one(HAND)}); {noted(VIEW + IN_A_HAND * 2, count)}
        self.kept = {one(["0", "0", "hand.total", "hand.dealer"])}
        return {one(ACTIONS)}
    def insure(self, view):
        {noted(IN_A_HAND, count)}
        return self.check % 3 > 0
"""
    return text


def random_game(luck, family):
    one = luck.choice
    if family == "slot":
        return random_machine(luck)
    decks = one([1, 1, 1, 6, "infinite"])  # one deck soon runs out in the middle of a round
    shoe = {"decks": decks, "penetration": 0 if decks == "infinite" else one([0, 0.5, 1, 1])}
    if family == "baccarat":
        return Baccarat(variant=one(["standard", "no-commission", "ez"]), **shoe)
    # Few sets of rules, as each has its basic strategy to work out.
    rules = one([{"surrender": "early", "peek": False}, {"surrender": "late", "pays": "6:5"}])
    return Blackjack(other_players=one([0, 0, 1]), **shoe, **rules)


def random_setup(luck, family):
    """A setup, and the source of its class."""
    one, game = luck.choice, random_game(luck, family)
    options = {"rounds": 14, "bankroll": one([5, 40]), "chip": one([1, Fraction(1, 4)])}
    options |= one([{}, {"when_short": "restart"}, {"stop_win": 6}, {"credit": "unlimited"}])
    options |= {"count": one(COUNTS)} if getattr(game, "decks", None) else {}
    text = source(luck, family, game)
    return read_setup(game, load(text), options), text
