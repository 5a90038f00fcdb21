"""Does counting cards beat the house, and how long until it shows?

python -m scenarios.card_counter --help
"""

import math
from functools import partial
from pathlib import Path
from statistics import NormalDist
from typing import Any, Unpack

from houseedge import CardCounter, Comparison, CountRun, compare, count, studies as study

RAMP, INDICES, PACE = (1, 2, 4, 8, 12), "illustrious-18", 100
GAMES: dict[str, dict[str, Any]] = {
    "3:2, 75% dealt": {},
    "3:2, 50% dealt": {"penetration": 0.5},
    "6:5, 75% dealt": {"pays": "6:5"},
}
SURE = 0.95


def p_ahead(run: CountRun, hours: float) -> float:
    """For a counter who can cover every bet. A sum of many rounds is close to normal."""
    return NormalDist().cdf(run.mean_per_hour * math.sqrt(hours) / run.sd_per_hour)


def hours_until_sure(run: CountRun) -> float | None:
    return run.n0 and NormalDist().inv_cdf(SURE) ** 2 * run.n0 / PACE


def main(
    bankroll: float = 1000,
    table_max: float = 200,
    rounds: int = 2000,
    sessions: int = 10_000,
    json: bool = False,
    **options: Unpack[study.UnloggedOptions],
) -> None:
    """Three players make many trips to one six-deck game. The counter then tries two worse ones.

    Example: python -m scenarios.card_counter --bankroll 500 --rounds 500 --sessions 1000
    """
    with study.study_outputs("card_counter", {"Chart": "chart.png"}) as files:
        players: Any = {
            "flat": "flat",
            "martingale": "martingale",
            "hi-lo": CardCounter(RAMP, INDICES),
        }
        trip: Any = {"bankroll": bankroll, "table_max": table_max, "rounds": rounds}
        trips = compare("blackjack", players, sessions=sessions, **trip, **options)
        options["seed"], in_all = trips.runs[0].seed, 5 * rounds * sessions
        games = {
            name: count(RAMP, indices=INDICES, rule=rule, rounds=in_all, pace=PACE, **options)
            for name, rule in GAMES.items()
        }
        chart = files.save("Chart", partial(draw, games))
        if json:
            counted = {name: run.to_dict() for name, run in games.items()}
            study.print_json(trips.to_dict() | {"games": counted, "chart": chart and str(chart)})
        else:
            print_trips(trips)
            print_games(games)
            files.name()


def print_trips(trips: Comparison) -> None:
    first = trips["flat"]
    study.say(
        f"{first.sessions:,} trips each, on the same shuffles, seed {first.seed}. {first.rules}"
    )
    study.say()
    rows = []
    for run in trips:
        interval = " to ".join(map(study.amount, run.intervals.get("mean_net", ())))
        shares = map(study.percent, (run.p_ahead, run.p_ruin))
        edge = f"{run.mean_net / run.mean_staked:+.2%}"
        rows.append((run.strategy, *shares, study.amount(run.mean_net), interval, edge))
    study.print_table(["", "Ahead", "Ruined", "Mean net", "95% interval", "Of all bet"], rows)
    for run in trips:
        for warning in run.warnings:
            study.warn(f"{run.strategy}: {warning}")


def print_games(games: dict[str, CountRun]) -> None:
    study.say()
    rows = []
    for name, run in games.items():
        low, high = run.intervals["mean_per_hour"]
        figures = run.score, run.n0 and run.n0 / PACE, hours_until_sure(run)
        cells = ("none" if each is None else f"{each:,.{each < 100:d}f}" for each in figures)
        rows.append((name, f"{run.mean_per_hour:+.2f}", f"{low:+.2f} to {high:+.2f}", *cells))
    headings = ["Hi-Lo at", "Win an hour", "95% interval", "SCORE", "N0, hours", "Until sure"]
    study.print_table(headings, rows)
    study.say()
    usual = next(iter(games.values()))
    if usual.intervals["mean"][0] > 0:
        study.say(
            f"Counting beats the usual game, slowly. The counter is ahead after 20 hours in "
            f"{p_ahead(usual, 20):.0%} of trips, and needs about {hours_until_sure(usual):,.0f} "
            f"hours to be {SURE:.0%} sure of it. The Martingale bets more after a loss, which "
            "tells almost nothing about the cards, and so pays the house's edge on larger bets."
        )
    else:
        study.say("These rounds are too few to show that counting wins; raise --sessions.")


def draw(games: dict[str, CountRun], path: Any, overwrite: bool) -> Path:
    figure = study.new_figure(11, 4.5)
    by_count, by_hours = figure.subplots(1, 2)
    next(iter(games.values())).plot_edges(by_count).set_title("Why it works")
    hours = [10 ** (step / 20) for step in range(81)]
    for name, run in games.items():
        by_hours.semilogx(hours, [100 * p_ahead(run, each) for each in hours], label=name)
    by_hours.axhline(100 * SURE, color="grey", linestyle="--", linewidth=0.8)
    by_hours.set(xlabel="Hours played", ylabel="Chance of being ahead (%)", ylim=(0, 101))
    by_hours.set_title("How long it takes to show")
    by_hours.spines[["top", "right"]].set_visible(False)
    by_hours.legend(frameon=False, loc="lower left")
    return study.save_figure(figure, path, overwrite)


if __name__ == "__main__":
    study.command_line(main)
