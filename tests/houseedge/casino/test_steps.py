"""The sessions that a page steps through, as JSON."""

from collections import defaultdict
from itertools import product

import pytest

from games import Paytable, SlotMachine
from houseedge import (
    Bet,
    Croupier,
    Strategy,
    compare,
    load_game,
    rehearse,
    simulate,
    simulate_casino,
)
from houseedge.casino.attributes import attributes_of, in_brief
from houseedge.family import family_of
from houseedge.report import page
from tests.support.pages import sessions_in

ONE = {"rounds": 6, "sessions": 1, "seed": 1, "engine": "agents"}


@pytest.fixture(autouse=True)
def no_charts(monkeypatch):
    monkeypatch.setattr(page, "images_of", lambda parts: _Blank())


class _Blank:
    def __getitem__(self, chart):
        return "", ""


def scenes(session, seat=0):
    return [session["scenes"][round["turns"][seat]["scene"]] for round in session["rounds"]]


class Diarist(Strategy):
    """`asked` changes as it bets, and `told` as it learns."""

    asked = told = 0

    def bet(self, view):
        self.asked += 1
        return Bet("heads", 1)

    def update(self, result):
        self.told += 1


def test_each_round_has_the_memory_that_it_left(tmp_path):
    def model(casino):
        casino.open_table("coin").seat(Diarist, rounds=6)

    for run in simulate("coin", Diarist, **ONE), simulate_casino(model, sessions=1, seed=1):
        [session] = sessions_in(run, tmp_path)
        assert session["players"][0]["memory"] == [["asked", "0"], ["told", "0"]]
        changes = [dict(round["turns"][0]["memory"]) for round in session["rounds"]]
        assert changes == [{"asked": str(n), "told": str(n)} for n in range(1, 7)]


def test_a_log_says_that_it_has_no_memory(tmp_path):
    simulate("coin", Diarist, log=tmp_path / "a.jsonl", **ONE)
    [session] = sessions_in(tmp_path / "a.jsonl", tmp_path)
    assert session["players"][0]["memory"] is None
    assert "does not hold what a strategy remembers" in session["note"]


def test_memory_is_bounded_and_keeps_the_end_of_a_history():
    class Awkward:
        def __repr__(self):
            raise RuntimeError

    circle = []
    circle.append(circle)
    assert in_brief(list(range(10**5))).startswith("[99,990 earlier, 99990,")
    assert in_brief(["x" * 50] * 5 + ["end"]).endswith(", end]")
    assert in_brief({"b", "a"}) == "{a, b}"
    for value in 10**5000, "x" * 10**6, circle, Awkward(), dict.fromkeys(range(10**4)):
        assert 0 < len(in_brief(value)) <= 160
    strategy = rehearse(Diarist, ["heads"], "coin").strategy
    vars(strategy).update({f"a{n}": n for n in range(98)})
    assert attributes_of(strategy)["..."] == "60 more"


@pytest.mark.parametrize("logged", [False, True])
def test_each_family_draws_its_outcomes(tmp_path, logged):
    def drawn(game):
        run = simulate(game, log=(log := tmp_path / "a.jsonl"), overwrite=True, **ONE)
        return scenes(sessions_in(log if logged else run, tmp_path)[0])

    reds = {1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36}
    for scene in drawn("european-roulette"):
        assert (scene["colour"] == "red") == (int(scene["mark"]) in reds)
    for scene in drawn("chuck-a-luck"):
        assert (len(scene["dice"]), sum(map(int, scene["dice"]))) == (3, int(scene["mark"]))
    strips = ["A B C", "B C A", "C A B"]
    for scene in drawn(SlotMachine("m", strips, {"A": {3: 6}}, rows=2, lines=[[1, 1, 1]])):
        [window] = scene["windows"]
        stops = map(int, window["caption"].removeprefix("Stops ").split("-"))
        reels = [
            (strip.split() * 2)[at - 1 : at + 1] for strip, at in zip(strips, stops, strict=True)
        ]
        assert window["rows"] == [list(row) for row in zip(*reels, strict=True)]
    numbers = Paytable("numbers", {"1": 1}, {"win": {"1": 1}})
    assert drawn(numbers)[0] == {"words": "1", "mark": "1"}


def test_a_player_who_leaves_has_no_more_turns_and_the_rest_play_on(tmp_path):
    both = compare("coin", ["flat(stake=50)", "flat"], rule={"p": 0}, **ONE)
    [session] = sessions_in(both, tmp_path)
    balances = [[turn and turn["balance"] for turn in each["turns"]] for each in session["rounds"]]
    assert balances[:3] == [["50", "99"], ["0", "98"], [None, "97"]]
    assert len(balances) == 6


def test_a_session_that_fails_the_audit_comes_first_and_is_told_to_its_end(tmp_path):
    class Skimmer(Croupier):
        def payout(self, player, bet):
            return bet.net - 1 if bet.net > 0 else bet.net

    def model(casino):
        croupier = Skimmer if casino.session == 1 else Croupier
        casino.open_table("coin", croupier=croupier).seat(stake=5, rounds=12)

    run = simulate_casino(model, sessions=3, seed=1, log=tmp_path / "a.jsonl")
    for source in run, tmp_path / "a.jsonl":
        session = sessions_in(source, tmp_path)[0]
        assert session["title"].endswith("session 1 (fails the audit)")
        assert len(session["rounds"]) == 12
        assert {(each["words"], "faults" in each) for each in scenes(session)} == {
            ("heads", True),
            ("tails", False),
        }


def test_cards_keep_the_order_of_the_deal(tmp_path):
    for scene in scenes(sessions_in(simulate("baccarat", **ONE), tmp_path)[0]):
        player, banker = (hand["order"] for hand in scene["hands"])
        assert (player[:2], banker[:2]) == ([0, 2], [1, 3])
        assert player[2:] + banker[2:] in ([], [4], [4, 5])


@pytest.mark.parametrize("name", ["american-roulette", "french-roulette", "craps", "merry-seven"])
def test_a_layout_has_one_rectangle_for_each_of_its_wagers(name):
    game, cells = load_game(name), defaultdict(set)
    for y, row in enumerate(family_of(game).layout):
        for x, wager in enumerate(row):
            cells[wager].add((x, y))
    cells.pop("", None)
    assert set() < cells.keys() <= set(game.wagers)
    for own in cells.values():
        (left, top), (right, bottom) = min(own), max(own)
        assert own == set(product(range(left, right + 1), range(top, bottom + 1)))
