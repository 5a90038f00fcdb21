"""The odds of games whose state outlasts a bet."""

from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from games import Game, Outcome, Payoff, Paytable
from houseedge import InputError, exact, odds, write_report
from houseedge.analysis.odds import chains

WIN, LOSE = Outcome("win"), Outcome("lose")


class Machine(Game):
    """`moves[state]` holds the next state and the payoff, after a win and after a loss."""

    wagers, start = ("play",), 0

    def __init__(self, moves, shut=()):
        self.moves, self.shut = moves, shut

    def outcomes(self, state):
        return {WIN: 1, LOSE: 3}

    def next_state(self, state, outcome):
        return self.moves[state][outcome == LOSE][0]

    def payoff(self, state, wager, outcome):
        return Payoff(*self.moves[state][outcome == LOSE][1:])

    def closed(self, state, wager):
        return "it is shut" if state in self.shut else None


def test_every_second_win_pays_more():
    sheet = odds(Machine([[(1, 1), (0, -1)], [(0, 7), (1, -1)]]))
    play = sheet["play"]
    assert (play.return_to_player, play.variance) == (F(5, 4), F(111, 16))
    assert {prize.odds: prize.probability for prize in play.prizes} == {7: F(1, 8), 1: F(1, 8)}
    [warning] = sheet.to_dict()["warnings"]
    assert "first bet returns 50.000%" in warning
    assert (play.bands, play.bands_95) == ({}, {}), "its bets are not independent"


def test_a_welcome_bonus_counts_for_nothing():
    assert odds(Machine([[(1, 99), (1, 0)], [(1, 2), (1, -1)]]))["play"].house_edge == F(1, 4)


def test_a_game_that_settles_one_of_two_ways():
    game = Machine([[(1, 0), (2, 0)], [(1, 7), (1, -1)], [(2, 1), (2, -1)]])
    assert odds(game)["play"].return_to_player == F(1, 4) * 2 + F(3, 4) * F(1, 2)


def test_rounds_in_which_the_wager_is_closed_are_no_bets():
    game = Machine([[(1, 1), (1, -1)], [(2, 99), (2, 99)], [(0, 5), (0, -1)]], shut={1})
    assert odds(game)["play"].house_edge == 0


def test_no_new_bet_is_made_while_one_stands():
    # A bet made in state 0 is decided in state 1, and one made in state 2 at once.
    game = Machine([[(1, 0, "play")] * 2, [(2, 1), (2, -1)], [(0, 7), (0, -1)]])
    assert odds(game)["play"].return_to_player == (F(1, 2) + 2) / 2


def test_a_game_that_comes_to_an_end_has_only_a_first_bet():
    moves = [[(1, 1), (1, -1)], [(2, 7), (2, -1)], [(2, 0), (2, 0)]]
    sheet = odds(Machine(moves, shut={2}))
    assert sheet["play"].house_edge == F(1, 2)
    assert "first bet, and later bets may differ" in sheet.warnings[0]
    assert odds(Machine(moves, shut={1, 2})).warnings == ()


def test_a_jackpot_that_grows_without_end_is_not_passed_off(monkeypatch, capsys, tmp_path):
    class Jackpot(Machine):
        def next_state(self, state, outcome):
            return 0 if outcome == WIN else state + 1

        def payoff(self, state, wager, outcome):
            return Payoff(state if outcome == WIN else -1)

    monkeypatch.setattr(chains, "MAX_POSITIONS", 100)
    sheet = odds(Jackpot(None))
    assert "first bet, and later bets may differ" in sheet.warnings[0]
    assert (sheet["play"].first_bet_only, sheet["play"].bands) == (True, {})
    write_report(sheet, tmp_path / "a.html")
    sheet.show()
    shown = capsys.readouterr().out
    assert "(first bet only)" in shown
    assert "of runs" not in shown
    with pytest.raises(InputError, match="no band"):
        sheet["play"].band(1000)


MOVE = st.tuples(st.integers(0, 5), st.integers(-1, 6))


@settings(max_examples=60)
@given(st.lists(st.tuples(MOVE, MOVE), min_size=6, max_size=6))
def test_any_machine_against_matrix_powers(moves):
    # Pausing half of the time leaves the long run as it is, and ends any cycling.
    step = np.eye(6) / 2
    for state, (win, loss) in enumerate(moves):
        step[state, win[0]] += 1 / 8
        step[state, loss[0]] += 3 / 8
    means = [(win[1] + 3 * loss[1]) / 4 for win, loss in moves]
    mean = np.linalg.matrix_power(step, 2**20)[0] @ means
    assert float(odds(Machine(moves))["play"].house_edge) == pytest.approx(-mean, abs=1e-7)


def test_the_long_run_is_what_a_long_session_meets():
    game = Machine([[(1, 1), (0, -1)], [(2, 2), (0, -1)], [(0, 30), (2, -1)]])
    short, long = (exact(game, rounds=n, bankroll=1000).mean_net for n in (100, 101))
    assert float(odds(game)["play"].house_edge) == pytest.approx(short - long, abs=1e-6)


@pytest.mark.parametrize("game", ["craps", "french-roulette", "sic-bo"])
def test_the_built_in_games_need_no_warning(game):
    assert odds(game).warnings == odds(game, stake=5, chip=1).warnings == ()


class FreeSpins(Game):
    """A bonus gives ten free spins, whose prizes add up. The state is the number left."""

    wagers, start = ("spin",), 0
    reel = {Outcome(str(n)): 1 for n in (0, 1, 2, 5, 11, 40)} | {Outcome("bonus"): 1}

    def __init__(self, again=False):
        self.again = again

    def outcomes(self, state):
        return self.reel

    def next_state(self, state, outcome):
        return max(0, state - 1) + 10 * (outcome == "bonus" and (self.again or not state))

    def payoff(self, state, wager, outcome):
        prize = 0 if outcome == "bonus" else int(outcome.name)
        return Payoff(prize, wager) if self.next_state(state, outcome) else Payoff(prize - 1)


def test_ten_free_spins():
    assert odds(FreeSpins())["spin"].return_to_player == F(59, 7) * (1 + F(10, 7))


def test_free_spins_without_end_are_refused(monkeypatch):
    monkeypatch.setattr(chains, "MAX_POSITIONS", 2000)
    with pytest.raises(InputError, match=r"more than 2,000 positions.*simulate"):
        odds(FreeSpins(again=True))


def test_what_takes_too_many_steps_is_refused(monkeypatch):
    monkeypatch.setattr(chains, "MAX_STEPS", 500)
    with pytest.raises(InputError, match=r"not solved within 500 steps.*simulate"):
        odds(FreeSpins())


def test_a_long_list_of_prizes_is_cut_when_shown(capsys):
    sheet = odds(Paytable("reel", dict.fromkeys(range(600), 1), {"spin": lambda n: n}))
    sheet.show()
    assert "top 500 are shown" in capsys.readouterr().out
    assert len(sheet.to_dict()["wagers"]["spin"]["prizes"]) == 600
