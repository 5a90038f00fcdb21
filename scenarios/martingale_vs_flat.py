"""Does doubling after each loss beat betting the same every time?

python -m scenarios.martingale_vs_flat --help
"""

import atexit
import gc
import os
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Annotated, Unpack

from houseedge import Comparison, Exact, Flat, Martingale, Run, compare, studies as study
from houseedge.studies import Known, StudyOptions, amount, percent, say

WAGERS = ["red", "even", "17"]
SYSTEMS = {"flat": Flat, "martingale": Martingale}
COLOURS = {"Flat": study.BLUE, "Martingale": study.ORANGE}
PATHS = 20
FILES = {"Chart": "chart.png", "Log of the sample": "sample.jsonl"}

Pairs = Mapping[str, tuple[Run, Run]]
"""Flat betting and the Martingale, by wager."""
Answers = Mapping[str, Exact | None]
"""By the run's name."""


def main(
    game: str = "american-roulette",
    on: Annotated[
        list[str] | None, study.flag("A wager. Repeatable. Default: red, even and 17.")
    ] = None,
    stake: float = 1,
    sessions: int = 100_000,
    details: Annotated[
        bool, study.switch("Add intervals, bounds, raw means, stakes and warnings in full.")
    ] = False,
    json: bool = False,
    **options: Unpack[StudyOptions],
) -> None:
    """Flat betting against the Martingale, all on the same spins.

    Example: python -m scenarios.martingale_vs_flat --on red --rounds 50 --table-max 16
    """
    wagers = list(dict.fromkeys(on or WAGERS))
    cells = {f"{name} on {w}": (name, w) for w in wagers for name in SYSTEMS}
    strategies = {label: SYSTEMS[name](w, stake) for label, (name, w) in cells.items()}
    with study.study_outputs("martingale_vs_flat", FILES) as files:
        comparison = compare(game, strategies, sessions=sessions, **options)
        runs = comparison.runs
        named = {run.strategy: run for run in runs}
        answers = {
            name: study.quick_exact(game, each, options, estimate=json)
            for name, each in strategies.items()
        }
        pairs = {w: (named[f"flat on {w}"], named[f"martingale on {w}"]) for w in wagers}
        try:  # The figures come first, and the files are saved even if nobody reads to the end.
            if not json:
                print_study(runs, pairs, answers, stake, details)
        finally:
            files.save("Chart", partial(draw, pairs))
            check = partial(check_with_the_agents, comparison, pairs)
            sample = files.save("Log of the sample", check)

        if json:
            shared = {"rounds": options.get("rounds", 100), "stake": float(stake)}
            rows = [
                study.cell(comparison[label], answers[label], strategy=name, on=wager, **shared)
                for label, (name, wager) in cells.items()
            ]
            chart, log = (str(files.paths[kind]) if kind in files.paths else None for kind in FILES)
            study.print_json({"cells": rows, "sample": sample, "chart": chart, "log": log})
        else:
            if details:
                print_details(runs, pairs, sample)
            files.name()
            if "log" in options:
                say(f"Log of the whole study: {options['log']}")
        study.print_warnings(runs, brief=not (details or json))


def print_study(
    runs: tuple[Run, ...], pairs: Pairs, answers: Answers, stake: float, details: bool
) -> None:
    first = runs[0]
    say(
        f"Flat against Martingale at {first.game}, base stake {amount(stake)}: "
        f"{first.sessions:,} sessions each, all on the same spins; seed {first.seed}. "
        f"A round is one spin, and a session one visit. {first.rules}"
    )
    say()
    study.print_simulated_beside_exact(
        {(run.strategy,): (run, answers[run.strategy]) for run in runs}, brief=not details
    )
    say()
    alike: dict[str, list[str]] = {}
    for wager, pair in pairs.items():
        alike.setdefault(verdict(*pair, answers), []).append(wager)
    for words, wagers in alike.items():
        say(f"On {' and '.join(wagers)}, {words}")
    if riddle := next(ruined_yet_not_all_lost(runs), None):
        say(riddle)
    say()


def verdict(flat: Run, martingale: Run, answers: Answers) -> str:
    """Claims a difference only where exact answers, or intervals that do not overlap, show one."""

    def order(figure: str, more: str, less: str, same: str, unclear: str) -> str:
        new, old = (Known.of(figure, run, answers[run.strategy]) for run in (martingale, flat))
        return {"higher": more, "lower": less, "same": same}.get(new.against(old), unclear)

    unclear = "not clearly more or less often"
    ahead = order("p_ahead", "more often than", "less often than", "as often as", f"{unclear} than")
    ruined = order("p_ruin", "more often", "less often", "as often", unclear)
    its = order("mean_staked", "It stakes more, and its", "It stakes less, and its", "Its", "Its")
    net = order("expected_net", "better", "worse", "the same", "not clearly different")
    return (
        f"the Martingale finishes ahead {ahead} flat betting, and is ruined {ruined}. "
        f"{its} expected net is {net}."
    )


def ruined_yet_not_all_lost(runs: tuple[Run, ...]) -> Iterator[str]:
    for run in runs:
        if run.p_ruin > 0.99 and run.expected_net > run.mean_net:
            yield (
                f"{run.strategy.capitalize()} was ruined in {'nearly ' * (run.p_ruin < 1)}every "
                f"session, yet its expected net is {amount(run.expected_net)}, not "
                f"{amount(run.mean_net)}: a survivor is too rare for this run to measure, but wins "
                "so much that it lifts the average."
            )


def print_details(runs: tuple[Run, ...], pairs: Pairs, sample: list[int] | None) -> None:
    study.print_side_by_side(runs)
    say()
    for wager, (flat, martingale) in pairs.items():
        more, less = (Known.of("mean_staked", run) for run in (martingale, flat))
        say(
            f"On {wager}, the Martingale finishes ahead in {percent(martingale.p_ahead)} of "
            f"sessions against {percent(flat.p_ahead)}, and is ruined in "
            f"{percent(martingale.p_ruin)} against {percent(flat.p_ruin)}. "
            f"It stakes {more} a session against {less}."
        )
    say()
    if sample:
        say(
            f"The agents played {len(sample)} of these sessions again at one table, each "
            "Martingale's worst, median and best among them. All match the "
            f"{runs[0].engine} engine's."
        )


def draw(pairs: Pairs, path: str | os.PathLike[str], overwrite: bool) -> None:
    """A column for each wager: both strategies' paths, and under them their final balances."""
    width = 4.2 * max(len(pairs), 2)
    figure = study.new_figure(width, 7)
    figure.set_layout_engine(None)  # fitting the margins would take as long as drawing
    margins = {"left": 1.2 / width, "right": 1 - 0.3 / width, "top": 0.88, "bottom": 0.11}
    grid = figure.subplots(
        2, len(pairs), squeeze=False, gridspec_kw={**margins, "hspace": 0.4, "wspace": 0.3}
    )
    for (wager, pair), (paths, ends) in zip(pairs.items(), grid.T, strict=True):
        for run, colour in zip(pair, COLOURS.values(), strict=True):
            run.plot_paths(paths, sessions=PATHS, colour=colour)
            run.plot_distribution(ends, colour=colour)
        for bar in ends.patches:
            bar.set_alpha(0.75)
        for bar in ends.containers[0] if ends.containers else ():
            bar.set_zorder(1.5)  # flat betting's spread is the narrower, so it goes in front
        for axis in paths.yaxis, ends.xaxis:
            if max(abs(axis.get_view_interval())) < 10**8:  # longer numbers would not fit
                axis.set_major_formatter(lambda credits, _: amount(round(credits, 9)))
        on, sessions = f"On {wager}".replace("$", r"\$"), pair[0].sessions
        paths.set_title(f"{on}: the first {min(PATHS, sessions)} sessions", y=1)
        ends.set_title(f"{on}: how {sessions:,} sessions end", y=1)
        ends.set_xlabel("Final balance (credits)")
    figure.legend(ends.containers, COLOURS, loc="upper center", ncols=2, frameon=False)
    note = "The dashed line is the bankroll. The bars leave out the furthest 0.1% of sessions."
    figure.text(0.5, 0.012, note, ha="center", fontsize="small")
    study.save_figure(figure, path, overwrite)


def check_with_the_agents(
    comparison: Comparison, pairs: Pairs, log: str | os.PathLike[str], overwrite: bool
) -> list[int]:
    """Seat everyone at one table for a sample of the sessions, and return their numbers."""
    sample = set(range(min(5, comparison.runs[0].sessions)))
    for _, run in pairs.values():
        sample |= {run.worst_session, run.median_session, run.best_session}
    replayed = comparison.replay(sorted(sample), log, overwrite)
    for run in comparison.runs:
        for again in replayed[run.strategy]:
            if again != run.session(again.number):
                raise SystemExit(f"the agents disagree on session {again.number} of {run.strategy}")
    return sorted(sample)


if __name__ == "__main__":
    atexit.register(gc.freeze)  # or Python spends a while on tidying what it is about to discard
    study.command_line(main)
