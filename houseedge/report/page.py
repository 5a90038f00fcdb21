"""`write_report`: a run, a comparison or a log as one HTML page that needs nothing else."""

import base64
import hashlib
import os
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path

from games.errors import InputError
from games.money import show
from houseedge.analysis.compare.comparison import Comparison, all_warnings
from houseedge.analysis.compare.display import verdict
from houseedge.analysis.compare.sweeps import Sweep
from houseedge.analysis.models.runs import CasinoRun
from houseedge.analysis.odds.sheet import OddsSheet, page_parts
from houseedge.analysis.simulate.runs import Run
from houseedge.display.blocks import TextTable, clipped
from houseedge.display.html import render
from houseedge.display.numbers import counted
from houseedge.files.paths import FilePath, check_outputs
from houseedge.files.writing import save
from houseedge.floor import text as floor_text
from houseedge.floor.results import FloorRun
from houseedge.logs.replaying import Replay, audited_log, replay
from houseedge.report import images, tables
from houseedge.report.sheet import headlines
from houseedge.report.stepper import visits_to_step_through
from houseedge.report.subjects import MAX_PANELS, Subject, of_casino, of_log, of_runs
from houseedge.stats.differences import Difference
from houseedge.stats.tables import key_to_marks

_MAX_WARNINGS, _MAX_CHARTED = 12, 16


def write_report(
    source: Run | Comparison | Sweep | CasinoRun | FloorRun | OddsSheet | Replay | FilePath,
    path: FilePath,
    overwrite: bool = False,
) -> Path:
    """Write one HTML page on a result, and return its path.

    A log that fails its audit still gets a page, which says so and shows the sound part.

    Args:
        source: A `Run`, `Comparison`, `Sweep`, `CasinoRun`, `FloorRun`, `OddsSheet` or
            `Replay`, or a log's path.
        path: Where to write the page.
        overwrite: Whether to replace a file that is there.
    """
    check_outputs({"Report": path}, overwrite, [getattr(source, "log", source)])
    if isinstance(source, str | os.PathLike):
        source = replay(source)
    elif isinstance(source, Sweep):
        source = source.comparison
    if isinstance(source, Replay):
        page = _of_log(source)
    elif isinstance(source, Run | Comparison):
        page = _of_runs(Comparison((source,)) if isinstance(source, Run) else source)
    elif isinstance(source, CasinoRun):
        page = _of_casino(source)
    elif isinstance(source, FloorRun):
        page = _of_floor(source)
    elif isinstance(source, OddsSheet):
        page = _of_sheet(source)
    else:
        raise InputError(
            f"cannot report on a {type(source).__name__}; give a result of simulate, compare, "
            "sweep, simulate_casino, simulate_floor, odds or replay, or a log's path"
        )
    return save(path, page.encode(), overwrite)


def _of_runs(comparison: Comparison) -> str:
    runs = comparison.runs
    first = runs[0]
    title = _title([run.strategy for run in runs], [run.game for run in runs])
    about = f"{counted(first.sessions, 'session')}{' each' * (len(runs) > 1)}, seed {first.seed}."
    if len({(run.sessions, run.seed) for run in runs}) > 1:
        about = f"The first run has {counted(first.sessions, 'session')} and seed {first.seed}."
    return _page(
        title, about, of_runs(runs), all_warnings(comparison), differences=comparison.differences
    )


def _of_casino(runs: CasinoRun) -> str:
    subjects, faults = of_casino(runs)
    about = f"{counted(runs.sessions, 'session')}, seed {runs.seed}. A net includes any transfers."
    measures = tables.measures_table(runs.measures, runs.intervals) if runs.measures else None
    return _page(clipped(runs.model), about, subjects, [*runs.warnings, *faults], measures=measures)


def _of_floor(run: FloorRun) -> str:
    return render(
        "report/templates/floor.html",
        run=run,
        about=floor_text.tables_and_reserve(run),
        headlines=floor_text.headlines(run),
        sections=list(floor_text.sections(run)),
        drawn=images.floor_charts(run),
        style=_asset("page.css"),
    )


def _of_sheet(source: OddsSheet) -> str:
    title, about, sections = page_parts(source)
    return render(
        "report/templates/sheet.html",
        title=title,
        about=about,
        warnings=source.warnings,
        headlines=headlines(source),
        sections=sections,
        drawn=images.sheet_charts(source),
        style=_asset("page.css"),
    )


def _asset(name: str) -> str:
    return (resources.files("houseedge.report") / "templates" / name).read_text("utf-8")


def _of_log(found: Replay) -> str:
    header, name = found.header, clipped(found.log.name)
    if header is None:
        return _page(name, "The log's header cannot be read.", [], [], found)
    title = _title(list(audited_log(found).terms), [table.game["name"] for table in header.tables])
    rolls = "recorded rolls" if header.seed is None else f"seed {header.seed}"
    about = (
        f"From {name}: {counted(len(audited_log(found).sessions), 'whole session')}, {rolls}. "
        f"The house's net over these: {show(found.house_net)}."
    )
    return _page(title, about, of_log(found), found.warnings, found)


def _title(players: list[str], games: list[str]) -> str:
    def listed(names: list[str], noun: str) -> str:
        names = list(dict.fromkeys(names))
        return ", ".join(map(clipped, names)) if len(names) <= 3 else f"{len(names):,} {noun}"

    return f"{listed(players, 'strategies')} at {listed(games, 'games')}"


def _page(
    title: str,
    about: str,
    subjects: Sequence[Subject],
    warnings: Iterable[str],
    audit: Replay | None = None,
    differences: Sequence[Difference] = (),
    measures: TextTable | None = None,
) -> str:
    own = [
        f"{subject.name}: {warning}"
        for subject in subjects
        for warning in [*subject.warnings, *(subject.summary.warnings if subject.summary else ())]
    ]
    texts = list(dict.fromkeys([*warnings, *own]))
    if len(texts) > _MAX_WARNINGS:
        texts[_MAX_WARNINGS:] = [f"and {len(texts) - _MAX_WARNINGS:,} more"]
    # A page gets passed on, so it names files without the writer's folders.
    problem = audit and str(audit.problem).replace(f"{audit.log.absolute().parent}{os.sep}", "")
    picks = [excerpt for subject in subjects for excerpt in subject.picks]
    style, script = _asset("page.css"), _asset("page.js")
    return render(
        "report/templates/page.html",
        title=title,
        about=about,
        audit=audit,
        problem=problem,
        warnings=texts,
        subjects=subjects,
        summaries=[subject.summary for subject in subjects if subject.summary],
        differences=differences,
        measures=measures,
        picks=picks,
        visits=visits_to_step_through(picks),
        style=style,
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        max_panels=MAX_PANELS,
        max_charted=_MAX_CHARTED,
        tables=tables,
        images=images,
        verdict=verdict,
        key_to_marks=key_to_marks,
    )
