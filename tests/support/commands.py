"""Every command and scenario, and the flags that its help shows."""

import inspect
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import get_args

from houseedge.cli import flags as cli_flags
from houseedge.cli.flags import FLAGS, STUDY_FLAGS
from houseedge.cli.main import COMMANDS, load_command

ROOT = Path(__file__).parents[2]
SCENARIOS = sorted(f"scenarios.{path.stem}" for path in (ROOT / "scenarios").glob("*.py"))
FUNCTIONS = {name: load_command(name) for name in COMMANDS}
FUNCTIONS |= {name: import_module(name).main for name in SCENARIOS}


@cache
def flags_of(command):
    """By name, as `table_max` for --table-max. Each has its `help`."""
    function = FUNCTIONS[command]
    flags = cli_flags.flags_of(function, FLAGS if command in COMMANDS else STUDY_FLAGS)
    for name, parameter in inspect.signature(function).parameters.items():
        for mark in get_args(parameter.annotation):
            if type(mark).__name__ == "OptionInfo":
                flags[name] = mark
    return {name: flag for name, flag in flags.items() if not getattr(flag, "required", False)}
