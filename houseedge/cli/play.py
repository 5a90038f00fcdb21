from typing import Annotated, Any

from games.money import Number
from houseedge.cli.flags import OUTPUT, GameArgument, flag, option, switch
from houseedge.cli.signatures import watcher
from houseedge.inputs.options import DEFAULT_GAME

_BANKROLL = "What you start with. Default: 100; 0 at merry-seven."
_CREDIT = "How far below zero you may go. Default: 0; no limit at merry-seven."
_ROUNDS = "The most rounds. Default: unlimited; 50000 rolls at dice."


def command(
    game: GameArgument = DEFAULT_GAME,
    rule: dict[str, Any] | None = None,
    bankroll: Annotated[Number | None, flag(_BANKROLL)] = None,
    credit: Annotated[Number | None, flag(_CREDIT)] = None,
    rounds: Annotated[int | None, flag(_ROUNDS)] = None,
    chip: Number | None = None,
    table_min: Annotated[Number | None, flag("The least on one wager. Default: one chip.")] = None,
    table_max: Number | None = None,
    stop_win: Number | None = None,
    stop_loss: Number | None = None,
    coach: bool = switch("At blackjack, say what each mistake costs.", OUTPUT),
    lang: str | None = option("en|de", "The language of merry-seven.", OUTPUT),
    every: int | None = None,
    chart: Annotated[str | None, flag("Draw the dice game's running average to FILE.png.")] = None,
    seed: int | None = None,
    log: str | None = None,
    watch: bool = False,
    overwrite: bool = False,
) -> None:
    """Example: houseedge play european-roulette --bankroll 200"""
    options = dict(locals())
    if options.pop("watch"):
        options["logger"] = watcher(json=False)
    from houseedge.play import play

    play(**options)
