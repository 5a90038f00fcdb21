"""Card games of a user's own."""

import io
from fractions import Fraction

import attrs
import pytest

from games import (
    Baccarat,
    Blackjack,
    CardGame,
    Decide,
    Draw,
    Hand,
    Outcome,
    Payoff,
    RaisedPayoff,
)
from games.baccarat import coup, points
from games.cards import deals
from houseedge import (
    Flat,
    InputError,
    StrategyError,
    exact,
    load_game,
    odds,
    query,
    rehearse,
    simulate,
)
from houseedge.play import play
from tests.support.cards import WAR, Dealt, Scripted


def test_casino_war_has_the_edges_that_counting_by_hand_gives():
    tie = Fraction(23, 311)
    second_tie = Fraction(22 * 21 + 12 * 24 * 23, 310 * 309)
    war = (1 + second_tie) / 2 - 2 * (1 - second_tie) / 2
    sheet = odds(WAR)
    assert (sheet["hand"].house_edge, sheet["tie"].house_edge) == (-tie * war, 1 - 11 * tie)
    assert [prize.odds for prize in sheet["hand"].prizes] == [1]


@pytest.mark.parametrize(
    ("cards", "actions", "bankroll", "net"),
    [
        ("A K", "", 99, 8),
        ("7 7 9 9", "", 99, 30),
        ("7 7 2 9", "", 99, 0),
        ("7 7", "war", 21, 15),
        ("7 7", "surrender", 99, 15),
    ],
)
def test_casino_war_with_its_side_bet(cards, actions, bankroll, net):
    strategy = Scripted(actions, bets={"hand": 10, "tie": 2})
    assert Dealt(cards, strategy, WAR, bankroll=bankroll).net == net


def test_the_command_line_takes_a_games_file(cli):
    assert "58/311" in cli("odds", f"{WAR}:CasinoWar").stdout
    assert "is not a game" in cli("odds", f"{WAR}:height").stderr


class Flush(CardGame):
    wagers = ("flush",)
    decks, penetration, size = 1, 0.5, 2

    def play(self, spots):
        suits = set()
        for _ in range(self.size):
            suits.add((yield Draw("board")).suit)
        return [Outcome("flush" if len(suits) == 1 else "none")]

    def payoff(self, state, wager, outcome):
        return Payoff(3 if outcome == "flush" else -1)


class FiveCardParity(Flush):
    def play(self, spots):
        total = 0
        for _ in range(5):
            total += (yield Draw("board")).number
        return [Outcome("odd" if total % 2 else "even")]

    def payoff(self, state, wager, outcome):
        return Payoff(1 if outcome == "odd" else -1)


def test_suits_are_told_apart_when_a_game_reads_them_and_the_class_sets_the_shoe():
    assert odds(Flush)["flush"].p_win == Fraction(12, 51)
    assert load_game(Flush).settings == {"decks": 1, "penetration": "0.5"}


def test_a_game_with_too_many_deals_to_list_can_still_be_played(monkeypatch, tmp_path):
    monkeypatch.setattr(deals, "MAX_STEPS", 1000)
    five = type("Five", (Flush,), {"size": 5})()
    assert simulate(five, sessions=40, rounds=3, seed=1, log=tmp_path / "a.jsonl").mean_staked == 3
    with pytest.raises(InputError, match="too many ways to list"):
        odds(five)
    for rule in {}, {"penetration": 0}:
        options = {"rule": rule, "sessions": 200, "rounds": 20, "seed": 1, "credit": "unlimited"}
        assert simulate(FiveCardParity, **options).mean_staked == 20
    with pytest.raises(InputError, match=r"finite bank .* give the game a most_won"):
        simulate(five, sessions=1, bank=100)


@pytest.mark.parametrize(("names", "cards"), [(("A", "10"), 8), (("Ah", "joker"), 1)])
def test_a_card_equals_its_name(names, cards):
    def play(self, spots):
        return [Outcome("flush" if (yield Draw("board")) in names else "none")]

    assert odds(type("Mine", (Flush,), {"play": play}))["flush"].p_win == Fraction(cards, 52)


def test_comparing_a_card_with_a_number_is_an_error():
    careless = type("Careless", (Flat,), {"act": lambda _, hand, view: hand.dealer == 7 or None})
    with pytest.raises(StrategyError, match="a card is not a number"):
        rehearse(careless, "7 7 9 9", WAR)


def test_a_strategy_can_keep_a_card_where_it_had_a_number():
    class Keeps(Flat):
        def __init__(self):
            super().__init__()
            self.last = 0

        def act(self, hand, view):
            self.last = hand.dealer

    assert rehearse(Keeps, "7 7 9 9", WAR).strategy.last == "7"
    assert simulate(WAR, Keeps, sessions=40, seed=1).mean_rounds > 90


def test_odds_written_as_a_float_mean_what_they_show():
    game = type("Mine", (Flush,), {"payoff": lambda *_: RaisedPayoff(1.2)})
    assert odds(game)["flush"].house_edge == Fraction(-6, 5)
    assert simulate(game, sessions=1, rounds=5).mean_net == 6


@attrs.frozen(eq=False)
class Showing(Outcome):
    cards: tuple


class Bonus(Flush):
    """Its outcomes all have one name, and what they pay is in their cards."""

    def play(self, spots):
        return [Showing("dealt", ((yield Draw("board")), (yield Draw("board"))))]

    def payoff(self, state, wager, outcome):
        return Payoff(5 if self.wins(*outcome.cards) else -1)


def test_outcomes_of_one_name_that_pay_differently_are_refused():
    common = type("Mine", (Bonus,), {"wins": lambda _, a, b: a.rank == b.rank})
    with pytest.raises(InputError, match=r"pays both .* on flush for 'dealt'; put all"):
        simulate(common)
    rare = type("Mine", (Bonus,), {"wins": lambda _, a, b: f"{a} {b}" == "As Ks"})
    game = load_game(rare)  # too rare for the trial rounds
    with pytest.raises(InputError, match="pays both -1 and 5"):
        odds(game)


def test_a_subclass_that_plays_differently_does_not_inherit_the_chances(monkeypatch):
    class OneCard(Baccarat):
        def play(self, spots):
            player, banker = (yield Draw("player")), (yield Draw("banker"))
            return [coup(points(player), points(banker), False, False, False)]

    class NeverHits(Blackjack):
        def usual_action(self, hand):
            return "stand"

    assert odds(OneCard, rule={"decks": "infinite"})["tie"].p_win == Fraction(9 + 16, 169)
    monkeypatch.setattr(deals, "MAX_STEPS", 1000)
    with pytest.raises(InputError, match="too many ways to list"):
        odds(NeverHits)


def test_a_subclass_that_pays_differently_is_paid_so_in_play_and_in_its_odds():
    class TiesLose(Blackjack):
        def payoff(self, state, wager, outcome):
            return Payoff(-1) if outcome == "push" else super().payoff(state, wager, outcome)

    assert Dealt("T 9 9 T", game=TiesLose).net == -10
    assert odds(TiesLose, rule={"decks": "infinite"})["hand"].house_edge > 0.08


class Raising(CardGame):
    wagers = spot_wagers = ("hand",)
    costs = {"raise": 1}  # noqa: RUF012
    allowed = ("stay", "raise")

    def play(self, spots):
        outcomes = []
        for spot in range(spots):
            card = yield Draw(spot)
            size = 1 + ((yield Decide(spot, Hand((card,), None, self.allowed))) == "raise")
            outcomes.append(Outcome(str(size if card.number > 7 else -size)))
        return outcomes

    def payoff(self, state, wager, outcome):
        return RaisedPayoff(outcome.name)


def test_a_usual_action_that_cannot_be_covered_is_not_taken():
    game = type("Mine", (Raising,), {"usual_action": lambda self, hand: "raise"})
    assert [Dealt("2", game=game, bankroll=money).net for money in (20, 19)] == [-20, -10]
    answer = exact(game, "flat", rule={"decks": "infinite"}, bankroll=1, rounds=1)
    assert answer.mean_net == pytest.approx(-1 / 13)


@pytest.mark.parametrize("given", ["Stay_put", "stay put"])
def test_a_games_actions_may_be_named_in_any_style(given, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    game = type("Mine", (Raising,), {"allowed": ("raise", "Stay_put")})
    stays = type("Stays", (Flat,), {"act": lambda *_: given})
    assert rehearse(stays, "2", game).actions == [["Stay_put"]]
    monkeypatch.setattr("sys.stdin", io.StringIO(f"1\n{given}\nquit\n"))
    play(game, seed=1, log="played.jsonl")
    assert list(query("played.jsonl", "SELECT action FROM actions").rows) == [("Stay_put",)]


def one_outcome(self, spots):
    yield Draw("board")
    return Outcome("1")


def endless(self, spots):
    while True:
        yield Draw(0)


def remembers(self, spots):
    self.rounds = getattr(self, "rounds", 0) + 1
    return [Outcome(str(self.rounds % 2))] * spots
    yield


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ({"play": lambda self, spots: []}, "does not yield"),
        ({"play": lambda self, spots: (step for step in ["card"])}, "yields 'card'"),
        ({"play": lambda self, spots: (step for step in [Draw(spots)])}, "deals to 1"),
        ({"play": one_outcome}, "an Outcome for each spot"),
        ({"play": endless}, "more than 1,000 steps"),
        ({"play": remembers}, "same cards in different ways"),
        ({"spot_wagers": ()}, "name spot_wagers"),
        ({"spot_wagers": "hand"}, "list some of its wagers"),
        ({"allowed": ("raise",)}, "one costs nothing"),
        ({"allowed": (1, 2)}, "with text"),
        ({"costs": {}}, "more than was staked"),
        ({"costs": {"raise": 1.5}}, "part of a stake"),
        ({"most_won": lambda *_: 1}, "above its most_won"),
        ({"usual_action": lambda self, hand: "fold"}, "usual action"),
        ({"payoff": lambda *_: 1}, "return Payoff"),
    ],
)
def test_a_slip_in_a_game_is_named_before_play(slip, words):
    assert load_game(Raising).wagers == ("hand",)
    with pytest.raises(InputError, match=words):
        load_game(type("Mine", (Raising,), slip))
