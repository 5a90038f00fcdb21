"""From 50 to 100 at roulette: how near does each betting system come to the best possible play?

python -m scenarios.best_chance --help
"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Unpack

from houseedge import Comparison, Solution, compare, load_game, solve, studies as study

SYSTEMS = (
    "flat martingale dalembert fibonacci labouchere paroli 1-3-2-6 oscars-grind fixed-fraction "
    "kelly bold capped triggered combined"
).split()
"""All of the built-in strategies but those for craps and cards."""


def main(
    game: str = "american-roulette",
    bankroll: float = 50,
    goal: Annotated[float, study.flag()] = 100,
    table_max: float = 10,
    rounds: int = 5000,
    sessions: int = 10_000,
    json: bool = False,
    **options: Unpack[study.WorkOptions],
) -> None:
    """Every system bets whole credits on red, until it reaches the goal or is ruined.

    Example: python -m scenarios.best_chance --bankroll 10 --goal 20 --table-max 4 --sessions 1000
    """
    table: Any = {"bankroll": bankroll, "goal": goal, "table_max": table_max, "rounds": rounds}
    every = load_game(game).wagers
    with study.study_outputs("best_chance", {"Chart": "chart.png"}) as files:
        on_red, on_any = (solve(game, on=on, chip=1, **table) for on in ("red", every))
        solved = {"best on red": on_red, "best on any wager": on_any}
        strategies: dict[str, Any] = {name: name for name in SYSTEMS}
        strategies |= {name: solution.strategy for name, solution in solved.items()}
        asked: Any = {**on_any.options, **options}
        played = compare(game, strategies, sessions=sessions, **asked)
        ranked = Comparison(tuple(sorted(played, key=lambda run: -run.p_goal)))
        chart = files.save("Chart", partial(draw, ranked, on_any))
        if json:
            values = {name: solution.value for name, solution in solved.items()}
            results = [run.to_dict() for run in ranked]
            study.print_json({"results": results, "best": values, "chart": chart and str(chart)})
        else:
            print_study(ranked, on_red, on_any)
            files.name()


def print_study(ranked: Comparison, on_red: Solution, on_any: Solution) -> None:
    first = ranked.results[0]
    study.say(f"{first.game}: {first.sessions:,} sessions each, seed {first.seed}. {first.rules}")
    study.say()
    rows = []
    for run in ranked:
        interval = " to ".join(map(study.percent, run.intervals["p_goal"]))
        figures = map(study.amount, (run.mean_staked, run.mean_rounds))
        rows.append((run.strategy, study.percent(run.p_goal), interval, *figures))
    study.print_table(["", "Reached goal", "95% interval", "Staked", "Rounds"], rows)
    study.say()
    study.say(
        f"Exactly, the best chance of reaching {on_any.goal} in whole stakes is "
        f"{on_red.value:.2%} on red, and {on_any.value:.2%} with a free choice of wager. The house "
        "keeps a share of all that is staked, so a good way to the goal stakes little in all. "
        "Kelly finds no edge, and never bets."
    )


def draw(ranked: Comparison, best: Solution, path: Any, overwrite: bool) -> Path:
    figure = study.new_figure(8, 6)
    axes = ranked.plot(figure.subplots(), of="p_goal")
    label = f"The best possible: {best.value:.1%}"
    axes.axvline(100 * best.value, color=study.ORANGE, linestyle="--", label=label)
    axes.legend(loc="lower right")
    start, limit = best.options["bankroll"], best.options["table_max"]
    axes.set_title(f"From {start} to {best.goal} at {best.game}, with a table limit of {limit}")
    return study.save_figure(figure, path, overwrite)


if __name__ == "__main__":
    study.command_line(main)
