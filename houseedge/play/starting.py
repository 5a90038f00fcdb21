"""Chooses the dialogue for a game, and checks its options."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack, cast

from games.blackjack.game import Blackjack
from games.cards.game import CardGame
from games.dice.merry_seven import MerrySeven
from games.dice.threshold import DiceGame
from games.errors import InputError
from games.game import Game
from games.settings import choice, switch
from houseedge.display.charts import new_figure, save_figure
from houseedge.display.terminal import warn
from houseedge.files.paths import FilePath, check_outputs
from houseedge.inputs.games import GameLike, load_game
from houseedge.inputs.options import (
    DEFAULT_GAME,
    LogTarget,
    TableOptions,
    VisitOptions,
    given,
    read_work,
)
from houseedge.inputs.rules import read_rules
from houseedge.play.console import Console
from houseedge.play.dice import dice_experiment
from houseedge.play.merry_seven import LANGUAGES, MerrySevenPerson
from houseedge.play.table import TablePerson

if TYPE_CHECKING:
    from houseedge.play.coach import Coach

_NOT_FOR_DICE = ("bankroll", "credit", "table_min", "table_max", "stop_win", "stop_loss")


class PlayOptions(VisitOptions, total=False):
    rule: Mapping[str, Any]
    lang: str
    coach: bool
    every: int
    chart: FilePath
    seed: int
    log: LogTarget
    logger: Any
    overwrite: bool


def play(game: GameLike = DEFAULT_GAME, **options: Unpack[PlayOptions]) -> None:
    """Play a game yourself, on standard input and output, as `houseedge play` does.

    Args:
        game: As for `simulate`.
        coach: At blackjack, whether to say what each mistake costs.
        lang: The language of merry-seven: `"en"` or `"de"`.
        every: At the dice game, how many rolls between printed lines.
        chart: At the dice game, a file to draw the running average to.
    """
    chosen: Any = given(options, PlayOptions)
    built = load_game(game, chosen.get("rule"))
    language = choice(chosen.pop("lang", "en"), "the language", LANGUAGES)
    if language != "en" and not isinstance(built, MerrySeven):
        raise InputError(f"only merry-seven speaks German; play {built.name} without --lang")
    coach = _coach(built) if switch(chosen.pop("coach", False), "coach") else None
    if isinstance(built, DiceGame):
        _refuse(chosen, _NOT_FOR_DICE, built)
        _experiment(chosen | {"rule": built.settings} if built is game else chosen)
        return
    _refuse(chosen, ("every", "chart"), built)

    work, visit = read_work(chosen), {"rounds": "unlimited"} | chosen
    console = Console()
    person: MerrySevenPerson | TablePerson
    if isinstance(built, MerrySeven):
        on_account = {} if "bankroll" in chosen else {"bankroll": 0, "credit": "unlimited"}
        person = MerrySevenPerson(
            console, built, read_rules(built, cast(TableOptions, on_account | visit)), language
        )
    elif isinstance(built, CardGame):
        from houseedge.play.cards import CardPerson  # loads the audit, which other games can spare

        person = CardPerson(console, built, read_rules(built, visit), coach)
    else:
        person = TablePerson(console, built, read_rules(built, visit))
    with console:
        person.farewell(person.sit(work), work.seed)


def _coach(game: Game) -> "Coach":
    if type(game) is not Blackjack:
        raise InputError(f"the coach knows only blackjack; play {game.name} without --coach")
    from houseedge.play.coach import Coach

    return Coach(game.rules)


def _refuse(options: PlayOptions, names: tuple[str, ...], game: Game) -> None:
    for name in names:
        if name in options:
            flag = f"--{name.replace('_', '-')}"
            raise InputError(f"{flag} does not apply to playing {game.name}; leave it out")


def _experiment(options: PlayOptions) -> None:
    chart, overwrite = options.pop("chart", None), options.get("overwrite", False)
    check_outputs({"Chart": chart, "Log": options.get("log")}, overwrite)
    experiment = dice_experiment(**cast(Any, options))
    if chart is not None and not experiment.rolls:
        warn("there were no rolls, so there is no chart")
    elif chart is not None:
        figure = new_figure(8, 4.5)
        experiment.plot(figure.subplots())
        save_figure(figure, chart, overwrite)
