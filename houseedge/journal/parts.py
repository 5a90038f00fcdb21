"""Workers write a log in parts. Each part is a whole log, and the main log lists them."""

import os
import re
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import attrs
import msgspec

from agents.events import Recorder
from games.errors import InputError
from houseedge.files.paths import FilePath, expanded
from houseedge.journal.reading import EVENTS, open_log
from houseedge.journal.schema import BadLine, Header, Part
from houseedge.journal.writing import Journal, WriteFailed

Done = TypeVar("Done")


class _PartJournal(Journal):
    def _report(self, failure: WriteFailed) -> NoReturn:
        raise failure  # only the main log knows what is kept in the end


@attrs.frozen
class Parts:
    """The folder `LOG.parts` beside a log. It pickles, so a job can carry it to workers."""

    folder: Path
    suffix: str
    header: Header

    @classmethod
    def beside(cls, log: FilePath, header: Header, overwrite: bool) -> "Parts":
        path = expanded(log).absolute()
        packing = path.suffix.lower() if path.suffix.lower() in (".gz", ".zst") else ""
        folder = path.with_name(f"{path.name}.parts")
        if folder.exists() and not overwrite:
            raise InputError(f"{folder} already exists; choose another name, or pass --overwrite")
        return cls(folder, f".jsonl{packing}", header)

    def clear(self) -> None:
        """Remove an earlier run's. Only the run that has the log open may do so."""
        for old in self.folder.glob("part-*.jsonl*"):
            old.unlink()

    def write(self, job: Callable[..., Done], first: int, count: int) -> tuple[Done, Part]:
        """Log the chunk that starts at session `first`. A second try replaces the first whole."""
        final = self.folder / f"part-{first:012}{self.suffix}"
        draft = self.folder / f"part-{first:012}-draft-{uuid.uuid4().hex[:8]}{self.suffix}"
        with _PartJournal(draft, self.header) as journal:
            done = job(first, count, journal.record)
        os.replace(draft, final)
        assert journal.end is not None
        name = f"{self.folder.name}/{final.name}"
        return done, Part(name, journal.end.events, journal.end.sha256)

    def salvage(self, listed: Collection[str], record: Recorder) -> None:
        """Once a run is stopped, pass on the whole sessions of the parts that it has not listed."""
        kinds = {numbered: kind for kind, numbered in EVENTS.items()}
        # A chunk may have been begun twice. The longer try is kept.
        found = sorted(self.folder.glob("part-*"), key=lambda path: path.stat().st_size)
        tries = {re.split(r"\W", path.name)[1]: path for path in found}
        for first in sorted(tries.keys() - {re.split(r"\W", name)[1] for name in listed}):
            for event in _whole_sessions(tries[first]):
                record(kinds[type(event)](*msgspec.structs.astuple(event)[:-1]))
            tries[first].unlink()

    def remove_drafts(self) -> None:
        """Remove the drafts of workers that were stopped."""
        for draft in self.folder.glob("part-*-draft-*"):
            draft.unlink(missing_ok=True)


def _whole_sessions(path: Path) -> Iterator[Any]:
    """A session is known to be whole once another follows it, or the log closes."""
    latest: list[Any] = []
    with suppress(BadLine, InputError), open_log(path) as log:
        for event in (event for batch in log.batches() for event in batch.events):
            if latest and event.session != latest[0].session:
                yield from latest
                latest = []
            latest.append(event)
        yield from latest
