"""When a session ends, and a casino's clock against SimPy's own."""

import pytest
import simpy

from houseedge import Casino, HouseEdgeError, replay, simulate_casino


def ticker(casino):
    casino.measures["ticks"] = 0
    while True:
        yield casino.wait(minutes=1)
        casino.measures["ticks"] += 1


def after_ann(*processes):
    """She plays for ten minutes."""

    def model(casino):
        ann = casino.open_table("coin").seat(name="ann", rounds=10)
        for process in processes:
            casino.env.process(process(casino) if process is ticker else process(casino, ann))

    return model


def prize_after(*waits):
    def process(casino, ann):
        for hours in waits:
            yield casino.wait(hours=hours)
        casino.bank.transfer(ann, 1000)

    return process


@pytest.mark.parametrize(
    "processes",
    [
        [prize_after(2)],
        [prize_after(2), ticker],
        [prize_after(72), ticker],
        [prize_after(1, 20), ticker],
        [prize_after(*[30] * 50)],
    ],
)
def test_a_prize_that_is_due_when_the_room_empties_is_paid(processes, tmp_path):
    runs = simulate_casino(after_ann(*processes), sessions=2, seed=1, log=tmp_path / "a.jsonl")
    assert (runs["ann"].mean_transfers, runs.house.mean_transfers) == (1000, -1000)
    assert replay(tmp_path / "a.jsonl").ok


def test_an_endless_process_is_measured_up_to_the_last_departure_or_payment():
    assert simulate_casino(after_ann(ticker), sessions=1).measures == {"ticks": 10}
    paid = simulate_casino(after_ann(prize_after(2), ticker), sessions=1)
    assert paid.measures == {"ticks": 120}
    casino = Casino()
    after_ann(ticker)(casino)
    casino.run()
    assert round(casino.minutes) == 10


def test_a_late_measure_is_kept_beside_an_endless_process():
    def count_up(casino, ann):
        casino.measures["rounds"] = 0
        yield casino.wait(hours=3)
        casino.measures["rounds"] = ann.rounds

    runs = simulate_casino(after_ann(count_up, ticker), sessions=1)
    assert runs.measures == {"rounds": 10, "ticks": 10}


@pytest.mark.parametrize("waits", [[1 / 6] * 288, [1] * 720, [24] * 365])
def test_a_prize_after_many_short_waits_needs_hours(waits):
    model = after_ann(prize_after(*waits))
    with pytest.raises(HouseEdgeError, match=r"still at work.*hours="):
        simulate_casino(model, sessions=1)
    assert simulate_casino(model, sessions=1, hours=9000)["ann"].mean_transfers == 1000


def test_endless_payments_need_hours():
    def pension(casino, ann):
        while True:
            yield casino.wait(hours=1)
            casino.bank.transfer(ann, 1)

    with pytest.raises(HouseEdgeError, match=r"keeps paying.*hours="):
        simulate_casino(after_ann(pension), sessions=1)
    assert simulate_casino(after_ann(pension), sessions=1, hours=5)["ann"].mean_transfers == 5


def test_a_door_that_goes_on_after_the_tables_close_counts_no_more_visitors():
    def model(casino):
        table = casino.open_table("coin", closes=10)

        def door():
            while True:
                table.seat(name=str(len(casino.players)), kind="guest", rounds=1)
                yield casino.wait(seconds=40)

        casino.env.process(door())

    casino = Casino()
    model(casino)
    casino.run()
    assert 15 <= len(casino.players) <= 17


def environments():
    """A way to run each, and its environment."""
    plain, casino = simpy.Environment(), Casino(seed=1)
    casino.open_table("coin").seat(rounds=50)
    return [(plain.run, plain), (casino.run, casino.env)]


@pytest.mark.parametrize(("run", "env"), environments(), ids=["simpy", "casino"])
def test_running_until_an_event_or_a_time(run, env):
    bell, woken = env.timeout(5, "ring"), []

    def waiter():
        woken.append((yield bell))

    env.process(waiter())
    assert run(bell) == run(bell) == "ring"
    run(60_000)
    assert (woken, env.now) == (["ring"], 60_000)


@pytest.mark.parametrize(("run", "env"), environments(), ids=["simpy", "casino"])
def test_running_until_a_process_that_fails_raises(run, env):
    def failing():
        yield env.timeout(1)
        raise ValueError("my check")

    with pytest.raises((ValueError, HouseEdgeError), match="my check"):
        run(env.process(failing()))


def test_an_error_that_simpy_cannot_copy_is_still_named():
    class Odd(Exception):
        def __init__(self, what, where):
            super().__init__(f"{what} at {where}")

    def failing(casino, ann):
        yield casino.wait(minutes=1)
        raise Odd("smoke", "the bar")

    with pytest.raises(HouseEdgeError, match="Odd: smoke at the bar"):
        simulate_casino(after_ann(failing), sessions=1)


def test_stepping_by_hand_plays_the_session_that_run_does():
    def played(advance):
        casino, heard = Casino(seed=2), []
        casino.subscribe(heard.append)
        casino.open_bank(reserve=3)
        casino.open_table("coin").seat(name="ann", stake=2, rounds=40)
        advance(casino)
        return heard

    def by_steps(casino):
        while casino.env.peek() < float("inf"):
            casino.env.step()

    heard = played(by_steps)
    assert heard == played(Casino.run)
    assert any(event.event == "refusal" for event in heard)
