import random
from collections import defaultdict
from fractions import Fraction
from itertools import accumulate, pairwise

import crapssim
import pytest
from crapssim import bet as theirs
from crapssim.rules import ClassicRules, CraplessRules
from crapssim.strategy import BetPassLine, PassLineOddsMultiplier, Strategy as TheirStrategy

from agents import events
from games import Craps, Throw
from games.dice.bonus_bets import BonusBet
from houseedge import Bet, InputError, Leave, Strategy, TakeDown, exact, odds, replay, simulate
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
    "horn": theirs.Horn,
    "world": theirs.World,
    "c-and-e": theirs.CAndE,
    "big-6": theirs.Big6,
    "big-8": theirs.Big8,
}
BONUS = {"fire": theirs.Fire, "small": theirs.Small, "tall": theirs.Tall, "all": theirs.All}
NUMBERED = {"place": theirs.Place, "buy": theirs.Buy, "hard": theirs.HardWay}
ALWAYS_WORKING = {"lay": theirs.Lay, "put": theirs.Put}


def their_bet(wager, stake, point):
    kind, _, number = wager.rpartition("-")
    if wager in SIMPLE | BONUS:
        return (SIMPLE | BONUS)[wager](stake)
    if wager.startswith("hop"):
        return theirs.Hop((int(wager[4]), int(number)), stake)
    if wager.endswith("pass-odds"):
        return point and theirs.Odds(SIMPLE[kind], point, stake)
    if kind.endswith("-odds"):
        return theirs.Odds((SIMPLE | ALWAYS_WORKING)[kind[:-5]], int(number), stake)
    if kind in ALWAYS_WORKING:
        return ALWAYS_WORKING[kind](int(number), stake, always_working=True)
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


def their_wealth(strategy, throws, crapless=False, commission="on-win"):
    table = crapssim.Table(rules=CraplessRules() if crapless else ClassicRules())
    table.settings.update(vig_paid_on_win=commission == "on-win", vig_rounding="none")
    table.settings["ATS_payouts"] = {"small": 34, "tall": 34, "all": 175}
    player = table.add_player(10**6, strategy)
    for throw in throws:
        table.fixed_run([throw])
        yield player.bankroll + sum(bet.cost(table) for bet in player.bets)


def our_wealth(strategy, throws, game="craps", **options):
    names = [f"{low}+{high}" for low, high in throws]
    _, log = scripted(game, strategy, names, bankroll=10**6, **options)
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


def with_commission(wager):
    """What a buy or lay bet of 120 costs with 5% up front, which our stake includes."""
    kind, _, number = wager.rpartition("-")
    if kind == "lay":
        return 120 + (6 - abs(int(number) - 7))
    return 126 if kind == "buy" else 120


@pytest.mark.parametrize("rule", [{}, {"crapless": True}, {"commission": "up-front"}], ids=str)
def test_every_wager_matches_crapssim_after_every_roll(rule):
    rng, game = random.Random(len(str(rule))), Craps(**rule)
    throws, wagers = some_throws(rng, 400), [w for w in game.wagers if w not in BONUS]
    stake = with_commission if "commission" in rule else lambda wager: 120
    asked = {n + 1: [Bet(w, stake(w)) for w in rng.sample(wagers, 12)] for n in range(len(throws))}
    for n, throw in enumerate(throws[:-1], 1):  # so that even the rarest odds are taken
        for side in {"come", "dont-come"}.intersection(wagers):
            if (behind := f"{side}-odds-{sum(throw)}") in wagers:
                asked[n].append(Bet(side, 120))
                asked[n + 1].append(Bet(behind, 120))
    ours, placed = our_wealth(Script(asked), throws, game)
    # We cut odds to their limit where crapssim refuses them, so it gets the odds that we took.
    rounds = {
        n: [Bet(b.wager, 120) for b in bets if "odds" not in b.wager] for n, bets in asked.items()
    }
    for bet in placed:
        if "odds" in bet.wager:
            rounds[bet.round].append(Bet(bet.wager, bet.stake / 100))
    assert {bet.wager for bet in placed} == {w for w in wagers if game.origin(w) == w}
    assert ours == pytest.approx(list(their_wealth(TheirScript(rounds), throws, **rule)), abs=1e-6)


@pytest.mark.parametrize("crapless", [False, True])
def test_the_bonus_bets_match_crapssim_after_every_roll(crapless):
    rng, throws, asked, point = random.Random(3), [], defaultdict(list), None
    game = Craps(crapless=crapless)
    for _ in range(40):
        asked[len(throws) + 1] = [Bet(wager, 1) for wager in BONUS]
        sevens = rng.choice([0.1, 0.2, 1])  # most are left out, so that every prize is won
        while True:
            [throw] = some_throws(rng, 1)
            if sum(throw) != 7 or rng.random() < sevens:
                throws.append(throw)
                point, before = game.next_state(point, Throw.of(*throw)), point
                if before and sum(throw) == 7:
                    break
    ours, _ = our_wealth(Script(asked), throws, game)
    wealth = their_wealth(TheirScript(asked), throws, crapless)
    assert ours == pytest.approx(list(wealth), abs=1e-6)
    wins = {after - before for before, after in pairwise(ours)}
    assert all(any(0 <= prize - win < 4 for win in wins) for prize in (24, 34, 249, 999))
    assert any(175 <= win < 249 for win in wins)


@pytest.mark.parametrize(
    ("wager", "percent"),
    {
        "horn": 12.5,
        "world": 13.333333,
        "hop 2 2": 13.888889,
        "hop-3-2": 11.111111,
        "put-4": 33.333333,
        "put-5": 20,
        "put-6": 9.090909,
        "fire": 20.762750,
        "small": 7.761318,
        "tall": 7.761318,
        "all": 7.464408,
    }.items(),
)
def test_published_edges(wager, percent):
    assert 100 * odds("craps", on=wager)[wager].house_edge == pytest.approx(percent, abs=1e-6)


def test_published_edges_under_other_rules():
    crapless = odds("craps", rule={"crapless": True}, on="pass")
    assert 100 * crapless["pass"].house_edge == pytest.approx(5.382395, abs=1e-6)
    up_front = odds("craps", rule={"commission": "up-front"}, on=["buy-4", "lay-4"])
    assert [each.house_edge for each in up_front.wagers.values()] == [
        Fraction(1, 21),
        Fraction(1, 41),
    ]
    assert odds("craps", rule={"field_2": 3}, on="field")["field"].house_edge == Fraction(1, 36)


@pytest.mark.parametrize("wager", ["fire", "tall"])
def test_a_bonus_bet_has_the_same_odds_when_it_is_followed_roll_by_roll(wager):
    class Followed(Craps):
        def payoff(self, state, wager, outcome):
            return super().payoff(state, wager, outcome)

    pays = {"fire_4": 39, "tall_pays": 30}
    assert odds(Followed(**pays), on=wager)[wager] == odds(Craps(**pays), on=wager)[wager]


def test_exact_follows_a_bonus_bet():
    assert exact("craps", on="small", rounds=1).mean_net == pytest.approx(-0.07761318, abs=1e-8)


def test_a_player_has_one_bonus_bet_of_a_kind_and_cannot_take_it_down():
    again = [Bet("fire", 1), TakeDown("fire-needs-5-6-8-9-10")]
    visit, log = play({1: Bet("fire", 1), 2: Bet("all", 1), 3: again}, "2+2 1+3 1+4 3+4")
    reasons = [refusal.reason.split()[-1] for refusal in of_kind(log, events.Refusal)]
    assert (reasons, visit.net) == (["come-out", "stands", "down"], -1)


def test_the_audit_pays_the_bonus_bets_by_its_own_arithmetic(tmp_path, monkeypatch):
    def audited(name):
        bets = "combined(flat(on=fire), flat(on=small), flat(on=all))"
        simulate("craps", bets, sessions=2, seed=1, bank=10**4, log=tmp_path / name)
        return replay(tmp_path / name)

    assert audited("sound.jsonl").ok
    honest = BonusBet.payoff
    monkeypatch.setattr(BonusBet, "payoff", lambda bet, s, point, n: honest(bet, s, point, 14 - n))
    assert "needs" in audited("faulty.jsonl").problem


def test_crapless_craps_has_no_dont_bets():
    with pytest.raises(InputError, match="no don't bets at crapless craps; bet on pass"):
        simulate("craps", rule={"crapless": True}, on="Don't Pass")
