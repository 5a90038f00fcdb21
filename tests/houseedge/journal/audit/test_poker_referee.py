"""The audit of poker. Its ranker is held to published counts, and then to the game's own."""

from collections import Counter
from itertools import combinations, combinations_with_replacement
from math import comb, prod
from random import Random

import pytest

from games.description import describe, fits
from games.errors import InputError
from houseedge import Bet, Strategy, load_game, query, replay, simulate, simulate_casino
from houseedge.journal.audit.cards import CardRules
from houseedge.journal.audit.referees.poker_hands import HEIGHTS, shapes
from houseedge.logs.outcome_fields import rebuilt_game
from tests.support.logs import altered, assert_bad_line, find, forge, read
from tests.support.poker import DRAW, FILES, STUD, small
from tests.support.tables import already_tried


def test_the_ranker_gives_the_published_counts_of_five_card_hands():
    counts = Counter()
    for ranks in combinations_with_replacement(HEIGHTS, 5):
        ways = prod(comb(4, each) for each in Counter(ranks).values())
        flushes = 4 * (len(set(ranks)) == 5)
        for suits, hands in (("shdcs", ways - flushes), ("sssss", flushes)):
            counts[shapes([*map(str.__add__, ranks, suits)], 5)[0][0]] += hands
    published = [36 + 4, 624, 3744, 5108, 10200, 54912, 123552, 1098240, 1302540]
    assert sorted((+counts).values()) == published
    assert (counts["full house"], counts["flush"], counts["straight"]) == (3744, 5108, 10200)


def test_the_ranker_gives_the_published_counts_of_three_card_hands():
    deck = [rank + suit for rank in HEIGHTS for suit in "shdc"]
    counts = Counter(shapes(hand, 3)[0][0] for hand in combinations(deck, 3))
    names = "straight flush, three of a kind, straight, flush, pair, high card".split(", ")
    assert [counts[name] for name in names] == [48, 52, 720, 1096, 3744, 16440]


@pytest.mark.parametrize("name", DRAW)
def test_the_referee_and_the_game_give_a_hand_the_same_line(name):
    game, luck = load_game(FILES[name]), Random(name)
    referee, rules = CardRules(describe(game)).referee, game.rules
    wilds = [card for card in game._deck if rules.ranking.is_wild(card)]
    for _ in range(300):  # from few ranks or one suit, or else good hands would be too rare
        low, suits = luck.randrange(14), luck.choice(["s", "shdc"])
        near = [c for c in game._deck if (c.number - low) % 13 < 9 - len(suits) * 1.5]
        cards = luck.sample(sorted({*wilds, *(c for c in near if c.suit in suits)}, key=str), 5)
        assert (
            referee.total(list(map(str, cards)), False) == rules.results[rules.line_of(cards)].hand
        )


@pytest.mark.parametrize("name", [*STUD, *DRAW])
def test_the_header_builds_the_same_game_again(name):
    game = load_game(FILES[name])
    rebuilt = rebuilt_game(described := describe(game))
    assert (rebuilt.rules, rebuilt.settings) == (game.rules, game.settings)
    assert fits(rebuilt, described)


class AtRandom(Strategy):
    def bet(self, view):
        wagers = view.game.wagers
        return [Bet(w, 1.01) for w in view.rng.sample(wagers, view.rng.randint(1, len(wagers)))]

    def act(self, hand, view):
        return view.rng.choice(hand.allowed)


@pytest.mark.parametrize("name", [*STUD, "deuces-wild", "joker"])
def test_any_play_at_a_shared_table_passes_in_full(name, tmp_path):
    def model(casino):
        table = casino.open_table(small(name, ranks=7, suits=3))
        for player in ("ann", "bob"):
            table.seat(AtRandom, name=player, rounds=20, bankroll=25)

    simulate_casino(model, sessions=1, seed=1, log=tmp_path / "log.jsonl")
    found = replay(tmp_path / "log.jsonl")
    assert (found.ok, found.fully_audited) == (True, True), found.problem
    with already_tried():
        assert found.play(AtRandom, player="bob").mean_net == found.players["bob"].mean_net


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    path = tmp_path_factory.mktemp("poker") / "log.jsonl"
    options = {"sessions": 2, "rounds": 6, "seed": 1, "bank": 10**6, "log": path}
    simulate(small("ultimate-holdem"), "martingale", **options)
    return read(path)


@pytest.mark.parametrize(
    ("event", "which", "change", "words"),
    [
        ("card", {}, {"card": "2s"}, "a card"),
        ("card", {"face_down": True}, {"face_down": False}, "face down"),
        ("card", {"to": "common"}, {"to": "dealer"}, "a card for the common"),
        ("action", {"action": "post"}, {"stake": 0}, "to add"),
        ("action", {"action": "post"}, {"action": "decline", "stake": 0}, "can cover"),
        ("action", {"action": "check"}, {"action": "fold"}, "check or"),
        ("roll", {}, {"outcome": "win 500, royal flush"}, "of these cards"),
        ("settlement", {}, {"net": 7}, "net"),
    ],
)
def test_a_forged_line_is_found(records, tmp_path, event, which, change, words):
    index = find(records, event, **which)
    path = forge(tmp_path / "forged.jsonl", altered(records, index, **change))
    assert_bad_line(path, index + 1, words)


def test_a_what_if_plays_the_logged_game(records, tmp_path):
    found = replay(forge(tmp_path / "log.jsonl", records))
    again = simulate(small("ultimate-holdem"), "paroli", sessions=2, rounds=6, seed=1)
    assert found.play("paroli").mean_net == again.mean_net


@pytest.mark.parametrize(
    "change",
    [
        {"stud": {"hand": 5, "order": ["pair"], "hidden": 2, "cover": 2}},
        {"hands": {}},
        {"stages": []},
        {"bets": {}},
        {"bets": {"ante": {"pays": 1000, "opening": 1}}},
        {"deck": {"ranks": 14, "suits": 4, "joker": False}},
    ],
)
def test_rules_that_no_file_could_give_are_refused(change):
    described = describe(load_game("ultimate-holdem"))
    with pytest.raises(InputError):
        CardRules(described | {"poker": described["poker"] | change})


def test_a_query_sees_the_fields_of_a_result(tmp_path):
    log = tmp_path / "run.jsonl"
    run = simulate(small("three-card-poker"), "flat", rounds=20, sessions=1, seed=1, log=log)
    rows = query(log, "SELECT outcome, odds, hand, folded FROM rolls").rows
    assert sum(row[1] for row in rows) == run.mean_net
    for name, _, hand, folded in rows:
        assert (hand, folded) == (name.partition(", ")[2], name.startswith("fold"))
