"""In a model, a player's stake sets the minimum that they accept and the bankroll they bring."""

import pytest

from houseedge import Casino, InputError, Martingale, replay, simulate_casino


@pytest.mark.parametrize(
    "terms", [{"stake": 5}, {"strategy": Martingale("red", 5)}, {"highest_minimum": 24}]
)
def test_a_player_does_not_sit_where_the_minimum_is_above_their_stake(terms):
    def model(casino, alone=False):
        table = casino.open_table(table_min=25)
        table.seat(name="ann", rounds=3, **terms)
        if not alone:
            table.seat(name="bob", stake=25, rounds=3)

    run = simulate_casino(model, sessions=2, seed=1)
    assert list(run.players) == ["bob"]
    assert any("did not accept the table minimum" in warning for warning in run.warnings)
    with pytest.raises(InputError, match="ann does not accept the table minimum of 25"):
        simulate_casino(lambda casino: model(casino, alone=True), sessions=2, seed=1)


@pytest.mark.parametrize(
    ("minimum", "terms", "bankroll", "stakes"),
    [
        (None, {}, 100, [1, 2, 4]),
        (None, {"stake": 0.5}, 100, [0.5, 1, 2]),
        (None, {"stake": 25}, 2500, [25, 50, 100]),
        (25, {}, 2500, [25, 50, 100]),
        (25, {"stake": 30, "bankroll": 300}, 300, [30, 60, 120]),
        (25, {"stake": 10, "highest_minimum": "unlimited"}, 2500, [25, 25, 40]),
    ],
)
def test_what_a_player_brings_and_stakes(minimum, terms, bankroll, stakes):
    casino, heard = Casino(), []
    casino.subscribe(heard.append)
    ann = casino.open_table(table_min=minimum, rolls=[0, 0, 0]).seat("martingale", **terms)
    casino.run()
    assert ann.bankroll == bankroll
    assert [event.stake for event in heard if event.event == "bet"] == stakes


def test_a_higher_minimum_empties_the_seat_and_the_line_and_takes_no_mover(tmp_path):
    def model(casino):
        casino.env.process(manager(casino, casino.open_table(seats=2), casino.open_table()))

    def manager(casino, table, other):
        ann, bob, cy = (table.seat(name=n, stake=s) for n, s in {"a": 5, "b": 9, "c": 5}.items())
        dee = other.seat(name="d", stake=5)
        yield casino.wait(seconds=130)
        table.set_limits(table_min=9)
        yield casino.wait(minutes=3)
        assert not table.full
        assert not dee.move_to(table)
        yield bob.left
        assert (ann.rounds, bob.rounds, cy.rounds) == (3, 100, 0)
        casino.measures["checked"] = 1

    run = simulate_casino(model, sessions=1, seed=1, log=tmp_path / "a.jsonl")
    assert run.measures["checked"] == 1
    assert replay(tmp_path / "a.jsonl").ok
