"""The commands that test a betting strategy."""

import shlex
from typing import Annotated, Any, Unpack

import houseedge
from games.errors import InputError
from games.money import whole
from houseedge.cli.flags import FLAGS, OUTPUT, PLAY, RUN, GameArgument, flag, option, switch
from houseedge.cli.outputs import finish, outputs
from houseedge.display.blocks import printable
from houseedge.display.terminal import write
from houseedge.inputs.calls import read_value
from houseedge.inputs.grids import option_name, read_sweeps
from houseedge.inputs.options import DEFAULT_GAME, CompareOptions, RunOptions, SetupOptions
from houseedge.inputs.policies import check_policy_name, flags_for
from houseedge.inputs.problems import SolveOptions

_STRATEGY = (
    "A strategy from `houseedge list`, FILE.py:Class, or either with arguments, as in "
    "'flat(on=17)'. Repeatable; each is compared with the first."
)
_SWEEP = (
    "Repeat for each value of an option, such as table-max=16,64, stake=1..20, "
    "param.NAME=0.1..0.5:0.1 or rule.NAME=... Repeatable, for every combination."
)
_BEST = "Pick the sweep's best cell by this, such as p_goal, and measure it on a fresh seed."
_ENGINE = "auto, table, loop, agents or exact. Default: auto."
_ON = "A wager that may be bet on. Repeatable. Default: all."
_SAVE = "Save the strategy to FILE.json, which --strategy reads."


def simulate_command(
    game: GameArgument = DEFAULT_GAME,
    strategy: str = "flat",
    csv: Annotated[str | None, flag("Write a row for each session.")] = None,
    chart: str | None = None,
    report: str | None = None,
    json: bool = False,
    **options: Unpack[RunOptions],
) -> None:
    """Example: houseedge simulate european-roulette --strategy martingale --table-max 16"""
    from houseedge.stats.rows import refuse_too_many_rows

    if csv is not None and "sessions" in options:
        refuse_too_many_rows(whole(options["sessions"], "sessions", 1))
    paths = {"CSV": csv, "Chart": chart, "Report": report, "Log": options.get("log")}
    with outputs(paths, options.get("overwrite", False), [game, strategy]) as files:
        run = houseedge.simulate(game, strategy, **options)
        finish(files, run, json)


def exact_command(
    game: GameArgument = DEFAULT_GAME,
    strategy: str = "flat",
    budget: str | None = option("MOVES", "The most work to do. Default: 8e7, some seconds.", RUN),
    csv: Annotated[str | None, flag("Write a row for each final balance.")] = None,
    chart: str | None = None,
    report: str | None = None,
    overwrite: bool = False,
    json: bool = False,
    **options: Unpack[SetupOptions],
) -> None:
    """Example: houseedge exact european-roulette --strategy martingale --table-max 16"""
    moves = None if budget is None else whole(budget, "the budget")
    paths = {"CSV": csv, "Chart": chart, "Report": report}
    with outputs(paths, overwrite, [game, strategy]) as files:
        answer = houseedge.exact(game, strategy, budget=moves, **options)
        finish(files, answer, json)


def compare_command(  # type: ignore[misc]  # two of the options have help of their own here
    game: GameArgument = DEFAULT_GAME,
    strategy: Annotated[list[str] | None, flag(_STRATEGY)] = None,
    sweep: Annotated[list[str] | None, flag(_SWEEP)] = None,
    best: Annotated[str | None, flag(_BEST)] = None,
    against_best: bool = switch("Add the best possible play, from `solve`.", PLAY),
    engine: Annotated[str | None, flag(_ENGINE)] = None,
    csv: Annotated[str | None, flag("Write a row for each run.")] = None,
    chart: str | None = None,
    report: str | None = None,
    json: bool = False,
    **options: Unpack[CompareOptions],
) -> None:
    """Example: houseedge compare --strategy flat --strategy martingale --sweep table-max=16,64"""

    over, names = read_sweeps(sweep or [], option_name, _read_option), strategy or []
    if not over and len(names) + against_best < 2:
        raise InputError(
            "nothing to compare; give --strategy twice or more, or once with --against-best, "
            "or a --sweep"
        )
    if best is not None and not over:
        raise InputError("--best picks a sweep's best cell; add a --sweep, such as stake=1..20")
    asked: Any = {**options, "engine": engine, "against_best": against_best}
    inputs = [game, *over.get("game", []), *names]
    paths = {"CSV": csv, "Chart": chart, "Report": report, "Log": options.get("log")}
    with outputs(paths, options.get("overwrite", False), inputs) as files:
        if over:
            finish(files, houseedge.sweep(game, names or "flat", over, best=best, **asked), json)
        else:
            finish(files, houseedge.compare(game, names, **asked), json)


def _read_option(name: str, text: str) -> Any:
    return FLAGS[name].read(text) if name in FLAGS else read_value(text)


def solve_command(  # type: ignore[misc]  # on is a list here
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
