"""`games` and `agents` are common names. Say so plainly when someone else's hides ours."""

import sys
from importlib.util import find_spec
from pathlib import Path

_ROOT = Path(__file__).parents[1]


def _obstacle(package: str) -> Path | None:
    """The file or folder that Python would import in place of a module of ours."""
    if (spec := find_spec(package)) is None:
        return None
    ours = (_ROOT / package).resolve()
    folders = [Path(each).resolve() for each in spec.submodule_search_locations or ()]
    if ours not in folders:
        return Path(spec.origin) if spec.origin else None
    # The folders of a namespace package are searched in turn, so a user's may come first.
    names = {path.stem for path in ours.iterdir() if path.name != "__pycache__"}
    for folder in folders[: folders.index(ours)]:
        for name in sorted(names):
            for found in (folder / f"{name}.py", folder / name / "__init__.py"):
                if found.exists():
                    return found
    return None


def refuse_if_shadowed() -> None:
    for package in ("games", "agents"):
        if (found := _obstacle(package)) is None:
            continue
        message = (
            f"{found} hides houseedge's own {package!r} package; rename it, "
            "run from another folder, or install houseedge in a virtual environment of its own"
        )
        if _run_as_a_command():
            print(f"error: {message}", file=sys.stderr)
            raise SystemExit(2)
        raise ImportError(message)


def _run_as_a_command() -> bool:
    words = sys.orig_argv
    module = words[words.index("-m") + 1] if "-m" in words[:-1] else ""
    return module.startswith(("houseedge", "scenarios.")) or Path(sys.argv[0]).stem == "houseedge"
