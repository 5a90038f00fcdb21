"""Checks a game or floor file against its schema, with errors that name the key and the fix.

A schema is a msgspec struct, derived from `Section`. A field's type is one of:

- another `Section`, or `dict[Name, T]` for a table whose keys are the author's own names;
- `list[T]`, where a single value counts as a list of one, or `T | list[T]` to tell them apart;
- `Annotated[T, reader]`, where `reader(value, key)` checks and converts, as `positive` does;
- `str` or `bool`, which msgspec checks; or `Any`, which is left for the caller to check.

Tables are walked here, and not by `msgspec.convert`. That matches keys by letter case, calls no
reader, refuses `T | list[T]` for a type of ours, and writes `[...]` for a table's name in an error.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, TypeGuard, TypeVar, Union, get_args, get_origin

import msgspec

from games.errors import InputError, quote, suggest
from games.money import exact, whole
from games.spellings import spelling

FORMAT = 1
Item = TypeVar("Item")
_EXPECTED = {str: "text in quotes", bool: "true or false"}


class Section(msgspec.Struct, kw_only=True):
    """A table whose keys are ours. They may be typed in any letter case, and with `-` for `_`."""

    key: str = ""
    """Where it stands in the file, as `tables.roulette`."""
    hints: ClassVar[Mapping[str, str]] = {}
    """The fix for each of some unknown keys, where the nearest known key would mislead."""

    def at(self, field: str) -> str:
        return _joined(self.key, field)

    def fault(self, field: str, problem: str) -> InputError:
        return InputError(f"{self.at(field)} {problem}")


Schema = TypeVar("Schema", bound=Section)


@contextmanager
def blaming(key: str) -> Iterator[None]:
    """Put a key, or a file's name, before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error}") from error


def check_format(data: Mapping[str, Any]) -> None:
    """This comes first, as a later format may have keys that this one lacks."""
    for key, value in data.items():
        if spelling(key) == "format" and value is not None and exact(value, key) != FORMAT:
            raise InputError(f"{key}: only format {FORMAT} can be read; correct it, or upgrade")


def whole_from(least: int, most: int = 2**62) -> Callable[[Any, str], int]:
    return partial(whole, least=least, most=most)


def validate(value: Any, kind: Any, key: str = "") -> Any:
    """`value` as a `kind`. A NumPy array or a pandas column counts as a list."""
    value = value.tolist() if getattr(value, "ndim", None) == 1 else value
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        reader = next(filter(callable, arguments[1:]), None)
        return reader(value, key) if reader else validate(value, arguments[0], key)
    if origin in (Union, UnionType):
        one, *several = (each for each in arguments if each is not NoneType)
        if several and is_list(value):
            return [validate(item, one, at) for at, item in numbered(value, key)]
        return validate(value, one, key)
    if origin is list:
        if not (items := value if is_list(value) else [value]):
            raise InputError(f"{key} is an empty list; fill it or remove it")
        return [validate(item, arguments[0], at) for at, item in numbered(items, key)]
    if origin is dict:
        return _named(value, arguments[0], arguments[1], key)
    if isinstance(kind, type) and issubclass(kind, Section):
        return _section(value, kind, key)
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        raise InputError(f"{key} must be {_EXPECTED[kind]}, not {described(value)}") from None


def _named(table: object, names: Any, values: Any, key: str) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise InputError(f"{key} must be a table, as {{ NAME = VALUE }}, not {described(table)}")
    found: dict[str, Any] = {}
    spellings = set()
    for name, value in table.items():
        at = _joined(key, name)
        if spelling(name) in spellings:
            raise InputError(f"{at} is given twice, apart from case or spacing; remove one")
        spellings.add(spelling(name))
        found[validate(name, names, at)] = validate(value, values, at)
    return found


def _section(table: object, schema: type[Schema], key: str) -> Schema:
    fields = _fields(schema)
    if not isinstance(table, Mapping):
        raise InputError(
            f"{key} must be a table, not {described(table)}; write [{key}], with lines such as "
            f"{_example(next(iter(fields.values())))} under it"
        )
    given: dict[str, Any] = {}
    for typed, value in table.items():
        if (name := field_name(typed)) not in fields:
            fix = schema.hints.get(name) or _nearest(name, list(fields))
            raise InputError(f"there is no key {quote(_joined(key, typed))}; {fix}")
        if name in given:
            raise InputError(f"{_joined(key, name)} is given twice; remove one")
        given[name] = value
    values = {}
    for name, field in fields.items():
        if given.get(name) is not None:
            values[name] = validate(given[name], field.type, _joined(key, name))
        elif field.required:
            raise InputError(f"{_joined(key, name)} is missing; add {_example(field)}")
    return schema(key=key, **values)


@cache
def _fields(schema: type[Section]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(schema) if field.name != "key"}


def _example(field: msgspec.structs.FieldInfo) -> str:
    """What to add for a missing field: the description in its `Meta`, if it has one."""
    metas = (each for each in get_args(field.type) if isinstance(each, msgspec.Meta))
    return next((str(meta.description) for meta in metas), f"{field.name} = ...")


def _nearest(name: str, known: Sequence[str]) -> str:
    """`stay` for `stay_minutes`, or `min` for `table_min`, is too short to count as a typo."""
    longer = [each for each in known if name in each.split("_")]
    return f"did you mean {longer[0]!r}?" if len(longer) == 1 else suggest(name, known)


def _joined(key: str, name: object) -> str:
    bare = re.fullmatch(r"[\w-]{1,60}", str(name))
    return f"{key}.{name if bare else quote(name)}".lstrip(".")


def field_name(typed: object) -> str:
    return spelling(typed).replace("-", "_")


def is_list(value: object) -> TypeGuard[Sequence[Any]]:
    return isinstance(value, Sequence) and not isinstance(value, str)


def numbered(items: Sequence[Item], key: str) -> Iterator[tuple[str, Item]]:
    """Each item with its key, counted from 1."""
    for number, item in enumerate(items, 1):
        yield f"{key}[{number}]" if len(items) > 1 else key, item


def described(value: object) -> str:
    """A value, for a message that says that it is of the wrong type."""
    if isinstance(value, Mapping | list):
        return "a list" if isinstance(value, list) else "a table"
    return quote(value) if isinstance(value, str | int) else " ".join(str(value).split())[:60]
