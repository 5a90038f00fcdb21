"""The solvers against plain recursion over every deal, and against published values."""

import random
from collections import Counter
from fractions import Fraction as F
from functools import cache
from itertools import combinations

import pytest

from games.poker.game import TooLargeToSolve
from games.poker.stud import Showdown
from houseedge import Flat, advise, load_game, odds, simulate
from houseedge.families.poker import cache as disk, layout, pricing, stud_passes, stud_solver
from houseedge.inputs.game_files import SHIPPED
from tests.support.poker import game_file, small

FOLD = "actions.fold = { folds = true }"
INVENTED = {
    "own-cards-in-stages": f"""
        deck = {{ ranks = 4, suits = 2 }}
        stud = {{ hand = 3, hidden = 1, qualifies = "A-Q" }}
        bets.ante = {{ unqualified = "wins", bonus = {{ flush = "1/3" }} }}
        [[stages]]
        player = 2
        dealer = 1
        {FOLD}
        actions.call = {{ stakes = 1 }}
        actions.shove = {{ stakes = 3, last = true }}
        [[stages]]
        player = 1
        dealer = 1
        {FOLD}
        actions.call = {{ stakes = 1 }}""",
    "everything-at-once": f"""
        deck = {{ ranks = 3, suits = 3 }}
        bets.ante = {{ pays = {{ flush = 2, "pair of kings" = 1.5 }} }}
        bets.blind = {{ opening = 1, pays = {{ trips = 4 }}, otherwise = 0 }}
        [stud]
        hand = 3
        hidden = 1
        order = ["straight flush", "trips", "flush", "pair", "straight", "high card"]
        [[stages]]
        player = 1
        common = 1
        actions.check = {{}}
        actions.bet = {{ stakes = 2, on = "ante" }}
        [[stages]]
        player = 1
        dealer = 1
        [[stages]]
        common = 1
        {FOLD}
        actions.call = {{ stakes = 1, on = "blind" }}""",
    "no-dealer": f"""
        deck = {{ ranks = 5, suits = 2 }}
        stud = {{ hand = 4 }}
        bets.ante = {{ pays = {{ "straight flush" = 9, straight = 1, "two pairs" = 0 }} }}
        [[stages]]
        player = 2
        actions.check = {{}}
        actions.bet = {{ stakes = 2 }}
        [[stages]]
        player = 1
        common = 1
        {FOLD}
        actions.call = {{ stakes = 1 }}
        [[stages]]
        common = 1""",
}


def stud_game(name):
    if name in INVENTED:
        return load_game(game_file(INVENTED[name]))
    return small(name, *{"caribbean-stud": (11, 1), "ultimate-holdem": (3, 3)}.get(name, (4, 2)))


def mean(ways):
    return sum(F(result.odds) * n for result, n in ways.items()) / sum(ways.values())


def shares(ways):
    total = sum(ways.values())
    return {result: F(n, total) for result, n in ways.items()}


def recursion(game, spare=None, act=None):
    """The ways to each result, and a function that gives them for each action of a position."""
    rules = game.rules
    best = cache(lambda cards: rules.ranking.best(list(cards)))
    result = cache(rules.result)

    def more(seen, part, count):
        for new in combinations(set(rules.deck).difference(*seen), count):
            yield tuple(cards | {*new} if n == part else cards for n, cards in enumerate(seen))

    @cache
    def deal(stage, betting, seen, spare):
        ways = Counter()
        if stage == len(rules.stages):
            own = best(seen[0] | seen[1])
            for _, common, dealer in more(seen, 2, rules.hidden):
                showdown = rules.showdown(own, best(common | dealer)) if dealer else Showdown.HIGHER
                ways[result(betting, rules.band_of(own), showdown)] += 1
            return ways
        deals = [seen]
        for part, count in enumerate(rules.stages[stage].cards):
            deals = [each for before in deals for each in more(before, part, count)]
        for each in deals:
            ways.update(deal(stage + 1, choose(stage, betting, each, spare), each, spare))
        return ways

    def values(stage, betting, seen):
        actions = rules.stages[stage].actions
        return {a: value(stage + 1, betting.after(a), seen) for a in actions}

    value = cache(lambda stage, betting, seen: mean(deal(stage, betting, seen, "best")))

    def choose(stage, betting, seen, spare):
        if betting.over or not rules.stages[stage].actions:
            return betting
        found = values(stage, betting, seen)
        if act and spare != "best":
            hand = game.hand_of(stage, rules.bettings[stage].index(betting), *map(list, seen))
            if name := act(hand, None):
                return betting.after(next(a for a in found if a.name == name))
        if isinstance(spare, int):
            # A bet must leave enough to see the showdown.
            later = [
                [a.stakes for a in s.actions if not a.folds] for s in rules.stages[stage + 1 :]
            ]
            room, rest = spare + 1 - sum(betting.stakes), sum(min(s, default=0) for s in later)
            found = {
                a: v
                for a, v in found.items()
                if not a.stakes or a.stakes + rest * (not a.last) <= room
            }
        return betting.after(max(found, key=lambda action: (found[action], -action.stakes)))

    start = "best" if spare is None and act is None else spare
    return deal(0, rules.bettings[0][0], (frozenset(),) * 3, start), values


@pytest.mark.parametrize("name", [*INVENTED, "three-card-poker", "ultimate-holdem"])
def test_a_stud_game_is_solved_as_by_recursion(name, monkeypatch):
    game, rng = stud_game(name), random.Random(1)
    ways, values = recursion(game)
    assert shares(game.outcomes()) == shares(ways)
    for kept in (stud_solver._MAX_KEPT, 0):
        monkeypatch.setattr(stud_solver, "_MAX_KEPT", kept)
        cards, seen = rng.sample(game._deck, len(game._deck)), [[], [], []]
        for number, stage in enumerate(game.rules.stages):
            for part, count in zip(seen, stage.cards, strict=True):
                part += [cards.pop() for _ in range(count)]
            for at, betting in enumerate(game.rules.bettings[number]):
                if stage.actions and not betting.over and (kept or number):
                    hand = game.hand_of(number, at, *seen)
                    found = values(number, betting, tuple(map(frozenset, seen)))
                    assert game._best_play.values(hand) == {a.name: v for a, v in found.items()}
                    assert list(hand.ranking) == list(game._best_play.values(hand))


@pytest.mark.parametrize("spare", [1, 2])
def test_a_player_who_is_short_takes_the_best_action_that_can_be_covered(spare):
    game = stud_game("own-cards-in-stages")
    assert shares(game.outcomes(spare)) == shares(recursion(game, spare)[0])


@pytest.mark.parametrize(("name", "ranks"), [("ultimate-holdem", 5), ("everything-at-once", 3)])
def test_a_last_stage_in_blocks_gives_what_it_does_whole(name, ranks, monkeypatch):
    game = stud_game(name) if name in INVENTED else small(name, ranks, 3)
    whole, parts = game._best_play.reached(), layout.Layout(game.rules)
    monkeypatch.setattr(parts, "is_stored", lambda stage: stage < parts.last)
    monkeypatch.setattr(stud_passes, "_SLOTS_IN_A_BLOCK", 5 * parts.width(parts.last))
    monkeypatch.setattr(stud_passes, "_MAX_BLOCKS_KEPT", 2)
    passes = stud_passes.Passes(parts, game._best_play.scores)
    passes.backwards()
    assert all((a == b).all() for a, b in zip(passes.forwards(), whole, strict=True))


def holds(game, cards):
    """For each hold of a dealt hand, the ways to each result."""
    rules, size = game.rules, len(cards)
    rest, hand = set(rules.deck) - {*cards}, game.hand_of(cards)
    result = game.__dict__.setdefault("_tested", cache(lambda c: rules.results[rules.line_of(c)]))
    return {
        hand.hold(held): Counter(
            result(frozenset((*held, *new))) for new in combinations(rest, size - count)
        )
        for count in range(size, -1, -1)
        for held in combinations(cards, count)
    }


def draws(game, choose):
    found = Counter()
    for cards in (hands := list(combinations(game._deck, game.rules.ranking.size))):
        ways = holds(game, cards)
        found.update({r: p / len(hands) for r, p in shares(ways[choose(cards, ways)]).items()})
    return found


THREE_CARD_DRAW = """
    deck = { ranks = 4, suits = 2, joker = true, wild = "J" }
    draw_poker = { hand = 3 }
    [pays]
    "straight flush" = 2.5
    "three aces" = 4
    "natural straight" = { pays = 3, hand = "straight", wilds = 0 }
    "kings with a queen" = { pays = 1, hand = "pair", ranks = "K", kickers = "Q" }"""


def test_a_draw_game_is_solved_as_by_trying_every_draw():
    game = load_game(game_file(THREE_CARD_DRAW))

    def checked(cards, ways):
        hand, values = game.hand_of(cards), {hold: mean(each) for hold, each in ways.items()}
        assert game._best_play.values(hand) == values
        best, first = game.usual_action(hand), max(values, key=values.get)
        assert (values[best], len(best)) == (values[first], len(first))
        return best

    assert shares(game.outcomes()) == draws(game, checked)


class ByRank(Flat):
    def act(self, hand, view):
        return hand.allowed[-1] if hand.rank >= "pair" else None


class ByCards(Flat):
    def act(self, hand, view):
        return hand.allowed[sum(card.number for card in hand.cards + hand.dealer) % 2]


class BySuit(Flat):
    def act(self, hand, view):
        return hand.allowed[-1 if "As" in hand.cards + hand.common else 1]


@pytest.mark.parametrize("rule", [ByRank, ByCards, BySuit])
@pytest.mark.parametrize("name", ["own-cards-in-stages", "no-dealer", "draw"])
def test_a_rule_is_priced_as_by_playing_it_on_every_deal(name, rule, monkeypatch):
    monkeypatch.setattr(pricing, "MOST_UNMERGED", 0)
    if name == "draw":
        game, act = load_game(game_file(THREE_CARD_DRAW)), rule().act
        ways = draws(
            game, lambda c, _: act(hand := game.hand_of(c), None) or game.usual_action(hand)
        )
    else:
        ways = recursion(game := stud_game(name), act=rule().act)[0]
    figures = odds(game, strategy=rule)[game.usual_wager]
    assert {each.name: each.probability for each in figures.results} == {
        result.name: chance for result, chance in shares(ways).items()
    }
    cost = figures.house_edge - figures.house_edge_best
    assert sum(each.cost for each in figures.mistakes) == pytest.approx(float(cost))
    assert cost > 0


@pytest.mark.parametrize("suit", "shdc")
def test_a_rule_that_errs_on_one_hand_alone_is_charged_for_that_hand(suit, monkeypatch):
    monkeypatch.setattr(pricing, "MOST_UNMERGED", 0)

    class FoldsOneHand(Flat):
        def act(self, hand, view):
            return "fold" if set(map(str, hand.cards)) == {r + suit for r in "AKQ"} else None

    [mistake] = odds("three-card-poker", strategy=FoldsOneHand)["ante"].mistakes
    assert mistake.probability == pytest.approx(1 / 22100)


@pytest.mark.slow
def test_a_rule_that_errs_on_one_hand_of_video_poker_is_charged_for_that_hand():
    class DropsOneRoyal(Flat):
        def act(self, hand, view):
            if hand.cards[0].suit == "s" and hand.rank == "royal flush":
                return "hold-none"

    figures = odds("video-poker", strategy=DropsOneRoyal)["hand"]
    [mistake] = figures.mistakes
    assert mistake.probability == pytest.approx(1 / 2598960)
    assert 799 < (figures.house_edge - figures.house_edge_best) * 2598960 < 800


def test_the_published_values_of_the_small_games():
    sheet = odds("three-card-poker")
    ante = sheet["ante"]
    assert (ante.house_edge, round(ante.sd, 5)) == (F(13733780, 407170400), 1.63925)
    assert ante.play == {"deal": "raise on Q-6-4 or better; otherwise fold"}
    assert ante.actions["deal"]["raise"] == F(14900, 22100)
    assert ante.element_of_risk == ante.house_edge / (1 + F(14900, 22100))
    assert sheet["pair-plus"].house_edge == F(512, 22100)
    ride = odds("let-it-ride")["hand"]
    assert (ride.house_edge, round(ride.sd, 5)) == (F(1822224, 51979200), 5.15807)
    assert ride.actions["deal"]["ride"] == F(1608, 22100)
    stud = odds("mississippi-stud")["ante"]
    assert stud.house_edge == F(7664112, 155937600)
    assert round(float(stud.mean_staked), 6) == 3.483568


@pytest.mark.slow
def test_the_published_return_of_video_poker():
    figures = odds("video-poker", rule={"variant": "deuces-wild"})["hand"]
    assert round(float(figures.return_to_player), 10) == 1.0076196120


def test_a_solution_is_read_from_disk_unless_it_is_stale_or_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("HOUSEEDGE_CACHE", str(tmp_path))
    solves, backwards = [], stud_passes.Passes.backwards
    monkeypatch.setattr(stud_passes.Passes, "backwards", lambda p: solves.append(backwards(p)))

    def solved(**rule):
        solves.clear()
        game = small("three-card-poker", rule=rule)
        return stud_solver.StudSolution(game.rules, "").outcomes(None), len(solves)

    answer, _ = solved()
    [path] = tmp_path.iterdir()
    assert solved() == (answer, 0)
    whole = path.read_bytes()
    for damaged in (b"", whole[:-1], whole[:50] + bytes([whole[50] ^ 1]) + whole[51:]):
        path.write_bytes(damaged)
        assert [solved(), solved()] == [(answer, 1), (answer, 0)]
    assert solved(bonus_straight=2) != (answer, 0)
    monkeypatch.setattr(disk, "source_digest", lambda _: "a later version")
    assert solved() == (answer, 1)
    monkeypatch.setenv("HOUSEEDGE_CACHE", str(path / "no folder"))
    assert solved() == (answer, 1)


@pytest.mark.parametrize("change", [("player = 2", "player = 4"), ("common = 2", "common = 4")])
def test_a_game_too_large_to_solve_is_refused_and_can_be_played_by_a_rule(change):
    game = load_game(game_file(SHIPPED["casino-holdem"].read_text("utf-8").replace(*change)))
    for ask in (
        odds,
        simulate,
        lambda game: advise(
            "As Ks Qs Js"[: 3 * game.rules.stages[0].player], common="2c 3c 4c", game=game
        ),
    ):
        with pytest.raises(Exception, match=r"too many positions to solve.*choice$") as refused:
            ask(game)
        assert TooLargeToSolve in (refused.type, type(refused.value.__cause__))
    assert simulate(game, ByCards, sessions=2, rounds=5, seed=1).mean_rounds == 5
