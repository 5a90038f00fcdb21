"""A sweep of a model, against its cells run one by one."""

from collections.abc import Iterator
from functools import partial

from benchmarks.measuring import Figure, seconds
from houseedge import Casino, simulate_casino, sweep_casino


def evening(casino: Casino, gift: float = 0, guests: int = 3) -> None:
    table = casino.open_table("european-roulette")
    for number in range(guests):
        guest = table.seat("martingale", name=f"guest {number}", kind="guest", rounds=10)
        casino.bank.transfer(guest, gift, reason="gift")
    casino.measures["luck"] = casino.rng.random()


def singly(gifts: range, sessions: int, workers: int) -> None:
    for gift in gifts:
        simulate_casino(evening, param={"gift": gift}, sessions=sessions, seed=1, workers=workers)


def measure() -> Iterator[Figure]:
    for cells, sessions, workers in (4, 100, 1), (100, 5, 1), (100, 5, 2):
        gifts = range(1, cells + 1)
        swept, apart = seconds(
            partial(
                sweep_casino, evening, {"gift": gifts}, sessions=sessions, seed=1, workers=workers
            ),
            partial(singly, gifts, sessions, workers),
        )
        name = f"A sweep of {cells} x {sessions} sessions, workers={workers}, against its cells"
        yield Figure(name, swept / apart, 1.1, True, f"{1000 * swept / cells:.1f} ms a cell")
