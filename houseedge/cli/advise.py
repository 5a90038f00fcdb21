from typing import Any, cast

import houseedge
from games.errors import InputError
from houseedge.cli.flags import CHART, option, switch
from houseedge.cli.outputs import outputs
from houseedge.display.charts import save_figure
from houseedge.display.shown import print_result


def command(
    hand: str | None = option("CARDS", "Your cards, such as T,6. Default: show the whole chart."),
    dealer: str | None = option("CARD", "The dealer's up card."),
    seen: str | None = option("CARDS", "The other cards dealt since the shuffle, such as 5,5,K."),
    after_split: bool = switch("--after-split", "The hand's first card comes from a split pair."),
    effects: bool = switch("--effects", "Add each card's effect of removal, and rate the counts."),
    rule: dict[str, Any] | None = None,
    chart: str | None = CHART,
    overwrite: bool = False,
    json: bool = False,
) -> None:
    """Value each action with a blackjack hand, or show basic strategy."""
    if chart is not None and hand is not None:
        raise InputError("--chart draws the whole strategy, not one hand; leave out one of them")
    with outputs({"Chart": chart}, overwrite) as files:
        advice = cast(Any, houseedge.advise)(
            hand, dealer, seen, rule=rule, after_split=after_split, effects=effects
        )
        files.save("Chart", lambda *where: save_figure(advice.figure(), *where))
        print_result(advice, json)
        if not json:
            files.name()
