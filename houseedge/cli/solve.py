import shlex
from typing import Any, Unpack

import houseedge
from houseedge.cli.flags import CHART, option
from houseedge.cli.outputs import outputs
from houseedge.display.blocks import printable
from houseedge.display.charts import new_figure, save_figure
from houseedge.display.shown import print_result
from houseedge.display.terminal import write
from houseedge.inputs.options import DEFAULT_GAME
from houseedge.inputs.policies import flags_for
from houseedge.inputs.policy_files import check_policy_name
from houseedge.inputs.problems import SolveOptions


def command(  # type: ignore[misc]  # on is a list here
    game: str = DEFAULT_GAME,
    on: list[str] | None = option("WAGER", "A wager that may be bet on. Repeatable. Default: all."),
    save: str | None = option("FILE", "Save the strategy to FILE.json, which --strategy reads."),
    csv: str | None = option("FILE", "Write every move of the strategy."),
    chart: str | None = CHART,
    overwrite: bool = False,
    json: bool = False,
    **options: Unpack[SolveOptions],
) -> None:
    """Find the best possible play: for a goal, the mean balance or its logarithm."""
    if save is not None:
        check_policy_name(save)
    with outputs({"Strategy": save, "CSV": csv, "Chart": chart}, overwrite, [game]) as files:
        asked: Any = {**options, "on": on or None}
        solution = houseedge.solve(game, **asked)

        def draw(*where: Any) -> None:
            solution.plot((figure := new_figure(9, 5.5)).subplots())
            save_figure(figure, *where)

        files.save("Strategy", solution.save)
        files.save("CSV", solution.to_csv)
        files.save("Chart", draw)
        print_result(solution, json)
        if not json:
            files.name()
            if "Strategy" in files.paths:
                rule = [f"--rule={k}={v}" for k, v in solution.options.get("rule", {}).items()]
                start = shlex.join(["simulate", "--game", game, *rule, "--strategy", str(save)])
                limits = flags_for(solution.strategy.table.solved_for)
                write(printable(f"To play it: houseedge {start} {limits}"))
