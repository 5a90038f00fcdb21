"""A study to take away: the Python and the command that repeat it, and its files."""

import json
import os
import shlex
import tempfile
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path

import houseedge
from games.settings import written
from houseedge.lab.jobs import Download, Workspace
from houseedge.lab.study import Study, read_study

_LOGGED_ROUNDS = 20_000


def as_python(study: Study, workspace: Workspace) -> str:
    game, *strategies = _as_saved(study, workspace)
    arguments = [_literal(game), _literal(strategies)]
    arguments += (f"{name}={_literal(value)}" for name, value in study.options.items())
    lines = "".join(f"    {each},\n" for each in arguments)
    return f"import houseedge\n\ncomparison = houseedge.compare(\n{lines})\ncomparison.show()\n"


def as_command(study: Study, workspace: Workspace) -> str:
    game, *strategies = _as_saved(study, workspace)
    options = dict(study.options)
    words = ["houseedge", "compare" if strategies[1:] else "simulate", game]
    for name, value in options.pop("rule", {}).items():
        words += "--rule", f"{name}={_typed(value)}"
    for strategy in strategies:
        words += "--strategy", strategy
    for name, value in options.items():
        words += f"--{name.replace('_', '-')}", _typed(value)
    return shlex.join(words)


def _as_saved(study: Study, workspace: Workspace) -> list[str]:
    """The game and the strategies. The editor's copy goes by the name that Save gives it."""
    names = []
    for name in (study.game, *study.strategies):
        if name.startswith(str(workspace.folder)):
            file, _, rest = name.partition(".py:")
            name = f"{Path(file).name}.py:{rest}"
        names.append(name.removeprefix(os.path.join(os.getcwd(), "")))
    return names


def _typed(value: object) -> str:
    if isinstance(value, Fraction):
        return str(written(value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _literal(value: object) -> str:
    match value:
        case str():
            return json.dumps(value, ensure_ascii=False)
        case Fraction():  # as a float only if that loses nothing
            text = _typed(value)
            return text if "/" not in text and len(text) <= 15 else _literal(text)
        case list():
            return f"[{', '.join(map(_literal, value))}]"
        case dict():
            return f"{{{', '.join(f'{_literal(k)}: {_literal(v)}' for k, v in value.items())}}}"
    return repr(value)


def first_sessions(runs: Sequence["houseedge.Run"], rounds: int, most: int) -> range:
    """As many as come to so many rounds in all, and at least one."""
    for number in range(count := min(most, runs[0].sessions)):
        rounds -= sum(run.session(number).rounds for run in runs)
        if rounds < 0:
            return range(max(number, 1))
    return range(count)


def csv(asked: object, workspace: Workspace) -> Download:
    return _saved("figures.csv", read_study(asked, workspace).compare().to_csv, workspace)


def report(asked: object, workspace: Workspace) -> Download:
    comparison = read_study(asked, workspace).compare()
    return _saved("report.html", lambda path: houseedge.write_report(comparison, path), workspace)


def log(asked: object, workspace: Workspace) -> Download:
    """The agents would take minutes over every session of a large run."""
    comparison = read_study(asked, workspace).compare()
    sessions = first_sessions(comparison.runs, _LOGGED_ROUNDS, _LOGGED_ROUNDS // 10)
    name = f"sessions-0-to-{sessions[-1]}.jsonl"
    return _saved(name, lambda path: comparison.replay(sessions, path), workspace)


def _saved(name: str, write: Callable[[Path], object], workspace: Workspace) -> Download:
    with tempfile.TemporaryDirectory(dir=workspace.folder) as folder:
        write(path := Path(folder, name))
        return Download(f"houseedge-{name}", path.read_bytes())
