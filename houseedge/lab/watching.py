"""The jobs behind Watch. Each gives the stepper one session: of the page's comparison, or of a log,
a model or a floor."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import attrs
import msgspec

import houseedge
from games.errors import HouseEdgeError, InputError, quote
from games.money import whole
from houseedge.analysis.models.page import model_timeline
from houseedge.analysis.pages.subjects import MAX_PANELS
from houseedge.analysis.simulate.page import play_alone
from houseedge.casino.excerpts import MAX_STEPS, Excerpt, Followed, Follower
from houseedge.casino.one_table import table_header
from houseedge.casino.steps import Json, session_to_step
from houseedge.display.blocks import clipped
from houseedge.display.results import Displayable
from houseedge.floor.night import play_night
from houseedge.floor.page import floor_header, floor_timeline
from houseedge.inputs.calls import read_number
from houseedge.journal.audit.books import Rulebook
from houseedge.lab.jobs import Workspace
from houseedge.lab.parts import parts_as_json
from houseedge.lab.study import listed, read_study, shaped
from houseedge.logs.audited import AuditedLog
from houseedge.logs.page import feed, has_a_clock, log_painters, log_timeline, verdict_on
from houseedge.logs.replaying import summary_of
from houseedge.stats.sampled import read_session, session_number

_STEPS = 10_000
"""The most rounds of a session, unless the lab is shared."""
_EVENTS_A_STEP, _CHARACTERS_A_STEP = 12, 600
_MOST_SESSIONS = 10_000
_UPLOAD = re.compile(r"upload-[0-9a-f]+")


class _Choice(msgspec.Struct):
    session: int | str = ""
    """A number or a rank. Left empty, the first session, or one that fails its audit."""
    by: int = 0
    """Whose net ranks the sessions: a position among the answer's `names`."""


class _Recording(_Choice):
    upload: str = ""
    """Left empty, the command line's file."""
    name: str = ""
    """What the user calls the upload."""
    player: str = ""
    function: str = ""
    sessions: str = "10"
    seed: str = "1"


def session(asked: dict[str, Any], workspace: Workspace) -> Json:
    """Every strategy of the comparison, side by side on the same rolls."""
    choice = shaped(asked, _Choice)
    runs = read_study(asked.get("settings"), workspace).compare().runs
    ranked = _one_of(runs, choice.by)
    number = session_number(choice.session or 0, ranked, ranked.sessions)
    steps, excerpts = MAX_STEPS if workspace.shared else _STEPS, []
    for run in runs:
        setup = run._sample.setup
        rulebook = Rulebook(table_header([setup], run.seed))
        followed = _follow(rulebook, number, partial(play_alone, setup, run.seed, number), steps)
        excerpts.append(excerpt := Excerpt("", followed, setup.name))
        if not excerpt.cut:
            run._verified(excerpt.visit)
    title = _title(number, choice, ranked.strategy)
    return {
        "heading": f"{ranked.game}, seed {ranked.seed}",
        "names": [run.strategy for run in runs],
        "number": number,
        "sessions": [_to_step(title, excerpts, steps)],
    }


def recording(asked: object, workspace: Workspace) -> Json:
    choice = shaped(asked, _Recording)
    if choice.upload:
        path = workspace.folder / choice.upload
        if not (_UPLOAD.fullmatch(choice.upload) and path.is_file()):
            raise InputError("the lab no longer has that log; open it again")
        return _log(path, clipped(choice.name) or "the log", choice)
    if not workspace.file or workspace.kind not in ("log", "model", "floor"):
        raise InputError("there is nothing to watch yet; open a log")
    if workspace.kind == "log":
        return _log(workspace.file, workspace.file.name, choice)
    count = whole(read_number(choice.sessions), "sessions", 1, _MOST_SESSIONS)
    options = {"sessions": count, "seed": read_number(choice.seed), "workers": 1}
    return (_model if workspace.kind == "model" else _floor)(workspace.file, options, choice)


# Each kind of file


class _Session(NamedTuple):
    number: int
    title: str
    follow: Callable[[], Followed]
    timeline: Json | None
    faulty: bool = False


def _log(path: Path, name: str, choice: _Recording) -> Json:
    def named(text: str) -> str:
        return text.replace(str(path), name).replace(path.name, name)

    try:
        found = _run(houseedge.replay, path, _version(path))
        verdict = verdict_on(found)
        answer = {
            "heading": name,
            "verdict": attrs.asdict(attrs.evolve(verdict, text=named(verdict.text))),
            "names": list(found.players),
            "sessions": [],
        }
        if chosen := _logged_session(found, choice):
            answer |= _shown(chosen, choice.player)
        figures = _figures(attrs.evolve(found, problem=None)) if found.header else {}
    except HouseEdgeError as error:
        raise InputError(named(str(error))) from None
    return answer | figures


def _logged_session(found: "houseedge.Replay", choice: _Recording) -> _Session | None:
    if (log := found._audited) is None:
        return None
    number, whose = log.faulty_session, ""
    if isinstance(rank := read_session(choice.session or 0), str):
        summary_of(found, None)  # it refuses a log in which nobody finishes
        whose = _one_of(list(found.players), choice.by)
        number = session_number(rank, found.players[whose])
    elif choice.session != "":
        number = rank
    elif number is None:
        number = next((first for first, _ in log.by_session(past_fault=True)), None)
    if number is None:
        return None
    painters = log_painters(log)

    def play(follower: Follower) -> None:
        follower.painters.update(painters)
        heard = next((each for n, each in log.by_session(past_fault=True) if n == number), None)
        if heard is None:
            raise log.no_session(number)
        feed(heard, follower)

    faulty = number == log.faulty_session
    clocked = has_a_clock(log) and (faulty or number in log.sessions or _is_cut_off(log, number))
    title = _title(number, choice, whose)
    timeline = log_timeline(log, number, painters) if clocked else None
    return _Session(number, title, partial(_follow, log.rules, number, play), timeline, faulty)


def _is_cut_off(log: AuditedLog, number: int) -> bool:
    return bool(log.fault) and any(n == number for n, _ in log.by_session())


def _model(path: Path, options: dict[str, Any], choice: _Recording) -> Json:
    functions = _models_in(path)
    function = listed(choice.function or functions[0], functions, "model")
    run = _run(houseedge.simulate_casino, f"{path}:{function}", _version(path), **options)
    summaries, model = {**run.players, run.house.strategy: run.house}, run._job
    whose = _one_of(list(summaries), choice.by)
    number = session_number(choice.session or 0, summaries[whose], run.sessions)

    def play(follower: Follower) -> None:
        model.play(number, follower.hear, watch=follower.watch)

    # A model's own croupier may break the rules, which shows only when the session is followed.
    followed = _follow(Rulebook(model.header()), number, play)
    timeline, faulty = model_timeline(model, number), bool(followed.story._first_fault)
    chosen = _Session(number, _title(number, choice, whose), lambda: followed, timeline, faulty)
    about = {"heading": f"{path.name}: {function}", "names": list(summaries), "models": functions}
    return about | _shown(chosen, choice.player) | _figures(run)


def _models_in(path: Path) -> list[str]:
    """The functions that take a `casino` first. Those that need nothing else come first."""
    try:
        body = ast.parse(path.read_bytes()).body
    except SyntaxError as error:
        raise InputError(f"{path.name}, line {error.lineno}: {error.msg}") from None
    needs = {
        each.name: (len(each.args.args) - len(each.args.defaults) > 1, each.name[0] == "_")
        for each in body
        if isinstance(each, ast.FunctionDef) and [a.arg for a in each.args.args[:1]] == ["casino"]
    }
    if not needs:
        raise InputError(f"{path.name} has no model; write a function that takes a casino")
    return sorted(needs, key=needs.__getitem__)


def _floor(path: Path, options: dict[str, Any], choice: _Recording) -> Json:
    run = _run(houseedge.simulate_floor, path, _version(path), **options)
    number = read_session(choice.session or 0, run.sessions - 1)
    if isinstance(number, str):
        nights = sorted(range(run.sessions), key=run.wins.__getitem__)
        number = nights[{"worst": 0, "median": (run.sessions - 1) // 2, "best": -1}[number]]
    floor, night = run._floor, number

    def play(follower: Follower) -> None:
        play_night(floor, run.seed, night, follower.hear, follower.watch)

    follow = partial(_follow, Rulebook(floor_header(floor, run.seed)), night, play)
    title = _title(night, choice, "the house").replace("Session", "Night")
    chosen = _Session(night, title, follow, floor_timeline(floor, run.seed, night))
    about = {"heading": run.name, "names": ["the house"]}
    return about | _shown(chosen, choice.player) | _figures(run)


def _version(path: Path) -> object:
    try:
        return path.stat().st_mtime_ns, path.stat().st_size
    except OSError as error:
        raise InputError(f"cannot read {path.name}: {error.strerror}; put it back") from None


@lru_cache(maxsize=1)
def _run(function: Callable[..., Any], source: object, version: object, **options: Any) -> Any:
    """Kept until the file changes, so that another session of it comes quickly."""
    return function(source, **options)


# What they share


def _one_of(choices: Sequence[Any], position: int) -> Any:
    return choices[position if 0 <= position < len(choices) else 0]


def _title(number: int, choice: _Choice, whose: str) -> str:
    rank = read_session(choice.session or 0)
    return f"Session {number}" + f", the {rank} for {clipped(whose)}" * isinstance(rank, str)


def _figures(result: Displayable) -> Json:
    return {"figures": parts_as_json(result._describe())}


def _follow(
    rulebook: Rulebook, number: int, play: Callable[[Follower], object], steps: int = _STEPS
) -> Followed:
    return Follower(rulebook, number, steps * _EVENTS_A_STEP, steps).follow(play)


def _to_step(title: str, excerpts: Sequence[Excerpt], steps: int = _STEPS) -> Json:
    return session_to_step(title, excerpts, steps * _CHARACTERS_A_STEP, steps)


def _shown(chosen: _Session, player: str) -> Json:
    """Any timeline, and then the table at which a player sat, if one is asked for or at fault."""
    sessions, verdict = [], " (fails the audit)" * chosen.faulty
    if chosen.timeline:
        note = f"{chosen.timeline['note']} Click a player to watch that visit."
        sessions.append(chosen.timeline | {"title": chosen.title + verdict, "note": note})
    if player or chosen.faulty or not chosen.timeline:
        followed = chosen.follow()
        if party := _party(followed, player, by_table=bool(chosen.timeline)):
            title = f"{clipped(party[0])} at the table" if chosen.timeline else chosen.title
            excerpts = [Excerpt("", followed, name) for name in party[:MAX_PANELS]]
            table = _to_step(title + verdict * (not player), excerpts)
            more = f" Only {MAX_PANELS} of its {len(party):,} players are shown."
            sessions.append(table | {"note": table["note"] + more * (len(party) > MAX_PANELS)})
    return {"number": chosen.number, "sessions": sessions}


def _party(followed: Followed, player: str, by_table: bool) -> list[str]:
    """Everyone; or `by_table`, one player and then those who shared the most rounds with them."""
    story = followed.story
    faulty = [turn.player for round in story.rounds if round.faults for turn in round.turns]
    if not by_table:
        crowded = len(story.players) > MAX_PANELS
        return list(dict.fromkeys([*faulty * crowded, *story.players]))
    # The page knows a long name only as it was clipped.
    named = [name for name in story.players if clipped(name) == player] if player else faulty
    if player and not named:
        raise InputError(
            f"{quote(player)} sits down later in the session than the lab can follow; "
            "use houseedge replay --session"
        )
    company = Counter(dict.fromkeys(named[:1], 1))
    for round in story.rounds if named else ():
        if named[0] in (there := [turn.player for turn in round.turns]):
            company.update(there)
    return [name for name, _ in company.most_common()]
