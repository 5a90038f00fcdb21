import pytest

from houseedge import odds, simulate


def test_the_sheet_has_the_spread_of_basic_strategy():
    hand = odds("blackjack").to_dict()["wagers"]["hand"]
    assert hand["sd"] == pytest.approx(1.154, abs=0.0005)
    assert hand["volatility_index"] == pytest.approx(1.645 * 1.154, abs=0.002)
    low, high = hand["bands"]["10000"]
    assert (low + high) / 2 == pytest.approx(hand["return_to_player"], abs=1e-5)


def test_a_hit_is_a_round_that_does_not_lose_the_whole_first_bet():
    sessions = 4000
    run = simulate("blackjack", rounds=1, sessions=sessions, seed=1, engine="loop")
    error = (0.25 / sessions) ** 0.5
    hits = odds("blackjack")["hand"].hit_frequency
    assert 1 - run.p_behind == pytest.approx(hits, abs=4 * error)
