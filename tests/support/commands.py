"""Every command and scenario, and the flags that its help shows."""

from functools import cache
from importlib import import_module
from pathlib import Path

import typer

from houseedge.cli.flags import FIRST_FLAGS, FLAGS
from houseedge.cli.help import new_app
from houseedge.cli.main import COMMANDS
from houseedge.cli.signatures import with_flags

ROOT = Path(__file__).parents[2]
SCENARIOS = sorted(f"scenarios.{path.stem}" for path in (ROOT / "scenarios").glob("*.py"))
FUNCTIONS = {name: import_module(f"houseedge.cli.{name}").command for name in COMMANDS}
FUNCTIONS |= {name: import_module(name).main for name in SCENARIOS}


@cache
def flags_of(command):
    """By name, as `table_max` for --table-max."""
    app = new_app()
    app.command()(with_flags(FUNCTIONS[command], FLAGS if command in COMMANDS else FIRST_FLAGS))
    return {
        each.opts[0][2:].replace("-", "_"): each
        for each in typer.main.get_command(app).params
        if each.param_type_name == "option" and not each.hidden
    }
