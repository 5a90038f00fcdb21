"""How agents talk: a queue of messages with one reader."""

from collections import deque
from typing import Generic, TypeVar

import simpy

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
