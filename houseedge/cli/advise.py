from typing import Any, cast

import houseedge
from games.errors import InputError
from houseedge.cli.flags import BlackjackFlag, option, switch
from houseedge.cli.outputs import finish, outputs


def command(
    hand: str | None = option("CARDS", "Your cards, such as T,6. Default: show the whole chart."),
    dealer: str | None = option("CARD", "The dealer's up card."),
    seen: str | None = option("CARDS", "The other cards dealt since the shuffle, such as 5,5,K."),
    true_count: str | None = option("COUNT", "Value the hand at this Hi-Lo true count."),
    after_split: bool = switch("The hand's first card comes from a split pair."),
    effects: bool = switch("Add each card's effect of removal, and rate the counts."),
    game: BlackjackFlag = "blackjack",
    rule: dict[str, Any] | None = None,
    chart: str | None = None,
    overwrite: bool = False,
    json: bool = False,
) -> None:
    """Example: houseedge advise --hand T,6 --dealer T --rule decks=2"""
    if chart is not None and hand is not None:
        raise InputError("--chart draws the whole strategy, not one hand; leave out one of them")
    with outputs({"Chart": chart}, overwrite) as files:
        advice = cast(Any, houseedge.advise)(
            hand,
            dealer,
            seen,
            game=game,
            rule=rule,
            true_count=true_count,
            after_split=after_split,
            effects=effects,
        )
        finish(files, advice, json)
