"""The command that opens the lab."""

from typing import Annotated

from games.errors import InputError
from games.money import whole
from houseedge.cli.flags import argument, option, switch

_FILE = "A strategy, game, model, floor or log to open."
_HOST = "Share the lab from this address of the machine, with the editor and files off."


def lab_command(
    file: Annotated[str | None, argument("FILE", _FILE)] = None,
    port: str | None = option("N", "The port to listen on. Default: 8765, or any that is free."),
    no_browser: bool = switch("Only print the address."),
    host: str | None = option("ADDRESS", _HOST),
) -> None:
    """It needs the `lab` extra, and runs until you press Ctrl-C.

    Example: houseedge lab
    """
    from houseedge.lab.launch import open_lab

    number = None if port is None else whole(port, "the port", 0)
    if number and number > 65_535:
        raise InputError("the port must be at most 65535; give a smaller one, or leave it out")
    open_lab(file, number, host, browser=not no_browser)
