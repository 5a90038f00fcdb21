"""The logger behind `--watch`: structlog's console renderer, with users' text kept as text."""

from types import SimpleNamespace
from typing import Any, TextIO

import structlog

from houseedge.display.blocks import printable
from houseedge.display.terminal import write


def console_logger(stream: TextIO) -> Any:
    """Built directly: `wrap_logger` would take on the application's configuration and filters."""

    def as_text(_: object, __: str, fields: Any) -> dict[str, object]:
        return {printable(k): printable(v) if isinstance(v, str) else v for k, v in fields.items()}

    def round_minutes(_: object, __: str, fields: Any) -> Any:
        return fields | {"minutes": round(fields["minutes"], 2)}

    renderer = structlog.dev.ConsoleRenderer(12, colors=stream.isatty(), sort_keys=False)
    sink = SimpleNamespace(info=lambda line: write(line, stream))
    return structlog.BoundLogger(sink, processors=[as_text, round_minutes, renderer], context={})
