import json
from fractions import Fraction

import pytest

from agents import events
from games import Baccarat
from games.errors import HouseEdgeError
from houseedge import Bet, InputError, Strategy, backtest, exact, odds, replay, simulate
from tests.support.cards import Dealt, Scripted
from tests.support.tables import assert_share

# The banker's total, against the player's third card from 0 to 9.
TABLEAU = {2: "DDDDDDDDDD", 3: "DDDDDDDDSD", 4: "SSDDDDDDSS", 5: "SSSSDDDDSS", 6: "SSSSSSDDSS"}
TABLEAU |= {7: "SSSSSSSSSS"}


def test_the_published_count_of_deals():
    weights = Baccarat().outcomes()
    assert [sum(w for coup, w in weights.items() if coup == side) for side in "BPT"] == [
        2_292_252_566_437_888,
        2_230_518_282_592_256,
        475_627_426_473_216,
    ]


@pytest.mark.parametrize(
    ("decks", "percents"),
    [
        (8, [1.057906, 1.235081, 14.359629, 10.361446, 10.361446, 1.458104, 1.018301]),
        (1, [1.011748, 1.286372, 15.746127, 29.411765, 29.411765, 1.385210, 0.967785]),
    ],
)
def test_the_published_edges(decks, percents):
    sheet = odds("baccarat", rule={"decks": decks})
    edges = [sheet[wager].house_edge for wager in Baccarat.wagers[:5]]
    for variant in ("no-commission", "ez"):
        edges += [odds("baccarat", rule={"decks": decks, "variant": variant})["banker"].house_edge]
    assert [round(float(100 * edge), 6) for edge in edges] == percents


def test_every_coup_is_found_under_its_winner():
    sides = {side: side for side in ("banker", "player", "tie")}
    assert all(sides[coup] == coup.winner == coup for coup in Baccarat().outcomes())
    assert len(Baccarat().outcomes()) == 20


def test_the_command_gives_exact_fractions(cli):
    wagers = json.loads(cli("odds", "baccarat", "--json").stdout)["wagers"]
    assert list(wagers)[:5] == ["banker", "player", "tie", "banker-pair", "player-pair"]
    assert Fraction(wagers["player-pair"]["house_edge"]) == 1 - 12 * Fraction(31, 415)
    assert odds("baccarat", rule={"decks": "infinite"})["banker-pair"].house_edge == Fraction(1, 13)


@pytest.mark.parametrize("banker", TABLEAU)
def test_the_bankers_third_card(banker):
    for third, play in zip("TA23456789", TABLEAU[banker], strict=True):
        cards = f"K {banker} 5 Q {third}" + " J" * (play == "D")
        assert Dealt(cards, "flat", "baccarat").visit.rounds == 1


@pytest.mark.parametrize(
    ("cards", "variant", "nets"),
    [
        ("4 2 4 3", "standard", [-20, 20, -20, -20, 220]),  # a natural ends the round
        ("K 9 Q T", "standard", [19, -20, -20, -20, -20]),  # two court cards are no pair
        ("6 3 K 3", "standard", [0, 0, 160, 220, -20]),
        ("6 2 K 3 2", "standard", [19, -20, -20, -20, -20]),
        ("6 2 K 3 2", "ez", [0, -20, -20, -20, -20]),
        ("6 4 K 3", "ez", [20, -20, -20, -20, -20]),
        ("5 4 K 2 T", "no-commission", [10, -20, -20, -20, -20]),
        ("6 4 K 3", "no-commission", [20, -20, -20, -20, -20]),
    ],
)
def test_what_each_wager_pays(cards, variant, nets):
    everything = Scripted(bets=dict.fromkeys(Baccarat.wagers, 20))
    dealt = Dealt(cards, everything, "baccarat", {"variant": variant})
    assert [bet.net for bet in dealt.of(events.Settlement)] == nets


class FollowTheShoe(Strategy):
    side = "banker"

    def bet(self, view):
        return Bet(self.side, 1)

    def update(self, result):
        if result.outcome in {"banker", "player"}:
            self.side = "banker" if result.outcome == "banker" else "player"


@pytest.mark.parametrize(
    "rule", [{}, {"decks": 1, "penetration": 1}, {"penetration": 0}, {"decks": "infinite"}]
)
@pytest.mark.parametrize("strategy", [FollowTheShoe(), "martingale(on=player-pair)"])
def test_the_compiled_shoe_deals_the_same_coups(strategy, rule):
    options = {"rule": rule, "sessions": 8, "rounds": 150, "seed": 2, "table_max": 4}
    table, loop = (simulate("baccarat", strategy, engine=e, **options) for e in ("table", "loop"))
    assert list(map(table.session, range(8))) == list(map(loop.session, range(8)))


@pytest.mark.parametrize(("wager", "chance"), [("tie", 0.09361541), ("banker-pair", 3 / 51)])
def test_dealt_coups_come_as_often_as_the_published_chances(wager, chance):
    options = {"rule": {"decks": 1}, "rounds": 1, "sessions": 2_000_000, "seed": 3}
    assert_share(simulate("baccarat", on=wager, **options).p_ahead, chance, 2_000_000)


class Counter(Strategy):
    def bet(self, view):
        try:
            return Bet("banker", 1 + view.seen[4])
        except Exception:
            return None


def test_a_strategy_that_counts_and_cannot_be_traced_leaves_the_table_engine():
    run = simulate("baccarat", Counter(), sessions=3, rounds=9, seed=1)
    assert run.engine == "loop"
    assert run.engine_reason.startswith("Counter counts the cards, and cannot be traced")
    assert run.mean_staked > 9


def test_exact_needs_independent_rounds():
    with pytest.raises(InputError, match="penetration=0"):
        exact("baccarat")
    answer = exact("baccarat", rule={"penetration": 0}, rounds=10)
    assert answer.mean_net == pytest.approx(-0.1057906, abs=1e-7)


def test_a_commission_that_is_rounded_to_whole_chips_gets_a_warning():
    [warning] = simulate("baccarat", chip=1, sessions=200, seed=1, engine="loop", rounds=2).warnings
    assert "adds about 43.6%" in warning  # the banker's 45.86% of wins, each short of 0.95


def test_the_side_bets_have_their_published_edges():
    published = {"dragon-7": 7.611334, "panda-8": 10.187632, "dragon-bonus-player": 2.651675}
    sheet = odds("baccarat")
    edges = {wager: 100 * sheet[wager].house_edge for wager in published}
    assert edges == pytest.approx(published, abs=1e-6)


def test_every_engine_and_the_audit_agree_on_the_side_bets(tmp_path):
    bets = ", ".join(f"flat(on={wager})" for wager in Baccarat.wagers[5:])
    options = {"sessions": 4, "rounds": 100, "seed": 1, "credit": "unlimited"}
    logged = simulate("baccarat", f"combined({bets})", log=tmp_path / "a.jsonl", **options)
    compiled = simulate("baccarat", f"combined({bets})", engine="table", **options)
    assert replay(tmp_path / "a.jsonl").ok
    traced = simulate("baccarat", f"combined({bets})", engine="table", shoes=9, **options)
    assert len({(run.mean_net, run.sd_net) for run in (logged, compiled, traced)}) == 1


def test_exact_follows_a_side_bet_and_shows_the_usual_coups():
    class Bonus(Strategy):
        stake = 1

        def bet(self, view):
            return Bet("dragon-bonus-player", self.stake)

        def update(self, result):
            self.stake = len(result.outcome.name.split())

    answer = exact("baccarat", Bonus, rule={"penetration": 0}, rounds=3)
    assert answer.mean_net == pytest.approx(-3 * 0.02651675, abs=1e-7)


def test_a_record_decides_a_dragon_7_but_no_dragon_bonus():
    record = ["banker-dragon-7", "player"]
    assert backtest(record, "baccarat", on="dragon-7", sessions=0).balances == (100, 140, 139)
    with pytest.raises(HouseEdgeError, match="depends on the cards"):
        backtest(record, "baccarat", on="dragon-bonus-banker", sessions=0)
