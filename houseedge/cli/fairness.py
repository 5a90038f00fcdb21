from typing import Any

import houseedge
from houseedge.cli.flags import COLUMN, DICE, HistoryArgument
from houseedge.display.shown import print_result
from houseedge.inputs.options import DEFAULT_GAME


def command(
    file: HistoryArgument,
    game: str = DEFAULT_GAME,
    rule: dict[str, Any] | None = None,
    column: str | None = COLUMN,
    dice: str | None = DICE,
    json: bool = False,
) -> None:
    """Test a recorded history against the game, and look for slips in it."""
    print_result(houseedge.fairness(file, game, rule=rule, column=column, dice=dice), json)
