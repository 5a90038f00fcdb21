"""Calls a constructor with the settings that a user typed."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from agents.asking import explain
from games.errors import HouseEdgeError, InputError, quote, suggest

Built = TypeVar("Built")


def build(
    make: Callable[..., Built],
    name: str,
    word: str,
    values: Mapping[str, Any],
    leading: Sequence[Any] = (),
) -> Built:
    """`word` is what a message calls one of the `values`. The `leading` ones go by position."""
    values = {str(key).replace("-", "_"): value for key, value in values.items()}
    signature = inspect.signature(make)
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
