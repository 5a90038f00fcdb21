"""Writes the Python reference from the docstrings: `python -m tools.reference`.

The pages are committed, so that the manual reads as plain files. A test fails when they are stale.
"""

import inspect
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_origin, is_typeddict

import griffe

from tools import surface

FOLDER = Path(__file__).parents[1] / "docs" / "reference"
CONTENTS = tomllib.loads(Path(__file__).with_name("contents.toml").read_text("utf-8"))
GENERATED = "<!-- Written by `python -m tools.reference`. Edit the docstrings, not this page. -->"
PLACES = {
    name: page
    for page, contents in CONTENTS.items()
    for names in contents["sections"].values()
    for name in names.split()
}
_WIDTH = 80
INDEX = """\
Import these names from `houseedge`. A name shown with `games.`, `play.` or `studies.` before it is
in `games`, `houseedge.play` or `houseedge.studies`. `help()` shows the same text.

- Amounts are credits. An exact one is an `int` or a `Fraction`; a mean is a `float`.
- A share or a probability is from 0 to 1. An interval is a pair, `(low, high)`.
- `**options` are keyword arguments. Each entry lists those it takes, and
  [Options](options.md) gives their meanings and defaults. Two are for Python alone: `logger` takes
  a structlog logger, and `progress=True` shows a progress bar.
- An argument whose default is shown as `...` may be left out.
- A method that draws takes matplotlib axes as `ax`, or makes new ones, and returns them.
- No file is replaced unless you pass `overwrite=True`.

Later releases keep everything on these pages. Whatever else you find in the packages may change.\
"""


@cache
def _public() -> dict[str, tuple[str, Any]]:
    """By its short name, each thing's full name and the thing."""
    return {k.strip("()").split(".")[-1]: (k, v) for k, v in surface.public_names().items()}


def _is_public(kind: Any) -> bool:
    return any(kind is thing for _, thing in _public().values())


def _heading(name: str) -> str:
    """Anchors are in lower case, so the class `Exact` must be told from the function `exact`."""
    return f"{name} (class)" if name != name.lower() and name.lower() in PLACES else name


def _link(name: str) -> str:
    anchor = _heading(name).lower().replace(" (class)", "-class")
    return f"[`{name}`](python-{PLACES[name]}.md#{anchor})"


def _linked(text: str, own: str) -> str:
    """Links the classes that a docstring names, and functions after "from" or "as for"."""

    def link(found: re.Match[str]) -> str:
        before, name = found[1] or "", found[2]
        wanted = name in PLACES and name != own and (before or name[0].isupper())
        return before + _link(name) if wanted else found[0]

    return re.sub(r"((?:, from|[Aa]s for)\s)?`(\w+)`", link, text)


def prose(thing: Any) -> list[str]:
    """The paragraphs of a docstring, without its lists of attributes or arguments."""
    texts = (s.value for s in surface.sections(thing) if isinstance(s, griffe.DocstringSectionText))
    return [paragraph for text in texts for paragraph in text.split("\n\n") if paragraph]


def _paragraphs(thing: Any, own: str) -> list[str]:
    return [_linked(text, own) for text in prose(thing) if not text.startswith(">>>")]


def _examples(thing: Any) -> Iterator[str]:
    for text in prose(thing):
        if text.startswith(">>>"):
            yield f"<!-- not run: it runs as a doctest -->\n```pycon\n{text}\n```"


def _arguments(function: Any) -> list[str]:
    shown, starred = [], False
    for each in surface.parameters(function):
        if each.kind is each.KEYWORD_ONLY and not starred:
            shown.append("*")
        starred |= each.kind in (each.KEYWORD_ONLY, each.VAR_POSITIONAL)
        text = str(each.replace(annotation=each.empty, default=each.empty))
        if each.default is not each.empty:
            default = getattr(each.default, "__name__", None) or repr(each.default).replace(
                "'", '"'
            )
            text += "=" + ("..." if default in ("NOTHING", "Ellipsis") else default)
        if text != "self":
            shown.append(text)
    return shown


def _signature(name: str, function: Any) -> str:
    lines = [f"{name}("]
    for argument in _arguments(function):
        if len(lines[-1]) + len(argument) > _WIDTH:
            lines[-1] = lines[-1].rstrip()
            lines.append(" " * (len(name) + 1))
        lines[-1] += f"{argument}, "
    return "```py\n" + "\n".join(lines).removesuffix(", ") + ")\n```"


def _table(title: str, rows: dict[str, str], own: str) -> Iterator[str]:
    if rows:
        lines = (f"| `{k}` | {_linked(' '.join(v.split()), own)} |" for k, v in rows.items())
        yield "\n".join([f"| {title} | Meaning |", "|---|---|", *lines])


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _call(function: Any, own: str) -> Iterator[str]:
    """What a function takes and returns."""
    described = surface.described(function)
    yield from _table("Argument", {k: v for k, v in described.items() if _takes(function, k)}, own)
    for parameter in surface.parameters(function):
        if keys := surface.options(parameter):
            yield f"[`**options`](options.md): {_listed(sorted(keys))}."
    returned = inspect.signature(function).return_annotation
    kinds = (returned, *get_args(returned))
    if names := [_link(kind.__name__) for kind in kinds if _is_public(kind)]:
        many = "a list of " * (get_origin(returned) is list)
        yield f"Returns {many}{' or '.join(names)}."


def _takes(function: Any, name: str) -> bool:
    return any(name in (p.name, *surface.options(p)) for p in surface.parameters(function))


def meaning(name: str, owners: list[type]) -> tuple[type, str] | None:
    """The nearest class that says what a member is, and what it says."""
    for owner in owners:
        member = vars(owner).get(name)
        text = surface.attributes(owner).get(name)
        if not text and hasattr(member, "__get__") and not inspect.ismemberdescriptor(member):
            text = " ".join(p for p in prose(member) if not p.startswith(">>>"))
        if text:
            return owner, text
    return None


def _members(name: str, kind: type) -> Iterator[str]:
    """Those that a public base describes are left to that base's entry."""
    bases = [base for base in surface.ancestry(kind)[1:] if _is_public(base)]
    if bases:
        yield f"It has all the members of {_link(bases[0].__name__)}."
    fields, methods, long = {}, {}, []
    for key, owners in surface.members(kind).items():
        owner, text = meaning(key, owners) or (kind, "")
        if bases and owner in bases[0].__mro__:
            continue
        if not surface.is_method(kind, key):
            fields[key] = text
        elif len(arguments := _arguments(method := getattr(kind, key))) > 5 or (
            surface.described(method) or "**options" in arguments
        ):
            long += [f"#### {name}.{key}", _signature(key, method), *_paragraphs(method, name)]
            long += _call(method, name)
        else:
            methods[f"{key}({', '.join(arguments)})"] = text
    yield from _table("Attribute", fields, name)
    yield from _table("Method", methods, name)
    yield from long


def _entry(name: str) -> Iterator[str]:
    full, thing = _public()[name]
    yield f"### {_heading(name)}"
    shown = full.removeprefix("houseedge.")
    if isinstance(thing, str):
        yield f"`{shown}` is `{thing!r}`, a colour that the built-in charts use."
        return
    is_class = inspect.isclass(thing)
    built = is_class and surface.is_built_by_users(full, thing)
    if built or not is_class:
        yield _signature(shown, thing)
    yield from _paragraphs(thing, name)
    if full.startswith("("):
        yield "houseedge creates these for you, so there is no name to import."
    elif is_class and "." in shown and not built and not is_typeddict(thing):
        yield f"Its full name is `{shown}`."
    if is_typeddict(thing):
        keys = _listed(sorted(thing.__annotations__))
        yield f"`{shown}` has these [options](options.md): {keys}."
    elif not is_class:
        yield from _call(thing, name)
    else:
        if not surface.attributes(thing):
            yield from _table("Argument", surface.described(thing), name)
        yield from _members(name, thing)
    yield from _examples(thing)


def _page(key: str) -> Iterator[str]:
    contents = CONTENTS[key]
    yield from (f"# Python: {contents['title'].lower()}", GENERATED)
    yield f"{contents['intro']} See also the [index and conventions](python.md)."
    for title, names in contents["sections"].items():
        yield f"## {title}"
        for name in names.split():
            yield from (block.replace(f"](python-{key}.md#", "](#") for block in _entry(name))


def _index() -> Iterator[str]:
    yield from ("# Python reference", GENERATED, INDEX)
    for key, contents in CONTENTS.items():
        yield f"## [{contents['title']}](python-{key}.md)"
        yield "\n".join(
            f"- **{title}:** {', '.join(map(_link, names.split()))}"
            for title, names in contents["sections"].items()
        )


def pages() -> dict[Path, str]:
    """Each page's path and text."""
    blocks = {"python.md": _index()} | {f"python-{key}.md": _page(key) for key in CONTENTS}
    return {FOLDER / name: "\n\n".join(each) + "\n" for name, each in blocks.items()}


if __name__ == "__main__":
    for path, page in pages().items():
        path.write_text(page, encoding="utf-8", newline="\n")
