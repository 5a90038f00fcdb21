from typing import Annotated, Any

import houseedge
from games.money import Number
from houseedge.cli.flags import GameArgument, flag
from houseedge.cli.outputs import finish, outputs
from houseedge.inputs.options import DEFAULT_GAME


def command(
    game: GameArgument = DEFAULT_GAME,
    rule: dict[str, Any] | None = None,
    on: Annotated[list[str] | None, flag("Show only this wager. Repeatable.")] = None,
    stake: Number | None = None,
    chip: Number | None = None,
    target: str | None = None,
    vary: str | None = None,
    csv: Annotated[str | None, flag("Write the sheet as rows.")] = None,
    report: str | None = None,
    overwrite: bool = False,
    json: bool = False,
) -> None:
    """With --stake or --chip, payouts are rounded down to the chip first.

    Example: houseedge odds craps --on pass --on field
    """
    with outputs({"CSV": csv, "Report": report}, overwrite, [game]) as files:
        sheet = houseedge.odds(
            game, rule=rule, on=on, stake=stake, chip=chip, target=target, vary=vary
        )
        finish(files, sheet, json)
