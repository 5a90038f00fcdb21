from typing import Any

import houseedge
from games.money import Number
from houseedge.cli.flags import GameArgument, option
from houseedge.cli.outputs import outputs
from houseedge.display.shown import print_result
from houseedge.inputs.options import DEFAULT_GAME


def command(
    game: GameArgument = DEFAULT_GAME,
    rule: dict[str, Any] | None = None,
    on: list[str] | None = option("WAGER", "Show only this wager. Repeatable."),
    stake: Number | None = None,
    chip: Number | None = None,
    target: str | None = option("RETURN", "Tune a setting to this return, such as 96%."),
    vary: str | None = option("NAME", "The setting to tune."),
    csv: str | None = option("FILE", "Write the sheet as rows."),
    report: str | None = None,
    overwrite: bool = False,
    json: bool = False,
) -> None:
    """Show each wager's exact edge, prizes and volatility, or a slot's PAR sheet.

    With --stake or --chip, payouts are rounded down to the chip first.
    """
    with outputs({"CSV": csv, "Report": report}, overwrite, [game]) as files:
        sheet = houseedge.odds(
            game, rule=rule, on=on or None, stake=stake, chip=chip, target=target, vary=vary
        )
        files.save("CSV", sheet.to_csv)
        files.save("Report", lambda *where: houseedge.write_report(sheet, *where))
        print_result(sheet, json)
        if not json:
            files.name()
