"""`write_report`: a run, a comparison or a log as one HTML page that needs nothing else."""

import base64
import hashlib
import os
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path

from games.errors import InputError
from games.money import show
from houseedge.comparison import Comparison
from houseedge.differences import Difference
from houseedge.files import expanded, refuse_existing, save
from houseedge.options import FilePath
from houseedge.replaying import Replay, replay
from houseedge.report import panels
from houseedge.report.markup import Html, clipped, tag
from houseedge.report.stepper import stepper
from houseedge.report.subjects import MOST_PANELS, Subject, of_log, of_runs
from houseedge.report.words import counted
from houseedge.simulation import Run

_MOST_WARNINGS = 12


def write_report(
    source: Run | Comparison | Replay | FilePath, path: FilePath, overwrite: bool = False
) -> Path:
    """Write the page for a run, a comparison, or a log (its path or its replay).

    A log that fails its audit still gets a page, which says so and shows the sound part.
    """
    refuse_existing(path, overwrite)
    if isinstance(source, str | os.PathLike):
        source = replay(source)
    if isinstance(source, Replay):
        target = expanded(path)
        if target.exists() and target.samefile(source.log):
            raise InputError(f"{path} is the log itself; give the report another name")
        page = _of_log(source)
    elif isinstance(source, Run | Comparison):
        page = _of_runs(Comparison((source,)) if isinstance(source, Run) else source)
    else:
        raise InputError(
            f"cannot report on a {type(source).__name__}; give a Run, a Comparison or a log's path"
        )
    return save(path, page.encode(), overwrite)


def _of_runs(comparison: Comparison) -> str:
    runs, first = comparison.results, comparison.results[0]
    title = _title([run.strategy for run in runs], [run.game for run in runs])
    about = f"{counted(first.sessions, 'session')}{' each' * (len(runs) > 1)}, seed {first.seed}."
    if len({(run.sessions, run.seed) for run in runs}) > 1:
        about = f"The first run has {counted(first.sessions, 'session')} and seed {first.seed}."
    paired = [warning for each in comparison.differences for warning in each.warnings]
    warnings = [*comparison.warnings, *paired]
    return _page(title, about, None, of_runs(runs), warnings, comparison.differences)


def _of_log(found: Replay) -> str:
    header, name = found.header, clipped(found.log.name)
    if header is None:
        return _page(name, "The log's header cannot be read.", _audit(found), [], [])
    title = _title(list(header.players), [table.game["name"] for table in header.tables])
    rolls = "recorded rolls" if header.seed is None else f"seed {header.seed}"
    about = (
        f"From {name}: {counted(len(found._sessions), 'whole session')}, {rolls}. "
        f"The house's net over these: {show(found.house_net)}."
    )
    return _page(title, about, _audit(found), of_log(found), found.warnings)


def _title(players: list[str], games: list[str]) -> str:
    def listed(names: list[str], noun: str) -> str:
        names = list(dict.fromkeys(names))
        return ", ".join(map(clipped, names)) if len(names) <= 3 else f"{len(names):,} {noun}"

    return f"{listed(players, 'strategies')} at {listed(games, 'games')}"


def _audit(found: Replay) -> Html:
    events = counted(found.events, "event")
    if found.ok:
        style, verdict, detail = "passed", "Audit passed.", f"Its {events} follow the rules."
    else:
        style = "doubt" if found.incomplete else "failed"
        verdict = "The log is incomplete." if found.incomplete else "Audit failed."
        # A page gets passed on, so it names files without the writer's folders.
        problem = str(found.problem).replace(f"{found.log.absolute().parent}{os.sep}", "")
        detail = f"{clipped(problem, 600)}. This page shows only the {events} before that."
    return tag("p", tag("b", verdict), " ", detail, id="audit", class_=f"notice {style}")


def _page(
    title: str,
    about: str,
    audit: Html | None,
    subjects: Sequence[Subject],
    warnings: Iterable[str],
    differences: Sequence[Difference] = (),
) -> str:
    summaries = [subject.summary for subject in subjects if subject.summary]
    more = f"Only the first {MOST_PANELS} have charts and sessions of their own."
    body = tag(
        "main",
        tag("header", tag("h1", title), tag("p", about, class_="quiet")),
        audit,
        _warnings(subjects, warnings),
        panels.side_by_side(summaries, differences) if len(summaries) > 1 else None,
        [panels.panel(subject, len(subjects) == 1) for subject in subjects[:MOST_PANELS]],
        tag("p", more, class_="quiet") if len(subjects) > MOST_PANELS else None,
        stepper(subjects),
        panels.rules(subjects) if subjects else None,
        tag("p", "Made by houseedge. No betting system beats a negative edge.", class_="quiet"),
    )
    return _document(title, body)


def _warnings(subjects: Sequence[Subject], others: Iterable[str]) -> list[Html]:
    own = [
        f"{subject.name}: {warning}"
        for subject in subjects
        for warning in [*subject.warnings, *(subject.summary.warnings if subject.summary else ())]
    ]
    texts = list(dict.fromkeys([*others, *own]))
    if len(texts) > _MOST_WARNINGS:
        texts[_MOST_WARNINGS:] = [f"and {len(texts) - _MOST_WARNINGS:,} more"]
    return [
        tag("p", tag("b", "Warning."), " ", clipped(text, 600), class_="notice doubt")
        for text in texts
    ]


def _document(title: str, body: Html) -> str:
    """The policy has the browser refuse every request, and every script but ours."""
    folder = resources.files("houseedge.report")
    style, script = ((folder / name).read_text("utf-8") for name in ("page.css", "page.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    allowed = f"img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=f"default-src 'none'; {allowed}"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("link", rel="icon", href="data:,"),
        tag("title", title),
        tag("style", Html(style)),
    )
    page = tag("html", head, tag("body", body, tag("script", Html(script))), lang="en")
    return f"<!doctype html>\n{page}\n"
