import json

import pytest

from games import Baccarat, Blackjack, SlotMachine
from games.description import DescribedGame, describe, fits
from games.errors import InputError
from houseedge.inputs.games import BUILT_IN
from tests.support.random_setups import Ladder

# Their logs have no table of payoffs.
REFEREED = ("blackjack", "casino-war", "red-dog", "crash", "crypto-dice")


@pytest.mark.parametrize("make", [*(g for n, g in BUILT_IN.items() if n not in REFEREED), Ladder])
def test_a_described_game_plays_as_the_game_does(make):
    game = make()
    twin = DescribedGame(json.loads(json.dumps(describe(game))))
    assert (twin.name, twin.usual_stake) == (game.name, game.usual_stake)
    assert twin.wagers == tuple(w for w in game.wagers if w not in game._unlisted)
    pairs = [(game.start, twin.start)]
    for state, number in pairs:
        ours, theirs = game.outcomes(state), twin.outcomes(number)
        assert [(o.name, n) for o, n in ours.items()] == [(o.name, n) for o, n in theirs.items()]
        for wager in twin.wagers:
            assert twin.origin(wager) == game.origin(wager)
            for rule in ("closed", "backs", "removable"):
                assert getattr(twin, rule)(number, wager) == getattr(game, rule)(state, wager)
            assert all(twin.payoff(number, wager, o) == game.payoff(state, wager, o) for o in ours)
        following = {(game.next_state(state, o), twin.next_state(number, o)) for o in ours}
        pairs.extend(following - set(pairs))


@pytest.mark.parametrize(
    "change",
    [
        {"weights": [1, 0, 1]},
        {"weights": [1]},
        {"next": [0, 0, 2]},
        {"outcomes": ["a", "a", "b"]},
        {"wagers": 3},
        {"wagers": {"w": {"pays": [{"odds": "1/0", "on": [0]}]}}},
        {"wagers": {"w": {"pays": [{"odds": "-2", "on": [0]}]}}},
        {"wagers": {"w": {"pays": [{"odds": "1", "on": [3]}]}}},
        {"wagers": {"w": {"pays": [{"odds": "0", "on": [0], "stays": "elsewhere"}]}}},
    ],
)
def test_a_faulty_description_is_refused(change):
    description = describe(Ladder())
    description["states"] = [state | change for state in description["states"]]
    with pytest.raises(InputError):
        DescribedGame(description)


def test_a_game_fits_its_own_description_and_no_other():
    def machine(pay):
        return SlotMachine("m", ["A B"] * 3, {"A": {3: pay}}, rows=1)

    games = [Ladder(), machine(6), machine(7), Baccarat(), Blackjack(), Blackjack(soft17="hit")]
    for described in games:
        logged = json.loads(json.dumps(describe(described, finite_bank=True)))
        assert [game for game in games if fits(game, logged)] == [described]
