"""Runs a command, and turns what goes wrong into one line and an exit status."""

import sys
from collections.abc import Callable
from typing import Any, NoReturn

import typer

from games.errors import HouseEdgeError
from houseedge.cli.flags import FIRST_FLAGS
from houseedge.cli.help import Command, help_and_example, new_app
from houseedge.cli.signatures import with_flags
from houseedge.display.terminal import warn, write

FAILED_AUDIT, BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 1, 2, 130, 141


def run_app(app: typer.Typer, name: str | None = None) -> NoReturn:
    try:
        # On Windows, Click would expand the * in a query, and $ and % in any argument.
        status = app(prog_name=name, standalone_mode=False, windows_expand_args=False)
    except HouseEdgeError as error:
        _fail(str(error))
    except typer.TyperException as error:
        _fail(f"{error.format_message().rstrip('.')}; see --help")
    except (KeyboardInterrupt, typer.Abort):
        status = INTERRUPTED
    except SystemExit as stop:
        # typer answers a closed pipe with status 1, which here means a failed audit.
        if not isinstance(stop.__context__, BrokenPipeError):
            raise
        status = BROKEN_PIPE
    except OSError as error:
        _fail(f"{error.filename or 'a file'}: {error.strerror or error}")
    if status == INTERRUPTED:
        write("interrupted", sys.stderr)
    sys.exit(status if isinstance(status, int) else 0)


def _fail(message: str) -> NoReturn:
    warn(message, "error")
    sys.exit(BAD_INPUT)


def command_line(main: Callable[..., Any]) -> NoReturn:
    """Run a study's `main` as a command.

    Each parameter becomes a flag. One that is named like an option of `houseedge` means the same.
    """
    app = new_app()
    app.command(cls=Command, **help_and_example(main.__doc__))(with_flags(main, FIRST_FLAGS))
    run_app(app)
