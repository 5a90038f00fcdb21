"""The solver against a plain recursion over every order that the table would take."""

import math
from functools import cache

import pytest
from hypothesis import Phase, given, settings, strategies as st

from agents.ruling import rule_on
from agents.visit import Ending
from games import Craps, FrenchRoulette, Game, Outcome, Payoff, Paytable
from games.settlement import settle
from houseedge import exact, solve
from houseedge.analysis.solve.layouts import Layout, Layouts
from houseedge.inputs.games import load_game
from houseedge.inputs.rules import read_rules


def wavy(balance):
    return math.sin(balance) + balance / 3


def by_recursion(game, wagers, table, objective, step=1, goal=None):
    rules = read_rules(game, table | ({"stop_win": goal - table["bankroll"]} if goal else {}))

    def worth(net, ending):
        balance = min(float((rules.bankroll + net) * rules.chip), goal or math.inf)
        if objective == "goal":
            return float(net >= rules.stop_win)
        if objective == "log":
            return math.log(balance) if balance > 0 else -math.inf
        return balance if objective == "mean" else objective(balance)

    def rolled(state, bets, then):
        weights, total = game.outcomes(state), 0.0
        for outcome, weight in weights.items():
            won, _, standing = settle(game, state, bets, outcome)
            total += weight * then(
                game.next_state(state, outcome), tuple(sorted(standing.items())), won
            )
        return total / sum(weights.values())

    @cache
    def played_out(state, bets):
        """The chance of each further net."""
        nets, going = {}, {(state, bets, 0): 1.0}
        while going:
            before, going = going, {}
            for (now, standing, net), chance in before.items():
                if not standing:
                    nets[net] = nets.get(net, 0) + chance
                elif chance > 1e-13:
                    weights = game.outcomes(now)
                    for outcome, weight in weights.items():
                        won, _, left = settle(game, now, dict(standing), outcome)
                        key = game.next_state(now, outcome), tuple(sorted(left.items())), net + won
                        going[key] = going.get(key, 0) + chance * weight / sum(weights.values())
        return nets

    @cache
    def value(state, bets, net, played):
        ending = rules.ending(net, bool(bets), played)
        ends = played_out(state, bets).items()
        best = sum(chance * worth(net + more, ending or Ending.LEFT) for more, chance in ends)
        if ending:
            return best
        spendable = rules.spendable(rules.bankroll + net - sum(stake for _, stake in bets))
        most = min(x for x in (spendable, rules.table_max) if x is not None) * rules.chip
        stakes = [step * n for n in range(1, int(most / step) + 1)]
        orders = [[], *([(w, None)] for w, _ in bets), *([(w, s)] for w in wagers for s in stakes)]
        for order in orders:
            ruling = rule_on((order, False), game, state, dict(bets), spendable, rules, False)
            if not ruling.changes:
                after = rolled(
                    state, ruling.bets, lambda s, b, won: value(s, b, net + won, played + 1)
                )
                best = max(best, after)
        return best

    return value(game.start, (), 0, 0)


def check(game, wagers, table, objective, step=1, goal=None):
    aim = {"utility": objective} if callable(objective) else {"maximise": objective}
    best = solve(game, on=wagers, step=step, goal=goal, **aim, **table)
    assert best.value == pytest.approx(
        by_recursion(game, wagers, table, objective, step, goal), abs=1e-9
    )
    check_played(game, best, objective, goal)
    return best


def check_played(game, best, objective, goal):
    played = exact(game, best.strategy, **best.options)
    worth = {"mean": float, "log": math.log}.get(objective, objective)
    ends = played.distribution.items()
    value = played.p_goal if worth == "goal" else sum(p * worth(min(b, goal or b)) for b, p in ends)
    assert value == pytest.approx(best.value, abs=1e-9)


class Machine(Game):
    """Any small game with states and standing bets. The last outcome decides every bet."""

    wagers = ("a", "b")

    def __init__(self, weights, following, pays, shut):
        self.weights, self.following, self.pays, self.shut = weights, following, pays, shut
        self.start = 0

    def outcomes(self, state):
        return {Outcome(str(n)): weight for n, weight in enumerate(self.weights[state])}

    def next_state(self, state, outcome):
        return self.following[state][int(outcome.name)]

    def payoff(self, state, wager, outcome):
        odds, stays = self.pays[state][wager == "b"][int(outcome.name)]
        return Payoff(0, stays) if stays and outcome.name != "2" else Payoff(odds)

    def closed(self, state, wager):
        return "not now" if (state, wager) == self.shut else None

    def removable(self, state, wager):
        return wager == "b"


def several(count, each):
    return st.tuples(*[each] * count)


ODDS = st.sampled_from([-1, -1, -1, "-1/2", 0, "2/3", 1, 1, "3/2", 3, 40])


def machines(stays):
    return st.builds(
        Machine,
        several(2, st.tuples(st.integers(1, 4), st.integers(1, 4), st.integers(5, 9))),
        several(2, several(3, st.integers(0, 1))),
        several(2, several(2, several(3, st.tuples(ODDS, stays)))),
        st.sampled_from([None, (0, "a"), (1, "b")]),
    )


MACHINES = machines(st.none()) | machines(st.sampled_from([None] * 5 + ["a", "b"]))


@st.composite
def tables(draw):
    table = {"bankroll": draw(st.integers(2, 5)), "chip": draw(st.sampled_from([1, 1, 0.5]))}
    table |= {"rounds": draw(st.integers(1, 3)), "table_min": draw(st.integers(1, 2))}
    table["table_max"] = draw(st.integers(2, 4))
    table["credit"] = draw(st.sampled_from([0, 0, 2, "unlimited"]))
    table["stop_loss"] = draw(st.sampled_from([None, None, 2, 3]))
    return table


@settings(max_examples=80, phases=[Phase.generate])
@given(MACHINES, tables(), st.sampled_from(["goal", "mean", "log", wavy]), st.data())
def test_random_games_and_tables(game, table, objective, data):
    above = data.draw(st.integers(1, 6))
    limit = data.draw(st.sampled_from(["goal", "stop_win"] + [None] * (objective != "goal")))
    table |= {"stop_win": above} if limit == "stop_win" else {}
    goal = table["bankroll"] + above if limit == "goal" else None
    check(game, game.wagers, table, objective, data.draw(st.integers(1, 2)), goal)


@pytest.mark.slow
@settings(max_examples=30, phases=[Phase.generate])
@given(MACHINES, st.sampled_from(["goal", "mean", "log", wavy]), st.integers(0, 2))
def test_no_round_limit_is_the_limit_of_many_rounds(game, objective, credit):
    aim = {"utility": objective} if callable(objective) else {"maximise": objective}
    table = {"bankroll": 3, "goal": 7, "chip": 1, "credit": credit, "table_max": 3, **aim}
    best = solve(game, rounds="unlimited", **table)
    assert best.value == pytest.approx(solve(game, rounds=1200, **table).value, abs=1e-8)
    check_played(game, best, objective, 7)


@pytest.mark.parametrize(
    ("game", "wagers", "objective"),
    [
        (Craps(), ["pass", "pass-odds"], "goal"),
        (Craps(), ["dont-pass", "dont-pass-odds"], wavy),
        (Craps(), ["place-4", "field"], "goal"),
        (FrenchRoulette(en_prison=True), ["red", "black", "odd", "dozen-1"], wavy),
    ],
)
def test_standing_bets_at_real_games(game, wagers, objective):
    check(
        game, wagers, {"bankroll": 3, "rounds": 3, "chip": 0.5, "table_max": 2}, objective, goal=6
    )


def test_a_game_whose_states_never_repeat():
    class Warming(Game):
        wagers, start = ("win",), 1

        def outcomes(self, state):
            return {Outcome("win"): state, Outcome("lose"): 2}

        def next_state(self, state, outcome):
            return state + 1

        def payoff(self, state, wager, outcome):
            return Payoff(1 if outcome == "win" else -1)

    best = check(Warming(), ["win"], {"bankroll": 3, "rounds": 4}, "mean")
    assert (best.value, best.move()) == (pytest.approx(3 * 6 / 5 * 8 / 6), None)


def test_a_bet_that_wins_and_stays():
    best = solve(Craps(winners_stay=True), on="lay-4", bankroll=4, goal=6, rounds=5, utility=wavy)
    check_played(Craps(winners_stay=True), best, wavy, 6)
    assert best.value > wavy(4)


def test_payouts_are_rounded_down_to_the_chip():
    game = Paytable("stingy", {"win": 3, "lose": 1}, {"win": {"win": "0.94"}})
    best = check(game, ["win"], {"bankroll": 1, "rounds": 3, "chip": 1}, "mean")
    assert best.value == 1


def test_wagers_that_pay_alike_are_searched_once():
    game = load_game("american-roulette")
    kinds = Layouts(game, game.wagers).choices(Layout(None))
    assert sorted(
        sum(game.payoff(None, w, o).odds > 0 for o in game.outcomes()) for w in kinds
    ) == [1, 2, 3, 4, 5, 6, 12, 18]
    prison = Layouts(FrenchRoulette(en_prison=True), ["1", "2", "3", "4"])
    assert prison.choices(Layout(None, ("red-in-prison",))) == ["1", "2"]
