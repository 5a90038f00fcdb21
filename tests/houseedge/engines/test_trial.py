"""Look-ups that miss by their spelling are refused, each beside its sound neighbours."""

import csv
import textwrap
from functools import cache

import attrs
import pytest

import houseedge
from games import CardGame, Decide, Draw, Game, Hand, Outcome, Payoff
from houseedge import (
    Flat,
    StrategyError,
    Triggered,
    backtest,
    exact,
    replay,
    simulate,
    simulate_casino,
)

SOURCE = """
from collections import Counter, defaultdict
from functools import cache
from houseedge import Bet, Strategy
STRONG, BOTH, TAGS = {{"T", "A"}}, {{1, 11}}, defaultdict(int, A=-1)
CHART = {{16: {{2: "hit", "A": "stand"}}}}
PLAYS, RIGHT = {{(16, "A"): "stand", (12, 2): "hit"}}, {{("A", 1, 6): "hit"}}
COLOURS, HOT, LISTED = {{"red", "black"}}, {{1, 2}}, ["red", "black"]
GROUPS, STAKES, SPLITS = {{"low": {{1, 2}}}}, {{1: 5, 2: 6}}, {{"17-20": 2}}
CALLS = []
def strong(card): return card in STRONG
def first(things): return next(iter(things))
@cache
def is_hot(pocket): return pocket in HOT
class S(Strategy):
    def __init__(self):
        self.stake, self.losses, self.seen, self.counts = 1, 0, set(), Counter()
    def bet(self, view):
        self.stake += bool(self.on_view(view))
        return Bet({on!r} or view.game.usual_wager, self.stake)
    def update(self, result):
        self.stake = 2 if self.on_result(result, result.outcome) else 1
        self.losses = self.losses + 1 if result.lost else 0
    def act(self, h, view):
        return "stand" if self.on_hand(h, view) and "stand" in h.allowed else None
    def on_view(self, view):
{view}
    def on_result(self, result, o):
{result}
    def on_hand(self, h, view):
{hand}
"""
WHEEL = "european-roulette"


def strategy(on=None, **tests):
    """Each test is some lines, of which the last is the condition."""
    bodies = {}
    for name in ("view", "result", "hand"):
        *lines, last = tests.get(name, "False").split("\n")
        bodies[name] = textwrap.indent("\n".join([*lines, f"return {last}"]), " " * 8)
    exec(SOURCE.format(on=on, **bodies), space := {"__name__": "mine"})
    return space["S"]()


def run(game, player, **options):

    return simulate(game, player, sessions=1, seed=1, engine="loop", bankroll=5000, **options)


@pytest.mark.parametrize(
    "test",
    [
        "h.dealer in {'A'}",
        "h.dealer not in {1, 10}",
        "up = h.dealer\nup in STRONG",
        "strong(h.dealer)",
        "h.pair in {'A', 8}",
        "any(card in {'A'} for card in h.cards)",
        "h.cards[0] in STRONG",
        "'A' in set(h.cards)",
        "set(h.cards) & {'A'}",
        "Counter(h.cards)['A']",
        "TAGS[h.dealer]",
        "dict(CHART[16]).get(h.dealer)",
        "PLAYS.get((h.total, h.dealer))",
        "h.total == '16'",
        "{'Double'} <= set(h.allowed)",
    ],
)
def test_a_hand_under_another_spelling_is_refused(test):
    with pytest.raises(StrategyError, match=r"never (found|equals); write (1\d|'double'|'hand')"):
        run("blackjack", strategy(hand=test))


@pytest.mark.parametrize(
    "test",
    [
        "h.dealer in {10, 11}",
        "h.dealer in BOTH and h.dealer in {10, 11}",
        "h.dealer in ('T', 'A') or h.dealer in ['A']",
        "up = 'A' if h.dealer == 11 else h.dealer\nCHART[16].get(up)",
        "CHART[16]['A'] if h.dealer == 11 else CHART[16].get(h.dealer)",
        "h.dealer != 11 and h.dealer in {1, 2, 3}",
        "h.dealer in {1, 2} or h.dealer > 10",
        "str(h.dealer) in {'2', '3'}",
        "RIGHT.get(('A', view.true_count, h.dealer))",
        "view.true_count in {1, 2} or 'split' in set(h.allowed)",
        "11 in set(h.cards)",
        "dict([(2, 1), (3, 1)]).get(h.dealer)",
    ],
)
def test_one_that_is_found_is_let_be(test):
    assert run("blackjack", strategy(hand=test)).warnings is not None


@pytest.mark.parametrize(
    ("game", "on", "test", "fix"),
    [
        (WHEEL, None, "o in {1, 2, 3}", "compare its .number"),
        (WHEEL, None, "o in set(range(13, 25))", "compare its .number"),
        (WHEEL, None, "is_hot(o)", "compare its .number"),
        (WHEEL, None, "o in GROUPS['low']", "compare its .number"),
        (WHEEL, None, "STAKES.get(o)", "compare its .number"),
        (WHEEL, None, "o.name in HOT", "write '[12]'"),
        (WHEEL, None, "o in {'red'}", "compare its .colour"),
        (WHEEL, None, "o.colour in {'Red'}", "write 'red'"),
        (WHEEL, None, "o.number in {'17'}", "write 17"),
        (WHEEL, None, "self.counts[o] += 1\nself.counts[17]", "compare its .number"),
        (WHEEL, None, "was = o in self.seen\nself.seen.add(o.number)\nwas", "its .number"),
        (WHEEL, None, "self.losses > 9 and o in {4}", "compare its .number"),
        (WHEEL, "17-20", "{b.wager for b in result.bets} & {'17-20'}", "write 'split-17-20'"),
        (WHEEL, "17-20", "result.bets[0].wager in {'20/17', 'odd'}", "write 'split-17-20'"),
        (WHEEL, "17-20", "SPLITS.get(result.bets[0].wager)", "write 'split-17-20'"),
        (WHEEL, "dozen-2", "{'Dozen 2': 1}.pop(result.bets[0].wager, 0)", "write 'dozen-2'"),
        ("american-roulette", None, "o.number == '00'", "use .name"),
        ("craps", "field", "o in {7, 11}", "compare its .total"),
        ("craps", "field", "o.faces == (4, 3)", r"write \(3, 4\)"),
        ("craps", "field", "o.faces in {(6, 1)}", r"write \(1, 6\)"),
        ("blackjack", None, "o in {'win'}", "use == or a tuple"),
        ("baccarat", None, "o in {'B'}", "use == or a tuple"),
        ("baccarat", None, "{'P': 1}.get(o.winner)", "write 'player'"),
        ("powerball", None, "o.name in {'Nothing'}", "'nothing'"),
        (WHEEL, None, "o == 'win'", "test result.won"),
        ("sic-bo", "small", "o == 'small'", "that is a wager"),
        ("baccarat", None, "o.name == 'Player'", "leave out .name: write 'player'"),
        ("blackjack", None, "o.name in {'Win'}", "leave out .name: write 'win'"),
        ("three-reel-slot", None, "o in {0}", "compare its .win"),
    ],
)
def test_a_result_under_another_spelling_is_refused(game, on, test, fix):
    with pytest.raises(StrategyError, match=f"never (found|equals); .*{fix}.*line"):
        run(game, strategy(on, result=test))


@pytest.mark.parametrize(
    ("game", "on", "test"),
    [
        (WHEEL, None, "o.colour in COLOURS and o.number in HOT and o in {'1', '2'}"),
        (WHEEL, None, "o in {str(n) for n in HOT} or is_hot(o.number)"),
        (WHEEL, None, "was = o in self.seen\nself.seen.add(o)\nwas"),
        (WHEEL, None, "self.counts[o.number] += 1\nself.counts[17]"),
        (WHEEL, None, "o in HOT or o.number in HOT"),
        (WHEEL, None, "o.dozen in STAKES"),
        (WHEEL, "17-20", "result.bets[0].wager in {'17-20', 'split-17-20', 'no such wager'}"),
        (WHEEL, "17-20", "result.bets[0].wager in list(SPLITS)"),
        ("american-roulette", None, "o.number in ('00', 0)"),
        ("merry-seven", None, "o.faces == (4, 3) or o in {'4+3'}"),
        ("blackjack", None, "o in {'push'}"),
        ("baccarat", None, "o in {'banker'}"),
    ],
)
def test_sound_uses_of_a_result_are_let_be(game, on, test):
    assert not any("set" in each for each in run(game, strategy(on, result=test)).warnings)


def test_standing_bets_and_the_point():
    for test in ("set(view.bets) & {'Place 6'}", "view.state == '6'", "view.state in {'6'}"):
        with pytest.raises(StrategyError, match=r"write ('place-6'|6)"):
            run("craps", strategy("place-6", view=test))
    run("craps", strategy("place-6", view="view.bets.keys() & {'Place 6'} or view.state in {6}"))


def test_a_word_for_the_point_s_being_off_or_on():
    for test in ("view.state == 'off'", "view.state in {'come-out'}", "view.state == 'on'"):
        with pytest.raises(StrategyError, match="None when the point is off"):
            run("craps", strategy("field", view=test))
    for test in (
        "(view.state or 'off') == 'off'",
        "(view.state or 'off') in {'off'} and view.state is None",
        "('off' if view.state is None else view.state) == 'off'",
    ):
        run("craps", strategy("field", view=test))


@pytest.mark.parametrize("test", ["result == 'win'", "result == False", "result != True"])
def test_a_result_is_no_word_and_no_truth_value(test):
    with pytest.raises(StrategyError, match=r"a Result never equals .*; test result\.won"):
        run(WHEEL, strategy(result=test))


def test_the_ranks_of_the_cards_seen():
    counts = "sum(TAGS.get(rank, 0) * n for rank, n in view.seen.items()) < -1"
    run("blackjack", strategy(view=counts), rounds=30)
    with pytest.raises(StrategyError, match=r"never found; write '[12]'"):
        run("blackjack", strategy(view=counts.replace("TAGS", "{2: -1}")), rounds=30)


def test_the_trial_leaves_no_trace(capsys):
    player = strategy(result="CALLS.append(o)\nprint('x')\nis_hot(o.number)")
    run(WHEEL, player, rounds=3)
    space = type(player).bet.__globals__
    assert (len(space["CALLS"]), capsys.readouterr().out) == (3, "x\n" * 3)
    assert space["is_hot"].cache_info().currsize <= 3


def test_a_cached_chart_is_not_worked_out_again_for_each_session_of_the_trial(monkeypatch):
    made = []
    monkeypatch.setattr("houseedge.made_a_chart", lambda: made.append(1), raising=False)

    @cache
    def chart():
        houseedge.made_a_chart()
        return 1, 2

    class Charted(Flat):
        def update(self, result):
            self.hot = result.outcome.number in chart()

    run(WHEEL, Charted(), rounds=3)
    assert 1 < len(made) < 6


def test_a_closure_is_put_back_after_the_trial():
    calls = 0

    class Counting(Flat):
        def update(self, result):
            nonlocal calls
            calls += 1
            self.hot = result.outcome in {1, 2}

    with pytest.raises(StrategyError, match=r"never found; compare its \.number"):
        run(WHEEL, Counting())
    assert calls == 0


def test_one_that_writes_files_is_tried_and_leaves_them_alone(tmp_path):
    (log := tmp_path / "log.csv").write_text("kept")
    (other := tmp_path / "other").touch()

    class Writes(Flat):
        def bet(self, view):
            if view.round == 3:
                other.unlink()
            return super().bet(view)

        def update(self, result):
            with open(log, "w") as file:
                csv.writer(file).writerow([result.net])
            self.hot = result.outcome in {1, 2}

    with pytest.raises(StrategyError, match=r"never found; compare its \.number"):
        run(WHEEL, Writes())
    assert (log.read_text(), other.exists()) == ("kept", True)


def test_the_trial_takes_nothing_from_a_global_iterator():
    player = strategy(result="CALLS.append(next(NUMBERS))\nFalse")
    (space := type(player).bet.__globals__)["NUMBERS"] = iter(range(10**9))
    run(WHEEL, player, rounds=3)
    assert space["CALLS"] == [0, 1, 2]


def test_chance_is_not_taken_for_an_answer_to_a_guarded_look_up():
    test = "import secrets\nself.draw = secrets.randbits(64)\no in HOT or o.number in HOT"
    run(WHEEL, strategy(result=test), rounds=3)


def test_every_way_of_playing_refuses_it(tmp_path):
    player, log = strategy(result="o in {1, 2, 3}"), tmp_path / "log.jsonl"
    simulate(WHEEL, sessions=1, rounds=2, log=log)

    def with_its_own_class(casino):
        class Own(type(player)):
            pass

        casino.open_table(WHEEL).seat(Own(), rounds=2)

    for play in [
        lambda: simulate(WHEEL, player, sessions=2, engine="agents"),
        lambda: simulate(WHEEL, player, sessions=2, engine="table"),
        lambda: exact(WHEEL, player, rounds=2),
        lambda: simulate_casino(lambda c: c.open_table(WHEEL).seat(player), sessions=1),
        lambda: simulate_casino(with_its_own_class, sessions=1),
        lambda: backtest([5, 6], WHEEL, player, sessions=0),
        lambda: replay(log).play(player),
        lambda: run(WHEEL, Triggered(Flat, lambda pocket: pocket in {1, 2}, times=1)),
    ]:
        with pytest.raises(StrategyError, match=r"never found; compare its \.number"):
            play()


@attrs.frozen(eq=False)
class Weather(Outcome):
    sky: str


class Forecast(Game):
    wagers, start = ("sun",), "spring"

    def outcomes(self, state):
        skies = {"sun": "clear", "rain": "grey", "a": "x", "A": "X"}
        return {Weather(name, sky): 1 for name, sky in skies.items()}

    def payoff(self, state, wager, outcome):
        return Payoff(3 if outcome == "sun" else -1)


def test_a_game_of_ones_own():
    for test in ("o == 'Sun'", "o.name == 'R'", "o.sky == 'Grey'", "o.sky in {'CLEAR'}"):
        with pytest.raises(StrategyError, match=r"write '(sun|rain|grey|clear)'"):
            run(Forecast(), strategy(result=test))
    with pytest.raises(StrategyError, match="write 'spring'"):
        run(Forecast(), strategy(view="view.state == 'Spring'"))
    run(Forecast(), strategy(result="o == 'A' or o.sky in {'x'} or o == 'snow' or o.sky == ''"))


def test_a_card_game_of_ones_own_is_judged_by_what_it_shows():
    class Shows(CardGame):
        wagers = spot_wagers = ("hand",)

        def __init__(self, show):
            super().__init__()
            self.show = show

        def play(self, spots):
            card = self.show((yield Draw("dealer")))
            yield Decide(0, Hand((), card, ("wait", "stand")))
            return [Outcome("push")] * spots

        def payoff(self, state, wager, outcome):
            return Payoff(0)

    run(Shows(lambda card: card.rank), strategy(hand="h.dealer in {'A'}"))
    with pytest.raises(StrategyError, match="never found; use == or a tuple"):
        run(Shows(lambda card: card), strategy(hand="h.dealer in {'A'}"))
    with pytest.raises(StrategyError, match="write 'wait'"):
        run(Shows(lambda card: card), strategy(hand="'Wait' in h.allowed"))


def test_bets_that_follow_the_order_of_a_set_of_text_are_refused():
    with pytest.raises(StrategyError, match=r"order of a set of text.*sorted"):
        run(WHEEL, strategy(view="first(COLOURS) == 'red'"), rounds=3)


@pytest.mark.slow
def test_going_through_a_set_of_text_is_sound_if_its_order_plays_no_part():
    run(WHEEL, strategy(view="for colour in COLOURS: self.counts[colour] += 1\nFalse"), rounds=3)
