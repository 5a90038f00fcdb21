"""A model's parameters, which are its function's keyword arguments."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from games.errors import InputError, quote, suggest
from houseedge.inputs.grids import json_value, python_value
from houseedge.inputs.strategies import keyword

Function = Callable[..., object]


def model_name(model: Function) -> str:
    return getattr(getattr(model, "func", model), "__name__", "the model")


def _after_the_casino(model: Function) -> list[inspect.Parameter]:
    signature = inspect.signature(model)
    try:
        signature.bind_partial("casino")
    except TypeError:
        raise InputError(
            f"{model_name(model)} takes no casino; make that its first argument"
        ) from None
    return list(signature.parameters.values())[1:]


def _defaults(model: Function) -> dict[str, Any]:
    """By name. A parameter that has none has `Parameter.empty`."""
    return {
        each.name: each.default
        for each in _after_the_casino(model)
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }


def parameter_name(model: Function, typed: object) -> str:
    """The name as the function spells it."""
    name, known = keyword(typed), _defaults(model)
    if name in known or any(each.kind is each.VAR_KEYWORD for each in _after_the_casino(model)):
        return name
    fix = suggest("", known) if known else "give the function a keyword argument of that name"
    raise InputError(f"{model_name(model)} has no parameter {quote(typed)}; {fix}")


def read_parameters(model: Function, param: object) -> dict[str, Any]:
    """`param` may also be a row of a data frame."""
    if param is None:
        return {}
    if not hasattr(param, "items"):
        raise InputError(f"param must be a dict, such as {{'guests': 4}}, not {quote(param)}")
    return {parameter_name(model, name): python_value(value) for name, value in param.items()}


def with_parameters(model: Function, values: Mapping[str, Any]) -> Function:
    """A function of the casino alone. `values` are from `read_parameters`."""
    values = dict(values)
    for name, default in _defaults(model).items():
        # A sampler's array, or a data frame's row, holds even a count as a float.
        if type(default) is int and type(value := values.get(name)) is float and value.is_integer():
            values[name] = int(value)
        if default is inspect.Parameter.empty and name not in values:
            raise InputError(
                f"{model_name(model)} needs its parameter {name}; "
                f"give it with param, as in --param {name}=VALUE"
            )
    return partial(model, **values) if values else model


def stated_parameters(model: Function) -> dict[str, Any]:
    """Each parameter's value as JSON holds it, whether it was given or is the default."""
    values = _defaults(model) | getattr(model, "keywords", {})
    return {name: json_value(value) for name, value in values.items()}
