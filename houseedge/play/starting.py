"""Chooses the dialogue for a game, and checks its options."""

from collections.abc import Mapping
from typing import Any, TypedDict, Unpack

from games.dice import DiceGame
from games.errors import InputError
from games.game import Game
from games.merry_seven import MerrySeven
from games.money import Number
from houseedge.files import check_outputs
from houseedge.loading import GameLike, load_game
from houseedge.options import (
    DEFAULT_GAME,
    UNLIMITED,
    FilePath,
    choice,
    given,
    read_rules,
    read_seed,
)
from houseedge.play.console import Console
from houseedge.play.dice import dice_experiment
from houseedge.play.merry_seven import LANGUAGES, MerrySevenPerson
from houseedge.play.table import TablePerson
from houseedge.report.console import warn

_NOT_FOR_DICE = ("bankroll", "credit", "table_min", "table_max", "stop_win", "stop_loss")


class PlayOptions(TypedDict, total=False):
    rule: Mapping[str, Any]
    bankroll: Number
    credit: Number | str
    rounds: int | str
    chip: Number
    table_min: Number
    table_max: Number
    stop_win: Number
    stop_loss: Number
    lang: str
    every: int
    chart: FilePath
    seed: int
    log: FilePath
    overwrite: bool


def play(game: GameLike = DEFAULT_GAME, **options: Unpack[PlayOptions]) -> None:
    """Play a game on standard input and output. The options are those of `houseedge play`."""
    chosen = given(options, PlayOptions)
    built = load_game(game, chosen.get("rule"))
    language = choice(chosen.pop("lang", "en"), "the language", LANGUAGES)
    if language != "en" and not isinstance(built, MerrySeven):
        raise InputError(f"only merry-seven speaks German; play {built.name} without --lang")
    if isinstance(built, DiceGame):
        _refuse(chosen, _NOT_FOR_DICE, built)
        _experiment(chosen | {"rule": built.settings} if built is game else chosen)
        return
    _refuse(chosen, ("every", "chart"), built)

    seed, visit = read_seed(chosen.get("seed")), {"rounds": UNLIMITED} | chosen
    console = Console()
    person: MerrySevenPerson | TablePerson
    if isinstance(built, MerrySeven):
        on_account = {} if "bankroll" in chosen else {"bankroll": 0, "credit": UNLIMITED}
        person = MerrySevenPerson(console, built, read_rules(built, on_account | visit), language)
    else:
        person = TablePerson(console, built, read_rules(built, visit))
    with console:
        person.farewell(person.sit(seed, chosen.get("log"), chosen.get("overwrite", False)), seed)


def _refuse(options: Mapping[str, Any], names: tuple[str, ...], game: Game) -> None:
    for name in names:
        if name in options:
            flag = f"--{name.replace('_', '-')}"
            raise InputError(f"{flag} does not apply to playing {game.name}; leave it out")


def _experiment(options: dict[str, Any]) -> None:
    chart, overwrite = options.pop("chart", None), options.get("overwrite", False)
    check_outputs({"Chart": chart, "Log": options.get("log")}, overwrite)
    experiment = dice_experiment(**options)
    if chart is not None and not experiment.rolls:
        warn("there were no rolls, so there is no chart")
    elif chart is not None:
        from houseedge.report.charts import new_figure, save_figure

        figure = new_figure(8, 4.5)
        experiment.plot(figure.subplots())
        save_figure(figure, chart, overwrite)
