"""`play`, and the person at the console as a strategy, with a seat at the agents' table."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from functools import cache, partial
from pkgutil import resolve_name
from typing import Any, ClassVar, Self, Unpack

from agents.events import Recorder, both
from agents.rules import Rules
from agents.strategy import Decision, Leave, Strategy, View
from agents.strategy_calls import StrategyError
from games.errors import InputError
from games.game import Game
from games.money import show, to_credits
from games.settings import choice, switch
from houseedge.casino.casino import Casino
from houseedge.casino.one_table import one_table, play_out, table_header
from houseedge.casino.sessions import Session, session_of
from houseedge.family import family_of
from houseedge.files.paths import FilePath
from houseedge.inputs.games import GAME_NAMES, GameLike, load_game
from houseedge.inputs.options import (
    DEFAULT_GAME,
    LogTarget,
    SpanOptions,
    VisitOptions,
    Work,
    given,
    read_work,
)
from houseedge.inputs.rules import read_rules
from houseedge.inputs.setups import Setup
from houseedge.journal.outputs import outputs_of
from houseedge.journal.schema import Header
from houseedge.play.console import Console, InputEnded

LANGUAGES = ("en", "de")
_NOT_EVERYWHERE = ("lang", "coach", "every", "chart")
"""The options that a dialogue takes only if it lists them in `own_options`."""


class PlayOptions(VisitOptions, SpanOptions, total=False):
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
        coach: At a card game with decisions, whether to say what each mistake costs.
        lang: The language of merry-seven: `"en"` or `"de"`.
        every: At the dice game, how many rolls between printed lines.
        chart: At the dice game, a file to draw the running average to.
    """
    chosen: Any = given(options, PlayOptions)
    built = load_game(game, chosen.get("rule"))
    if built is game:
        chosen["rule"] = built.settings
    if (language := choice(chosen.pop("lang", "en"), "the language", LANGUAGES)) != "en":
        chosen["lang"] = language
    if switch(chosen.pop("coach", False), "coach"):
        chosen["coach"] = True
    dialogue = _dialogue(built)
    for name in _NOT_EVERYWHERE:
        if name in chosen and name not in dialogue.own_options:
            takers = [key for key in GAME_NAMES if name in _dialogue(load_game(key)).own_options]
            raise InputError(
                f"--{name} does not apply to {built.name}, only to {', '.join(takers)}; "
                f"play without --{name}"
            )
    dialogue.play(built, chosen)


def _dialogue(game: Game) -> "type[Person]":
    kind: type[Person] = resolve_name(family_of(game).dialogue)
    return kind


class Person(Strategy):
    """One dialogue."""

    own_options: ClassVar[tuple[str, ...]] = ()
    """The options of `play` that its `__init__` takes."""

    @classmethod
    def play(cls, game: Game, options: Any) -> None:
        own = {name: options.pop(name) for name in cls.own_options if name in options}
        work, rules = read_work(options), read_rules(game, {"rounds": "unlimited"} | options)
        with Console() as console:
            person = cls(console, game, rules, **own)
            person.farewell(person.sit(work), work.seed)

    def __init__(self, console: Console, game: Game, rules: Rules) -> None:
        self.console, self.game, self.rules = console, game, rules

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @abstractmethod
    def decide(self, view: View) -> Decision:
        """Ask for this round's bets."""

    def bet(self, view: View) -> Decision:
        try:
            return Leave() if self.console.gone else self.decide(view)
        except InputEnded:
            return Leave()

    def greet(self) -> None:
        """Open the dialogue, once nothing can refuse the game any more."""

    def farewell(self, session: Session, seed: int) -> None:
        """Close the dialogue."""

    def take_seat(self, casino: Casino) -> None:
        """Subscribe to the casino's events here, to hear of them even during a play-out."""

    def recorder(self, header: Callable[[], Header]) -> Recorder | None:
        """Override to hear the log's own records, each at the moment that it is made."""
        return None

    def credits(self, chips: int) -> str:
        return show(to_credits(chips, self.rules.chip))

    def sit(self, work: Work) -> Session:
        """Play session 0 of the seed, until the person or the rules end it."""
        setups = [Setup(self.game, self, self.rules, "person")]
        header = cache(partial(table_header, setups, work.seed))
        with outputs_of(work, header) as outputs:
            self.console.before_asking = outputs.flush
            self.greet()
            record = both(outputs.record, own) if (own := self.recorder(header)) else outputs.record
            casino = one_table(setups, work.seed, 0, record)
            self.take_seat(casino)
            try:
                [visit] = play_out(casino)
            except StrategyError as error:
                # A full disk or a closed pipe is no fault of the person's.
                if isinstance(error.__cause__, InputError | OSError):
                    raise error.__cause__ from None
                raise
        return session_of(0, visit, self.rules.bankroll, self.rules.chip)
