"""From what a user names to a strategy."""

import inspect
import os
from collections.abc import Mapping
from itertools import chain
from typing import Any, cast

import attrs

from agents.policy import Policy
from agents.strategies import BUILT_IN as STRATEGIES
from agents.strategies.wrapper import Wrapper
from agents.strategy import Strategy
from games.errors import InputError, quote, suggest
from games.spellings import spelling
from houseedge.inputs.calls import read_call, read_value, split_list, unquoted
from houseedge.inputs.policies import is_policy_file, read_policy
from houseedge.inputs.user_code import build, class_in_file, signature_of

StrategyLike = Strategy | type[Strategy] | str | os.PathLike[str]

_MAX_DEPTH = 10
_NICKNAMES = {
    "boldplay": "bold",
    "cancellation": "labouchere",
    "cardcounter": "counter",
    "oscar": "oscars-grind",
    "oscargrind": "oscars-grind",
    "onethreetwosix": "1-3-2-6",
    "reversemartingale": "paroli",
}


@attrs.frozen
class Recipe:
    """A strategy as it was named: its class, its own arguments, and what it wraps.

    One that is already built stands in for the class, and takes no more arguments.
    """

    name: str
    kind: type[Strategy] | Strategy
    arguments: Mapping[str, Any] = attrs.field(factory=dict)
    parts: tuple["Recipe", ...] = ()

    def takes(self, argument: str) -> bool:
        """Whether the argument is still open, here or in anything wrapped."""
        return self._takes_itself(argument) or any(part.takes(argument) for part in self.parts)

    def fixes(self, argument: str) -> bool:
        """Whether the argument was given with the name, here or in anything wrapped."""
        return self._fixes_itself(argument) or any(part.fixes(argument) for part in self.parts)

    def build(self, arguments: Mapping[str, Any]) -> Strategy:
        """Each argument goes to the outermost strategies that take it."""
        arguments = {keyword(key): value for key, value in arguments.items()}
        if isinstance(self.kind, Strategy):
            if arguments and isinstance(self.kind, Policy):
                raise InputError(
                    f"{self.name} is a solved policy, which chooses its own bets; "
                    f"leave out {', '.join(arguments)}"
                )
            if arguments:
                raise InputError(
                    f"{type(self.kind).__name__} is already built, so it cannot take "
                    f"{', '.join(arguments)}; pass the class, or give them to its constructor"
                )
            return self.kind
        for key in arguments:
            if self.fixes(key) and not self.takes(key):
                raise InputError(f"{self.name} already has its {key}; give it only once")
        inner = {k: v for k, v in arguments.items() if self.takes(k) and not self._takes_itself(k)}
        own = {key: value for key, value in arguments.items() if key not in inner}
        parts = [p.build({k: v for k, v in inner.items() if p.takes(k)}) for p in self.parts]
        values = {**own, **self.arguments}
        return build(self.kind, strategy_name(self.kind), "argument", values, parts)

    def _fixes_itself(self, argument: str) -> bool:
        return argument in self.arguments or (argument == "of" and bool(self.parts))

    def _takes_itself(self, argument: str) -> bool:
        if isinstance(self.kind, Strategy) or self._fixes_itself(argument):
            return False
        parameters = signature_of(self.kind).parameters
        return argument in parameters or any(p.kind is p.VAR_KEYWORD for p in parameters.values())


def read_recipe(
    strategy: StrategyLike | Recipe, arguments: Mapping[str, Any]
) -> tuple[Recipe, dict[str, Any]]:
    """The recipe, and the arguments that are left once a wrapper has taken `of`."""
    rest = {keyword(key): value for key, value in arguments.items()}
    return strategy if isinstance(strategy, Recipe) else _recipe(strategy, rest, 0), rest


def keyword(name: object) -> str:
    return str(name).strip().replace("-", "_")


def _recipe(strategy: object, shared: dict[str, Any], depth: int) -> Recipe:
    if isinstance(strategy, Strategy):
        return Recipe(strategy_name(type(strategy)), strategy)
    if isinstance(strategy, os.PathLike):
        strategy = os.fspath(strategy)
    if isinstance(strategy, str) and is_policy_file(strategy):
        return Recipe(os.path.basename(strategy.strip()), read_policy(strategy.strip()))
    if depth > _MAX_DEPTH:
        raise InputError(f"strategies can be wrapped at most {_MAX_DEPTH} deep")
    head, items = read_call(strategy) if isinstance(strategy, str) else (strategy, [])
    kind = _checked(_strategy_class(head) if isinstance(head, str) else head)
    name, parameters = strategy_name(kind), signature_of(kind).parameters
    wraps = issubclass(kind, Wrapper) and "of" in parameters
    several = wraps and parameters["of"].kind is inspect.Parameter.VAR_POSITIONAL
    places = chain(["of"] * len(items) * several, parameters)
    arguments, parts, shown = {}, [], []
    for given, text in items:
        key = keyword(given or next(places, ""))
        if not key:
            raise InputError(f"{name} has no place for {quote(text)}; write it as NAME=VALUE")
        if key in arguments:
            raise InputError(f"{name} already has its {key}; give it only once")
        if wraps and key == "of":
            parts.append(_recipe(unquoted(text), {}, depth + 1))
            shown.append(parts[-1].name)
        else:
            arguments[key] = read_value(text)
            shown.append(f"{key}={text}")
    if wraps and not parts:
        of = shared.pop("of", None) or [type(part) for part in cast(Wrapper, kind()).parts]
        listed = split_list(of) if isinstance(of, str) else of
        listed = listed if isinstance(listed, list | tuple) else [listed]
        parts = [_recipe(part, {}, depth + 1) for part in listed]
    if len(parts) > 1 and not several:
        raise InputError(f"{name} wraps one strategy; join several as combined(A, B)")
    return Recipe(f"{name}({', '.join(shown)})" if shown else name, kind, arguments, tuple(parts))


def _checked(kind: object) -> type[Strategy]:
    if not (isinstance(kind, type) and issubclass(kind, Strategy)):
        name = getattr(kind, "__name__", type(kind).__name__)
        raise InputError(f"{name} is not a strategy; make it a subclass of houseedge.Strategy")
    if inspect.isabstract(kind):
        missing = ", ".join(f"{name}()" for name in sorted(kind.__abstractmethods__))
        raise InputError(f"{kind.__name__} lacks {missing}; define it")
    return kind


def strategy_name(kind: type[Strategy]) -> str:
    """A built-in's name on the command line, or else the name of the class."""
    return next((name for name, known in STRATEGIES.items() if known is kind), kind.__name__)


def _strategy_class(text: str) -> object:
    if ":" not in text and not text.lower().endswith(".py"):
        plainly = {known.replace("-", ""): known for known in STRATEGIES} | _NICKNAMES
        typed = spelling(text).translate(str.maketrans("èé", "ee", "-'\u2019\u0300"))
        if typed not in plainly:
            hint = suggest(text, STRATEGIES)
            raise InputError(
                f"there is no strategy {quote(text)}; {hint} (or FILE.py:Class, or FILE.json)"
            )
        return STRATEGIES[plainly[typed]]
    return class_in_file(text, Strategy)
