"""Every command and scenario, and the flags that its help shows."""

from functools import cache
from importlib import import_module
from pathlib import Path

from houseedge.cli import flags as cli_flags
from houseedge.cli.main import COMMANDS, load_command

ROOT = Path(__file__).parents[2]
SCENARIOS = sorted(f"scenarios.{path.stem}" for path in (ROOT / "scenarios").glob("*.py"))
FUNCTIONS = {name: load_command(name) for name in COMMANDS}
FUNCTIONS |= {name: import_module(name).main for name in SCENARIOS}


@cache
def flags_of(command):
    """By name, as `table_max` for --table-max. Each has its `help`."""
    function = FUNCTIONS[command]
    flags = (cli_flags.flags_of if command in COMMANDS else cli_flags.study_flags)(function)
    arguments = {name for name, flag in flags.items() if flag.required or (flag.own and flag.bare)}
    return {name: flag for name, flag in flags.items() if name not in arguments}
