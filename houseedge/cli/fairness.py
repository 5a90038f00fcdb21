from typing import Any

import houseedge
from houseedge.cli.flags import HistoryArgument, option
from houseedge.cli.outputs import finish, outputs
from houseedge.inputs.options import DEFAULT_GAME


def command(
    file: HistoryArgument,
    game: str = DEFAULT_GAME,
    rule: dict[str, Any] | None = None,
    column: list[str] | None = None,
    dice: str | None = None,
    outcome: dict[str, str] | None = None,
    counts: str | None = option("NAME", "In a tally, the column of counts, by name or number."),
    chart: str | None = None,
    overwrite: bool = False,
    json: bool = False,
) -> None:
    """Example: houseedge fairness spins.txt --game european-roulette"""
    with outputs({"Chart": chart}, overwrite, [file, game]) as files:
        result = houseedge.fairness(
            file, game, rule=rule, column=column, dice=dice, outcome=outcome, counts=counts
        )
        finish(files, result, json)
