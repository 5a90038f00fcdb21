"""How agents talk: a queue of messages with one reader. And how they wait."""

from collections import deque
from collections.abc import Generator
from typing import Any, Generic, TypeVar

import simpy
from simpy.events import NORMAL

Steps = Generator[simpy.Event, Any, None]
Message = TypeVar("Message")


class Mailbox(Generic[Message]):
    """Like `simpy.Store`, but posting never waits, so a message costs one event and not two."""

    def __init__(self, env: simpy.Environment) -> None:
        self._env = env
        self._messages: deque[Message] = deque()
        self._reader: simpy.Event | None = None

    def post(self, message: Message) -> None:
        reader = self._reader
        if reader is None:
            self._messages.append(message)
        else:
            self._reader = None
            reader.succeed(message)

    def next(self) -> simpy.Event:
        """An event that brings the next message."""
        event = simpy.Event(self._env)
        if self._messages:
            event.succeed(self._messages.popleft())
        else:
            self._reader = event
        return event


class Alarm:
    """Like `env.timeout`, for one process that waits again and again. One event serves for all."""

    def __init__(self, env: simpy.Environment) -> None:
        self._env = env
        self._event: simpy.Event | None = None

    def after(self, delay: int) -> simpy.Event:
        """To `yield`, and only once the last one has rung."""
        event = self._event
        if event is None:
            event = self._event = self._env.timeout(delay)
        else:
            event.callbacks = []
            self._env.schedule(event, NORMAL, delay)
        return event
