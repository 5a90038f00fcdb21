"""Is the dice game worth playing? Roll it many times, and watch the average settle.

python -m scenarios.dice_expected_value --help
"""

import os
from functools import partial
from typing import Annotated, Any

import typer

from houseedge import studies as study
from houseedge.play import Experiment, dice_experiment


def main(
    rule: dict[str, Any] | None = None,
    rounds: Annotated[int, typer.Option(metavar="N", help="How many rolls.")] = 50_000,
    every: Annotated[int, typer.Option(metavar="N", help="Rolls between lines.")] = 5_000,
    chip: float | None = None,
    seed: int | None = None,
    log: str | None = None,
    overwrite: bool = False,
) -> None:
    """The dice experiment, with a chart of the running average against the exact value."""
    with study.study_outputs("dice_expected_value", {"Chart": "chart.png"}) as files:
        experiment = dice_experiment(
            rule=rule,
            rounds=rounds,
            every=every,
            chip=chip,
            seed=seed,
            log=log,
            overwrite=overwrite,
        )
        if experiment.rolls:
            files.save("Chart", partial(draw, experiment))
            files.name()


def draw(experiment: Experiment, path: str | os.PathLike[str], overwrite: bool) -> None:
    figure = study.new_figure(8, 4.5)
    experiment.plot(figure.subplots())
    study.save_figure(figure, path, overwrite)


if __name__ == "__main__":
    study.command_line(main)
