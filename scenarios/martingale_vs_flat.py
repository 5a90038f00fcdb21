"""Does doubling after each loss beat betting the same every time?

python -m scenarios.martingale_vs_flat --help
"""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from houseedge import Comparison, Flat, Martingale, Run, compare, studies as study
from houseedge.display.numbers import amount, percent
from houseedge.display.terminal import say
from houseedge.inputs.options import StudyOptions

WAGERS = ["red", "even", "17"]
SYSTEMS = {"flat": Flat, "martingale": Martingale}


def main(
    game: str = "american-roulette",
    on: Annotated[
        list[str] | None,
        typer.Option(metavar="WAGER", help="A wager. Repeatable. Default: red, even and 17."),
    ] = None,
    stake: float = 1,
    sessions: int = 100_000,
    json: bool = False,
    **options: Unpack[StudyOptions],
) -> None:
    """Flat betting against the Martingale, all on the same spins."""
    wagers = list(dict.fromkeys(on or WAGERS))
    cells = {f"{name} on {w}": (name, w) for w in wagers for name in SYSTEMS}
    strategies = {label: SYSTEMS[name](w, stake) for label, (name, w) in cells.items()}
    comparison = compare(game, strategies, sessions=sessions, **options)
    runs = comparison.results
    answers = [study.quick_exact(game, strategy, options) for strategy in strategies.values()]
    pairs = {w: (comparison[f"flat on {w}"], comparison[f"martingale on {w}"]) for w in wagers}

    folder = study.new_folder("martingale_vs_flat")
    chart = draw(list(pairs.values()), folder / "chart.png")
    log = folder / "sample.jsonl"
    sample = check_with_the_agents(
        comparison, [martingale for _, martingale in pairs.values()], log
    )

    if json:
        shared = {"rounds": options.get("rounds", 100), "stake": float(stake)}
        rows = [
            study.cell(run, answer, strategy=name, on=wager, **shared)
            for run, answer, (name, wager) in zip(runs, answers, cells.values(), strict=True)
        ]
        study.print_json({"cells": rows, "sample": sample, "chart": str(chart), "log": str(log)})
    else:
        first = runs[0]
        say(f"Flat against Martingale at {first.game}, base stake {amount(stake)}.")
        say(f"{first.sessions:,} sessions each, all on the same spins; seed {first.seed}.")
        say("A round is one spin. A session is one visit, from a fresh bankroll.")
        say(first.rules)
        say()
        study.print_side_by_side(runs)
        say()
        say("The same beside the exact answers, worked out over every possible session:")
        say()
        study.print_simulated_beside_exact(
            {(run.strategy,): (run, answer) for run, answer in zip(runs, answers, strict=True)}
        )
        for wager, pair in pairs.items():
            say()
            say(verdict(wager, *pair))
        say()
        say(
            f"The agents played {len(sample)} of these sessions again at one table, each "
            "Martingale's worst, median and best among them. All match the "
            f"{first.engine} engine's."
        )
        say(f"Chart: {chart}")
        say(f"Log of the sample: {log}")
        if "log" in options:
            say(f"Log of the whole study: {options['log']}")
    study.print_warnings(runs)


def verdict(wager: str, flat: Run, martingale: Run) -> str:
    """Claims a difference only where the two intervals do not overlap."""

    def order(figure: str, more: str, less: str, same: str) -> str:
        if figure not in flat.intervals:
            return same
        low, high = martingale.intervals[figure]
        flat_low, flat_high = flat.intervals[figure]
        return more if low > flat_high else less if high < flat_low else same

    often = ("more often than", "less often than", "about as often as")
    net = order("expected_net", "better", "worse", "not clearly different")
    nets = f"is {net}: {amount(martingale.expected_net)} against {amount(flat.expected_net)}"
    if martingale.expected_net_in_doubt or flat.expected_net_in_doubt:
        nets = "cannot be judged from these sessions"
    staked = f"{amount(martingale.mean_staked)} a session against {amount(flat.mean_staked)}"
    its = "Its" if martingale.warnings or flat.warnings else f"It stakes {staked}, and its"
    return (
        f"On {wager}, the Martingale finishes ahead {order('p_ahead', *often)} flat betting "
        f"({percent(martingale.p_ahead)} against {percent(flat.p_ahead)}), and is ruined in "
        f"{percent(martingale.p_ruin)} of sessions against {percent(flat.p_ruin)}. "
        f"{its} expected net {nets}."
    )


def draw(pairs: list[tuple[Run, Run]], path: Path) -> Path:
    """A row for each wager: both strategies' paths, then their final balances."""
    figure = study.new_figure(16, 3.4 * len(pairs))
    for row, pair in zip(figure.subplots(len(pairs), 4, squeeze=False), pairs, strict=True):
        for column, (run, colour) in enumerate(zip(pair, (study.BLUE, study.ORANGE), strict=True)):
            run.plot_paths(row[column], sessions=20, colour=colour)
            run.plot_distribution(row[column + 2], colour=colour)
    return study.save_figure(figure, path)


def check_with_the_agents(comparison: Comparison, martingales: list[Run], log: Path) -> list[int]:
    """Seat everyone at one table for a sample of the sessions, and return their numbers."""
    sample = set(range(min(5, martingales[0].sessions)))
    for run in martingales:
        sample |= {run.worst_session, run.median_session, run.best_session}
    for name, sessions in comparison.replay(sorted(sample), log).items():
        for session in sessions:
            if session != comparison[name].session(session.number):
                raise SystemExit(f"the agents disagree on session {session.number} of {name}")
    return sorted(sample)


if __name__ == "__main__":
    study.command_line(main)
