"""Keeps SQL's medians and quantiles from being rounded to the chip.

DuckDB gives a value between two decimals only as many places as they have. So the arguments of
such functions are made floats, as `avg` does by itself. It is done in the query's text, since a
macro named `median` could not take FILTER or DISTINCT, or stand in a PIVOT.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

import duckdb

_ONE, _EACH = "houseedge_unrounded", "houseedge_unrounded_list"
_MARK = "'houseedge_end'"
"""A second argument, which only shows `as_typed` where the call ends."""
_INSERTED = re.compile(rf"\.{_ONE}\w*\({_MARK}\)|{_ONE}\w*\(|, {_MARK}\)")

MACROS = f"""
    CREATE MACRO {_ONE}(x DOUBLE, mark) AS x::DOUBLE, (x, mark) AS x;
    CREATE MACRO {_EACH}(xs, mark) AS list_transform(xs, lambda x: {_ONE}(x, mark))"""
"""Dates, text and the like stay as they are."""

_INTERPOLATING = {"median", "mad", "quantile_cont", "percentile_cont", "approx_quantile", "fill"}
_OF_LISTS = {"list_median", "list_mad"}
_BY_NAME = {"list_aggregate", "list_aggr", "array_aggregate", "array_aggr", "aggregate"}
_AFTER_A_VALUE = {",", "order", "asc", "desc", "nulls", "ignore", "respect"}
_WORD = re.compile(rb"""["']\w+["']|\w+|.""", re.DOTALL)

_Insertions = list[tuple[int, str]]
"""Pieces of text, each to go before the token of that number."""


def unrounded(sql: str) -> str:
    """The same query, for a database that has `MACROS`."""
    text = sql.encode()
    starts = [n for n, _ in duckdb.tokenize(sql) if not text.startswith((b"--", b"/*"), n)]
    matches = (_WORD.match(text, start) for start in starts)
    words = [m[0].decode(errors="replace").lower().strip('"') if m else "" for m in matches]
    kept: _Insertions = []
    for insertions in _calls(words):
        changed = text
        for token, piece in sorted([*kept, *insertions], reverse=True):
            changed = changed[: starts[token]] + piece.encode() + changed[starts[token] :]
        # What does not parse was no call, but a name, as in `WITH median(m) AS`.
        with suppress(duckdb.ParserException):
            duckdb.extract_statements(changed.decode())
            sql, kept = changed.decode(), [*kept, *insertions]
    return sql


def as_typed(text: str) -> str:
    """A column's name or an error message, without what `unrounded` put in."""
    return _INSERTED.sub("", text)


def _calls(words: list[str]) -> Iterator[_Insertions]:
    for at, name in enumerate(words):
        if name not in _INTERPOLATING | _OF_LISTS | _BY_NAME or words[at + 1 : at + 2] != ["("]:
            continue
        inside = _level(words, at + 2)
        if name in _BY_NAME and not any(words[n].strip("'") in _INTERPOLATING for n in inside):
            continue
        macro = _ONE if name in _INTERPOLATING else _EACH
        if at > 1 and words[at - 1] == "." and words[at - 2] not in ("main", "system"):
            yield [(at, f"{macro}({_MARK}).")]  # as in `net.median()`
            continue
        if words[inside[-1] + 1 : inside[-1] + 4] == ["within", "group", "("]:
            inside = _level(words, inside[-1] + 4)
        else:
            yield _wrapped(words, at + 2 + (words[at + 2] in ("distinct", "all")), macro)
        # With no other argument than the fraction, the values are those of the ordering.
        orderings = (n + 2 for n in inside if words[n : n + 2] == ["order", "by"])
        yield from (_wrapped(words, first, macro) for first in orderings)


def _wrapped(words: list[str], first: int, macro: str) -> _Insertions:
    tokens = _level(words, first)
    end = next((n for n in tokens[1:] if words[n] in _AFTER_A_VALUE), tokens[-1])
    return [(first, f" {macro}("), (end, f", {_MARK}) ")]


def _level(words: list[str], first: int) -> list[int]:
    """The tokens from `first` to the bracket that closes around it, less those in inner ones."""
    depth, found = 0, []
    for n in range(first, len(words)):
        if not depth:
            found.append(n)
        depth += (words[n] in ("(", "[", "{")) - (words[n] in (")", "]", "}"))
        if depth < 0:
            break
    return found
