from typing import Any

import houseedge
from houseedge.cli.history_flags import Column, Dice, File
from houseedge.options import DEFAULT_GAME
from houseedge.report.console import print_result


def command(
    file: File,
    game: str = DEFAULT_GAME,
    rule: dict[str, Any] | None = None,
    column: Column = None,
    dice: Dice = None,
    json: bool = False,
) -> None:
    """Test a recorded history against the game, and look for slips in it."""

    result = houseedge.fairness(file, game, rule=rule, column=column, dice=dice)
    print_result(result, json)
