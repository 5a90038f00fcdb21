from typing import Any

import houseedge
from houseedge.cli.flags import DICE, HistoryArgument, option
from houseedge.cli.history_flags import COLUMNS, OUTCOMES, read_meanings
from houseedge.display.shown import print_result
from houseedge.inputs.options import DEFAULT_GAME


def command(
    file: HistoryArgument,
    game: str = DEFAULT_GAME,
    rule: dict[str, Any] | None = None,
    column: list[str] | None = COLUMNS,
    dice: str | None = DICE,
    outcome: list[str] | None = OUTCOMES,
    counts: str | None = option("NAME", "In a tally, the column of counts, by name or number."),
    json: bool = False,
) -> None:
    """Test a recorded history against the game, and look for slips in it."""
    result = houseedge.fairness(
        file,
        game,
        rule=rule,
        column=column or None,
        dice=dice,
        outcome=read_meanings(outcome),
        counts=counts,
    )
    print_result(result, json)
