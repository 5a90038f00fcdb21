"""How many tables on Friday night, and how large a reserve?

python -m scenarios.casino_night --help
"""

from pathlib import Path
from typing import Annotated, Unpack

import loky
import typer

from houseedge import FloorRun, InputError, simulate_floor, studies as study
from houseedge.display.numbers import amount, percent
from houseedge.display.terminal import say
from houseedge.floor.tables import floor_figure
from houseedge.inputs.options import WorkOptions

EXAMPLE = Path(__file__).with_suffix(".toml")
COLUMNS = {
    "p_lost": "Lost",
    "mean_wait_minutes": "Wait, minutes",
    "occupancy": "Occupancy",
    "mean_staked": "Staked a night",
    "win_per_table_hour": "Win a table-hour",
}


def share(typed: object) -> float:
    """Either 0.05 or 5%."""
    text = str(typed).strip()
    return float(text.rstrip("%")) / (100 if text.endswith("%") else 1)


def main(
    file: Annotated[Path, typer.Argument(help="A floor.", show_default="the example")] = EXAMPLE,
    vary: Annotated[
        str | None, typer.Option(metavar="NAME", help="The tables to count. Default: the first.")
    ] = None,
    lose: Annotated[
        float,
        typer.Option(parser=share, metavar="SHARE", help="The largest share of visitors to lose."),
    ] = 0.1,
    risk: Annotated[
        float,
        typer.Option(parser=share, metavar="SHARE", help="How often the reserve may fall short."),
    ] = 0.05,
    sessions: Annotated[int, typer.Option(min=2, help="Nights for the reserve.")] = 100,
    json: bool = False,
    **options: Unpack[WorkOptions],
) -> None:
    """Add tables until few enough visitors are lost, then size that floor's reserve."""
    if not 0 < lose < 1:
        raise InputError(f"--lose must be between 0 and 1, such as 0.1, not {lose:g}")
    options.setdefault("workers", min(4, loky.cpu_count()))
    with study.study_outputs("casino_night", {"Chart": "chart.png"}) as files:
        glance = simulate_floor(file, sessions=1, risk=risk)
        options.setdefault("seed", glance.seed)
        name = vary or next(iter(glance.table_counts))

        trials = try_counts(file, name, lose, max(2, sessions // 8), options)
        enough = [count for count, run in trials.items() if most_lost(run) <= lose]
        count = min(enough) if enough else max(trials) - 1
        chosen = simulate_floor(file, sessions=sessions, risk=risk, tables={name: count}, **options)
        files.save(
            "Chart", lambda path, overwrite: study.save_figure(chosen.figure(), path, overwrite)
        )

        if json:
            tried = [{"count": n} | run.to_dict() for n, run in trials.items()]
            answer = {
                "vary": name,
                "count": count,
                "enough": bool(enough),
                "chosen": chosen.to_dict(),
            }
            chart = str(files.paths["Chart"]) if files.paths else None
            study.print_json(answer | {"trials": tried, "chart": chart, "floor": str(file)})
        else:
            print_trials(name, trials, chosen)
            say(verdict(name, count, bool(enough), lose, chosen))
            say()
            study.print_reserve(chosen)
            say()
            files.name()
            say(f"The floor, to copy and edit: {file}")
        for warning in chosen.warnings:
            study.warn(warning)


def print_trials(name: str, trials: dict[int, FloorRun], chosen: FloorRun) -> None:
    say(f"{chosen.name}: how many {name} tables, and how large a reserve? Seed {chosen.seed}.")
    say(f"Each number of tables meets the same visitors, on {trials[1].sessions:,} nights.")
    say()
    rows = [(n, *(floor_figure(run, figure) for figure in COLUMNS)) for n, run in trials.items()]
    study.print_table(["Tables", *COLUMNS.values()], rows)
    say("Under each figure is its 95% interval.")
    say()


def most_lost(run: FloorRun) -> float:
    """The top of the interval for the share of visitors lost."""
    return run.intervals["p_lost"][1] if "p_lost" in run.intervals else run.p_lost or 0


def try_counts(
    file: Path, name: str, lose: float, nights: int, options: WorkOptions
) -> dict[int, FloorRun]:
    """One table, two, and so on, until one past enough, or until another no longer helps."""
    unlogged = options.copy()
    unlogged.pop("log", None)
    trials: dict[int, FloorRun] = {}
    while True:
        count = len(trials) + 1
        before = trials.get(count - 1)
        run = trials[count] = simulate_floor(
            file, sessions=nights, tables={name: count}, bank="unlimited", **unlogged
        )
        if before and (most_lost(before) <= lose or run.mean_lost >= before.mean_lost):
            return trials


def verdict(name: str, count: int, enough: bool, lose: float, run: FloorRun) -> str:
    tables, target = f"{count} {name} table{'s' * (count > 1)}", f"{percent(lose)} of visitors"
    advice = f"Open {tables}: the fewest that clearly lose under {target}."
    if not enough:
        advice = f"Even {tables} may lose over {target}, and one more does not help."
    lost, interval = floor_figure(run, "p_lost")
    facts = f"Over {run.sessions:,} nights that floor lost {lost} ({interval or 'no interval'})."
    if run.bank is not None:
        facts += (
            f" On the file's reserve of {amount(run.bank)}, it refused a bet on "
            f"{percent(run.p_refused)} of nights and went broke on {percent(run.p_broke)}."
        )
    return f"{advice} {facts}"


if __name__ == "__main__":
    study.command_line(main)
