"""Which number of Merry Seven is least bad? The exact loss beside the simulated one.

python -m scenarios.merry_seven --help
"""

import os
from functools import partial
from typing import Any, Unpack

from houseedge import Flat, Run, compare, load_game, odds, studies as study


def main(
    rule: dict[str, Any] | None = None,
    rounds: int = 100,
    sessions: int = 10_000,
    json: bool = False,
    **options: Unpack[study.UnloggedOptions],
) -> None:
    """Stake 1 on each number, all on the same rolls.

    Example: python -m scenarios.merry_seven --rule pays=historic
    """
    game = load_game("merry-seven", rule)
    sheet = odds(game)
    with study.study_outputs("merry_seven", {"Chart": "chart.png"}) as files:
        # On unlimited credit nobody stops early, so every number is bet on in every round.
        runs = compare(
            game,
            {number: Flat(on=number, stake=1) for number in game.wagers},
            rounds=rounds,
            sessions=sessions,
            credit="unlimited",
            **options,
        ).runs
        edges = {number: sheet[number].house_edge for number in game.wagers}
        least = min(edges.values())
        best = [number for number, edge in edges.items() if edge == least]
        rows = [{"number": run.strategy, "exact": edges[run.strategy], **loss(run)} for run in runs]
        files.save("Chart", partial(draw, rows, game.settings["pays"]))

        if json:
            numbers = [row | {"exact": str(row["exact"])} for row in rows]
            chart = str(files.paths["Chart"]) if files.paths else None
            study.print_json(
                {"numbers": numbers, "least_bad": best, "seed": runs[0].seed, "chart": chart}
            )
            return
        study.say(
            f"Merry Seven, {game.settings['pays']} paytable: the loss for each credit staked."
        )
        study.say(
            f"{sessions:,} sessions of {rounds:,} rounds on each number; seed {runs[0].seed}."
        )
        study.say()
        study.print_table(["Number", "Exact", "", "Simulated", "95% interval"], map(cells, rows))
        study.say()
        study.say(
            f"Least bad: {' and '.join(best)}, at a loss of {least} ({float(least):.1%}) of "
            "every stake. No number is worth playing."
        )
        files.name()


def loss(run: Run) -> dict[str, Any]:
    """The simulated loss a credit. One session alone gives no interval."""
    nets = run.intervals.get("mean_net")
    interval = nets and sorted(-net / run.mean_staked for net in nets)
    return {"simulated": -run.mean_net / run.mean_staked, "interval": interval}


def cells(row: dict[str, Any]) -> list[object]:
    interval = " to ".join(f"{end:.4f}" for end in row["interval"] or [])
    exact = row["exact"]
    return [row["number"], exact, f"{float(exact):.4f}", f"{row['simulated']:.4f}", interval]


def draw(
    rows: list[dict[str, Any]], pays: str, path: str | os.PathLike[str], overwrite: bool
) -> None:
    figure = study.new_figure(7, 4)
    axes, numbers = figure.subplots(), [row["number"] for row in rows]
    axes.bar(numbers, [float(row["exact"]) for row in rows], color=study.BLUE, label="Exact")
    simulated = [row["simulated"] for row in rows]
    axes.plot(numbers, simulated, "o", color=study.ORANGE, label="Simulated")
    axes.set(xlabel="Number chosen", ylabel="Loss for each credit staked")
    axes.set_title(f"Merry Seven, {pays} paytable")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(frameon=False, loc="outside right upper")
    study.save_figure(figure, path, overwrite)


if __name__ == "__main__":
    study.command_line(main)
