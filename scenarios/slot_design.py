"""Two slot machines with the same return and different volatility, as players meet them.

python -m scenarios.slot_design --help
"""

import os
from functools import partial
from typing import Annotated, Any, Unpack

import numpy as np

from houseedge import OddsSheet, Run, odds, simulate, studies as study

MACHINES = {"steady": ("five-reel-slot", "crowns"), "volatile": ("three-reel-slot", "sevens")}
"""Each with the pay that is tuned."""


def main(
    target: Annotated[str, study.flag("The return of both machines.")] = "95%",
    bankroll: float = 100,
    rounds: int = 1000,
    sessions: int = 10_000,
    json: bool = False,
    **options: Unpack[study.UnloggedOptions],
) -> None:
    """Tune both machines to one return. Then stake 1 a spin, until the money or the time is up.

    Example: python -m scenarios.slot_design --target 94% --rounds 300 --sessions 1000
    """
    with study.study_outputs("slot_design", {"Chart": "chart.png"}) as files:
        sheets, runs = dict[str, OddsSheet](), dict[str, Run]()
        visit: dict[str, Any] = {"bankroll": bankroll, "rounds": rounds, "table_min": 1}
        for name, (game, pay) in MACHINES.items():
            sheets[name] = sheet = odds(game, target=target, vary=pay)
            asked: Any = visit | options
            runs[name] = simulate(game, rule=sheet.settings, sessions=sessions, **asked)
            seed = options["seed"] = runs[name].seed
        files.save("Chart", partial(draw, runs))

        if json:
            both = {n: {"sheet": sheets[n].to_dict(), "run": runs[n].to_dict()} for n in MACHINES}
            chart = str(files.paths["Chart"]) if files.paths else None
            study.print_json({"machines": both, "seed": seed, "chart": chart})
            return
        study.say(
            f"{sessions:,} players at each machine, with {study.amount(bankroll)} credits and time "
            f"for {rounds:,} spins of 1; seed {seed}."
        )
        study.say()
        columns = [figures(sheets[name], runs[name]) for name in MACHINES]
        study.print_table(
            ["", *MACHINES], [(row, *(c[row] for c in columns)) for row in columns[0]]
        )
        study.say()
        study.say(conclusion(runs["steady"], runs["volatile"]))
        study.print_warnings(list(runs.values()), brief=True)
        files.name()


def figures(sheet: OddsSheet, run: Run) -> dict[str, str]:
    spin, lasts, tuned = sheet["spin"], run.rounds_quantiles or {}, sheet.tuned
    assert tuned is not None
    return {
        "Machine": sheet.game,
        "Tuned pay": f"{tuned.setting}={study.amount(tuned.value)}",
        "Return": f"{float(spin.return_to_player):.2%}",
        "Hit frequency": study.percent(float(spin.hit_frequency)),
        "Volatility index": f"{spin.volatility_index:.1f}",
        "Run out of money": study.percent(run.p_ruin),
        "Spins that 95% get": f"{lasts['0.05']:,}",
        "Spins that 75% get": f"{lasts['0.25']:,}",
        "Spins that half get": f"{lasts['0.5']:,}",
        "Leave ahead": study.percent(run.p_ahead),
        "The luckiest 1% win at least": study.amount(run.quantiles["0.99"]),
        "Mean loss": study.amount(-run.mean_net),
    }


def conclusion(steady: Run, volatile: Run) -> str:
    return (
        f"Both keep the same share of every stake. A player gets {steady.mean_rounds:,.0f} spins "
        f"on average from the steady machine, and {volatile.mean_rounds:,.0f} from the volatile "
        "one, which pays more of its return in rare, large wins."
    )


def draw(runs: dict[str, Run], path: str | os.PathLike[str], overwrite: bool) -> None:
    figure = study.new_figure(12, 4)
    first, second, lasting = figure.subplots(1, 3)
    second.sharey(first)
    for (name, run), axes, colour in zip(
        runs.items(), (first, second), (study.BLUE, study.ORANGE), strict=True
    ):
        run.plot_paths(axes, sessions=12, colour=colour).set_title(f"The {name} machine")
        lengths = np.sort([run.session(n).rounds for n in range(min(run.sessions, 10_000))])
        spins = np.linspace(0, lengths[-1], 300)
        lasting.plot(spins, 1 - lengths.searchsorted(spins) / len(lengths), colour, label=name)
    lasting.yaxis.set_major_formatter("{x:.0%}")
    lasting.set(xlabel="Round", ylabel="Still playing", title="How long the money lasts", ylim=0)
    lasting.spines[["top", "right"]].set_visible(False)
    lasting.legend(frameon=False, loc="lower left")
    study.save_figure(figure, path, overwrite)


if __name__ == "__main__":
    study.command_line(main)
