"""Runs a user's Python file, for a strategy, a game or a model in it."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from agents.asking import StrategyError, explain
from games.errors import InputError, quote, suggest
from houseedge.files.paths import expanded


def run_file(path: Path) -> ModuleType:
    """Run a user's file as Python would, under a name that can hide no other module."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"cannot read {quote(str(path))}: {error.strerror}; check the path"
        ) from error
    if b"\0" in source:
        raise InputError(f"{path} holds null bytes, as UTF-16 does; save it as UTF-8 for Python")
    path = path.resolve()
    module = ModuleType(f"_strategy_{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
    except SyntaxError as error:
        line = (error.text or "").strip()
        raise StrategyError(f"{path.name}, line {error.lineno}: {error.msg} ({line})") from error
    except Exception as error:
        raise StrategyError(f"{path.name} could not be loaded: {explain(error)}") from error
    return module


def class_in_file(text: str, base: type) -> object:
    """What `FILE.py:Class` names. `FILE.py` will do if the file has one subclass of `base`."""
    file, _, name = text.rpartition(":")
    if text.lower().endswith(".py"):
        file, name = text, ""
    module = run_file(expanded(file))
    own = [
        found
        for found, kind in vars(module).items()
        if isinstance(kind, type) and issubclass(kind, base) and kind.__module__ == module.__name__
    ]
    if not name and len(own) == 1:
        name = own[0]
    if not name:
        raise InputError(f"name the class, as in {file}:Class; {suggest('', own)}")
    if not hasattr(module, name):
        raise InputError(f"{file} has no class {quote(name)}; {suggest(name, own)}")
    return getattr(module, name)


def load_model(model: object) -> Callable[..., object]:
    """A function, or the one that `FILE.py:function` names."""
    if isinstance(model, str):
        file, colon, name = model.rpartition(":")
        if not colon or model.lower().endswith(".py"):
            file, name = model, ""
        module = run_file(expanded(file))
        own = [
            n
            for n, f in vars(module).items()
            if inspect.isfunction(f) and f.__module__ == module.__name__
        ]
        if not name and len(own) != 1:
            raise InputError(f"name the function, as in {file}:function; {suggest('', own)}")
        if name and not hasattr(module, name):
            raise InputError(f"{file} has no function {quote(name)}; {suggest(name, own)}")
        model = getattr(module, name or own[0])
    if not callable(model):
        raise InputError(f"a model is a function that takes a casino, not {quote(model)}")
    return model
