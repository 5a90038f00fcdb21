"""Starts a lab: its port, its workers, its server and the browser."""

import ast
import errno
import ipaddress
import os
import secrets
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import games
from games.errors import InputError, quote
from houseedge.display.terminal import write
from houseedge.files.paths import expanded
from houseedge.files.reading import read_toml
from houseedge.lab.jobs import FileKind, Workspace
from houseedge.lab.workers import Workers

USUAL_PORT = 8765
_LOOPBACK = "127.0.0.1"
_SHARED_WORKERS = min(max(os.cpu_count() or 2, 2), 4)
_FLOOR_KEYS = {"tables", "players"}


def open_lab(file: str | None, port: int | None, host: str | None, browser: bool) -> None:
    """Serve until interrupted. With a `host`, the lab is shared, and runs nobody's code."""
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise InputError("the lab needs Starlette and uvicorn; run pip install 'houseedge[lab]'")
    if file is not None and host is not None:
        raise InputError("a shared lab opens no files; leave out the file, or --host")
    path = None if file is None else expanded(file).absolute()
    kind = None if path is None else kind_of(path)
    listener = _listen(_LOOPBACK if host is None else host, port)
    with listener, tempfile.TemporaryDirectory(prefix="houseedge-lab-") as folder:
        workspace = Workspace(Path(folder), host is not None, path, kind)
        # The first worker warms up while the server's libraries load.
        workers = Workers(workspace, _SHARED_WORKERS if workspace.shared else 2)
        try:
            _serve(workspace, workers, listener, host or _LOOPBACK, browser)
        finally:
            workers.stop()


def _serve(
    workspace: Workspace, workers: Workers, listener: socket.socket, host: str, browser: bool
) -> None:
    token, port = secrets.token_urlsafe(16), listener.getsockname()[1]
    name = _name_for_others(host)
    address = f"http://{f'[{name}]' if ':' in name else name}:{port}/{token}/"
    write(f"The lab is at {address}")
    if workspace.shared:
        write("Anyone who has this address can use it. The editor and files are off.")
    write("Press Ctrl-C to stop it.")
    sys.stdout.flush()
    if browser:  # one that runs in the terminal would not return
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    import uvicorn

    from houseedge.lab.server import application

    app = application(workspace, workers, token, name)
    config = uvicorn.Config(
        app, log_level="critical", ws="none", limit_concurrency=1000, timeout_graceful_shutdown=0
    )
    # uvicorn raises the signal again once it has stopped, and there is still tidying to do.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _name_for_others(host: str) -> str:
    """0.0.0.0 means every address of this machine, and is not itself one."""
    with suppress(ValueError):
        if ipaddress.ip_address(host).is_unspecified:
            return socket.gethostname()
    return host


def _listen(host: str, port: int | None) -> socket.socket:
    """With no `port`, the usual one, or any that is free."""
    if not host.strip():
        raise InputError("--host is empty; give one of this machine's addresses")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE and port is None:
            return _listen(host, 0)
        if number in (errno.EADDRINUSE, errno.EACCES):
            why = "is in use" if number == errno.EADDRINUSE else "is not yours to use"
            raise InputError(f"port {port} {why}; give another --port, or leave it out") from None
        raise InputError(
            f"cannot listen on {quote(host)}; give --host one of this machine's addresses"
        ) from None


def kind_of(path: Path) -> FileKind:
    """By its name and its text. None of it is run."""
    if not path.is_file():
        raise InputError(f"there is no file {quote(str(path))}; check the path")
    suffix = path.suffix.lower()
    if suffix == ".toml":
        return "floor" if _FLOOR_KEYS & read_toml(path).keys() else "game"
    if suffix in (".jsonl", ".gz", ".zst"):
        return "log"
    if suffix != ".py":
        raise InputError(
            f"the lab cannot open {quote(path.name)}; give a strategy, game or model as FILE.py, "
            "a game or floor as FILE.toml, or a log as FILE.jsonl"
        )
    try:
        body = ast.parse(path.read_bytes()).body
    except (SyntaxError, ValueError, RecursionError):
        return "strategy"  # the editor will point at the fault
    classes = [each for each in body if isinstance(each, ast.ClassDef)]
    bases = (ast.unparse(base).rpartition(".")[2] for each in classes for base in each.bases)
    if any(_is_game(getattr(games, name, None)) for name in bases):
        return "game"
    functions = [each for each in body if isinstance(each, ast.FunctionDef)]
    if any(first.arg == "casino" for each in functions for first in each.args.args[:1]):
        return "model"
    return "strategy"


def _is_game(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, games.Game)
