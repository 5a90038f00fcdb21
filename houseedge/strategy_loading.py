"""From what a user names to a strategy."""

import hashlib
import inspect
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from agents.asking import StrategyError, explain
from agents.strategies import BUILT_IN as STRATEGIES
from agents.strategy import Strategy
from games.errors import InputError, quote, suggest
from games.game import spelling
from houseedge.building import build

StrategyLike = Strategy | type[Strategy] | str


def load_strategy(strategy: StrategyLike, arguments: Mapping[str, Any]) -> Strategy:
    """A strategy from its name, its class or `FILE.py:Class`, built with `arguments`."""
    if isinstance(strategy, Strategy):
        if arguments:
            raise InputError(
                f"{type(strategy).__name__} is already built, so it cannot take "
                f"{', '.join(arguments)}; pass the class, or give them to its constructor"
            )
        return strategy
    kind = _strategy_class(strategy) if isinstance(strategy, str) else strategy
    if not (isinstance(kind, type) and issubclass(kind, Strategy)):
        name = getattr(kind, "__name__", type(kind).__name__)
        raise InputError(f"{name} is not a strategy; make it a subclass of houseedge.Strategy")
    if inspect.isabstract(kind):
        missing = ", ".join(f"{name}()" for name in sorted(kind.__abstractmethods__))
        raise InputError(f"{kind.__name__} lacks {missing}; define it")
    return build(kind, strategy_name(kind), "argument", arguments)


def strategy_name(kind: type[Strategy]) -> str:
    """A built-in's name on the command line, or else the name of the class."""
    return next((name for name, known in STRATEGIES.items() if known is kind), kind.__name__)


def _strategy_class(text: str) -> object:
    file, colon, name = text.rpartition(":")
    if text.lower().endswith(".py"):
        file, name = text, ""
    elif not colon:
        plainly = {known.replace("-", ""): kind for known, kind in STRATEGIES.items()}
        typed = spelling(text).translate(str.maketrans("è", "e", "-'"))
        if typed not in plainly:
            hint = suggest(text, STRATEGIES)
            raise InputError(f"there is no strategy {quote(text)}; {hint} (or FILE.py:Class)")
        return plainly[typed]
    module = _run_file(Path(file).expanduser())
    own = [
        found
        for found, kind in vars(module).items()
        if isinstance(kind, type)
        and issubclass(kind, Strategy)
        and kind.__module__ == module.__name__
    ]
    if not name and len(own) == 1:
        name = own[0]
    if not name:
        raise InputError(f"name the class, as in {file}:Class; {suggest('', own)}")
    if not hasattr(module, name):
        raise InputError(f"{file} has no class {quote(name)}; {suggest(name, own)}")
    return getattr(module, name)


def _run_file(path: Path) -> ModuleType:
    """Run a user's file as Python would, under a name that can hide no other module."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from error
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
