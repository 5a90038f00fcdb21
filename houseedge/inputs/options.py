"""The options that mean the same in every function and command.

The `TypedDict`s are the keyword arguments as users give them. They are checked once, into a
`Setup` (what is played) and a `Work` or `RunPlan` (how), and only those records go further.
"""

import math
import os
import secrets
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import IO, Any, Literal, TypedDict, TypeVar, cast, get_args

import attrs

from agents.notes import lazy_copy
from agents.streams import MAX_SEED
from games.cards.counts import CountLike
from games.errors import InputError, quote, suggest
from games.money import Number, show, whole
from games.settings import choice, fraction
from games.spellings import spelling
from houseedge.files.paths import FilePath

UNLIMITED = "unlimited"
DEFAULT_GAME = "american-roulette"
MAX_SESSIONS = 10**13
MAX_WORKERS = 1024
_MIN_SHARE = Fraction(1, 10**9)
LogTarget = FilePath | IO[Any]
Engine = Literal["auto", "agents", "loop", "table"]
Options = TypeVar("Options", bound=Mapping[str, object])


class VisitOptions(TypedDict, total=False):
    """The rules of a visit, in credits. `credit` and `rounds` may be `"unlimited"`."""

    bankroll: Number
    credit: Number | str
    rounds: int | str
    chip: Number
    table_min: Number
    table_max: Number | str
    stop_win: Number
    stop_loss: Number


class TableOptions(VisitOptions, total=False):
    when_short: str
    when_capped: str


class SpanOptions(TypedDict, total=False):
    """Each ends a session as `rounds` does, which is then unlimited unless it is given."""

    shoes: int
    shooters: int


class SetupOptions(TableOptions, SpanOptions, total=False):
    """With the game's settings (`rule`) and the strategy's arguments (`on`, `stake`, `param`).

    `count` is the system by which a strategy's view counts cards. `play` is the file of a chart to
    play the hands by, and `mistakes` the share of decisions that go wrong.
    """

    rule: Mapping[str, Any]
    on: str | int
    stake: Number
    param: Mapping[str, Any]
    count: CountLike
    play: FilePath
    mistakes: Number | str


class UnloggedOptions(TypedDict, total=False):
    """Annotates a study's `**options`: how a run is seeded, and spread over cores or machines."""

    seed: int
    workers: int
    scheduler: Any
    progress: bool


class WorkOptions(UnloggedOptions, total=False):
    """Annotates a study's `**options`: those of `UnloggedOptions`, and how the run is logged."""

    log: LogTarget
    logger: Any
    overwrite: bool


class StudyOptions(TableOptions, WorkOptions, total=False):
    """Annotates the `**options` of a study that chooses its own game, strategies and sessions."""

    engine: str


class RunOptions(SetupOptions, StudyOptions, total=False):
    """Everything that `simulate` takes. `bank` is the house's reserve; unlimited if left out."""

    sessions: int
    bank: Number | str
    measure: str | Sequence[str]


class CompareOptions(RunOptions, total=False):
    """`against_best` adds the best possible play, solved for `maximise` in stakes of `step`."""

    against_best: bool
    maximise: str
    step: Number


@attrs.frozen(kw_only=True)
class Work:
    """The `WorkOptions`, checked. With `workers` None, the job chooses how many."""

    seed: int
    workers: int | None = None
    scheduler: Any = None
    log: LogTarget | None = attrs.field(default=None)
    logger: Any = attrs.field(default=None, converter=lazy_copy)
    overwrite: bool = False
    progress: bool = False

    @log.validator
    def _is_a_file_or_a_stream(self, _: object, log: object) -> None:
        if not (log is None or isinstance(log, str | os.PathLike) or hasattr(log, "write")):
            fix = "a logger goes in logger=" if hasattr(log, "info") else "give one of those"
            raise InputError(f"log must be a file's name or an open file, not {quote(log)}; {fix}")

    @logger.validator
    def _is_a_logger(self, _: object, logger: object) -> None:
        if logger is not None and (
            type(logger).__module__ == "logging" or not hasattr(logger, "info")
        ):
            raise InputError(
                f"logger must be structlog's, as from structlog.get_logger(), not {quote(logger)}"
            )

    @property
    def recorded(self) -> bool:
        """Whether anything listens to the events."""
        return self.log is not None or self.logger is not None

    @property
    def is_streamed(self) -> bool:
        """Whether events go where they cannot be taken back, so that no run can start again."""
        return self.logger is not None or (self.log is not None and self.log_file is None)

    @property
    def log_file(self) -> FilePath | None:
        return self.log if isinstance(self.log, str | os.PathLike) else None


@attrs.frozen
class RunPlan:
    """How many sessions of a `Setup` are played, on which engine, and where."""

    sessions: int
    engine: Engine
    work: Work
    measure: tuple[str, ...] = ()
    is_trial: bool = False
    """Whether it must take the engine that a long run would, however short it is."""


def given(options: Options, allowed: type) -> Options:
    """The options that are not None, after refusing any that the TypedDict `allowed` lacks."""
    for name in options.keys() - allowed.__annotations__.keys():
        raise InputError(f"there is no option {name!r}; {suggest(name, allowed.__annotations__)}")
    return cast(Options, {name: value for name, value in options.items() if value is not None})


def read_work(options: WorkOptions) -> Work:
    workers = options.get("workers")
    return Work(
        seed=read_seed(options.get("seed")),
        workers=None if workers is None else whole(workers, "workers", 1, MAX_WORKERS),
        scheduler=options.get("scheduler"),
        log=options.get("log"),
        logger=options.get("logger"),
        overwrite=options.get("overwrite", False),
        progress=options.get("progress", False),
    )


def read_plan(options: RunOptions) -> RunPlan:
    engine = choice(options.get("engine", "auto"), "the engine", get_args(Engine))
    sessions = whole(options.get("sessions", 10_000), "sessions", 1, MAX_SESSIONS)
    measure = options.get("measure", ())
    several = isinstance(measure, Iterable) and not isinstance(measure, str)
    names: list[Any] = list(measure) if several else [measure]
    if not all(isinstance(name, str) for name in names):
        raise InputError(
            f"measure takes names of attributes, such as ['cycles'], not {quote(measure)}"
        )
    return RunPlan(sessions, cast(Engine, engine), read_work(options), tuple(dict.fromkeys(names)))


def unlimited(value: object) -> bool:
    return value == math.inf or (isinstance(value, str) and spelling(value) == UNLIMITED)


def read_share(value: object, what: str, example: str = "0.1 or 10%") -> float:
    """A share strictly between 0 and 1, or text such as `5%`."""
    share = fraction(value, what)
    if not _MIN_SHARE <= share <= 1 - _MIN_SHARE:
        typed = f"{show(100 * share)}%" if "%" in str(value) else show(share)
        raise InputError(f"{what} must be between 0 and 1, such as {example}, not {typed}")
    return float(share)


def read_seed(value: object) -> int:
    """The seed given, or a new one that is short enough to type again."""
    return secrets.randbelow(10**9) if value is None else whole(value, "the seed", 0, MAX_SEED)
