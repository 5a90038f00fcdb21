"""The commands that study blackjack."""

from typing import Annotated, Any, Unpack

import houseedge
from games.money import Number
from houseedge.cli.flags import LIMITS, PLAY, Shared, flag, option
from houseedge.cli.outputs import finish, outputs
from houseedge.inputs.options import UnloggedOptions

BlackjackFlag = Annotated[str, flag("Only blackjack can be analysed.")]

_RAMP = "The bets in units at a true count of 0 or less, 1, 2 and on. Default: 1,2,4,8,12."
_INDICES = (
    "illustrious-18, fab-4, plays such as '16vT stand 0, insure 3', or a file from `houseedge "
    "indices --save`. Repeatable. Default: basic strategy, and no insurance."
)
_SPOTS = "How many spots get the bet, by count as in the ramp, such as 1,1,2. Default: 1."
_ENTER = "After sitting out or a shuffle, make no bet until the count reaches this."
_SAVE = "Or --save FILE: write the plays as a file that `count --indices` reads."
_STAKE = "The betting unit. Default: 1, or with --spread the best."
_SPREAD = "Find the best ramp from 1 to N units. It needs --bankroll."
_RISK = "Find the bankroll, or with --spread the ramp, for this risk of ruin. Default: 0.05."


def count_command(
    game: BlackjackFlag = "blackjack",
    rule: dict[str, Any] | None = None,
    count: Annotated[str | None, Shared(alias="--system")] = None,
    estimate: str | None = None,
    ramp: str | None = option("BETS", _RAMP, PLAY),
    ramp_from: str | None = option("COUNT", "The count of the ramp's first bet. Default: 0.", PLAY),
    indices: list[str] | None = option("PLAYS", _INDICES, PLAY),
    play: str | None = None,
    on: Annotated[str | None, flag("Add this side bet's edge at each count.")] = None,
    spots: str | None = option("N,N", _SPOTS, PLAY),
    sit_out_below: str | None = option("COUNT", "Make no bet below this count.", PLAY),
    enter_at: str | None = option("COUNT", _ENTER, PLAY),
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
        **{"play": play, "on": on, "spots": spots, "enter_at": enter_at},
        **{"rounds": rounds, "game": game, "rule": rule, **options},
    }
    with outputs({"CSV": csv, "Chart": chart}, overwrite) as files:
        run = houseedge.count(**{name: value for name, value in own.items() if value is not None})
        finish(files, run, json)


def indices_command(
    game: BlackjackFlag = "blackjack",
    rule: dict[str, Any] | None = None,
    count: Annotated[str | None, Shared(alias="--system")] = None,
    estimate: str | None = None,
    dealer: Annotated[str | None, flag("Only the plays against these up cards, as T,A.")] = None,
    csv: Annotated[str | None, Shared(_SAVE, alias="--save")] = None,
    overwrite: bool = False,
    json: bool = False,
) -> None:
    """The game is blackjack. A full set takes some seconds.

    Example: houseedge indices --system zen --rule soft17=hit --dealer 7
    """
    with outputs({"CSV": csv}, overwrite) as files:
        found = houseedge.indices(
            count, estimate=estimate, dealer=dealer, rule=rule, game=game, progress=True
        )
        finish(files, found, json)
