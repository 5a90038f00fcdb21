"""The stepper's script and style, which a report and the lab share."""

from importlib import resources

_SCRIPTS = ("stepper_drawing.js", "stepper_table.js", "stepper_floor.js", "stepper.js")


def asset(name: str) -> str:
    return (resources.files("houseedge.report") / "templates" / name).read_text("utf-8")


def stepper_script() -> str:
    """It defines `mountStepper`. The parts are joined, as a report cannot import a file."""
    return "\n".join(['"use strict";', *map(asset, _SCRIPTS)])
