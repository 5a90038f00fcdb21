from typing import Any

import houseedge
from games.money import Number
from houseedge.cli.flags import GameArgument, option
from houseedge.display.shown import print_result
from houseedge.inputs.options import DEFAULT_GAME


def command(
    game: GameArgument = DEFAULT_GAME,
    rule: dict[str, Any] | None = None,
    on: list[str] | None = option("WAGER", "Show only this wager. Repeatable."),
    stake: Number | None = None,
    chip: Number | None = None,
    json: bool = False,
) -> None:
    """Show each wager's exact edge and prizes.

    With --stake or --chip, payouts are rounded down to the chip first.
    """
    print_result(houseedge.odds(game, rule=rule, on=on or None, stake=stake, chip=chip), json)
