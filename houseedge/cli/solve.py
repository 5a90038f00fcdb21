import shlex
from typing import Annotated, Any, Unpack

import houseedge
from houseedge.cli.flags import OUTPUT, GameArgument, flag, option
from houseedge.cli.outputs import finish, outputs
from houseedge.display.blocks import printable
from houseedge.display.terminal import write
from houseedge.inputs.options import DEFAULT_GAME
from houseedge.inputs.policies import flags_for
from houseedge.inputs.policy_files import check_policy_name
from houseedge.inputs.problems import SolveOptions

_ON = "A wager that may be bet on. Repeatable. Default: all."
_SAVE = "Save the strategy to FILE.json, which --strategy reads."


def command(  # type: ignore[misc]  # on is a list here
    game: GameArgument = DEFAULT_GAME,
    on: Annotated[list[str] | None, flag(_ON)] = None,
    save: str | None = option("FILE", _SAVE, OUTPUT),
    csv: Annotated[str | None, flag("Write every move of the strategy.")] = None,
    chart: str | None = None,
    overwrite: bool = False,
    json: bool = False,
    **options: Unpack[SolveOptions],
) -> None:
    """It aims at the chance of a goal, at the mean balance, or at its mean logarithm.

    Example: houseedge solve --bankroll 50 --goal 100 --table-max 10 --on red
    """
    if save is not None:
        check_policy_name(save)
    with outputs({"Strategy": save, "CSV": csv, "Chart": chart}, overwrite, [game]) as files:
        asked: Any = {**options, "on": on}
        solution = houseedge.solve(game, **asked)
        files.save("Strategy", solution.save)
        finish(files, solution, json)
        if "Strategy" in files.paths and not json:
            rule = [f"--rule={k}={v}" for k, v in solution.options.get("rule", {}).items()]
            start = shlex.join(["simulate", "--game", game, *rule, "--strategy", str(save)])
            limits = flags_for(solution.strategy.table.solved_for)
            write(printable(f"To play it: houseedge {start} {limits}"))
