"""The commands that use results from a real table."""

from typing import Annotated, Any, Unpack

import houseedge
from houseedge.cli.flags import HistoryArgument, flag, option, switch
from houseedge.cli.outputs import finish, outputs
from houseedge.inputs.options import DEFAULT_GAME, RunOptions

_SESSIONS = "Simulated sessions to rank it among. Default: up to 10000."


def backtest_command(  # type: ignore[misc]
    file: HistoryArgument,
    game: str = DEFAULT_GAME,
    strategy: str = "flat",
    column: list[str] | None = None,
    dice: str | None = None,
    ticket: str | None = option("NUMBERS", "At a lottery, the numbers to play in each draw."),
    outcome: dict[str, str] | None = None,
    reverse: bool = switch("The newest result is first."),
    as_listed: bool = switch("The oldest is first, whatever the dates say."),
    rounds: Annotated[int | None, flag("Stop after this many. Default: at the end.")] = None,
    sessions: Annotated[int | None, flag(_SESSIONS)] = None,
    chart: str | None = None,
    json: bool = False,
    **options: Unpack[RunOptions],
) -> None:
    """Example: houseedge backtest spins.txt --game european-roulette --strategy martingale"""
    asked: Any = {"column": column, "dice": dice, "outcome": outcome, "reverse": reverse}
    asked |= {"as_listed": as_listed, "rounds": rounds, "sessions": sessions, **options}
    asked["ticket"] = ticket
    paths = {"Chart": chart, "Log": options.get("log")}
    with outputs(paths, options.get("overwrite", False), [file, game, strategy]) as files:
        result = houseedge.backtest(file, game, strategy, **asked)
        finish(files, result, json)


def fairness_command(
    file: HistoryArgument,
    game: str = DEFAULT_GAME,
    rule: dict[str, Any] | None = None,
    column: list[str] | None = None,
    dice: str | None = None,
    outcome: dict[str, str] | None = None,
    counts: str | None = option("NAME", "In a tally, the column of counts, by name or number."),
    chart: str | None = None,
    overwrite: bool = False,
    json: bool = False,
) -> None:
    """Example: houseedge fairness spins.txt --game european-roulette"""
    with outputs({"Chart": chart}, overwrite, [file, game]) as files:
        result = houseedge.fairness(
            file, game, rule=rule, column=column, dice=dice, outcome=outcome, counts=counts
        )
        finish(files, result, json)
