"""Where a run's events go: its log, and in credits and minutes, a subscriber or a logger."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import attrs

from agents import events
from agents.events import Recorder, both
from games.money import plain, to_credits
from houseedge.inputs.options import Work
from houseedge.journal.schema import Header
from houseedge.journal.writing import Journal

_STRUCTLOGS_OWN = frozenset(
    "event level timestamp logger logger_name exc_info exception stack stack_info self "
    "name method_name positional_args _record _from_structlog".split()
)


class ReadableEvent(dict[str, Any]):
    """One event of the log, with its fields as keys and as attributes. `event` names its kind."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(
                f"a {self.get('event')} event has no {name!r}; it has {', '.join(self)}"
            )
        return self[name]


def readable(record: events.Event, chip: Fraction, tables: Sequence[str]) -> ReadableEvent:
    """Amounts are exact credits, and tables go by name; the lobby is None."""
    event = ReadableEvent(event=record.__struct_config__.tag, minutes=record.time / 60_000)
    for name in record.__struct_fields__[1:]:
        value = getattr(record, name)
        if name in ("table", "to_table"):
            value = None if value == events.LOBBY else tables[value]
        event[name] = (
            to_credits(value, chip) if name in events.AMOUNTS and value is not None else value
        )
    return event


def to_logger(logger: Any, header: Header) -> Recorder:
    """Sends each event as `logger.info(kind, **fields)`, with amounts as JSON numbers."""
    chip, tables = Fraction(header.chip), [table.name for table in header.tables]

    def send(record: events.Event) -> None:
        fields = {
            k: plain(v) if isinstance(v, Fraction) else v
            for k, v in readable(record, chip, tables).items()
        }
        kind = fields.pop("event")
        if isinstance(record, events.Note):
            fields["severity"] = fields.pop("level")
            del fields["fields"]
            for name, value in record.fields.items():
                while name in fields or name in _STRUCTLOGS_OWN:
                    name += "_"
                fields[name] = value
        logger.info(kind, **fields)

    return send


@attrs.frozen
class EventOutputs:
    """`record` is None if nothing listens. `flush` writes out what the log still holds back."""

    record: Recorder | None = None
    flush: Callable[[], object] = int


@contextmanager
def outputs_of(work: Work, header: Callable[[], Header]) -> Iterator[EventOutputs]:
    """The file is written first, and by us, so nothing in a logger's set-up can change it."""
    if not work.recorded:
        yield EventOutputs()
        return
    start = header()
    send = None if work.logger is None else to_logger(work.logger, start)
    if work.log is None:
        yield EventOutputs(send)
        return
    with Journal(work.log, start, work.overwrite) as journal:
        yield EventOutputs(both(journal.record, send) if send else journal.record, journal.flush)
