"""Questions and answers, and a person's right to walk away at any moment."""

import io
import re
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self, TypeVar

from games.errors import InputError
from houseedge.display.blocks import printable
from houseedge.display.terminal import say, write

Answer = TypeVar("Answer")

MAX_TYPED = 2_000
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})


class InputEnded(Exception):
    """The input has ended, or the person pressed Ctrl-C."""


class Console:
    """While it is open, Ctrl-C only ends a question. It never cuts a round, or a log, in two."""

    def __init__(self) -> None:
        self.gone = False
        self.before_asking: Callable[[], object] = lambda: None
        self._asking = False
        self._handler: Any = None

    def __enter__(self) -> Self:
        if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors != "replace":
            # Stray bytes are one more wrong answer. A stream that is in use cannot be told so.
            with suppress(io.UnsupportedOperation):
                sys.stdin.reconfigure(errors="replace")
        if threading.current_thread() is threading.main_thread():
            self._handler = signal.signal(signal.SIGINT, self._interrupt)
        return self

    def __exit__(self, *details: object) -> None:
        if self._handler is not None:
            signal.signal(signal.SIGINT, self._handler)

    def _interrupt(self, *details: object) -> None:
        self.gone = True
        if self._asking:
            self._asking = False
            raise InputEnded

    def say(self, text: str = "") -> None:
        say(_spelt_for_the_screen(text))

    def ask(self, question: str, read: Callable[[str], Answer]) -> Answer:
        """Ask until `read` takes the answer. Its `InputError` is the reason for asking again."""
        while True:
            typed = self._line(question)
            try:
                if len(typed) > MAX_TYPED:
                    raise InputError(f"That is more than {MAX_TYPED:,} characters.")
                return read(typed.replace("\ufeff", "").strip())
            except InputError as reason:
                self.say(str(reason))

    def _line(self, question: str) -> str:
        self.before_asking()
        try:
            self._asking = True
            if self.gone or sys.stdin is None:
                raise InputEnded
            write(printable(_spelt_for_the_screen(question)), end=" ")
            typed = input()
            self._asking = False
        except (InputEnded, EOFError, UnicodeDecodeError):
            self._asking, self.gone = False, True
            write("")
            raise InputEnded from None
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            write("")  # No terminal has echoed the end of the line.
        return typed


def _spelt_for_the_screen(text: str) -> str:
    try:
        text.encode(getattr(sys.stdout, "encoding", None) or "utf-8")
    except UnicodeEncodeError:
        return text.translate(_UMLAUTS)
    return text


def whole_number(least: int, most: int, not_whole: str, outside: str) -> Callable[[str], int]:
    """Reads a whole number within bounds, and has a reason for each way of missing."""

    def read(typed: str) -> int:
        if not re.fullmatch(r"[+-]?\d{1,400}", typed):
            raise InputError(not_whole)
        if not least <= int(typed) <= most:
            raise InputError(outside)
        return int(typed)

    return read
