"""The editor's text on disk: as a file to run, and as a draft that outlasts the lab."""

import hashlib
import importlib
import json
import os
import re
import sys
from contextlib import suppress
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path
from typing import Any

import msgspec

from agents.origins import is_users
from games.errors import InputError, quote
from houseedge.files.writing import save
from houseedge.lab.jobs import NOT_SHARED, Workspace

MAX_CODE = 200_000


class Code(msgspec.Struct):
    name: str
    text: str
    run: int = 0
    """It differs each time that Run is pressed."""


def file_for(code: Code, workspace: Workspace) -> Path:
    """The file from the command line if it still has this text, and otherwise a copy of the text.

    The name of a copy's folder stands for its text, so that no file changes under a run.
    """
    if workspace.shared:
        raise InputError(NOT_SHARED)
    if len(code.text) > MAX_CODE:
        raise InputError(f"the editor runs at most {MAX_CODE:,} characters; shorten the code")
    own = workspace.file if workspace.kind == "strategy" else None
    _import_afresh(own.parent if own else Path.cwd(), code.run)
    if own:
        with suppress(InputError):
            if watched_text(workspace)["text"] == code.text:
                return own
    name = re.sub(r"[^\w-]", "_", Path(code.name).stem[:60]) or "mine"
    path = workspace.folder / f"code-{_digest(code.text)}" / f"{name}.py"
    return path if path.exists() else save(path, code.text.encode(), overwrite=True)


@lru_cache(maxsize=1)
def _import_afresh(folder: Path, run: int) -> None:
    """Once for each run: the code may import the user's other files, as they are now."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    for name, module in list(sys.modules.items()):
        file = Path(getattr(getattr(module, "__spec__", None), "origin", None) or "")
        if name != "__main__" and file.is_relative_to(folder) and is_users(name):
            del sys.modules[name]
    importlib.invalidate_caches()


def watched_text(workspace: Workspace) -> dict[str, str | None]:
    """Of a strategy or a game from the command line."""
    if not (workspace.file and workspace.kind in ("strategy", "game")):
        return {"text": None}
    try:
        with workspace.file.open("rb") as file:
            return {"text": decode_source(file.read(5 * MAX_CODE))}
    except (OSError, SyntaxError, UnicodeError) as error:
        why = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
        raise InputError(f"cannot read {quote(workspace.file.name)}: {why}") from None


def read_draft(workspace: Workspace) -> Any:
    with suppress(OSError, ValueError):
        return json.loads(_draft_path(workspace).read_bytes())
    return {}


def save_draft(workspace: Workspace, state: dict[str, Any]) -> None:
    save(_draft_path(workspace), json.dumps(state).encode(), overwrite=True)


def draft_name(workspace: Workspace) -> str:
    """A strategy's file has a draft of its own."""
    return _digest(str(workspace.file)) if workspace.kind == "strategy" else "editor"


def _draft_path(workspace: Workspace) -> Path:
    """A browser keeps its own copy only for one port."""
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return Path(state, "houseedge", "drafts", f"{draft_name(workspace)}.json")


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
