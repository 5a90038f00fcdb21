"""Runs a user's Python file, and calls a constructor with the settings that they typed."""

import hashlib
import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from agents.strategy_calls import StrategyError, explain
from games.errors import HouseEdgeError, InputError, quote, suggest
from houseedge.files.paths import expanded

Built = TypeVar("Built")

signature_of = lru_cache(maxsize=256)(inspect.signature)
"""A model builds its strategies afresh in every session."""


def build(
    make: Callable[..., Built],
    name: str,
    word: str,
    values: Mapping[str, Any],
    leading: Sequence[Any] = (),
) -> Built:
    """`word` is what a message calls one of the `values`. The `leading` ones go by position."""
    values = {str(key).replace("-", "_"): value for key, value in values.items()}
    signature = signature_of(make)
    parameters = signature.parameters
    if not any(p.kind is p.VAR_KEYWORD for p in parameters.values()):
        for key in values.keys() - parameters.keys():
            raise InputError(f"{name} has no {word} {quote(key)}; {suggest(key, parameters)}")
    try:
        signature.bind(*leading, **values)
    except TypeError as error:
        flag = "--rule" if word == "rule" else "--param"
        raise InputError(f"{name} is {error}; give it as {flag} NAME=VALUE") from error
    try:
        return make(*leading, **values)
    except HouseEdgeError:
        raise
    except Exception as error:
        raise InputError(f"{name} could not be built: {explain(error)}") from error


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


def _named_in_file(text: str, noun: str, example: str, fits: Callable[[Any], bool]) -> object:
    """What `FILE.py:name` names. `FILE.py` will do if the file defines only one that `fits`."""
    file, colon, name = text.rpartition(":")
    if not colon or text.lower().endswith(".py"):
        file, name = text, ""
    module = run_file(expanded(file))
    own = [
        n for n, each in vars(module).items() if fits(each) and each.__module__ == module.__name__
    ]
    if not name and len(own) != 1:
        raise InputError(f"name the {noun}, as in {file}:{example}; {suggest('', own)}")
    if name and not hasattr(module, name):
        raise InputError(f"{file} has no {noun} {quote(name)}; {suggest(name, own)}")
    return getattr(module, name or own[0])


def class_in_file(text: str, base: type) -> object:
    return _named_in_file(
        text, "class", "Class", lambda each: isinstance(each, type) and issubclass(each, base)
    )


def load_model(model: object) -> Callable[..., object]:
    """A function, or the one that `FILE.py:function` names."""
    if isinstance(model, str):
        model = _named_in_file(model, "function", "function", inspect.isfunction)
    if not callable(model):
        raise InputError(f"a model is a function that takes a casino, not {quote(model)}")
    return model
