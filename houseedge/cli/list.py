from typing import Annotated, Any

from houseedge.cli.flags import Shared
from houseedge.display.terminal import print_json


def command(
    game: Annotated[str | None, Shared("Show every wager of this game.", positional=True)] = None,
    rule: dict[str, Any] | None = None,
    json: bool = False,
) -> None:
    """Example: houseedge list craps"""
    from houseedge.analysis.listing import listing, print_listing

    found = listing(game, rule)
    if json:
        print_json(found)
    else:
        print_listing(found, in_full=game is not None)
