from decimal import Decimal

import pytest
import structlog
from structlog.testing import capture_logs

from games import Baccarat
from games.errors import InputError
from houseedge import (
    Bet,
    Strategy,
    compare,
    query,
    replay,
    simulate,
    simulate_casino,
    simulate_floor,
)
from houseedge.logs.story_text import print_story
from tests.support import logs
from tests.support.cards import CasinoWar, Scripted, Wild

RUN = {"sessions": 6, "rounds": 80, "seed": 3, "rule": {"decks": 2}}
SPLIT = "8h 6d 8c Ts 3s Kd 8d 9s Ah 7c"


class Counter(Strategy):
    def bet(self, view):
        return Bet(view.game.usual_wager, 1 + abs(view.running_count) % 5)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "a.jsonl"


def given(cards, strategy):
    def model(casino):
        casino.open_table("blackjack", cards=cards).seat(strategy, name="ann")

    return model


@pytest.fixture
def split(log):
    model = given(SPLIT, Scripted("split", "double", "split", "stand", "stand"))
    simulate_casino(model, sessions=1, seed=1, log=log)
    return log


def test_a_story_shows_each_split_hand_with_its_own_cards(split, capsys):
    story = replay(split).session(0)
    print_story(story)
    assert capsys.readouterr().out.splitlines()[3:10] == [
        "Round 1: win 4",
        "  new shoe, number 1",
        "  ann, hand, split 1: 8h 3s Kd (21); split, double",
        "  ann, hand, split 2: 8c 9s (17); split, stand",
        "  ann, hand, split 3: 8d Ah (soft 19); stand",
        "  dealer: 6d Ts 7c (23, bust)",
        "  ann: 40 on hand wins 40; balance 140",
    ]
    [turn] = story.rounds[1].turns
    assert (turn.placed, turn.bets, story.players["ann"].staked) == ({"hand": 10}, {"hand": 40}, 10)
    assert story.to_dict()["rounds"][1]["hands"][3]["cards"] == ["6d", "Ts", "7c"]


def test_a_story_that_is_cut_off_shows_the_deal_so_far(split):
    records = logs.read(split)
    logs.write(split, records[: logs.find(records, "card", card="8c") + 1])
    hands = replay(split).session(0).rounds[-1].hands
    assert [hand.cards for hand in hands] == [("8h", "8c"), ("6d",)]


def test_one_spots_outcome_is_not_shown_as_anothers(log):
    def model(casino):
        table = casino.open_table("blackjack", cards="A T 9 K 8 T")
        table.seat("flat", name="ann")
        table.seat("flat", name="bob")

    simulate_casino(model, sessions=1, seed=1, log=log)
    round = replay(log).session(0).rounds[1]
    assert (round.outcome, round._came_up("bob")) == ("blackjack", "dealer 19")


def test_a_users_game_has_hands_without_totals(log):
    simulate(CasinoWar, sessions=1, rounds=1, seed=1, log=log)
    mine, dealer = replay(log).session(0).rounds[0].hands
    assert (mine.name, mine.player, dealer.name, dealer.total) == ("hand", "flat", "dealer", None)


def test_cards_and_actions_can_be_queried(split):
    cards = query(split, "SELECT card, rank, suit, dealt_to, face_down, shoe FROM cards").rows
    assert " ".join(row[0] for row in cards) == SPLIT
    assert cards[3] == ("Ts", "T", "s", "dealer", True, 1)
    actions = query(split, "SELECT hand, action, stake FROM actions ORDER BY seq").rows
    assert actions[1:4] == [(0, "double", Decimal(10)), (1, "split", Decimal(10)), (1, "stand", 0)]
    assert query(split, "SELECT stake, net FROM bets").rows == [(40, 40)]
    assert query(split, "SELECT staked, net FROM sessions").rows == [(10, 40)]


def test_no_shoe_deals_a_card_more_often_than_it_holds_it(log):
    simulate("baccarat", log=log, **RUN)
    each = "SELECT count(*) AS n, shoe FROM cards GROUP BY session, shoe, card"
    most = f"SELECT max(n), max(shoe) FROM ({each})"
    assert query(log, most).rows == [(2, 5)]


@pytest.mark.parametrize("game", ["blackjack", "baccarat"])
def test_another_strategy_meets_the_same_shuffles_and_counts_alike(log, game):
    simulate(game, "martingale", log=log, count="ko", **RUN)
    found, alone = replay(log), simulate(game, Counter(), count="ko", engine="loop", **RUN)
    assert logs.played(found.play(Counter())) == logs.played(alone)
    story = found.play(Counter()).session(2)
    assert story.players["Counter"].balances == alone.replay(2).balances


def test_a_comparisons_log_needs_no_table_named(log):
    compare("blackjack", ["martingale", Wild()], log=log, **RUN)
    assert replay(log).play("flat").mean_net == simulate("blackjack", engine="loop", **RUN).mean_net


def test_a_users_game_must_be_given_again(log):
    simulate(CasinoWar, "martingale", log=log, **RUN)
    with pytest.raises(InputError, match=r"game=\.\.\."):
        replay(log).play("flat")
    with pytest.raises(InputError, match="other rules"):
        replay(log).play("flat", game=CasinoWar)
    again = replay(log).play("flat", game=CasinoWar(decks=2))
    assert again.mean_net == simulate(CasinoWar, **RUN).mean_net


class HouseBaccarat(Baccarat):
    name = "house-baccarat"


def test_a_game_rebuilt_from_its_outcomes_plays_the_logged_ones(log):
    run = simulate(HouseBaccarat, log=log, **RUN)
    assert replay(log).play("flat").mean_net == run.mean_net


def test_the_second_table_of_a_model_keeps_its_own_shuffles(log):
    def model(casino):
        casino.open_table("coin").seat("flat", name="ann", rounds=1)
        casino.open_table("blackjack").seat(Counter(), name="bob", rounds=60)

    runs = simulate_casino(model, sessions=3, seed=1, log=log)
    found = replay(log)
    assert found.play(Counter(), table="blackjack").mean_net == runs["bob"].mean_net
    assert found.play("flat", table="blackjack", rounds=100).mean_rounds == 100
    story = found.play(Counter(), table="blackjack").session(1)
    assert story.players["Counter"].balances == found.session(1).players["bob"].balances


def test_a_table_that_closed_deals_its_shuffles_for_as_many_rounds(log):
    def model(casino):
        casino.open_table("coin").seat("flat", name="ann", rounds=1)
        casino.open_table("blackjack").seat("flat", name="bob", rounds=100)

    bob = simulate_casino(model, sessions=3, seed=1, hours=0.5, log=log)["bob"]
    again = replay(log).play(table="blackjack")
    assert (again.mean_rounds, again.mean_net) == (bob.mean_rounds, bob.mean_net)
    assert again.endings == {"table-closed": 1}


def test_given_cards_last_another_strategy_for_whole_rounds_only(log):
    model = given("T 9 T T  T 7 6 T", Scripted("stand", "stand"))
    simulate_casino(model, sessions=1, seed=1, log=log)
    basic = replay(log).play("flat")
    assert (basic.mean_rounds, basic.mean_net) == (1, 1)
    assert replay(log).play(Scripted("stand", "stand")).mean_rounds == 2


def test_a_logger_hears_cards_and_actions_in_credits():
    with capture_logs() as heard:
        model = given("6h 6d 5c Ts 9s 9d", Scripted("double"))
        simulate_casino(model, sessions=1, seed=1, logger=structlog.get_logger())
    assert [e["card"] for e in heard if e["event"] == "card"] == "6h 6d 5c Ts 9s 9d".split()
    assert [(e["action"], e["stake"]) for e in heard if e["event"] == "action"] == [("double", 10)]


def test_a_floor_with_card_tables_passes_its_audit(log):
    floor = logs.FLOOR | {
        "hours": 1,
        "tables": {
            "pit": {"game": "blackjack", "seats": 3},
            "salon": {"game": "baccarat", "seats": 4},
        },
    }
    simulate_floor(floor, sessions=2, seed=1, log=log, workers=2)
    found = replay(log)
    assert (found.ok, found.fully_audited) == (True, True), found.problem
    assert found.house_net == -query(log, "SELECT sum(net) FROM bets").rows[0][0]
    assert {hand.name for round in found.session(0).rounds for hand in round.hands} >= {
        "dealer",
        "banker",
    }
