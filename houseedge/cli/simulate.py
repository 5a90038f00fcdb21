from typing import Unpack

import houseedge
from houseedge.options import DEFAULT_GAME, RunOptions
from houseedge.report.console import print_json, say


def command(
    game: str = DEFAULT_GAME,
    strategy: str = "flat",
    json: bool = False,
    **options: Unpack[RunOptions],
) -> None:
    """Play many sessions of one strategy."""
    from houseedge.report.terminal import print_summary, print_warnings

    run = houseedge.simulate(game, strategy, **options)
    if json:
        print_json(run.to_dict())
    else:
        say(f"{run.strategy} at {run.game}: {run.sessions:,} sessions, seed {run.seed}.")
        say(run.rules)
        say()
        print_summary(run)
        if "log" in options:
            say(f"Log: {options['log']}")
    print_warnings([run])
