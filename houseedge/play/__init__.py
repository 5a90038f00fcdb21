"""Play at the console. The person is one more strategy, seated by the agents like any other."""

from houseedge.play.dice import Experiment, dice_experiment
from houseedge.play.starting import play

__all__ = ["Experiment", "dice_experiment", "play"]
