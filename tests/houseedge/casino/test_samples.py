"""`Casino.record` and `record_every`, as the log shows them."""

import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from games.errors import InputError
from houseedge import replay, simulate_casino
from houseedge.casino import samples


def winner(casino, rounds=5):
    """Wins a credit at the end of each minute."""
    table = casino.open_table("coin", rolls=["heads"] * 50)
    return table.seat("flat", name="ann", on="heads", rounds=rounds)


def forever(casino, minutes, act):
    def process():
        while True:
            act()
            yield casino.wait(minutes=minutes)

    casino.env.process(process())


def after(casino, minutes, act):
    def process():
        yield casino.wait(minutes=minutes)
        act()

    casino.env.process(process())


@pytest.fixture
def logged(tmp_path):
    """Each name's minutes and values, from a log that passes its audit."""

    def play(model, **options):
        log = tmp_path / "log.jsonl"
        simulate_casino(model, sessions=2, seed=1, log=log, overwrite=True, **options)
        assert replay(log).problem is None
        found = [{}, {}]
        for line in map(json.loads, log.read_text().splitlines()):
            if line["event"] == "sample":
                sample = line["time"] / 60_000, line["value"]
                found[line["session"]].setdefault(line["series"], []).append(sample)
        assert found[0] == found[1]
        return found[0]

    return play


def test_any_kind_of_number_is_a_sample(logged):
    def model(casino):
        winner(casino)
        casino.record(a=True, b=Fraction(1, 4), c=Decimal("0.5"), self=np.int8(3), e=np.True_)
        after(casino, 2.5, lambda: casino.record(a=7))

    assert logged(model) == {
        "a": [(0, 1), (2.5, 7)],
        "b": [(0, 0.25)],
        "c": [(0, 0.5)],
        "self": [(0, 3)],
        "e": [(0, 1)],
    }


@pytest.mark.parametrize("manager", [None, 1, 600])
def test_regular_samples_follow_their_moment_and_end_with_the_casino_as_it_was_left(
    logged, manager
):
    def model(casino):
        ann = winner(casino)
        casino.record_every(minutes=2, balance=lambda: ann.balance)
        casino.record_every(lambda: {"rounds": ann.rounds}, hours=100)
        if manager:
            forever(casino, manager, lambda: casino.log.info("still here"))

    assert logged(model) == {
        "balance": [(0, 100), (2, 102), (4, 104), (6, 105)],
        "rounds": [(0, 0), (6000, 5)],
    }


def test_regular_samples_see_their_own_time_and_go_on_until_closing(logged):
    def model(casino):
        winner(casino)
        casino.record_every(seconds=100, now=lambda: casino.env.now)

    found = logged(model, hours=0.25)["now"]
    assert [value for _, value in found[:4]] == [0, 100_000, 200_000, 300_000]
    assert (len(found), found[-1][0]) == (10, 15)


def test_the_last_regular_sample_is_at_closing(logged):
    def model(casino):
        winner(casino, 40)
        casino.record_every(minutes=5, tick=lambda: 1)

    assert [minute for minute, _ in logged(model, hours=0.25)["tick"]] == [0, 5, 10, 15]


def test_sampling_changes_no_session():
    def model(casino, sampled):
        casino.open_table("coin").seat("martingale", name="ann", rounds=9)
        if sampled:
            casino.record_every(seconds=7, luck=lambda: 1)
        casinos.append(casino)

    casinos = []
    plain, sampled = (
        simulate_casino(model, param={"sampled": each}, sessions=1, seed=1) for each in (0, 1)
    )
    assert plain["ann"] == sampled["ann"]
    assert casinos[0].minutes == casinos[-1].minutes == pytest.approx(9, abs=0.001)


def test_an_endless_recorder_stops_with_the_session_but_a_late_sample_counts(logged):
    def model(casino):
        winner(casino)
        forever(casino, 2, lambda: casino.record(tick=1))
        forever(casino, 3, lambda: casino.log.info("still here"))
        after(casino, 90, lambda: casino.record(prize=5))

    assert logged(model) == {"tick": [(0, 1), (2, 1), (4, 1)], "prize": [(90, 5)]}


def test_samples_in_an_empty_casino_count_if_somebody_comes(logged):
    def model(casino):
        table = winner(casino, 1).table
        forever(casino, 10, lambda: (casino.record(tick=1), casino.log.info("tick")))
        casino.record_every(minutes=10, seated=lambda: len(table.players))
        after(casino, 29.5, lambda: table.seat("flat", name="bob", rounds=1))

    found = logged(model)
    assert [minute for minute, _ in found["tick"]] == [0, 10, 20, 30]
    assert found["seated"] == [(0, 1), (10, 0), (20, 0), (30, 1), (40, 0)]


def test_a_recorder_that_ends_after_the_quiet_day_is_not_cut_short():
    def model(casino):
        def recorder():
            for _ in range(1000):
                casino.record(tick=1)
                yield casino.wait(minutes=5)

        winner(casino)
        casino.env.process(recorder())

    with pytest.raises(InputError, match="pass hours="):
        simulate_casino(model, sessions=1)


def test_a_subscriber_may_record(logged):
    def model(casino):
        winner(casino, 1)
        casino.subscribe(lambda event: casino.record(heard=1))

    assert len(logged(model)["heard"]) == 7


@pytest.mark.parametrize(
    ("act", "message"),
    [
        *(
            (lambda casino, value=value: casino.record(pot=value), "'pot' must be a finite number")
            for value in ("5", None, [1], float("nan"), float("inf"), 10**400, 1j, Decimal("sNaN"))
        ),
        (lambda casino: casino.record(pot=lambda: 1), "give it to record_every"),
        (lambda casino: casino.record(**{"\x1b": 1}), "printable"),
        (lambda casino: casino.record_every(minutes=1, pot=5), "a function for each name"),
        (lambda casino: casino.record_every(minutes=1), "a function for each name"),
        (lambda casino: casino.record_every(pot=int), "time between samples"),
        (lambda casino: casino.record_every(int, minutes=1), "must return a dict"),
        (lambda casino: casino.record_every(minutes=1, pot=str), "must be a finite number"),
        (lambda casino: casino.record_every(seconds=1, pot=int), "record less often"),
    ],
)
def test_bad_samples_are_refused(act, message, monkeypatch):
    monkeypatch.setattr(samples, "MAX_SAMPLES", 100)
    with pytest.raises(InputError, match=message):
        simulate_casino(lambda casino: (winner(casino), act(casino)), sessions=1)
