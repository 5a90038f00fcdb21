"""How many tables on Friday night, which in each hour, and how large a reserve?

python -m scenarios.casino_night --help
"""

from pathlib import Path
from typing import Annotated, Any, Unpack

from houseedge import (
    FloorRun,
    best_schedule,
    fewest_tables,
    simulate_floor,
    studies as study,
)

EXAMPLE = Path(__file__).with_suffix(".toml")
CHARTS = {"Chart": "chart.png", "Schedule": "schedule.png"}


def main(
    file: Annotated[Path, study.argument("FILE", "A floor. Default: the example.")] = EXAMPLE,
    vary: Annotated[str | None, study.flag("The tables to count. Default: the first.")] = None,
    lose: Annotated[str, study.option("SHARE", "The largest share of visitors to lose.")] = "10%",
    risk: Annotated[float | str, study.flag()] = 0.05,
    sessions: Annotated[
        int, study.flag("Nights for a verdict and the reserve; more if it is close.")
    ] = 100,
    schedule: Annotated[
        bool, study.switch("Find the best number for each hour too, which is slower.")
    ] = False,
    most: Annotated[
        dict[str, int] | None,
        study.option("NAME=N", "Schedule no more of these tables. Repeatable."),
    ] = None,
    json: bool = False,
    **options: Unpack[study.WorkOptions],
) -> None:
    """Find how many tables lose few enough visitors, the reserve and, if asked, a schedule.

    Example: python -m scenarios.casino_night floor.toml --lose 20% --sessions 20
    """
    study.check_outputs({"Log": options.get("log")}, options.get("overwrite", False), [file])
    with study.study_outputs("casino_night", CHARTS) as files:
        glance = simulate_floor(file, sessions=1, risk=risk)
        options.setdefault("seed", glance.seed)
        search: Any = {k: v for k, v in options.items() if k not in ("log", "logger", "overwrite")}
        search |= {"lose": lose, "sessions": sessions, "risk": risk}

        count, best = fewest_tables(file, vary, **search), None
        if schedule or most:
            best = best_schedule(file, most=most, **search)
        run = best.run if best else count.run
        if "log" in options or "logger" in options:
            tables: Any = best.tables if best else {count.vary: count.count}
            logged: Any = options | {"seed": run.seed}
            simulate_floor(file, sessions=run.sessions, tables=tables, **logged)

        files.save("Chart", lambda *where: study.save_figure(run.figure(), *where))
        if best:
            files.save("Schedule", lambda *where: study.save_figure(best.figure(), *where))
        else:
            del files.paths["Schedule"]

        if json:
            paths = {kind: str(path) for kind, path in files.paths.items()}
            charts = {"chart": paths.get("Chart"), "schedule_chart": paths.get("Schedule")}
            more = {"schedule": best and best.to_dict(), "floor": str(file)}
            study.print_json(count.to_dict() | more | charts)
            for warning in dict.fromkeys([*count.run.warnings, *run.warnings]):
                study.warn(warning)
        else:
            for answer in filter(None, (count, best)):
                answer.show()
                study.say()
            print_reserve(run)
            if glance.mean_cost and not best:
                study.say("Add --schedule for the most profitable tables in each hour.")
            files.name()
            study.say(f"The floor, to copy and edit: {file}")


def print_reserve(run: FloorRun) -> None:
    study.print_reserve(run)
    if run.bank is not None:
        study.say(
            f"On the file's reserve of {study.amount(run.bank)}, the house refused a bet on "
            f"{study.percent(run.p_refused)} of nights and went broke on "
            f"{study.percent(run.p_broke)}."
        )
    study.say()


if __name__ == "__main__":
    study.command_line(main)
