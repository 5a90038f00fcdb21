"""Play at the console. The person is one more strategy, seated by the agents like any other."""

from typing import TYPE_CHECKING, Any

from houseedge.family import from_family
from houseedge.play.person import play

if TYPE_CHECKING:
    from houseedge.families.dice.dialogue import Experiment, dice_experiment

__all__ = ["Experiment", "dice_experiment", "play"]


def __getattr__(name: str) -> Any:
    """The exports that live in a family, which itself imports this package."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return from_family("dice", f"dialogue:{name}")
