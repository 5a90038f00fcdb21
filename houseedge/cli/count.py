from typing import Any, Unpack

import houseedge
from houseedge.cli.flags import CHART, option
from houseedge.cli.outputs import outputs
from houseedge.display.charts import save_figure
from houseedge.display.shown import print_result
from houseedge.inputs.options import UnloggedOptions

_RAMP = "The bets in units at a true count of 0 or less, 1, 2 and on. Default: 1,2,4,8,12."
_SYSTEM = (
    "hi-lo, ko, hi-opt-ii, omega-ii, zen, wong-halves, or ten tags from the ace to the ten. "
    "Default: hi-lo."
)
_ESTIMATE = (
    "How the decks left are judged: exact, half, whole, or none to use the running count. "
    "Default: exact, and none for an unbalanced count."
)
_INDICES = (
    "illustrious-18, fab-4, or plays such as '16vT stand 0, insure 3'. Repeatable. "
    "Default: basic strategy, and no insurance."
)


def command(
    ramp: str | None = option("BETS", _RAMP),
    ramp_from: str | None = option("COUNT", "The count of the ramp's first bet. Default: 0."),
    system: str | None = option("NAME", _SYSTEM),
    estimate: str | None = option("HOW", _ESTIMATE),
    indices: list[str] | None = option("PLAYS", _INDICES),
    sit_out_below: str | None = option("COUNT", "Make no bet below this count."),
    spread: str | None = option("N", "Find the best ramp from 1 to N units. It needs --bankroll."),
    kelly: str | None = option("SHARE", "The best ramp's Kelly fraction. Default: 1."),
    unit: str | None = option(
        "CREDITS", "The betting unit. Default: 1, or with --spread the best."
    ),
    bankroll: str | None = option("CREDITS", "Work out the risk of ruin for this bankroll."),
    risk: str | None = option("SHARE", "Work out the bankroll for this risk. Default: 0.05."),
    pace: str | None = option("N", "Rounds an hour. Default: 100."),
    hours: str | None = option("N", "The length of a trip. Default: 20."),
    rounds: str | None = option("N", "How many rounds to play. Default: 1e8."),
    rule: dict[str, Any] | None = None,
    chart: str | None = CHART,
    overwrite: bool = False,
    json: bool = False,
    **options: Unpack[UnloggedOptions],
) -> None:
    """Find what a blackjack game is worth to a card counter, and how to bet it."""
    own: dict[str, Any] = {
        **{"ramp": ramp, "ramp_from": ramp_from, "system": system, "estimate": estimate},
        **{"indices": indices, "sit_out_below": sit_out_below, "spread": spread, "kelly": kelly},
        **{"unit": unit, "bankroll": bankroll, "risk": risk, "pace": pace, "hours": hours},
        **{"rounds": rounds, "rule": rule, **options},
    }
    with outputs({"Chart": chart}, overwrite) as files:
        run = houseedge.count(**{name: value for name, value in own.items() if value is not None})
        files.save("Chart", lambda *where: save_figure(run.figure(), *where))
        print_result(run, json)
        if not json:
            files.name()
