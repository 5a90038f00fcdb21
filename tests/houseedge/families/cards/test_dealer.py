"""Small card games on the compiled engine."""

import pytest

from houseedge import Bet, Flat, HouseEdgeError, Strategy, load_game, simulate
from tests.support.small_games import Guess, Large, Made, Suited, variant
from tests.support.tables import already_tried


class Bettor(Strategy):
    """All that it reads goes into `check`. It sits some rounds out, and is often short."""

    def __init__(self):
        self.check = 0

    def note(self, number):
        self.check = (self.check * 31 + number * 4 // 1) % 1_000_003

    def bet(self, view):
        if view.game.decks:
            self.note(view.running_count + view.cards_left)
        if self.check % 5 == 0:
            return None
        return [Bet(wager, 3) for wager in view.game.wagers]

    def update(self, result):
        self.note(result.balance + result.shuffled + (result.outcome.name in ("0", "push")) + 1)


class Actor(Bettor):
    def act(self, hand, view):
        self.note(view.balance + 7 * view.bets[view.spot] + len(hand.allowed))
        self.note(view.seen[10] if view.game.decks else 0)
        return None if self.check % 3 == 0 else hand.allowed[0]


def sessions(run):
    return [run.session(number) for number in range(run.sessions)]


@pytest.mark.parametrize(
    ("game", "rule", "strategy"),
    [
        ("casino-war", {"decks": "infinite"}, Actor),
        ("red-dog", {"decks": 1, "penetration": 0.2}, Bettor),
        (Made, {}, Bettor),
        (Made, {"penetration": 0.1}, Actor),
        (variant(Made, usual_action=lambda self, hand: hand.allowed[0]), {}, Bettor),
        (Suited, {"decks": 2}, Bettor),
    ],
)
def test_it_plays_the_sessions_that_the_others_do(game, rule, strategy):
    game = load_game(game, rule)
    options = {"sessions": 6, "rounds": 12, "bankroll": 14, "seed": 2, "measure": ["check"]}
    with already_tried():
        table, *others = (
            simulate(game, strategy, engine=each, **options) for each in ("table", "loop", "agents")
        )
    for other in others:
        assert (sessions(table), table.measures) == (sessions(other), other.measures)


class BySuit(Flat):
    def act(self, hand, view):
        return "double" if hand.cards[0].suit == "h" else "stay"


class ByRank(Flat):
    def act(self, hand, view):
        return "double" if hand.cards[0] == "A" or hand.cards[1].number == 2 else "stay"


def test_a_strategy_may_read_ranks_but_suits_need_the_loop():
    options = {"sessions": 5, "rounds": 10, "seed": 1}
    with already_tried():
        runs = [simulate("red-dog", ByRank, engine=e, **options) for e in ("table", "loop")]
        assert sessions(runs[0]) == sessions(runs[1])
        with pytest.raises(HouseEdgeError, match="needs the suit of a card"):
            simulate("red-dog", BySuit, engine="table", **options)


@pytest.mark.parametrize(
    "game",
    [
        variant(Large, usual_action=lambda *_: "stay"),
        variant(Guess, other_players=1),
        variant(Guess, net=lambda *_: 0),
        variant(Made, penetration=1),
    ],
)
def test_what_the_tree_cannot_tell_is_not_compiled(game, monkeypatch):
    monkeypatch.setattr("games.cards.deals.MAX_STEPS", 10_000)
    with pytest.raises(HouseEdgeError, match="the table engine cannot deal"):
        simulate(game, engine="table")
