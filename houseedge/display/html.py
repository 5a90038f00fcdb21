"""Fills in HTML templates. Every value is text, and is escaped, unless a template says not."""

import jinja2
from markupsafe import Markup

from houseedge.display.blocks import clipped, printable
from houseedge.display.numbers import amount, counted

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("houseedge", ""),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: value if isinstance(value, Markup) else printable(value),
)
_TEMPLATES.filters.update(clipped=clipped, amount=amount, counted=counted)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render(template: str, **values: object) -> str:
    """`template` is a path inside the `houseedge` package."""
    return _TEMPLATES.get_template(template).render(values)
