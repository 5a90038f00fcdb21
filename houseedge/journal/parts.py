"""Workers write a log in parts. Each part is a whole log, and the main log lists them."""

import os
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import attrs

from games.errors import InputError
from houseedge.files.paths import FilePath, expanded
from houseedge.journal.schema import Header, Part
from houseedge.journal.writing import Journal

Done = TypeVar("Done")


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
        for old in folder.glob("part-*.jsonl*"):
            old.unlink()
        return cls(folder, f".jsonl{packing}", header)

    def write(self, job: Callable[..., Done], first: int, count: int) -> tuple[Done, Part]:
        """Log the chunk that starts at session `first`. A second try replaces the first whole."""
        final = self.folder / f"part-{first:012}{self.suffix}"
        draft = self.folder / f"part-{first:012}-draft-{uuid.uuid4().hex[:8]}{self.suffix}"
        with Journal(draft, self.header) as journal:
            done = job(first, count, journal.record)
        os.replace(draft, final)
        assert journal.end is not None
        return done, Part(
            f"{self.folder.name}/{final.name}", journal.end.events, journal.end.sha256
        )

    def remove_drafts(self) -> None:
        """Remove the drafts of workers that were stopped."""
        for draft in self.folder.glob("part-*-draft-*"):
            draft.unlink(missing_ok=True)
