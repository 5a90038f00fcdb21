"""Following a session as far as a page can show it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

import attrs

from agents import events
from agents.player import Player, seat_of
from games.game import Game
from houseedge.casino.attributes import attributes_of
from houseedge.casino.casino import Casino
from houseedge.casino.sessions import Session
from houseedge.casino.story import UNFINISHED, Story, StoryBuilder
from houseedge.family import Picture, family_of
from houseedge.journal.audit.books import Rulebook

MAX_STEPS = 1000
"""The most rounds of a session that a report steps through."""
MemoryText = Mapping[str, str]
Painter = Callable[[str], Picture]
"""Gives the picture of an outcome, from its name."""
Deals = Mapping[tuple[str, int], Sequence[tuple[int | str, str]]]
"""By table and round: each card in the order dealt, after its spot or the house's hand."""


def painters_of(rulebook: Rulebook, games: Sequence[Game]) -> dict[str, Painter]:
    """By the table's name, given each table's game. A floor has many tables of a few games."""
    families = {id(game): family_of(game) for game in games}
    tables = zip(rulebook.header.tables, games, strict=False)
    return {table.name: families[id(game)].picture for table, game in tables}


class _LimitReached(BaseException):
    """A session has been followed as far as a page can show it. No model may catch this."""


class Follower:
    """Hears a session's events, up to about `most` of them.

    Only if it can also `watch` the casino does it learn what the strategies remember.
    """

    def __init__(
        self, rulebook: Rulebook, number: int, most: int, remember: int = MAX_STEPS
    ) -> None:
        self.rulebook = rulebook
        self.painters: dict[str, Painter] = {}
        """By the table's name."""
        self.memories: dict[str, list[MemoryText]] = {}
        """By the player's name: on sitting down and, after each of the first `remember` rounds."""
        self._deals: dict[tuple[str, int], list[tuple[int | str, str]]] = defaultdict(list)
        self._builder = StoryBuilder(rulebook, number, lenient=True)
        self._room, self._remember = most, remember
        self._rolled: tuple[int, int] | None = None
        self.casino: Casino | None = None

    def follow(self, play: Callable[["Follower"], object]) -> "Followed":
        cut = True
        with suppress(_LimitReached):
            play(self)
            cut = False
        if self.casino:
            games = [table.game for table in self.casino.tables]
            self.painters |= painters_of(self.rulebook, games)
        story = self._builder.story()
        return Followed(story, cut, self.rulebook, self.painters, self.memories, self._deals)

    def watch(self, casino: Casino) -> None:
        self.casino = casino

    def hear(self, event: events.Event) -> None:
        self._room -= 1
        # Before a round's first roll, every earlier round is settled.
        if isinstance(event, events.Roll) and (event.table, event.round) != self._rolled:
            if self._room < 0:
                raise _LimitReached
            self._rolled = event.table, event.round
        self._builder.hear(event)
        tables = self.rulebook.header.tables
        if isinstance(event, events.CardDealt) and 0 <= event.table < len(tables):
            to = event.to if event.spot is None else event.spot
            self._deals[tables[event.table].name, event.round].append((to, event.card))
        if isinstance(event, events.Arrival) and self.casino:
            player = self.casino.players[event.player]
            self.memories[player.name] = [attributes_of(player.strategy, private=True)]
            if self._remember:
                seat_of(player).on_round.append(partial(self._look_into, player))

    def _look_into(self, player: Player) -> None:
        if len(memories := self.memories[player.name]) <= self._remember:
            memories.append(attributes_of(player.strategy, private=True))


@attrs.frozen
class Followed:
    """`cut` means that the session goes on past the story."""

    story: Story
    cut: bool
    rulebook: Rulebook
    painters: Mapping[str, Painter]
    memories: Mapping[str, Sequence[MemoryText]]
    deals: Deals

    def excerpts(self, title: str, kind: str) -> list["Excerpt"]:
        players = (player for player, own in self.story.kinds.items() if own == kind)
        return [Excerpt(title, self, player) for player in players]


@attrs.frozen
class Excerpt:
    """One player's visit. The `title` says why it was picked, as `worst` does."""

    title: str
    session: Followed
    player: str

    @property
    def number(self) -> int:
        return self.session.story.number

    @property
    def visit(self) -> Session:
        return self.session.story.players[self.player]

    @property
    def cut(self) -> bool:
        return self.session.cut and self.visit.ending == UNFINISHED

    @property
    def memories(self) -> Sequence[MemoryText]:
        return self.session.memories.get(self.player, ())
