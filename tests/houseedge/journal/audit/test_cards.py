import copy
import itertools
import random

import pytest

from agents.player import seat_of
from games.baccarat import Baccarat
from games.cards.deck import DECK
from houseedge import Bet, Croupier, Strategy, compare, replay, simulate, simulate_casino
from houseedge.journal.audit.referees.baccarat import BaccaratReferee
from tests.support import logs
from tests.support.cards import CasinoWar, Scripted, Wild
from tests.support.logs import altered, assert_bad_line, find, forge
from tests.support.small_games import Made, Suited

LIBERAL = {"decks": 1, "penetration": 1, "surrender": "early", "resplit_aces": True}


@pytest.fixture
def log(tmp_path):
    return tmp_path / "a.jsonl"


def shared_table(log, game, rule=None, rounds=25, reserve=None, **table):
    def model(casino):
        casino.open_bank(reserve=reserve)
        opened = casino.open_table(game, rule=rule, **table)
        opened.seat(Wild(5 if game == "baccarat" else 3), name="ann", rounds=rounds)
        opened.seat(Wild(), name="bob", rounds=rounds, bankroll=8)

    runs = simulate_casino(model, sessions=1, seed=5, log=log, overwrite=True)
    return runs, logs.read(log)


def dealt(log, cards, strategy, game="blackjack", rule=None, reserve=None, **visit):
    """The log of one player on given cards."""

    def model(casino):
        casino.open_bank(reserve=reserve)
        casino.open_table(game, rule=rule, cards=cards).seat(strategy, name="ann", **visit)

    simulate_casino(model, sessions=1, seed=1, log=log, overwrite=True)
    assert replay(log).ok, replay(log).problem
    return logs.read(log)


def with_game(records, settings=(), cards=()):
    header = copy.deepcopy(records[0])
    header["tables"][0]["game"]["settings"].update(settings)
    header["tables"][0]["game"]["cards"].update(cards)
    return [header, *records[1:]]


def random_rule(seed):
    rng = random.Random(seed)
    hands, peek = rng.choice([1, 2, 3, 4, 4]), rng.random() < 0.6
    decks = rng.choice([1, 2, 6, "infinite"])
    return {
        "decks": decks,
        "penetration": 0 if decks == "infinite" else rng.choice([0, "1/3", 0.75, 1]),
        "soft17": rng.choice(["hit", "stand"]),
        "pays": rng.choice(["3:2", "6:5", "1:2", "10:1"]),
        "double": rng.choice(["any", "9-11", "10-11"]),
        "double_after_split": rng.random() < 0.5,
        "split_hands": hands,
        "resplit_aces": hands > 2 and rng.random() < 0.5,
        "hit_split_aces": hands > 1 and rng.random() < 0.5,
        "surrender": rng.choice(["none", "early", "late" if peek else "early"]),
        "peek": peek,
        "other_players": rng.choice([0, 1]),
    }


@pytest.mark.parametrize(
    ("game", "rule"),
    [("blackjack", random_rule(seed)) for seed in range(12)]
    + [
        ("baccarat", {"variant": variant, "decks": 1, "penetration": 1})
        for variant in ("standard", "no-commission", "ez")
    ],
)
def test_honest_play_passes_in_full(log, game, rule):
    runs, _ = shared_table(log, game, rule, rounds=200, reserve=150)
    found = replay(log)
    assert (found.ok, found.fully_audited, found.warnings) == (True, True, ()), found.problem
    for name in ("ann", "bob"):
        assert logs.played(found.players[name]).items() <= logs.played(runs[name]).items()


def test_strategies_that_are_compared_each_meet_the_seeds_shuffles(log):
    runs = compare("blackjack", ["flat", Wild()], sessions=3, rounds=20, seed=2, log=log)
    found = replay(log)
    assert [s.mean_net for s in found.players.values()] == [run.mean_net for run in runs.results]
    header, *rest = logs.read(log)
    header["tables"][1]["stream"] = 1
    assert_bad_line(forge(log, [header, *rest]), find(rest, "card", table=1) + 2, "seed's card")


def other_values(field, value):
    if field == "card":
        return [value[0] + "hs"[value[1] == "h"], "2A"[value[0] == "2"] + value[1], "", "1s"]
    if isinstance(value, bool):
        return [not value]
    if field in ("spot", "hand", "stake", "shoe", "net", "round", "table"):
        return [(value or 0) + 1, (value or 0) - 1, 10**40]
    if field == "to":
        return {"spot", "dealer", "banker", "player"} - {value}
    return {"player": ["ann", "bob", None], "wager": ["hand", "hand-2", None]}.get(field, ["x"])


def samples(records, kinds):
    """The first line of each shape."""
    shapes = {}
    for index, record in enumerate(records):
        if record["event"] in kinds:
            fields = ("event", "to", "action", "discards", "face_down", "hand")
            shapes.setdefault(tuple(map(record.get, fields)), index)
    return shapes.values()


@pytest.mark.parametrize("game", ["blackjack", "baccarat"])
def test_a_change_to_any_field_is_caught_at_its_line(log, game):
    rule = LIBERAL if game == "blackjack" else {"decks": 1, "penetration": 1}
    _, records = shared_table(log, game, rule, rounds=30)
    lines = samples(records, ("shuffle", "card", "action", "roll", "settlement"))
    assert len(lines) >= (15 if game == "blackjack" else 6)
    for index in lines:
        # The rest of the log is never reached.
        short = [*records[: index + 3], records[-1]]
        for field in records[index].keys() - {"seq", "event", "time", "session"}:
            for value in other_values(field, records[index][field]):
                if value != records[index][field]:
                    found = replay(forge(log, altered(short, index, **{field: value})))
                    assert found.line == index + 1, (field, value, found.problem)


@pytest.mark.parametrize("game", ["blackjack", "baccarat", CasinoWar])
def test_a_line_that_is_lost_doubled_or_moved_is_caught(log, game):
    rule = LIBERAL if game == "blackjack" else {"decks": 1, "penetration": 1}
    _, records = shared_table(log, game, rule, rounds=30)
    kinds = ("shuffle", "card", "roll", "settlement", *["action"] * (game is not CasinoWar))
    for index in samples(records, kinds):
        before, (line, following), after = (
            records[:index],
            records[index : index + 2],
            records[index + 2 :],
        )
        for middle in ([following], [line, line, following], [following, line]):
            found = replay(forge(log, [*before, *middle, *after]))
            assert index < (found.line or 0) < index + 40, (middle, found.problem)


@pytest.mark.parametrize(
    ("cards", "actions", "played", "claimed", "words"),
    [
        ("T 6 T A", [], {}, {"soft17": "hit"}, "a card for the dealer on 6s As (soft 17)"),
        ("T 6 T A 2", [], {"soft17": "hit"}, {"soft17": "stand"}, "the end of the round, with"),
        ("A 6 T 9", [], {"pays": "6:5"}, {"pays": "3:2"}, "net 1500 for a stake of 1000"),
        ("5 6 3 T 9 9", ["double"], {}, {"double": "9-11"}, "stand or hit for spot 0 on 5s 3s"),
        ("5 6 4 T 9 9", ["double"], {}, {"double": "10-11"}, "found 'double'"),
        ("T T 6 9", ["surrender"], {"surrender": "late"}, {"surrender": "none"}, "'surrender'"),
        ("T T 6 A", ["surrender"], {"surrender": "early"}, {"surrender": "late"}, "end of the"),
        ("T T 6 9", ["stand"], {"peek": False}, {"peek": True}, "a card for the dealer"),
        ("T T 6 9", ["stand"], {}, {"peek": False}, "found a card for the dealer"),
        (
            "8 7 8 T 3 9 T",
            ["split", "double", "stand"],
            {"split_hands": 2, "pays": "4:1"},
            {"double_after_split": False},
            "stand or hit for hand 0 of spot 0 on 8s 3s (11), found 'double'",
        ),
        (
            "8 7 8 T 8 T T T",
            ["split", "split"],
            {"pays": "8:1"},
            {"split_hands": 2},
            "found 'split'",
        ),
        (
            "A 7 A T A 9 9 9",
            ["split", "split"],
            {"resplit_aces": True},
            {"resplit_aces": False},
            "a card for hand 1 of spot 0",
        ),
        (
            "A 7 A T 2 8 T",
            ["split", "hit"],
            {"hit_split_aces": True},
            {"hit_split_aces": False},
            "found 'hit'",
        ),
    ],
)
def test_blackjack_is_held_to_each_setting(log, cards, actions, played, claimed, words):
    records = dealt(log, cards, Scripted(*actions), rule=played)
    assert words in replay(forge(log, with_game(records, claimed))).problem


@pytest.mark.parametrize(
    ("cards", "strategy", "rule", "outcome", "stake", "net"),
    [
        ("A 9 K 9", Scripted(), {}, "blackjack", 1000, 1500),
        ("A T K A", Scripted(), {}, "push", 1000, 0),
        ("T A 9 K", Scripted(insures=True), {}, "lose, insurance wins", 1500, 0),
        ("A A K 5", Scripted(insures=True), {}, "blackjack, insurance loses", 1500, 1000),
        ("A 9 A T K K", Scripted("split"), {}, "win 2", 2000, 2000),
        ("6 T 5 9 A", Scripted("double"), {"peek": False}, "lose 2", 2000, -2000),
        ("T 6 6 T T", Scripted("hit"), {}, "lose", 1000, -1000),
        ("T T 6 A", Scripted("surrender"), {"surrender": "early"}, "surrender", 1000, -500),
    ],
)
def test_hands_are_paid_as_published(log, cards, strategy, rule, outcome, stake, net):
    records = dealt(log, cards, strategy, rule=rule)
    paid = find(records, "settlement", stake=stake, net=net)
    assert records[paid - 1]["outcome"] == outcome
    assert_bad_line(forge(log, altered(records, paid, net=net + 1)), paid + 1, f"net {net} for")


def test_the_third_cards_follow_the_tableau():
    against = {3: "012345679", 4: "234567", 5: "4567", 6: "67", 7: ""}
    for player, banker, third in itertools.product(range(10), repeat=3):
        cards = [f"{'TA23456789'[n]}s" for n in (0, 0, player, banker, third, 0)]
        hands = []
        for step, card in zip(BaccaratReferee("standard").round(hands, []), cards, strict=False):
            step.hand.cards.append(card)
        if max(player, banker) >= 8:
            draws = False, False
        elif player > 5:
            draws = False, banker <= 5
        else:
            draws = True, banker <= 2 or str(third) in against[banker]
        assert tuple(len(hand.cards) == 3 for hand in hands) == draws


def test_a_banker_who_draws_against_the_tableau_is_caught(log, monkeypatch):
    honest = {state: Baccarat().outcomes(state) for state in (None, "in detail")}
    monkeypatch.setattr("games.baccarat._BANKER_DRAWS_AGAINST", dict.fromkeys(range(7), range(10)))
    monkeypatch.setattr(Baccarat, "outcomes", lambda self, state=None: honest[state])
    simulate("baccarat", sessions=1, seed=1, log=log)
    assert "the end of the round, with the player on" in replay(log).problem


@pytest.mark.parametrize(
    ("cards", "variant", "net"),
    [
        ("T T 5 6 K", "standard", 950),
        ("T T 5 6 K", "no-commission", 500),
        ("T T 6 2 5", "no-commission", 1000),
        ("T T 6 2 5", "ez", 0),
        ("T T 6 7", "ez", 1000),
    ],
)
def test_the_banker_is_paid_by_the_variant(log, cards, variant, net):
    records = dealt(log, cards, Scripted(), "baccarat", {"variant": variant})
    paid = find(records, "settlement", net=net)
    assert_bad_line(forge(log, altered(records, paid, net=net + 50)), paid + 1, f"net {net} for")


def test_a_card_cannot_come_out_of_the_shoe_twice(log):
    _, records = shared_table(log, "blackjack", {"decks": 1})
    first = find(records, "card")
    again = altered(records, first + 1, card=records[first]["card"])
    assert_bad_line(forge(log, again), first + 2, "holds no more of that card")


def test_given_cards_are_counted_by_rank(log):
    records = dealt(log, "9 9 9 8 9 8 T T", Scripted("stand", "stand"), rule={"decks": 1})
    last = find(records, "card", card="Ts")
    assert_bad_line(forge(log, altered(records, last, card="9h")), last + 1, "no more of its rank")


def test_a_raise_must_be_within_the_players_means(log):
    records = dealt(log, "6 6 5 T 9 9", Scripted("double"), bankroll=20)
    records[0]["players"]["ann"]["bankroll"] -= 1
    poorer = [r | {"balance": r["balance"] - 1} if "balance" in r else r for r in records]
    assert_bad_line(forge(log, poorer), find(records, "action") + 1, "player's means of 999")


@pytest.mark.parametrize(("game", "most"), [("blackjack", 8000), ("baccarat", 950)])
def test_the_bank_must_cover_the_most_that_a_hand_can_win(log, game, most):
    header, *rest = dealt(log, "T T T 9", Scripted(), game, reserve=most / 100)
    poorer = [header | {"bank": most - 1}, *rest]
    assert_bad_line(forge(log, poorer), find(poorer, "bet") + 1, f"could win {most}")


def test_nothing_is_bet_or_taken_back_once_the_deal_has_begun(log):
    records = dealt(log, "T T T 9", Scripted())
    bet, card = find(records, "bet"), find(records, "card")
    for late in (records[bet] | {"wager": "hand-2"}, records[bet] | {"event": "take_down"}):
        moved = [*records[: card + 1], late, *records[card + 1 :]]
        assert_bad_line(forge(log, moved), card + 2, "a card for the dealer")


def test_no_more_spots_are_played_than_the_table_has(log):
    records = dealt(log, "T T T 9", Scripted(), rule={"decks": 1})
    bet = find(records, "bet")
    for wager in ("hand-7", "red"):
        forged = forge(log, altered(records, bet, wager=wager))
        assert_bad_line(forged, bet + 1, "a wager of the game")
    records = dealt(log, "T T T T 9 9", Scripted(), rule={"other_players": 1})
    spots = [f"hand-{number}" for number in range(2, 7)]
    assert records[0]["tables"][0]["game"]["cards"]["spot_wagers"] == ["hand", *spots]


def test_a_seeded_baccarat_log_cannot_leave_its_cards_out(log):
    simulate("baccarat", sessions=1, rounds=3, seed=1, log=log)
    bare = [record for record in logs.read(log) if record["event"] not in ("card", "shuffle")]
    assert_bad_line(forge(log, bare), find(bare, "bet") + 1, "a shuffle first")


def test_cards_at_a_wheel_are_refused(log):
    card = (records := dealt(log, "T T T 9", Scripted()))[find(records, "card")]
    simulate("coin", sessions=1, rounds=1, seed=1, log=log, overwrite=True)
    records = logs.read(log)
    assert_bad_line(forge(log, [*records[:4], card, *records[4:]]), 5, "no cards here")


class ShortPays(Croupier):
    def payout(self, player, bet):
        return bet.stake if bet.net > bet.stake else bet.net


class Tampering(Croupier):
    """Does something to the shoe as each bet is made."""

    def accepts(self, player, wager, stake):
        self.tamper(seat_of(player).table.shoe)
        return True


class Burns(Tampering):
    def tamper(self, shoe):
        shoe.deal()


class AddsFives(Tampering):
    def tamper(self, shoe):
        shoe._cards[:] = [DECK[4] if card.rank == "K" else card for card in shoe._cards]


class ShufflesEarly(Tampering):
    def tamper(self, shoe):
        shoe._cut = 10


class NeverShuffles(Tampering):
    def tamper(self, shoe):
        shoe._cut = 1000


class BringsAShoe(Tampering):
    def tamper(self, shoe):
        shoe._key = 7


@pytest.mark.parametrize("game", ["blackjack", "baccarat", CasinoWar])
@pytest.mark.parametrize(
    ("croupier", "words"),
    [
        (Burns, "the seed's card"),
        (AddsFives, "'5s'"),
        (BringsAShoe, "the seed's card"),
        (ShufflesEarly, "no shuffle: "),
        (NeverShuffles, "a shuffle first"),
    ],
)
def test_a_croupier_who_tampers_with_the_shoe_is_caught(log, game, croupier, words):
    shared_table(log, game, {"decks": 2}, rounds=50, croupier=croupier)
    found = replay(log)
    assert not found.ok
    assert words in found.problem


@pytest.mark.parametrize("game", ["blackjack", "baccarat"])
def test_a_croupier_who_pays_short_is_caught(log, game):
    shared_table(log, game, rounds=60, croupier=ShortPays)
    assert "expected net " in replay(log).problem


def test_a_users_game_is_checked_as_far_as_it_can_be(log):
    crowded = type("Crowded", (CasinoWar,), {"other_players": 1})
    _, records = shared_table(log, crowded, rounds=100, reserve=500)
    found = replay(log)
    assert (found.ok, found.fully_audited) == (True, False)
    [warning] = found.warnings
    assert "casino-war" in warning
    assert "which actions were legal, or the payouts" in warning
    war, card = (
        find(records, "action", action="war", player="ann"),
        find(records, "card", player="ann"),
    )
    paid = find(records, "settlement", wager="hand")
    stake = records[paid]["stake"]
    for index, fields, words in [
        (card, {"card": "2c" if records[card]["card"] != "2c" else "3c"}, "the seed's card"),
        (card, {"player": "bob"}, "of 'ann' on it"),
        (war, {"stake": 0}, "'war' to add"),
        (paid, {"stake": stake + 1}, "a stake that stood"),
        (paid, {"net": -stake - 1}, "could win or lose"),
        (paid, {"net": stake + 1}, "most_won"),
        (paid, {"net": 0}, "a net of"),
        (paid, {"net": 0, "stays": "hand"}, "no bet to stay"),
    ]:
        assert_bad_line(forge(log, altered(records, index, **fields)), index + 1, words)


@pytest.mark.parametrize("game", ["casino-war", "red-dog"])
def test_the_shipped_small_games_are_audited_in_full_at_a_shared_table(log, game):
    _, records = shared_table(log, game, rounds=40, reserve=5000)
    found = replay(log)
    assert (found.ok, found.fully_audited) == (True, True)
    paid = find(records, "settlement", wager="hand")
    assert not replay(forge(log, altered(records, paid, net=records[paid]["net"] + 1))).ok


@pytest.mark.parametrize("game", [Made, Suited])
def test_a_small_game_of_a_users_is_audited_in_full_at_one_spot(log, game):
    simulate(game, Wild(), sessions=1, rounds=12, seed=1, log=log)
    found, records = replay(log), logs.read(log)
    assert (found.ok, found.fully_audited) == (True, True)
    for kind, fields, words in [
        ("card", {"to": "board", "spot": None, "player": None, "wager": None}, "a card for"),
        ("action", {"action": "fold"}, "found 'fold'"),
        ("roll", {"outcome": "99"}, "of these cards"),
    ]:
        index = find(records, kind)
        assert_bad_line(forge(log, altered(records, index, **fields)), index + 1, words)
    deals = records[0]["tables"][0]["game"]["cards"]["deals"]
    for end in (step for step in deals if step["type"] == "end"):
        end["pays"]["hand"] = "1/3"
    assert "expected net" in replay(forge(log, records)).problem
    deals[-1]["next"][0] = len(deals) - 1
    assert "leads nowhere" in replay(forge(log, records)).problem


class HouseBaccarat(Baccarat):
    name = "house-baccarat"


def test_a_users_game_without_decisions_has_its_payouts_checked(log):
    simulate(HouseBaccarat, sessions=1, rounds=9, seed=1, log=log)
    [warning] = replay(log).warnings
    assert "each outcome follows from its cards" in warning
    paid = find(records := logs.read(log), "settlement", net=95)
    assert_bad_line(forge(log, altered(records, paid, net=94)), paid + 1, "net 95")


@pytest.mark.parametrize(
    ("settings", "cards"),
    [
        ({"decks": 2}, {}),
        ({"decks": 10**30}, {"decks": 10**30}),
        ({"penetration": "x"}, {}),
        ({"pays": "3:0"}, {}),
        ({"soft17": None}, {}),
        ({"split_hands": 9}, {}),
        ({}, {"cut": 1}),
        ({}, {"rules": "poker"}),
        ({}, {"rules": "baccarat"}),
        ({}, {"costs": {}}),
        ({}, {"most_won": {"hand": "1"}}),
        ({}, {"rules": None, "other_players": 10**12}),
        ({}, {"rules": None, "costs": {"hit": "-1"}}),
    ],
)
def test_a_header_that_no_run_could_write_is_refused(log, settings, cards):
    records = dealt(log, "T T T 9", Scripted())
    assert replay(forge(log, with_game(records, settings, cards))).line == 1


class OnThePassLine(Strategy):
    def bet(self, view):
        return None if view.bets else Bet("pass", 1)


@pytest.mark.parametrize(
    ("game", "given"),
    [
        ("blackjack", {"cards": "T T T 9"}),
        ("baccarat", {"rolls": ["banker", "tie"]}),
        ("craps", {"rolls": ["3+4", "2+2"]}),
    ],
)
def test_a_models_given_deal_is_not_held_to_the_seed(log, game, given):
    def model(casino):
        casino.open_table(game, **given).seat(OnThePassLine() if game == "craps" else "flat")

    simulate_casino(model, sessions=2, seed=1, log=log)
    found = replay(log)
    assert found.ok, found.problem
    assert "not held to the seed" in found.warnings[0]
