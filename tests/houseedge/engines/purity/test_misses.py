"""A card has one hash, so a set of its other names would be false in silence."""

import textwrap

import pytest

from games import CardGame, Decide, Draw, Hand, Outcome, Payoff
from houseedge import StrategyError, exact, load_game, simulate, simulate_casino
from houseedge.engines.purity.pitfalls import Pitfalls

SOURCE = """
from collections import Counter, defaultdict
from houseedge import Bet, Strategy
STRONG, BOTH, TAGS = {{"T", "A"}}, {{1, 11}}, defaultdict(int, A=-1)
CHART = {{16: {{2: "stand", "A": "hit"}}}}
PLAYS, RIGHT = {{(16, "A"): "hit", (12, 2): "hit"}}, {{("A", 1, 6): "hit"}}
def strong(card): return card in STRONG
class S(Strategy):
    def bet(self, view): return Bet(view.game.usual_wager, 1)
    def update(self, result): {}
    def act(self, h, view):
{}
"""


def strategy(act="pass", update="pass"):
    exec(SOURCE.format(update, textwrap.indent(act, " " * 8)), space := {"__name__": "mine"})
    return space["S"]()


@pytest.mark.parametrize(
    "act",
    [
        "if h.dealer in {'A'}: return 'hit'",
        "if h.dealer not in {1, 10}: return 'hit'",
        "up = h.dealer\nif up in STRONG: return 'hit'",
        "if strong(h.dealer): return 'hit'",
        "if h.pair in {'A', 8}: return 'split'",
        "if any(card in {'A'} for card in h.cards): return 'hit'",
        "if h.cards[0] in STRONG: return 'hit'",
        "if 'A' in set(h.cards): return 'hit'",
        "if Counter(h.cards)['A']: return 'hit'",
        "if TAGS[h.dealer]: return 'hit'",
        "return CHART[16].get(h.dealer)",
        "return dict(CHART[16]).get(h.dealer)",
        "if h.dealer == 10 or h.total == 11: return 'hit'\nreturn CHART[16].get(h.dealer)",
        "return PLAYS.get((h.total, h.dealer))",
        "key = h.total, h.dealer\nreturn {(16, 'A'): 'hit'}.get(key)",
    ],
)
def test_a_look_up_that_never_finds_the_ace_is_refused(act):
    with pytest.raises(StrategyError, match="never found; write 11 there"):
        Pitfalls(strategy(act), load_game("blackjack"))


@pytest.mark.parametrize(
    "act",
    [
        "if h.dealer in {10, 11}: return 'hit'",
        "if h.dealer in BOTH: return 'hit'",
        "if h.dealer in ('T', 'A') or h.dealer in ['A']: return 'hit'",
        "up = 'A' if h.dealer == 11 else h.dealer\nreturn CHART[16].get(up)",
        "up = h.dealer\nif up == 11: up = 'A'\nreturn CHART[16].get(up)",
        "if str(h.dealer) in {'2', '3'}: return 'hit'",
        "return RIGHT.get(('A', view.true_count, h.dealer))",
        "if view.true_count in {1, 2} or 'hit' in set(h.allowed): return 'hit'",
        "if 11 in set(h.cards): return 'hit'",
        "if dict([(2, 1), (3, 1)]).get(h.dealer): return 'hit'",
        "if dict((low, 1) for low in range(2, 7)).get(h.dealer): return 'hit'",
    ],
)
def test_one_that_finds_it_is_let_be(act):
    assert not list(Pitfalls(strategy(act), load_game("blackjack")).caveats())


@pytest.mark.parametrize(
    "act",
    [
        "if h.dealer == 11: return CHART[16]['A']\nreturn CHART[16].get(h.dealer)",
        "up = h.dealer\nreturn CHART[16]['A'] if 'A' == up else CHART[16].get(up)",
        "if h.dealer != 11 and h.dealer in {1, 2, 3}: return 'hit'",
    ],
)
def test_one_that_deals_with_the_ace_apart_may_be_sound_and_is_only_warned_of(act):
    [warning] = Pitfalls(strategy(act), load_game("blackjack")).caveats()
    assert "never found; write 11 there" in str(warning)


@pytest.mark.parametrize(
    "play",
    [
        *(
            lambda s, engine=engine: simulate("blackjack", s, sessions=2, engine=engine)
            for engine in ("agents", "loop", "table")
        ),
        lambda s: exact("blackjack", s, rounds=1, rule={"penetration": 0}),
        lambda s: simulate_casino(lambda c: c.open_table("blackjack").seat(s), sessions=1),
    ],
)
def test_every_way_of_playing_refuses_it(play):
    with pytest.raises(StrategyError, match=r"hand\.dealer in a set or dict that holds 'A'"):
        play(strategy("if h.dealer in {'A'}: return 'hit'"))


def test_a_missing_key_says_what_a_dict_finds():
    with pytest.raises(StrategyError, match="only by its value, from 2 to 11"):
        simulate("blackjack", strategy("return {'A': 'hit'}[h.dealer]"), sessions=1, engine="loop")


@pytest.mark.parametrize(
    ("game", "missed", "found"),
    [("blackjack", "{'win'}", "{'push'}"), ("baccarat", "{'B'}", "{'banker'}")],
)
def test_an_outcome_of_cards_under_another_name_is_refused(game, missed, found):
    Pitfalls(strategy(update=f"self.hot = result.outcome in {found}"), load_game(game))
    with pytest.raises(StrategyError, match="never found; use a tuple or =="):
        Pitfalls(strategy(update=f"self.hot = result.outcome in {missed}"), load_game(game))


def test_a_pocket_among_colours_is_warned_of():
    player = strategy(update="self.hot = result.outcome in {'red'}")
    [warning] = Pitfalls(player, load_game("european-roulette")).caveats()
    assert str(warning).endswith("never found; compare its .colour or .parity")


def test_a_game_of_ones_own_is_judged_by_what_it_shows():
    class Shows(CardGame):
        wagers = spot_wagers = ("hand",)

        def __init__(self, show):
            super().__init__()
            self.show = show

        def play(self, spots):
            card = self.show((yield Draw("dealer")))
            yield Decide(0, Hand((), card, ("stand",)))
            return [Outcome("push")] * spots

        def payoff(self, state, wager, outcome):
            return Payoff(0)

    player = strategy("if h.dealer in {'A'}: return 'stand'")
    Pitfalls(player, Shows(lambda card: card.rank))
    with pytest.raises(StrategyError, match="never found; use a tuple or =="):
        Pitfalls(player, Shows(lambda card: card))
