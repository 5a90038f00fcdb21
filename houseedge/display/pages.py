"""What a result's HTML page holds. `houseedge.report` lays it out."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Literal

import attrs

from houseedge.display.blocks import Block
from houseedge.display.charts import Axes


@attrs.frozen
class Chart:
    """With no `caption`, it takes the title that `draw` sets. The `height` is in inches.

    Charts with the same `scale` share their axes' limits, so they can be read against each other.
    """

    draw: Callable[[Axes], object]
    caption: str = ""
    height: float = 3.2
    scale: Hashable = None


@attrs.frozen
class Headlines:
    """A few figures in large type, by title. A tuple is a figure and its interval."""

    figures: Mapping[str, str | tuple[str, ...]]


@attrs.frozen
class NamedValues:
    """Values in words, by name. They wrap, where a table's cells would not."""

    values: Mapping[str, str]


@attrs.frozen
class Beside:
    """Parts two abreast, where there is room."""

    parts: Sequence["Part"]


@attrs.frozen
class Section:
    """The `heading` may be empty. One that is `folded` opens with a click on it."""

    heading: str
    parts: Sequence["Part"]
    folded: bool = False


Part = Block | Headlines | NamedValues | Chart | Beside | Section
"""Text is a paragraph. Empty text is left out."""


@attrs.frozen
class Verdict:
    """What a log's audit found."""

    tone: Literal["passed", "doubt", "failed"]
    heading: str
    text: str


@attrs.frozen
class Page:
    """`inputs` say all that the result was made from.

    `sessions` are from `casino/steps.py`, and a `timeline` is from `casino/timeline.py`.
    """

    title: str
    about: str
    sections: Sequence[Section] = ()
    inputs: Sequence[Part] = ()
    sessions: Sequence[Mapping[str, Any]] = ()
    warnings: Sequence[str] = ()
    verdict: Verdict | None = None
    timeline: Mapping[str, Any] | None = None
