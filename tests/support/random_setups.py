"""Hypothesis strategies for whole setups: a game, a betting strategy and the rules."""

from fractions import Fraction

from hypothesis import strategies as st

from games import AmericanRoulette, Game, Outcome, Payoff, Paytable
from houseedge import Bet, Leave, Strategy, TakeDown


class Ladder(Game):
    """Two states, with bets that stay, move, close, back another and may be taken down."""

    name = "ladder"
    wagers = ("climb", "held", "behind", "side")

    def outcomes(self, state):
        return {Outcome("up"): 3, Outcome("down"): 2 + state, Outcome("level"): 2}

    @property
    def start(self):
        return 0

    def next_state(self, state, outcome):
        return 1 - state if outcome.name == "level" else state

    def payoff(self, state, wager, outcome):
        if outcome.name == "level":
            return Payoff(0, "held" if wager == "climb" else wager)
        if outcome.name == "down":
            return Payoff(-1)
        return {"behind": Payoff(Fraction(6, 5)), "side": Payoff("1/2", "side")}.get(
            wager, Payoff(1)
        )

    def closed(self, state, wager):
        return "closed now" if wager == "held" or (wager == "climb" and state) else None

    def backs(self, state, wager):
        return ("held", 2) if wager == "behind" else None

    def removable(self, state, wager):
        return wager in ("behind", "side")

    def origin(self, wager):
        return "climb" if wager == "held" else wager


_PRIZES = {"none": 600_000_001, "half": 200_000_000, "top": 100_000_007}
GAMES = [
    (AmericanRoulette(), ["red", "17", "dozen-2", "even"]),
    (
        Paytable("prizes", _PRIZES, {"a": {"half": "-1/2", "top": 7}, "b": {"none": 0.47}}),
        ["a", "b"],
    ),
    (Ladder(), Ladder.wagers),
]


class Machine(Strategy):
    """A finite-state bettor. Each step is (requests, step after a win, a loss, neither)."""

    def __init__(self, steps, sizing, learning):
        self.steps, self.sizing, self.learning = steps, sizing, learning
        self.at, self.factor = 0, 1

    def bet(self, view):
        requests = []
        for wager, stake in self.steps[self.at][0]:
            if stake == "leave":
                requests.append(Leave())
            elif stake == "down":
                requests.append(TakeDown(wager))
            else:
                requests.append(Bet(wager, self.size(stake, view)))
        return requests

    def size(self, stake, view):
        if self.sizing == "balance" and self.at % 2 == 0:
            return abs(view.balance) * 0.2
        if self.sizing == "round":
            return stake * (1 + view.round % 3)
        if self.sizing == "both" and view.round > 2:
            return abs(view.balance) / 3
        return stake * self.factor

    def update(self, result):
        self.at = self.steps[self.at][1 if result.won else 2 if result.lost else 3] % len(
            self.steps
        )
        if self.learning == "double":
            self.factor = self.factor * 2 if result.lost else 1
        elif self.learning == "huge":
            self.factor = self.factor * 1000 if result.lost else 1
        elif self.learning == "net":
            self.factor = min(abs(result.net), 4) or 1
        elif self.learning == "outcome" and result.lost:
            self.factor = len(result.outcome.name)


def machines(wagers):
    stakes = st.sampled_from([1, 1, 2, 5, 0, 0.29, Fraction(7, 3), 30, "down", 3, 8, "leave"])
    requests = st.lists(st.tuples(st.sampled_from(wagers), stakes), max_size=3).map(tuple)
    single = st.tuples(st.tuples(st.sampled_from(wagers), st.integers(1, 9)))
    step = st.tuples(single | requests, *[st.integers(0, 3)] * 3)
    return st.builds(
        Machine,
        st.lists(step, min_size=1, max_size=4).map(tuple),
        st.sampled_from(["plain", "plain", "balance", "round", "both"]),
        st.sampled_from(["none", "double", "double", "huge", "net", "outcome"]),
    )


def table_options(most_rounds=25):
    return st.fixed_dictionaries(
        {"bankroll": st.sampled_from([4, 15, 100]), "rounds": st.integers(1, most_rounds)},
        optional={
            "credit": st.sampled_from([7, "unlimited"]),
            "chip": st.sampled_from([1, 0.5]),
            "table_min": st.sampled_from([1, 3]),
            "table_max": st.sampled_from([4, 16]),
            "when_short": st.sampled_from(["restart", "stop"]),
            "when_capped": st.sampled_from(["restart", "stop"]),
            "stop_win": st.sampled_from([1, 12]),
            "stop_loss": st.sampled_from([3, 20]),
        },
    )


@st.composite
def setups(draw, most_rounds=25):
    """(game, strategy, options) for `simulate`."""
    game, wagers = draw(st.sampled_from(GAMES))
    return game, draw(machines(wagers)), draw(table_options(most_rounds))
