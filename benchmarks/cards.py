"""Baccarat and Red Dog on the compiled engine, and the wait for blackjack's first round."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.measuring import Figure, seconds
from houseedge import simulate

baccarat = partial(simulate, "baccarat", "martingale", table_max=64, seed=1, workers=1)
red_dog = partial(simulate, "red-dog", "martingale", table_max=64, seed=1, workers=1)


def measure() -> Iterator[Figure]:
    few, many = 300, 200_000
    table, agents = (partial(baccarat, engine=engine) for engine in ("table", "agents"))
    assert table(sessions=few).mean_net == agents(sessions=few).mean_net
    times = seconds(partial(table, sessions=many), partial(agents, sessions=few))
    rounds = many * table(sessions=many).mean_rounds, few * agents(sessions=few).mean_rounds
    fast, slow = (each / time for each, time in zip(rounds, times, strict=True))
    detail = f"{fast:,.0f} against {slow:,.0f} coups a second"
    yield Figure("Baccarat, table engine, against agents", fast / slow, 100, detail=detail)

    table, loop = (partial(red_dog, engine=engine) for engine in ("table", "loop"))
    assert table(sessions=few).mean_net == loop(sessions=few).mean_net
    fast, slow = seconds(partial(table, sessions=many), partial(loop, sessions=few))
    yield Figure("Red Dog, table engine, against loop", many / fast / (few / slow), 100)

    command = "-m houseedge simulate --game blackjack --sessions 1 --rounds 1 --seed 1".split()
    one_round = partial(subprocess.run, [sys.executable, *command], check=True, capture_output=True)
    one_round()  # anything that is compiled is compiled now
    [wait] = seconds(one_round)
    yield Figure("Seconds to simulate one round of blackjack, warm", wait, 3, at_most=True)
