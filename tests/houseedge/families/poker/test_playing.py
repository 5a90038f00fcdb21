"""Poker on every engine, at a shared table, on a floor and at the console."""

import io
from collections import Counter
from itertools import combinations, permutations

import pytest

from agents.dealing import HandView, ask_to_decide, play_round
from agents.events import Action
from agents.shoe import StackedShoe
from agents.strategies import BUILT_IN, Flat
from agents.view import TableContext
from games.cards.deck import read_cards
from games.errors import InputError
from houseedge import (
    Bet,
    Casino,
    Strategy,
    exact,
    load_game,
    query,
    replay,
    simulate,
    simulate_casino,
    simulate_floor,
)
from houseedge.casino.one_table import play_table
from houseedge.floor.theoretical import FINE, ExpectedWins
from houseedge.inputs.setups import read_setup
from houseedge.play import play
from tests.support.compiled_ways import by_loop, by_traces, no_second_check  # noqa: F401
from tests.support.poker import STUD, small, small_file
from tests.support.tables import already_tried, assert_share, of_kind

NAMES = [*STUD, "double-double-bonus", "deuces-wild", "joker"]


class Noting(Strategy):
    """Bets on everything, often more than it can raise, and sums all that it is shown."""

    check = losses = 0

    def bet(self, view):
        self.check = (self.check * 31 + view.balance + view.cards_left) % 1_000_003
        return [Bet(wager, 1 + self.losses) for wager in view.game.wagers]

    def update(self, result):
        shown = (result.outcome == "fold") + 2 * (result.outcome == "win") + 4 * result.shuffled
        self.check = (self.check * 31 + result.net + shown) % 1_000_003
        self.losses = min(self.losses + 1, 4) if result.lost else 0


def sessions_at(game, strategy=Noting, **options):
    return read_setup(game, strategy, {"rounds": 12, "bankroll": 11, "chip": 1} | options)


@pytest.mark.parametrize("name", NAMES)
def test_the_three_engines_play_the_same_sessions(name):
    setup = sessions_at(small(name))
    played = by_loop(setup, 12, ("check",))
    assert by_traces(setup, 12, ("check",), most_instructions=0) == played
    assert [play_table([setup], 1, n)[0].net for n in range(3)] == played[0][0][:3]


@pytest.mark.parametrize("name", ["ultimate-holdem", "caribbean-stud"])
def test_counting_the_dealers_hands_gives_the_play_that_the_solver_stored(name, monkeypatch):
    setup = sessions_at(small(name), bankroll=9)
    solution = setup.game._best_play
    monkeypatch.setitem(vars(solution), "orders", [*solution.orders[:-1], None])
    assert by_traces(setup, 30, most_instructions=0) == by_loop(setup, 30)


@pytest.mark.parametrize("system", sorted(BUILT_IN))
def test_every_betting_system_is_compiled(system):
    kind = BUILT_IN[system]
    if kind.__doc__.startswith(("Craps", "Blackjack")) or system in ("capped", "combined"):
        return
    options = {"rounds": 6, "bankroll": 20, "stop_win": 30, "seed": 1, "sessions": 4}
    options["param"] = {"triggered": {"of": "flat"}, "bold-play": {"goal": 50}}.get(system)
    with already_tried():
        runs = [
            simulate(small("let-it-ride"), system, engine=e, **options) for e in ("loop", "table")
        ]
    assert runs[0].mean_net == runs[1].mean_net


def test_a_strategy_with_its_own_act_is_played_by_loop_and_solves_nothing(monkeypatch):
    class Folds(Strategy):
        def bet(self, view):
            return Bet("ante", 1)

        def act(self, hand, view):
            return hand.allowed[0]

    monkeypatch.delattr("houseedge.families.poker.stud_solver.solution_of")
    with pytest.raises(InputError, match="plays its own hands"):
        simulate("ultimate-holdem", Folds, engine="table", sessions=1, rounds=2)
    with already_tried():
        assert simulate("ultimate-holdem", Folds, sessions=1, rounds=2).mean_net == -4


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("mississippi-stud", {"bankroll": 5}),
        ("ultimate-holdem", {"bankroll": 7}),
        ("let-it-ride", {"bankroll": 8}),
        ("let-it-ride", {"bankroll": 8, "when_short": "restart"}),
        ("caribbean-stud", {"bankroll": 7, "when_short": "stop"}),
        ("three-card-poker", {"bankroll": 4, "on": "pair-plus"}),
    ],
)
def test_exact_agrees_with_play_when_a_raise_cannot_be_covered(name, options):
    game, sessions = small(name), 40_000
    options = options | {"rounds": 3, "chip": 1}
    with already_tried():
        answer = exact(game, "martingale", **options)
        run = simulate(game, "martingale", engine="table", sessions=sessions, seed=1, **options)
    assert answer.is_exact
    assert_share(run.p_ruin, answer.p_ruin, sessions)
    assert_share(run.p_ahead, answer.p_ahead, sessions)
    assert abs(run.mean_net - answer.mean_net) < 4 * answer.sd_net / sessions**0.5


@pytest.mark.parametrize("bankroll", [4, 6, 9, 10])
def test_exact_matches_every_deal_of_a_short_deck(bankroll):
    game, nets = small("mississippi-stud", ranks=3), Counter()
    rules = sessions_at(game, "flat", bankroll=bankroll, rounds=1).rules
    for own in combinations(game._deck, 2):
        for common in permutations([card for card in game._deck if card not in own], 3):
            shoe, spendable = StackedShoe(game, own + common), [bankroll - 1]

            def decide(spot, step, spendable=spendable):
                view = HandView(game, None, {}, 0, 1, rules.chip, None, TableContext())
                action, chips = ask_to_decide(Flat(), view, step, 1, spendable[0])
                spendable[0] -= chips
                return action

            nets[bankroll + play_round(game, shoe, [{"ante": 1}], decide)[1][0].net] += 1
    answer = exact(game, "flat", bankroll=bankroll, rounds=1, chip=1)
    assert answer.distribution == pytest.approx({n: ways / 360 for n, ways in nets.items()})


def test_a_short_player_keeps_enough_to_reach_the_showdown():
    setup, events = sessions_at(small("mississippi-stud"), "flat", bankroll=5, rounds=1), []
    [visit] = play_table([setup], 0, 0, events.append, cards="As Ks Qs Js Ts")
    assert [each.action for each in of_kind(events, Action)] == ["bet-2", "bet-1", "bet-1"]
    assert visit.net == 5 * 500


@pytest.mark.parametrize(("name", "cover"), [*zip(STUD, [2, 3, 4, 3, 3, 3], strict=True)])
def test_a_player_must_have_enough_to_play_a_hand_out(name, cover):
    game, options = small(name), {"chip": 1, "rounds": 1, "sessions": 5, "stake": 10, "seed": 1}
    assert simulate(game, bankroll=11, **options).mean_staked == 11 // cover
    assert simulate(game, bankroll=11, when_short="stop", **options).mean_rounds == 0
    with pytest.raises(InputError, match=f"cannot cover {cover} times the table minimum"):
        simulate(game, bankroll=cover - 1, **options)


def test_the_cover_follows_a_player_to_another_game(tmp_path):
    def model(casino):
        first, second = (
            casino.open_table("coin"),
            casino.open_table(small("let-it-ride"), table_min=1),
        )
        player = first.seat("flat", bankroll=2, stake=0.25, highest_minimum=1, rounds=5)

        def move():
            yield casino.env.timeout(1000)
            assert player.move_to(second)
            yield player.left
            ends.append((player.table is second, player.ending, player.rounds))

        casino.env.process(move())

    ends = []
    simulate_casino(model, sessions=1, seed=1, log=tmp_path / "log.jsonl")
    assert ends[-1] == (True, "ruin", 1)
    assert replay(tmp_path / "log.jsonl").ok


class Spy(Strategy):
    """Writes down all that it can reach without an underscore."""

    def __init__(self, seen):
        self.tell = seen.append

    def bet(self, view):
        return Bet(view.game.usual_wager, 1)

    def act(self, hand, view):
        for shown in (hand, view):
            names = [name for name in dir(shown) if not name.startswith("_") and name != "log"]
            values = {name: getattr(shown, name) for name in names}
            values |= {"rng": view.rng.random(), "seen": dict(view.seen)}
            self.tell({name: repr(v) for name, v in values.items() if not callable(v)})
        return hand.allowed[0]


def spied(game, seat, cards):
    seen, casino = [], Casino(seed=1)
    table = casino.open_table(game, cards=cards)
    for number in range(2):
        table.seat(Spy(seen if number == seat else []), name=f"seat {number}", rounds=1)
    casino.run()
    return seen


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("name", [*STUD, "joker"])
def test_nothing_that_a_strategy_is_shown_depends_on_a_hidden_card(name, seat):
    game, steps = small(name, ranks=7, suits=3), []
    deck, deal = list(game._deck), None
    round = game.play(2)
    try:
        while True:
            step = round.send(deal)
            deal = (
                deck[len(steps)] if hasattr(step, "to") else step.shown.allowed[-bool(step.offer)]
            )
            steps += [step] * hasattr(step, "to")
    except StopIteration:
        pass
    hidden = [n for n, step in enumerate(steps) if step.face_down or step.to == 1 - seat]
    hidden += range(len(steps), len(deck))
    others = list(deck)
    for place, source in zip(hidden, reversed(hidden), strict=True):
        others[place] = deck[source]
    assert spied(game, seat, deck) == spied(game, seat, others) != spied(game, seat, deck[::-1])


def test_given_cards_start_a_new_deck_each_round():
    setup = sessions_at(small("three-card-poker"), "flat")
    assert play_table([setup], 0, 0, cards="As Ks Qs 9s 9h Jh " * 6)[0].net == 6 * 7
    with pytest.raises(InputError, match="As is given twice"):
        play_table([setup], 0, 0, cards="As Ks Qs As 9h Jh")
    with pytest.raises(InputError, match="2s is not in the deck"):
        play_table([setup], 0, 0, cards=read_cards("2s"))


def test_a_side_bet_alone_is_dealt_a_hand_of_its_own():
    casino = Casino(seed=1)
    table = casino.open_table(small("three-card-poker"), cards="As Ks Qs 9s 9h Jh Ah Th Qh")
    ann, bob = (table.seat("flat", name=name, on="pair-plus") for name in ("ann", "bob"))
    casino.run()
    assert (ann.net, bob.net) == (40, 1)


def test_a_floor_deals_several_seats_from_one_deck(tmp_path):
    game, log = small_file("three-card-poker", 6, 2), tmp_path / "floor.jsonl"
    floor = {
        "hours": 1,
        "tables": {"poker": {"game": str(game), "seats": 3}},
        "players": {"guest": {"arrivals": 30, "stay_minutes": 20}},
    }
    simulate_floor(floor, sessions=1, seed=1, log=log)
    found = replay(log)
    assert (found.ok, found.fully_audited) == (True, True)
    deals = [[c for hand in r.hands for c in hand.cards] for r in found.session(0).rounds]
    assert max(map(len, deals)) == 12
    assert all(len(set(deal)) == len(deal) for deal in deals)
    assert not query(log, "select * from rounds where (net > 0) != (outcome like 'win%')").rows
    floor["tables"]["poker"]["seats"] = 4
    with pytest.raises(InputError, match="seats at most 3"):
        simulate_floor(floor, sessions=1)


@pytest.mark.parametrize("wager", ["ante", "pair-plus"])
def test_a_floors_theoretical_win_goes_by_the_wager(wager):
    game = small("three-card-poker")
    weights = game.outcomes()
    net = sum(n * game.payoff(None, wager, each).odds for each, n in weights.items())
    assert ExpectedWins()[game, None, wager, 1] == round(-net * FINE / sum(weights.values()))


@pytest.fixture
def typing(monkeypatch, capsys):
    def run(game, answers, **options):
        monkeypatch.setattr("sys.stdin", io.StringIO(answers.replace("|", "\n") + "\n"))
        play(game, **options)
        return " ".join(capsys.readouterr().out.split())

    return run


def test_the_coach_prices_a_mistake_at_three_card_poker(typing):
    said = typing("three-card-poker", "10|hint|fold|quit", seed=3, coach=True)
    hand = read_cards("7d 7c 6d")
    game = load_game("three-card-poker")
    rules, own = game.rules, game.rules.ranking.best(hand)
    others = list(combinations([card for card in game._deck if card not in hand], 3))
    raised = rules.results[1][rules.band_of(own)]
    net = sum(raised[rules.showdown(own, rules.ranking.best(each))].odds for each in others)
    worth = float(10 * net / len(others))
    assert "Your ante: 7d 7c 6d (pair of sevens) Fold or raise?" in said
    assert f"raise {worth:+.2f}, fold -10.00" in said
    assert f"Raise was best; fold cost {worth + 10:.2f} on average" in said
    assert said.index("Dealer: Jc Td Qc") > said.index("a mistake")


@pytest.mark.parametrize("answer", ["1 3", "31", "hold-13", "{0} {2}", "{2},{0}", "9|1, 3"])
def test_a_hold_is_typed_as_cards_or_as_places(typing, answer):
    game = small("joker")
    dealt = typing(game, "1|all", seed=1).split("Your hand: ")[1].split()[:5]
    said = typing(game, f"1|{answer.format(*dealt)}|quit", seed=1, coach=True)
    assert f"Your discards: {dealt[1]} {dealt[3]} {dealt[4]}" in said
    assert ("is not among your cards" in said) == answer.startswith("9")
    assert "in 1 decision" in said
