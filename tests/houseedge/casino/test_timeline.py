"""A casino through time, as JSON."""

from agents import events
from agents.table import HOUR, MINUTE
from houseedge import simulate_casino
from houseedge.analysis.models.page import model_timeline
from houseedge.casino.timeline import Timeline
from houseedge.journal.audit.books import Rulebook


def model(casino):
    """Heads always comes up, once a minute."""
    near, far = (casino.open_table("coin", rule={"p": 1}, name=name) for name in ("near", "far"))
    ann, bob = near.seat(name="ann", rounds=10, stake=2), far.seat(name="bob", rounds=4)
    casino.bank.transfer(ann, 5, "a gift")
    casino.bank.transfer(bob, 3, "a loan", source=ann)
    casino.record(level=7)


def test_a_frame_is_the_casino_at_its_time():
    run = simulate_casino(model, sessions=1, seed=1)
    timeline = model_timeline(run._job, 0)
    frames = {frame["clock"]: frame for frame in timeline["frames"]}
    assert (timeline["tables"], timeline["series"]) == (["near", "far"], ["level"])
    middle = frames["00:03:00"]
    assert [table["seats"] for table in middle["tables"]] == [[[0, "+8"]], [[1, "+6"]]]
    assert (middle["bank"], middle["seated"], middle["values"]) == ("-14", 2, ["7"])
    assert frames["00:06:00"]["seated"] == 1
    assert float(timeline["frames"][-1]["bank"]) == run.house.mean_net == -29


def test_a_long_session_keeps_few_frames_each_at_its_own_time():
    timeline = Timeline(Rulebook(simulate_casino(model, sessions=1, seed=1)._job.header()))
    for minute in range(6000):
        timeline.hear(
            events.Queued(minute * MINUTE, 0, events.LOBBY, 0, f"guest {minute}", "guest")
        )
    timeline.hear(events.Lost(100 * HOUR, 0, events.LOBBY, 0, "guest 0", "guest", "gave-up"))
    *frames, last = timeline.to_step("", {})["frames"]
    assert 180 <= len(frames) <= 360
    for frame in frames:
        hours, minutes = map(int, frame["clock"].split(":"))
        assert frame["waiting"] == 60 * hours + minutes + 1
    assert (last["clock"], last["waiting"], last["lost"], len(last["queue"])) == (
        "100:00",
        5999,
        1,
        10,
    )
