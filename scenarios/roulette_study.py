"""Ten questions about roulette, answered by simulation and by exact calculation.

python -m scenarios.roulette_study --help
"""

import os
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, NamedTuple, Unpack

from houseedge import (
    Exact,
    Flat,
    InputError,
    Martingale,
    Run,
    compare,
    load_game,
    simulate,
    studies as study,
)
from houseedge.studies import Known, StudyOptions, amount, contrast, matters, say

SYSTEMS = {"flat": Flat, "martingale": Martingale}
COLOURS = study.BLUE, study.ORANGE
CHARTS = {"cells": "cells.png", "balances": "balances.png"}
LONGER, LARGER = 2, 10
"""The study is repeated with this many times the rounds, and this many times the stake."""


class Key(NamedTuple):
    """A cell: `length` and `size` multiply the study's rounds and its stake."""

    system: str
    on: str
    length: int = 1
    size: int = 1


class Cell(NamedTuple):
    run: Run
    exact: Exact | None

    @property
    def ahead(self) -> Known:
        return Known.of("p_ahead", *self)

    @property
    def ruin(self) -> Known:
        return Known.of("p_ruin", *self)

    @property
    def loss(self) -> Known:
        return -Known.of("expected_net", *self)

    @property
    def staked(self) -> Known:
        return Known.of("mean_staked", *self)


def main(
    game: str = "american-roulette",
    number: Annotated[str, study.option("N", "The one number to bet on.")] = "17",
    stake: float = 1,
    sessions: int = 100_000,
    json: bool = False,
    **options: Unpack[StudyOptions],
) -> None:
    """Flat betting and the Martingale on red, even and one number; then with twice the rounds,
    and ten times the stake. That makes 24 cells.

    Example: python -m scenarios.roulette_study --number 7 --rounds 10 --sessions 1000
    """
    rounds, number = options.get("rounds", 100), load_game(game).wager(number)
    if not isinstance(rounds, int):
        raise InputError(f"the study doubles the rounds, so give a whole number, not {rounds}")
    if not number.isdigit():
        raise InputError(f"{number} is not one number; give a pocket, such as 17 or 00")
    with study.study_outputs("roulette_study", CHARTS) as files:
        cells = play_cells(
            game, ["red", "even", number], stake, rounds, {**options, "sessions": sessions}
        )
        first = cells[Key("flat", "red")].run
        unlogged = {name: value for name, value in options.items() if name != "log"}
        variants = play_variants(game, stake, unlogged | {"seed": first.seed, "sessions": sessions})
        answers = list(answer(cells, number, stake, rounds))
        files.save("cells", partial(draw_cells, cells, stake, rounds))
        files.save("balances", partial(draw_distributions, cells))
        charts = list(map(str, files.paths.values()))

        if json:
            study.print_json(
                {
                    "cells": [
                        study.cell(*c, strategy=k.system, on=k.on, rounds=rounds * k.length)
                        | {"stake": float(stake * k.size)}
                        for k, c in cells.items()
                    ],
                    "variants": [study.cell(*c, variant=name) for name, c in variants.items()],
                    "answers": [{"question": q, "answer": a} for q, a in answers],
                    "charts": charts,
                }
            )
        else:
            print_study(game, stake, rounds, options, cells, variants, answers)
            for chart in charts:
                say(f"Chart: {chart}")
        study.print_warnings([c.run for c in (*cells.values(), *variants.values())])


def print_study(
    game: str,
    stake: float,
    rounds: int,
    options: Mapping[str, Any],
    cells: Mapping[Key, Cell],
    variants: Mapping[str, Cell],
    answers: list[tuple[str, str]],
) -> None:
    first = cells[Key("flat", "red")].run
    say(f"The roulette study at {first.game}: {first.sessions:,} sessions in each cell.")
    say(f"All cells meet the same spins; seed {first.seed}.")
    say(
        "A round is one spin and one bet. A session is one visit, from a fresh bankroll; some "
        "teachers call that a round of bets. Ahead is a net above zero at the session's end."
    )
    say(first.rules)
    for base in (stake, stake * LARGER):
        if (placed := first_stake(game, base, options)) != base:
            say(f"Under these rules a base stake of {amount(base)} is really {amount(placed)}.")
    print_cells(cells, stake, rounds)
    for question, words in answers:
        say()
        say(question)
        for paragraph in words.splitlines():
            say(paragraph)
    say()
    say(f"The Martingale on red, base stake {amount(stake)}, under other rules:")
    say()
    study.print_simulated_beside_exact({(name,): c for name, c in variants.items()})
    say()
    say(sure_profit(variants))
    say()


def first_stake(game: str, stake: float, options: Mapping[str, Any]) -> Fraction:
    """What the table makes of a base stake."""
    rules = {
        k: v
        for k, v in options.items()
        if k in ("chip", "table_min", "table_max", "bankroll", "credit")
    }
    return Fraction(simulate(game, stake=stake, rounds=1, sessions=1, **rules).session(0).staked)


def play_cells(
    game: str, wagers: list[str], stake: float, rounds: int, options: dict[str, Any]
) -> dict[Key, Cell]:
    """Cells of one length share all of their options, so each length is one comparison."""
    cells = {}
    for length in (1, LONGER):
        keys = [Key(s, w, length, size) for size in (1, LARGER) for s in SYSTEMS for w in wagers]
        strategies = {
            f"{k.system} on {k.on}, {rounds * length} rounds, stake {amount(stake * k.size)}": (
                SYSTEMS[k.system](k.on, stake * k.size)
            )
            for k in keys
        }
        options["rounds"] = rounds * length
        runs = compare(game, strategies, **options).runs
        for key, run, strategy in zip(keys, runs, strategies.values(), strict=True):
            cells[key] = Cell(run, study.quick_exact(game, strategy, options))
        # A log holds one table, so it is of the first comparison alone.
        options = {**options, "seed": runs[0].seed, "log": None}
    return cells


def play_variants(game: str, stake: float, options: Mapping[str, Any]) -> dict[str, Cell]:
    """The Martingale on red under each when-short rule, a table limit, and endless credit."""
    chip = Fraction(str(options.get("chip", "0.01")))
    limit = 16 * max(Fraction(str(stake)) // chip * chip, options.get("table_min", chip))
    if options.get("table_max", "unlimited") != "unlimited":
        limit = options["table_max"]
    changes: dict[str, dict[str, Any]] = {
        f"short: {rule}": {"when_short": rule, "table_max": "unlimited"}
        for rule in ("all-in", "restart", "stop")
    }
    changes[f"limit {amount(limit)}"] = {"table_max": limit}
    changes["endless credit"] = {"credit": "unlimited", "table_max": "unlimited"}
    changes["credit and limit"] = {"credit": "unlimited", "table_max": limit}
    variants, strategy = {}, Martingale("red", stake)
    for name, change in changes.items():
        changed: Any = {**options, **change}
        [run] = compare(game, {f"martingale on red, {name}": strategy}, **changed).runs
        variants[name] = Cell(run, study.quick_exact(game, strategy, changed))
    return variants


def print_cells(cells: Mapping[Key, Cell], stake: float, rounds: int) -> None:
    for length, size in dict.fromkeys((key.length, key.size) for key in cells):
        say()
        say(f"{rounds * length:,} rounds, base stake {amount(stake * size)}:")
        say()
        study.print_simulated_beside_exact(
            {(k.system, k.on): c for k, c in cells.items() if k[2:] == (length, size)}, ["", "On"]
        )


def answer(
    cells: Mapping[Key, Cell], number: str, stake: float, rounds: int
) -> Iterator[tuple[str, str]]:
    """The ten questions. Every comparing word is chosen by the figures."""
    longer, larger = f"{rounds * LONGER:,} rounds", f"a stake of {amount(stake * LARGER)}"
    changes = [(longer, {"length": LONGER}), (larger, {"size": LARGER})]

    wagers = "red", "even", number

    def on(system: str, wager: str = "red", /, **change: int) -> Cell:
        return cells[Key(system, wager, **change)]

    def statistics(system: str) -> str:
        each = {wager: on(system, wager) for wager in wagers}
        ahead = "{}, {} and {}".format(*(f"{c.ahead} on {wager}" for wager, c in each.items()))
        loss = "{}, {} and {}".format(*(f"{c.loss} on {wager}" for wager, c in each.items()))
        return f"The chance of finishing ahead is {ahead}. The expected loss is {loss}."

    def versus(new: Cell, old: Cell) -> str:
        ahead, loss = contrast(new.ahead, old.ahead), contrast(new.loss, old.loss)
        return f"the chance of finishing ahead is {ahead}, and the expected loss is {loss}."

    def flat_change(wager: str, change: Mapping[str, int]) -> str:
        new, old = on("flat", wager, **change), on("flat", wager)
        staked = contrast(new.staked, old.staked)
        return f"On {wager} {versus(new, old)} The total staked is {staked}."

    def martingale_change(wager: str, change: Mapping[str, int]) -> str:
        (flat, flat_new), (old, new) = ((on(s, wager), on(s, wager, **change)) for s in SYSTEMS)
        return (
            f"To the chance of finishing ahead on {wager} it matters "
            f"{matters(new.ahead - old.ahead, flat_new.ahead - flat.ahead)}: that goes from "
            f"{old.ahead} to {new.ahead}, and flat from {flat.ahead} to {flat_new.ahead}. To the "
            f"expected loss it matters {matters(new.loss - old.loss, flat_new.loss - flat.loss)}: "
            f"that goes from {old.loss} to {new.loss}, and flat from {flat.loss} to "
            f"{flat_new.loss}."
        )

    yield "Flat 1. What are the statistics for the three wagers?", statistics("flat")
    for n, wager, name in ((2, "even", "parity"), (3, number, "one number")):
        words = f"On {wager} against red, {versus(on('flat', wager), on('flat'))}"
        yield f"Flat {n}. Does {name} beat colour?", words
    for n, (name, change) in enumerate(changes, 4):
        why = "The loss should follow the total staked, as the house keeps its edge of every bet."
        yield (
            f"Flat {n}. What changes with {name}, and should it?",
            "\n".join([*(flat_change(wager, change) for wager in wagers), why]),
        )
    yield "Martingale 1. What are the statistics for the three wagers?", statistics("martingale")
    for n, wager, name in ((2, "red", "a colour"), (3, number, "one number")):
        words = f"Against flat betting, {versus(on('martingale', wager), on('flat', wager))}"
        yield f"Martingale {n}. Does it raise the chance of finishing ahead on {name}?", words
    for n, (name, change) in enumerate(changes, 4):
        yield (
            f"Martingale {n}. Does playing with {name} matter more or less than when flat?",
            "\n".join(martingale_change(wager, change) for wager in wagers),
        )


def sure_profit(variants: Mapping[str, Cell]) -> str:
    all_in, restart, stop, limited, endless, both = variants.values()
    return (
        "The Martingale's claim of sure profit needs an endless bankroll and no table limit. "
        f"Given both, for these rounds, it finishes ahead in {endless.ahead} of sessions, at an "
        f"expected loss of {endless.loss}. Add the limit, and that chance is "
        f"{contrast(both.ahead, endless.ahead)}. On the real bankroll and no limit it is "
        f"{all_in.ahead} going all-in when short, {restart.ahead} restarting and {stop.ahead} "
        f"stopping, against {limited.ahead} with the limit. Going all-in, the chance of ruin is "
        f"{all_in.ruin}."
    )


def draw_cells(
    cells: Mapping[Key, Cell],
    stake: float,
    rounds: int,
    path: str | os.PathLike[str],
    overwrite: bool,
) -> None:
    """A column for each length and stake: simulated bars, with the exact answers marked."""
    figure = study.new_figure(13, 8.5)
    grid = figure.subplots(3, 4, sharey="row")
    titles = {"p_ahead": "Ahead (%)", "p_ruin": "Ruined (%)", "expected_net": "Expected net"}
    for column, (length, size) in enumerate(dict.fromkeys(key[2:] for key in cells)):
        grid[0, column].set_title(f"{rounds * length:,} rounds, stake {amount(stake * size)}")
        wagers = list(dict.fromkeys(key.on for key in cells))
        for ax, (name, title) in zip(grid[:, column], titles.items(), strict=True):
            scale = 1 if name == "expected_net" else 100
            for system, shift, colour in zip(SYSTEMS, (-0.2, 0.2), COLOURS, strict=True):
                for x, wager in enumerate(wagers):
                    run, exact = cells[Key(system, wager, length, size)]
                    ax.bar(x + shift, scale * getattr(run, name), 0.38, color=colour, label=system)
                    if exact and name in exact.intervals:
                        bounds = [scale * end for end in exact.intervals[name]]
                        ax.plot([x + shift] * 2, bounds, "k_-", linewidth=1, label="bounds")
                    elif exact and exact.is_exact:
                        ax.plot(x + shift, scale * getattr(exact, name), "k.", label="exact")
            ax.set_xticks(range(len(wagers)), wagers)
            ax.set_ylabel("" if column else title)
            ax.spines[["top", "right"]].set_visible(False)
    handles, labels = grid[0, 0].get_legend_handles_labels()
    legend = dict(zip(labels, handles, strict=True))
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=4, frameon=False)
    study.save_figure(figure, path, overwrite)


def draw_distributions(
    cells: Mapping[Key, Cell], path: str | os.PathLike[str], overwrite: bool
) -> None:
    """The final balances of the first six cells. On each wager, both systems have one scale."""
    figure = study.new_figure(15, 7)
    grid = figure.subplots(2, 3, sharex="col", sharey="col")
    for ax, (key, cell) in zip(grid.flat, cells.items(), strict=False):
        cell.run.plot_distribution(ax, COLOURS[key.system == "martingale"])
        ax.set_title(cell.run.strategy)
        ax.tick_params(labelbottom=True)
    study.save_figure(figure, path, overwrite)


if __name__ == "__main__":
    study.command_line(main)
