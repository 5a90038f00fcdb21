"""Is the dice game worth playing? Roll it many times, and watch the average settle.

python -m scenarios.dice_expected_value --help
"""

import os
from functools import partial
from typing import Annotated, Any, TypedDict, Unpack

from houseedge import studies as study
from houseedge.play import Experiment, dice_experiment


class Options(TypedDict, total=False):
    """Each key brings its flag, and `logger` brings --watch."""

    chip: float
    seed: int
    log: str
    logger: Any
    overwrite: bool


def main(
    rule: dict[str, Any] | None = None,
    rounds: Annotated[int, study.flag("How many rolls.")] = 50_000,
    every: Annotated[int, study.flag()] = 5_000,
    **options: Unpack[Options],
) -> None:
    """The dice experiment, with a chart of the running average against the exact value.

    Example: python -m scenarios.dice_expected_value --rule sides=6 --rounds 1000 --every 250
    """
    with study.study_outputs("dice_expected_value", {"Chart": "chart.png"}) as files:
        experiment = dice_experiment(rule=rule, rounds=rounds, every=every, **options)
        if experiment.rolls:
            files.save("Chart", partial(draw, experiment))
            files.name()


def draw(experiment: Experiment, path: str | os.PathLike[str], overwrite: bool) -> None:
    figure = study.new_figure(8, 4.5)
    experiment.plot(figure.subplots())
    study.save_figure(figure, path, overwrite)


if __name__ == "__main__":
    study.command_line(main)
