"""Following a session as far as a page can show it."""

from collections.abc import Callable
from contextlib import suppress

import attrs

from agents import events
from houseedge.casino.story import UNFINISHED, Story, StoryBuilder
from houseedge.journal.audit.books import Rulebook


@attrs.frozen
class Excerpt:
    """One player's visit. `cut` means that it goes on past the story."""

    title: str
    story: Story
    player: str
    cut: bool
    rulebook: Rulebook


class _LimitReached(BaseException):
    """A session has been followed as far as a page can show it. No model may catch this."""


@attrs.frozen
class Followed:
    story: Story
    cut: bool
    rulebook: Rulebook

    def excerpts(self, title: str, kind: str) -> list[Excerpt]:
        return [
            Excerpt(
                title, self.story, player, self.cut and visit.ending == UNFINISHED, self.rulebook
            )
            for player, visit in self.story.players.items()
            if self.story.kinds[player] == kind
        ]


def follow(
    rulebook: Rulebook, number: int, most: int, play: Callable[[events.Recorder], object]
) -> Followed:
    builder, heard, cut = StoryBuilder(rulebook, number), 0, True
    rolled = None

    def hear(event: events.Event) -> None:
        nonlocal heard, rolled
        heard += 1
        # Before a round's first roll, every earlier round is settled.
        if isinstance(event, events.Roll) and (event.table, event.round) != rolled:
            if heard > most:
                raise _LimitReached
            rolled = event.table, event.round
        builder.hear(event)

    with suppress(_LimitReached):
        play(hear)
        cut = False
    return Followed(builder.story(), cut, rulebook)
