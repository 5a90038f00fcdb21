"""The commands for learning a game."""

from typing import Annotated, Any, cast

import houseedge
from games.errors import InputError
from games.money import Number
from houseedge.cli.flags import OUTPUT, GameArgument, Shared, flag, option, switch, watcher
from houseedge.cli.outputs import finish, outputs
from houseedge.display.terminal import print_json
from houseedge.inputs.options import DEFAULT_GAME

_BANKROLL = "What you start with. Default: 100; 0 at merry-seven."
_CREDIT = "How far below zero you may go. Default: 0; no limit at merry-seven."
_HAND = "Your cards: T,6 or a total at blackjack, 'Qs 6h 4d' at poker. Default: blackjack's chart."
_ROUNDS = "The most rounds. Default: unlimited; 50000 rolls at dice."


def list_command(
    game: Annotated[str | None, Shared("Show every wager of this game.", positional=True)] = None,
    rule: dict[str, Any] | None = None,
    json: bool = False,
) -> None:
    """Example: houseedge list craps"""
    from houseedge.analysis.listing import listing, print_listing

    found = listing(game, rule)
    if json:
        print_json(found)
    else:
        print_listing(found, in_full=game is not None)


def odds_command(
    game: GameArgument = DEFAULT_GAME,
    rule: dict[str, Any] | None = None,
    on: Annotated[list[str] | None, flag("Show only this wager. Repeatable.")] = None,
    stake: Number | None = None,
    chip: Number | None = None,
    target: str | None = None,
    vary: str | None = None,
    play: Annotated[str | None, flag("Price the chart in FILE.csv, and each departure.")] = None,
    strategy: Annotated[str | None, flag("At poker, price the act() of FILE.py:Class.")] = None,
    csv: Annotated[str | None, flag("Write the sheet as rows.")] = None,
    report: str | None = None,
    overwrite: bool = False,
    json: bool = False,
) -> None:
    """With --stake or --chip, payouts are rounded down to the chip first.

    Example: houseedge odds craps --on pass --on field
    """
    with outputs({"CSV": csv, "Report": report}, overwrite, [game]) as files:
        sheet = houseedge.odds(
            game,
            rule=rule,
            on=on,
            stake=stake,
            chip=chip,
            target=target,
            vary=vary,
            play=play,
            strategy=strategy,
        )
        finish(files, sheet, json)


def advise_command(
    game: Annotated[str, Shared("Blackjack, or a poker game.", positional=True)] = "blackjack",
    hand: str | None = option("CARDS", _HAND),
    dealer: str | None = None,
    common: str | None = option("CARDS", "At poker, the common cards."),
    after: str | None = option("ACTIONS", "At poker, your earlier actions. Default: the cheapest."),
    seen: str | None = option("CARDS", "The other cards dealt since the shuffle, such as 5,5,K."),
    true_count: str | None = option("COUNT", "Play the hand or chart at this Hi-Lo true count."),
    after_split: bool = switch("The hand's first card comes from a split pair."),
    effects: bool = switch("Add each card's effect of removal, and rate the counts."),
    rule: dict[str, Any] | None = None,
    csv: Annotated[str | None, flag("Write the chart as a file that --play reads.")] = None,
    chart: str | None = None,
    overwrite: bool = False,
    json: bool = False,
) -> None:
    """Example: houseedge advise --hand T,6 --dealer T --rule decks=2"""
    if chart is not None and hand is not None:
        raise InputError("--chart draws the whole strategy, not one hand; leave out one of them")
    if csv is not None and hand is not None:
        raise InputError("--csv writes the whole strategy, not one hand; leave out one of them")
    with outputs({"CSV": csv, "Chart": chart}, overwrite) as files:
        advice = cast(Any, houseedge.advise)(
            hand,
            dealer,
            seen,
            game=game,
            rule=rule,
            true_count=true_count,
            after_split=after_split,
            effects=effects,
            common=common,
            after=after,
        )
        finish(files, advice, json)


def play_command(
    game: GameArgument = DEFAULT_GAME,
    rule: dict[str, Any] | None = None,
    bankroll: Annotated[Number | None, flag(_BANKROLL)] = None,
    credit: Annotated[Number | None, flag(_CREDIT)] = None,
    rounds: Annotated[int | None, flag(_ROUNDS)] = None,
    shoes: int | None = None,
    shooters: int | None = None,
    chip: Number | None = None,
    table_min: Number | None = None,
    table_max: Number | None = None,
    stop_win: Number | None = None,
    stop_loss: Number | None = None,
    coach: bool = switch("At a card game, say what each mistake costs.", OUTPUT),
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
