"""`write_report`: a result, or a log, as one HTML page that needs nothing else."""

import base64
import hashlib
import os
from importlib import resources
from pathlib import Path

from games.errors import InputError
from houseedge.display.html import render
from houseedge.display.pages import Page
from houseedge.display.results import Reportable
from houseedge.files.paths import FilePath, check_outputs
from houseedge.files.writing import save
from houseedge.logs.replaying import replay
from houseedge.report.images import images_of

_MAX_WARNINGS = 12
_SCRIPTS = ("stepper_drawing.js", "stepper_table.js", "stepper_floor.js", "stepper.js")
_MOUNT = """
for (const data of document.querySelectorAll("section > script")) {
  mountStepper(data.previousElementSibling, JSON.parse(data.textContent));
}"""


def write_report(source: Reportable | FilePath, path: FilePath, overwrite: bool = False) -> Path:
    """Write one HTML page on a result, and return its path.

    A log that fails its audit still gets a page, which says so and shows the sound part.

    Args:
        source: A result of `simulate`, `exact`, `compare`, `odds`, a sweep, a model, a floor or
            `replay`, or a log's path.
        path: Where to write the page.
        overwrite: Whether to replace a file that is there.
    """
    check_outputs({"Report": path}, overwrite, [getattr(source, "log", source)])
    if isinstance(source, str | os.PathLike):
        source = replay(source)
    if not isinstance(source, Reportable):
        raise InputError(
            f"cannot report on a {type(source).__name__}; give a result of simulate, exact, "
            "compare, sweep, simulate_casino, simulate_floor, odds or replay, or a log's path"
        )
    return save(path, _html(source._page()).encode(), overwrite)


def _html(page: Page) -> str:
    warnings = list(dict.fromkeys(page.warnings))
    if len(warnings) > _MAX_WARNINGS:
        warnings[_MAX_WARNINGS:] = [f"and {len(warnings) - _MAX_WARNINGS:,} more"]
    script = "".join(map(_asset, _SCRIPTS)) + _MOUNT if page.sessions or page.timeline else ""
    return render(
        "report/templates/page.html",
        page=page,
        warnings=warnings,
        images=images_of([*page.sections, *page.inputs]),
        id=id,
        kind_of=lambda part: type(part).__name__,
        style=_asset("page.css") + _asset("stepper.css") * bool(script),
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return (resources.files("houseedge.report") / "templates" / name).read_text("utf-8")
