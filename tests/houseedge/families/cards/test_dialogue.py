"""The card dialogues. The costs are published values, for a fresh shoe of six decks."""

import io
import re

import pytest

from games.errors import InputError
from houseedge import advise, query, replay, simulate
from houseedge.play import play
from tests.support.cards import CasinoWar

SIXTEEN_V_TEN, EIGHTS_V_TEN, TWELVE_V_FOUR, ELEVEN_V_ACE, DEALERS_NATURAL = 123, 296, 78, 89, 86
"""Seeds, by their first hand."""
TIE_AT_WAR = 37


@pytest.fixture
def typing(monkeypatch, capsys):
    def run(answers, game="blackjack", **options):
        monkeypatch.setattr("sys.stdin", io.StringIO(answers.replace("|", "\n") + "\n"))
        play(game, **options)
        return " ".join(capsys.readouterr().out.split())

    return run


def test_the_hole_card_is_shown_only_once_the_hand_is_played(typing):
    before, after = typing("10|s", seed=SIXTEEN_V_TEN).split("Stand, hit or double?")
    assert before.endswith("Dealer: Ts ?? Your hand: Qh 6d (16) ")
    assert after.startswith(" Dealer: Ts 6s Ts (26, bust) 10 on hand wins 10.")
    assert "Coach" not in after


@pytest.mark.parametrize(
    ("seed", "answers", "words"),
    [
        (SIXTEEN_V_TEN, "s", "Hitting was best; standing cost 0.63 on average"),
        (SIXTEEN_V_TEN, "d", "Hitting was best; doubling cost 53.47 on average"),
        (SIXTEEN_V_TEN, "h", "no mistakes in 1 decision."),
        (SIXTEEN_V_TEN, "hint|h", "hit -53.47, stand -54.10, double -106.94"),
        (EIGHTS_V_TEN, "stand", "Splitting was best; standing cost 6.20 on average"),
        (ELEVEN_V_ACE, "n|d", "Hitting was best; doubling cost 1.79 on average"),
        # 96 of the 309 unseen cards are tens.
        (ELEVEN_V_ACE, "y|q", "Declining was best; insuring cost 3.40 on average"),
        (ELEVEN_V_ACE, "y|d", "2 mistakes in 2 decisions, costing 5.19 on average"),
        (TWELVE_V_FOUR, "s", "basic strategy. With the cards seen, hitting gains 0.075 on"),
        (TWELVE_V_FOUR, "s", "no mistakes"),
        (TWELVE_V_FOUR, "h|q", "right for these cards, though basic strategy would stand"),
    ],
)
def test_the_coach_says_what_a_choice_cost(typing, seed, answers, words):
    assert words in typing(f"100|{answers}", seed=seed, coach=True, bankroll=1000)


def test_the_coach_knows_the_cards_seen_and_the_split(typing):
    shown = typing("100|s|100|hint", seed=SIXTEEN_V_TEN, coach=True, bankroll=1000)
    hit = advise("K,7", "K", seen="Q,T,6,6,T").values["hit"]
    assert f"hit {100 * hit:.2f}" in shown
    shown = typing("100|p|hint", seed=EIGHTS_V_TEN, coach=True, bankroll=1000)
    assert f"hit {100 * advise('8,7', 'T', after_split=True).values['hit']:.2f}" in shown


def test_early_surrender_is_valued_before_the_peek_and_play_after_it(typing):
    options = {"rule": {"surrender": "early"}, "coach": True, "bankroll": 1000}
    shown = typing("100|hint|n|hint|r", seed=SIXTEEN_V_TEN, **options)
    # 24 of the 309 unseen cards are aces, which lose the whole bet.
    playing_on = 100 * (24 + 285 * 0.534676) / 309
    assert f"surrender -50.00, decline -{playing_on:.2f}." in shown
    assert "surrender -50.00, hit -53.47" in shown
    assert "100 on hand loses 50." in shown


def test_split_hands_are_played_one_by_one(typing):
    shown = typing("10|sp|S|stand", seed=EIGHTS_V_TEN)
    hands = re.findall(r"Your hand, split \d: [^(]*\(\d+\)", shown)
    assert hands == ["Your hand, split 1: 8s 7d (15)", "Your hand, split 2: 8s 9d (17)"]
    assert "Dealer: Qd 3d Tc (23, bust) 20 on hand wins 20." in shown


def test_insurance_is_offered_and_paid(typing):
    shown = typing("10|maybe|YES", seed=DEALERS_NATURAL)
    assert "Insure for 5? Yes or no? Type yes (y) or no (n)" in shown
    assert "Dealer: Ah Qc (blackjack) Insurance wins. 15 on hand comes back." in shown


def test_what_cannot_be_covered_is_not_offered(typing):
    shown = typing("100|p||s", seed=EIGHTS_V_TEN)
    assert "Stand or hit? 'p' is not open to this hand. Type stand (s), hit (h), or quit." in shown


@pytest.mark.parametrize("leaving", ["10", "10|quit|10"])
def test_leaving_in_the_middle_of_a_hand_finishes_it_and_the_log(typing, tmp_path, leaving):
    shown = typing(leaving, seed=EIGHTS_V_TEN, log=tmp_path / "a.jsonl")
    basic = simulate(
        "blackjack", stake=10, rounds=1, sessions=1, engine="loop", seed=EIGHTS_V_TEN
    ).mean_net
    assert "played out for you" in shown
    assert shown.endswith(f"Total: {basic:g}")
    assert replay(tmp_path / "a.jsonl").summary.mean_net == basic


@pytest.mark.parametrize("decks", [1, "infinite"])
def test_a_long_coached_game_is_logged_as_it_was_played(typing, tmp_path, decks):
    log, rule = tmp_path / "a.jsonl", {"decks": decks, "penetration": int(decks == 1)}
    answers = "|".join(["1, 2 hand-2|n|y|p|d|h|n"] * 25)
    shown = typing(answers, seed=1, rule=rule, coach=True, log=log, bankroll=1000)
    found = replay(log)
    assert (found.ok, found.fully_audited) == (True, True)
    assert shown.endswith(f"Total: {found.summary.mean_net:g}")
    assert ("discards were shuffled" in shown) == (decks == 1)
    assert found.play("flat").mean_rounds == found.summary.mean_rounds
    assert query(log, "FROM actions WHERE action = 'double'").rows


def test_baccarat_takes_initials_and_shows_both_hands(typing):
    shown = typing("10 b, 2T|5 player", "baccarat", seed=1)
    assert "Player: 7c 7h 8s (2) Banker: 8d 9h (7) The banker wins. The player has a pair." in shown
    assert "10 on banker wins 9.5. 2 on tie loses 2." in shown
    assert shown.endswith("Total: 12.5")


def test_a_users_game_asks_its_own_questions(typing):
    shown = typing("10, 1 tie|w", CasinoWar, seed=TIE_AT_WAR)
    assert "War or surrender?" in shown
    assert "1 on tie wins 10." in shown


def test_a_small_game_has_a_coach(typing):
    shown = typing("100|hint|surrender", "casino-war", seed=TIE_AT_WAR, coach=True, bankroll=1000)
    assert "Coach: on average, war -38.90, surrender -50.00." in shown
    assert "War was best; surrender cost 11.10 on average" in shown
    assert "1 mistake in 1 decision" in shown
    short = typing("100|surrender", "casino-war", seed=TIE_AT_WAR, coach=True)
    assert "no mistakes in 1 decision" in short


@pytest.mark.parametrize("game", ["baccarat", "dice", "craps"])
def test_only_blackjack_has_a_coach(game):
    with pytest.raises(InputError, match="without --coach"):
        play(game, coach=True)


def test_the_coach_gives_the_count_of_the_cards_that_are_face_up(typing):
    shown = typing("count|10|count|h|count", seed=5, coach=True, rule={"decks": 2})
    assert "Your hand: Qs 6c 5s (21) Dealer: 4s Jh 5c (19)" in shown
    assert re.findall(r"Coach: Hi-Lo.*?true count \d\.", shown) == [
        "Coach: Hi-Lo running count 0, 2.00 decks unseen, true count 0.",
        "Coach: Hi-Lo running count 1, 1.94 decks unseen, true count 0.",
        "Coach: Hi-Lo running count 2, 1.88 decks unseen, true count 1.",
    ]
    assert "nothing to count" in typing("count", coach=True, rule={"decks": "infinite"})


@pytest.mark.parametrize("stake", ["1,500", "2,5"])
def test_a_comma_inside_a_stake_does_not_make_it_two_bets(typing, stake):
    shown = typing(f"{stake}|quit", seed=1, bankroll=2000)
    assert "Not taken" in shown
    assert "Your hand" not in shown
