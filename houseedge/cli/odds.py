from typing import Annotated, Any

import typer

import houseedge
from games.money import Number
from houseedge.options import DEFAULT_GAME
from houseedge.report.console import print_json


def command(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="A game from `houseedge list`, or FILE.toml.")
    ] = DEFAULT_GAME,
    rule: dict[str, Any] | None = None,
    on: Annotated[
        list[str] | None,
        typer.Option(metavar="WAGER", help="Show only this wager. Repeatable."),
    ] = None,
    stake: Number | None = None,
    chip: Number | None = None,
    json: bool = False,
) -> None:
    """Show each wager's exact edge and prizes.

    With --stake or --chip, payouts are rounded down to the chip first.
    """
    sheet = houseedge.odds(game, rule=rule, on=on or None, stake=stake, chip=chip)
    if json:
        print_json(sheet.to_dict())
    else:
        sheet.show()
