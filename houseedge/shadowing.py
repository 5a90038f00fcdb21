"""`games` and `agents` are common names. Say so plainly when someone else's hides ours."""

import sys
from importlib.util import find_spec
from pathlib import Path

_LANDMARKS = {"games": "settlement.py", "agents": "croupier.py"}


def refuse_if_shadowed() -> None:
    for package, landmark in _LANDMARKS.items():
        spec = find_spec(package)
        if spec is None or spec.origin is None:
            continue
        found = Path(spec.origin)
        if found.name == "__init__.py" and found.with_name(landmark).exists():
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
