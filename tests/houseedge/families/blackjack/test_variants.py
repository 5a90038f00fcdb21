"""Charlie, the European rules and the side bets: by hand, by published figures, on every engine."""

from fractions import Fraction

import pytest

from games import Blackjack
from games.blackjack.basic_strategy import house_edge
from games.blackjack.side_bets import SIDE_BETS, USUAL_PAYS
from houseedge import Bet, InputError, Strategy, advise, count, exact, odds, replay, simulate
from houseedge.floor.theoretical import FINE, ExpectedWins
from houseedge.inputs.setups import read_setup
from tests.houseedge.families.blackjack.test_kernel import assert_same, scrambled
from tests.support.cards import Dealt, Noting, Scripted
from tests.support.compiled_ways import by_loop, by_traces, no_second_check  # noqa: F401
from tests.support.tables import already_tried

# Few sets of rules, as each has its basic strategy to work out.
CHARLIE = {"decks": "infinite", "charlie": 5, "peek": False}
EUROPEAN = {
    "decks": "infinite",
    "peek": False,
    "original_bets_only": True,
    "surrender": "early-ten",
}
ACE = {"decks": "infinite", "peek": "ace", "charlie": 7, "surrender": "early-ten", "double": "none"}
DISTINCT = {name: n for n, name in enumerate((n for p in USUAL_PAYS.values() for n in p), 1)}

ROUNDS = {
    "a Charlie wins at once": ("2 T 3 2 3 4", "hit hit hit", CHARLIE, 10),
    "unless it busts": ("2 T 3 5 6 T", "hit hit hit", CHARLIE, -10),
    "and beats a natural": ("8 T 8 2 2 2 2 T A", "split hit hit hit stand", CHARLIE, 0),
    "a dealer makes none": ("T 2 T 2 2 2 3 6", "stand", CHARLIE, 10),
    "a natural returns a double": ("6 T 5 T A", "double", EUROPEAN, -10),
    "and a split that has bust": ("8 T 8 T T T T A", "split hit hit", EUROPEAN, -10),
    "which another card does not": ("8 T 8 T T T T 5", "split hit hit", EUROPEAN, -20),
    "early surrender against a ten": ("T T 6", "surrender", EUROPEAN, -5),
    "the peek under an ace": ("8 A 8 T", "decline", ACE, -10),
    "and none under a ten": ("8 T 8 A T T", "split stand stand", ACE, -20),
}


@pytest.mark.parametrize(("cards", "actions", "rule", "net"), ROUNDS.values(), ids=ROUNDS)
def test_a_round(cards, actions, rule, net):
    dealt = Dealt(cards, Scripted(actions), rule=rule)
    assert (dealt.net, dealt.actions, dealt.visit.rounds) == (net, actions, 1)


@pytest.mark.parametrize(
    ("cards", "allowed"), [("6 A 5 6", "stand hit"), ("6 9 5 9", "stand hit surrender")]
)
def test_no_double_and_no_surrender_against_an_ace(cards, allowed):
    assert Dealt(cards, Noting("stand"), rule=ACE).notes("allowed") == [allowed]


# The first three cards are the spot's, the dealer's and the spot's.
@pytest.mark.parametrize(
    ("cards", "wager", "prize"),
    [
        ("Th 7h 9h Ts", "21+3", "plus3_flush"),
        ("Qh Ks Ad Ts", "21+3", "plus3_straight"),
        ("Ah 2s 3d Ts 9s", "21+3", "plus3_straight"),
        ("Kh 2s Ad Ts", "21+3", None),
        ("9h 9s 9h Ts", "21+3", "plus3_trips"),
        ("Jh 9h Th Ts", "21+3", "plus3_straight_flush"),
        ("9h 9h 9h Ts", "21+3", "plus3_suited_trips"),
        ("Kh 9s Qh Ts", "perfect-pairs", None),
        ("Kh 9s Ks Ts", "perfect-pairs", "pair_mixed"),
        ("Kc 9s Ks Ts", "perfect-pairs", "pair_coloured"),
        ("Kd 9s Kd Ts", "perfect-pairs", "pair_perfect"),
        ("Ah 9s 9s Ts", "lucky-ladies", "ladies_any"),
        ("Kh 9s Qh Ts", "lucky-ladies", "ladies_suited"),
        ("Qd Ks Qd As", "lucky-ladies", "ladies_matched"),
        ("Qh 9s Qh Ts", "lucky-ladies", "ladies_queens"),
        ("Qh Ks Qh As", "lucky-ladies", "ladies_natural"),
    ],
)
def test_each_prize_is_paid(cards, wager, prize):
    bets = {"hand": 2, wager: 10}
    alone, both = (
        Dealt(cards, Scripted("stand", bets=each), rule=DISTINCT) for each in ({"hand": 2}, bets)
    )
    assert both.net - alone.net == 10 * DISTINCT.get(prize, -1)


def test_the_side_bets_published_edges():
    sheet = odds("blackjack", on=SIDE_BETS)
    edges = [100 * sheet[wager].house_edge for wager in SIDE_BETS]
    assert edges == pytest.approx([3.238572, 6.109325, 24.708906], abs=1e-6)
    perfect = odds("blackjack", on="perfect-pairs", rule={"decks": 8, "pair_perfect": 30})
    assert perfect["perfect-pairs"].house_edge == 1 - Fraction(7 * 31 + 8 * 13 + 16 * 7, 415)


def test_a_floor_expects_a_side_bets_own_edge():
    win = ExpectedWins()[Blackjack(), None, "lucky-ladies", 100]
    assert win / FINE == pytest.approx(24.708906, abs=1e-5)


def test_exact_refuses_a_side_bet():
    with pytest.raises(InputError, match="depends on the cards"):
        exact("blackjack", "flat(on=perfect-pairs)", rule={"decks": "infinite"}, rounds=2)


@pytest.mark.parametrize("rule", [CHARLIE, EUROPEAN])
def test_the_chances_of_a_round_give_its_edge(rule):
    answer = exact("blackjack", rule=rule, rounds=1)
    assert -answer.mean_net == pytest.approx(house_edge(Blackjack(**rule).rules), abs=1e-12)


def test_near_a_charlie_the_number_of_cards_decides():
    chart = advise(rule=CHARLIE).chart
    assert (chart["hard"]["13"]["2"], chart["hard, 4 cards"]["13"]["2"]) == ("stand", "hit")
    values = advise("2,3,4,5", "6", rule=CHARLIE).values
    assert values["hit"] == pytest.approx(7 / 13 - 6 / 13)


class AnyBets(Strategy):
    """Draws on towards a Charlie, and remembers what each bet won."""

    mood = 0

    def bet(self, view):
        wagers = [w for n, w in enumerate((*SIDE_BETS, "hand-2", "hand")) if self.mood + 1 >> n & 1]
        return [Bet(wager, 1 + n) for n, wager in enumerate(wagers)]

    def act(self, hand, view):
        pick = scrambled(hand.total, hand.soft, hand.near_charlie, len(hand.allowed), self.mood % 2)
        return (hand.allowed[-1], hand.allowed[1], None)[pick % 3]

    def update(self, result):
        self.mood = (5 * self.mood + 3 + scrambled(*[bet.net for bet in result.bets])) % 31


@pytest.mark.parametrize(
    "rule", [CHARLIE, EUROPEAN, ACE | {"other_players": 2}, {"decks": 1, "penetration": 1}]
)
def test_every_engine_and_the_audit_agree(rule, tmp_path):
    options = {"rule": rule | DISTINCT, "bankroll": 60, "credit": 500}
    assert_same(AnyBets, sessions=6, **options)
    setup = read_setup("blackjack", AnyBets, options | {"rounds": 25})
    assert by_traces(setup, 3) == by_loop(setup, 3)
    with already_tried():
        log = tmp_path / "hands.jsonl"
        simulate("blackjack", AnyBets, sessions=1, rounds=250, seed=1, log=log, **options)
    assert replay(log).ok
    header, *lines = log.read_text().splitlines()
    log.write_text("\n".join([header.replace('"ladies_any":9', '"ladies_any":8'), *lines, ""]))
    assert not replay(log).ok


def test_count_gives_a_side_bets_edge_by_count(capsys):
    plain, run = (count(rounds=1_000_000, seed=1, on=on) for on in (None, "lucky-ladies"))
    assert (run.mean, run.sd) == (plain.mean, plain.sd)
    mean = sum(row.frequency * row.side_edge for row in run.by_count)
    assert mean == pytest.approx(-0.247, abs=4 * 5 / run.rounds**0.5)
    assert run.by_count[0].side_edge < -0.35 < -0.1 < run.by_count[-1].side_edge
    run.show()
    assert "lucky-ladies %" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"charlie": 4}, "from 5 up"),
        ({"charlie": True}, "number of cards"),
        ({"peek": "ace", "surrender": "late"}, "peek is ace; use surrender=early"),
        ({"original_bets_only": True}, "set peek=false or peek=ace"),
        (EUROPEAN | {"charlie": 5}, "leave out one of them"),
        ({"pair_mixed": 0}, "pair_mixed"),
    ],
)
def test_bad_settings(rule, words):
    with pytest.raises(InputError, match=words):
        Blackjack(**rule)


def test_a_side_bet_is_simulated_on_a_fresh_shoe_with_unlimited_credit():
    terms = {"rule": {"penetration": 0}, "credit": "unlimited", "rounds": 30, "sessions": 100}
    run = simulate("blackjack", "flat", on="21+3", seed=1, engine="loop", **terms)
    assert run.mean_staked == 30
