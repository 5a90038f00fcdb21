import random
from fractions import Fraction
from itertools import accumulate

import crapssim
import pytest
from crapssim import bet as theirs
from crapssim.strategy import BetPassLine, PassLineOddsMultiplier, Strategy as TheirStrategy

from agents import events
from games import Craps
from houseedge import Bet, InputError, Leave, Strategy, TakeDown, simulate
from tests.support.tables import of_kind, scripted


class Script(Strategy):
    """Asks for what is listed for each round, from 1."""

    def __init__(self, rounds):
        self.rounds = rounds

    def bet(self, view):
        return self.rounds.get(view.round)


def play(rounds, rolls, **rule):
    return scripted(Craps(**rule), Script(rounds), rolls.split(), chip=1, bankroll=1000)


@pytest.mark.parametrize(
    ("rounds", "rolls", "net"),
    [
        ({1: Bet("dont-pass", 10)}, "6+6", 0),
        ({1: Bet("pass", 10), 2: Bet("odds", 30)}, "1+3 2+2", 10 + 60),
        ({1: Bet("pass", 10), 2: Bet("odds", 99)}, "1+4 2+3", 10 + 40 * 3 // 2),
        ({1: Bet("Don't Pass", 10), 2: Bet("dont-odds", 99)}, "2+4 3+4", 10 + 60 * 5 // 6),
        ({2: Bet("buy 4", 20)}, "3+3 1+3", 40 - 1),
        ({2: Bet("lay10", 40)}, "3+3 3+4", 20 - 1),
        ({2: Bet("place-6", 5)}, "1+3 3+3", 5),  # 35/6, rounded down to the chip
        ({2: Bet("come", 10), 3: Bet("come-odds-5", 20)}, "3+3 1+4 3+3 3+4", -10),
        ({2: Bet("dont-come", 10), 3: Bet("dont-come-odds-4", 20)}, "3+3 1+3 3+3 3+4", 20),
    ],
)
def test_payouts(rounds, rolls, net):
    assert play(rounds, rolls)[0].net == net


def test_a_place_bet_is_off_on_the_come_out_and_stays():
    visit, _ = play({1: Bet("place-6", 6)}, "3+4 1+3 3+3")
    assert (visit.net, visit.staked) == (7, 6)
    assert play({1: Bet("place-6", 6)}, "3+4", place_on_come_out=True)[0].net == -6


def test_winners_can_stay_up():
    assert play({2: Bet("place-6", 6)}, "1+3 3+3 1+5 3+4", winners_stay=True)[0].net == 7 + 7 - 6


def test_closed_wagers_and_contract_bets_are_refused_with_a_reason():
    rounds = {1: [Bet("come", 1), Bet("pass", 5)], 2: [Bet("pass", 5), TakeDown("pass")]}
    visit, log = play(rounds, "1+3 2+2")
    reasons = [refusal.reason for refusal in of_kind(log, events.Refusal)]
    assert ["no point" in reasons[0], "point is on" in reasons[1]] == [True, True]
    assert "contract" in reasons[2]
    assert visit.net == 5


def test_taking_down_a_dont_bet_takes_its_odds_too():
    rounds = {1: Bet("dont-pass", 5), 2: Bet("dont-odds", 10), 3: TakeDown("dont-pass")}
    visit, log = play(rounds, "1+3 1+1 2+2")
    assert (visit.net, visit.staked) == (0, 0)
    assert len(of_kind(log, events.TakenDown)) == 2


def test_a_progression_moves_once_a_decision():
    _, log = scripted(Craps(), "martingale", "1+3 1+1 3+4 1+2 3+3 2+2 1+5 5+6".split(), chip=1)
    assert [bet.stake for bet in of_kind(log, events.BetPlaced)] == [1, 2, 4, 1]


def test_pass_with_full_odds_has_the_published_edge_and_deviation():
    class OneDecision(Strategy):
        def bet(self, view):
            if view.round == 1:
                return Bet("pass", 1)
            if "pass" not in view.bets:
                return Leave()
            return None if "pass-odds" in view.bets else Bet("pass-odds", 9)

    run = simulate("craps", OneDecision, rounds="unlimited", sessions=2_000_000, seed=1)
    error = 4.915632 / run.sessions**0.5
    assert run.mean_net == pytest.approx(-7 / 495, abs=4 * error)
    assert run.sd_net == pytest.approx(4.915632, abs=4 * error)
    assert 7 / 495 / run.mean_staked == pytest.approx(0.00374, abs=0.00001)


def test_a_bad_house_rule_is_refused():
    with pytest.raises(InputError, match="true or false"):
        Craps(winners_stay="perhaps")


# The same rolls and bets go to crapssim. Stakes are multiples of 120, so nothing is rounded.
SIMPLE = {
    "pass": theirs.PassLine,
    "dont-pass": theirs.DontPass,
    "come": theirs.Come,
    "dont-come": theirs.DontCome,
    "field": theirs.Field,
    "any-seven": theirs.Any7,
    "any-craps": theirs.AnyCraps,
    "two": theirs.Two,
    "three": theirs.Three,
    "eleven": theirs.Yo,
    "twelve": theirs.Boxcars,
}
NUMBERED = {"place": theirs.Place, "buy": theirs.Buy, "hard": theirs.HardWay}


def their_bet(wager, stake, point):
    kind, _, number = wager.rpartition("-")
    if wager in SIMPLE:
        return SIMPLE[wager](stake)
    if wager.endswith("pass-odds"):
        return point and theirs.Odds(SIMPLE[kind], point, stake)
    if kind.endswith("-odds"):
        return theirs.Odds(SIMPLE[kind.removesuffix("-odds")], int(number), stake)
    if kind == "lay":
        return theirs.Lay(int(number), stake, always_working=True)
    return NUMBERED[kind](int(number), stake) if kind in NUMBERED else None


class TheirScript(TheirStrategy):
    point_was_on = False

    def __init__(self, rounds):
        self.rounds = rounds

    def completed(self, player):
        return False

    def update_bets(self, player):
        # Its winning place bets stay up, where ours come down.
        if self.point_was_on:
            for bet in player.get_bets_by_type(theirs.Place):
                if bet.number == player.table.last_roll:
                    player.remove_bet(bet)
        self.point_was_on = player.table.point.status == "On"
        for bet in self.rounds[player.table.dice.n_rolls + 1]:
            if (made := their_bet(bet.wager, bet.stake, player.table.point.number)) is not None:
                player.add_bet(made)


def their_wealth(strategy, throws):
    table = crapssim.Table()
    table.settings.update(vig_paid_on_win=True, vig_rounding="none")
    player = table.add_player(10**6, strategy)
    for throw in throws:
        table.fixed_run([throw])
        yield player.total_player_cash


def our_wealth(strategy, throws, **options):
    names = [f"{low}+{high}" for low, high in throws]
    _, log = scripted("craps", strategy, names, bankroll=10**6, **options)
    wins = [0] * len(throws)
    for settlement in of_kind(log, events.Settlement):
        wins[settlement.round - 1] += Fraction(settlement.net, 100)
    return [10**6 + net for net in accumulate(wins)], of_kind(log, events.BetPlaced)


def some_throws(rng, count):
    return [tuple(sorted((rng.randint(1, 6), rng.randint(1, 6)))) for _ in range(count)]


def test_pass_with_odds_matches_crapssim_after_every_roll():
    throws = some_throws(random.Random(1), 2000)
    their_strategy = BetPassLine(10) + PassLineOddsMultiplier()
    ours, _ = our_wealth("pass-with-odds", throws, stake=10)
    assert ours == pytest.approx(list(their_wealth(their_strategy, throws)), abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_every_wager_matches_crapssim_after_every_roll(seed):
    rng = random.Random(seed)
    throws, wagers = some_throws(rng, 800), Craps().wagers
    asked = {n + 1: [Bet(w, 120) for w in rng.sample(wagers, 12)] for n in range(len(throws))}
    ours, placed = our_wealth(Script(asked), throws)
    # We cut odds to their limit where crapssim refuses them, so it gets the odds that we took.
    rounds = {n: [bet for bet in bets if "odds" not in bet.wager] for n, bets in asked.items()}
    for bet in placed:
        if "odds" in bet.wager:
            rounds[bet.round].append(Bet(bet.wager, bet.stake / 100))
    assert len({bet.wager for bet in placed}) == len(wagers) - 12  # all but come-N, dont-come-N
    assert ours == pytest.approx(list(their_wealth(TheirScript(rounds), throws)), abs=1e-6)
