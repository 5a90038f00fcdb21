"""The commands that study blackjack."""

from typing import Annotated, Any, Unpack, cast

import houseedge
from games.errors import InputError
from games.money import Number
from houseedge.cli.flags import LIMITS, PLAY, Shared, flag, option, switch
from houseedge.cli.outputs import finish, outputs
from houseedge.inputs.options import UnloggedOptions

BlackjackFlag = Annotated[str, flag("Only blackjack can be analysed.")]

_RAMP = "The bets in units at a true count of 0 or less, 1, 2 and on. Default: 1,2,4,8,12."
_ESTIMATE = (
    "How the decks left are judged: exact, half, whole, or none to use the running count. "
    "Default: exact, and none for an unbalanced count."
)
_INDICES = (
    "illustrious-18, fab-4, or plays such as '16vT stand 0, insure 3'. Repeatable. "
    "Default: basic strategy, and no insurance."
)
_STAKE = "The betting unit. Default: 1, or with --spread the best."
_SPREAD = "Find the best ramp from 1 to N units. It needs --bankroll."
_RISK = "Find the bankroll, or with --spread the ramp, for this risk of ruin. Default: 0.05."


def advise_command(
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


def count_command(
    game: BlackjackFlag = "blackjack",
    rule: dict[str, Any] | None = None,
    count: Annotated[str | None, Shared(alias="--system")] = None,
    estimate: str | None = option("HOW", _ESTIMATE, PLAY),
    ramp: str | None = option("BETS", _RAMP, PLAY),
    ramp_from: str | None = option("COUNT", "The count of the ramp's first bet. Default: 0.", PLAY),
    indices: list[str] | None = option("PLAYS", _INDICES, PLAY),
    sit_out_below: str | None = option("COUNT", "Make no bet below this count.", PLAY),
    spread: str | None = option("N", _SPREAD, PLAY),
    kelly: str | None = option("SHARE", "The best ramp's Kelly fraction. Default: 1.", PLAY),
    stake: Annotated[Number | None, flag(_STAKE)] = None,
    bankroll: Annotated[Number | None, flag("Work out the risk of ruin for this bankroll.")] = None,
    risk: Annotated[str | None, flag(_RISK)] = None,
    pace: str | None = option("N", "Rounds an hour. Default: 100.", LIMITS),
    hours: Annotated[Number | None, flag("The length of a trip. Default: 20.")] = None,
    rounds: Annotated[int | None, flag("How many rounds to play in all. Default: 1e8.")] = None,
    csv: Annotated[str | None, flag("Write a row for each true count.")] = None,
    chart: str | None = None,
    overwrite: bool = False,
    json: bool = False,
    **options: Unpack[UnloggedOptions],
) -> None:
    """The game is blackjack. Wins and bets are given in units of --stake.

    Example: houseedge count --ramp 1,2,4,8,12 --stake 10 --bankroll 10000 --rounds 1e7
    """
    own: dict[str, Any] = {
        **{"ramp": ramp, "ramp_from": ramp_from, "count": count, "estimate": estimate},
        **{"indices": indices, "sit_out_below": sit_out_below, "spread": spread, "kelly": kelly},
        **{"stake": stake, "bankroll": bankroll, "risk": risk, "pace": pace, "hours": hours},
        **{"rounds": rounds, "game": game, "rule": rule, **options},
    }
    with outputs({"CSV": csv, "Chart": chart}, overwrite) as files:
        run = houseedge.count(**{name: value for name, value in own.items() if value is not None})
        finish(files, run, json)
