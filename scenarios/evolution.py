"""If everyone copies their richest neighbour's betting fraction, do they end up with Kelly's?

python -m scenarios.evolution --help
"""

from collections.abc import Generator
from functools import partial
from math import log
from statistics import fmean
from typing import Annotated, Any, Unpack

from houseedge import Casino, CasinoSweep, FixedFraction, InputError, studies as study, sweep_casino

BIASES = (0.6, 0.7, 0.8)
START, MUTATION = 0.5, 0.07
LEAST, MOST = 0.01, 0.99


def population(casino: Casino, p: float, players: int, tosses: int, generations: int) -> None:
    """The players sit in a ring, and all bet on heads. Each generation starts with new money."""
    table = casino.open_table("coin", rule={"p": p}, seats=players)
    seat = partial(table.seat, kind="player", bankroll=1000, rounds=tosses)

    def evolve() -> Generator[Any, Any, None]:
        fractions, means = [START] * players, []
        for generation in range(generations):
            casino.record(fraction=fmean(fractions))
            fractions = [casino.rng.gauss(each, MUTATION) for each in fractions]
            fractions = [min(max(each, LEAST), MOST) for each in fractions]
            ring = [
                seat(FixedFraction("heads", each), name=f"{generation}.{place}")
                for place, each in enumerate(fractions)
            ]
            yield casino.env.all_of([player.left for player in ring])
            neighbours = [[(n + side) % players for side in (0, -1, 1)] for n in range(players)]
            fractions = [fractions[max(near, key=lambda n: ring[n].net)] for near in neighbours]
            means.append(fmean(fractions))
        casino.record(fraction=means[-1])
        casino.measures["fraction"] = fmean(means[generations // 2 :])

    casino.env.process(evolve())


def growth(p: float, fraction: float) -> float:
    """The mean rise in the logarithm of the balance, for one toss. Kelly's 2p - 1 gives most."""
    return p * log(1 + fraction) + (1 - p) * log(1 - fraction)


def main(
    players: Annotated[int, study.option("N", "How many sit in the ring.")] = 6,
    tosses: Annotated[int, study.option("N", "The length of a generation.")] = 20,
    generations: Annotated[int, study.option("N", "How many generations.")] = 20,
    sessions: int = 20,
    json: bool = False,
    **options: Unpack[study.UnloggedOptions],
) -> None:
    """After each generation, every player copies the richest of themselves and their two
    neighbours, with a small error. With --tosses 1, luck picks the richest.

    Example: python -m scenarios.evolution --tosses 5 --generations 4 --sessions 3
    """
    if min(players, generations, sessions) < 2 or tosses < 1:
        raise InputError("it takes a toss, and at least two players, generations and sessions")
    param = {"players": players, "tosses": tosses, "generations": generations}
    with study.study_outputs("evolution", {"Chart": "chart.png"}) as files:
        grid = sweep_casino(population, {"p": BIASES}, param=param, sessions=sessions, **options)
        chart = files.save("Chart", partial(draw, grid))
        if json:
            study.print_json(grid.to_dict() | {"chart": chart and str(chart)})
        else:
            print_study(grid)
            files.name()


def print_study(grid: CasinoSweep) -> None:
    rows, sides = [], []
    for p, cell in zip(BIASES, grid.cells, strict=True):
        found, (low, high) = cell.run.measures["fraction"], cell.run.intervals["fraction"]
        kelly = 2 * p - 1
        sides.append("above" if low > kelly else "below" if high < kelly else "not clearly apart")
        figures = f"{kelly:.2f}", f"{found:.3f}", f"{low:.3f} to {high:.3f}", sides[-1]
        rows.append((p, *figures, f"{growth(p, found):+.4f} of {growth(p, kelly):.4f}"))
    run = grid.cells[0].run
    study.say(f"{run.sessions:,} populations for each coin, seed {run.seed}. All start at {START}.")
    study.say()
    study.print_table(["Heads", "Kelly", "Found", "95% interval", "Against Kelly", "Growth"], rows)
    study.say("Found is the mean fraction over the later half of the generations.")
    study.say("Growth is that of the balance's logarithm in a toss, beside Kelly's.")
    study.say()
    if missed := len(sides) - sides.count("not clearly apart"):
        study.say(
            f"For {missed} of the {len(sides)} coins, the population is clearly not at Kelly's."
        )
    else:
        study.say("For no coin can the population's fraction be told apart from Kelly's.")
    study.say(
        "Copying favours the fraction that suited the last generation's tosses. That is near "
        "Kelly's only if a generation is long, and it takes many generations to get there."
    )


def draw(grid: CasinoSweep, path: Any, overwrite: bool) -> Any:
    figure = study.new_figure(12, 4.4)
    through_time, by_coin = figure.subplots(1, 2)
    grid.plot_series("fraction", through_time).set_title("The mean fraction; dotted is Kelly's")
    for p, line in zip(BIASES, list(through_time.lines), strict=True):
        through_time.axhline(2 * p - 1, color=line.get_color(), linestyle=":")
    grid.plot(by_coin, of="fraction").set_title("Where it settles, with 95% intervals")
    by_coin.plot(BIASES, [2 * p - 1 for p in BIASES], ":", color="black")
    return study.save_figure(figure, path, overwrite)


if __name__ == "__main__":
    study.command_line(main)
