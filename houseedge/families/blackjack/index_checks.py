"""Warnings about a card counter's index plays."""

from collections.abc import Iterator

from agents.strategies import CardCounter
from games.blackjack.game import Blackjack
from games.blackjack.indices import changes_for_hitting_soft_17, index_plays, lists_in
from games.blackjack.rules import SURRENDER
from games.cards.counts import HI_LO, CountSystem
from houseedge.display.blocks import Message
from houseedge.stats.caveats import Caveat


def counter_caveats(
    game: Blackjack, system: CountSystem, counter: CardCounter
) -> Iterator[Message[Caveat]]:
    """Index plays that are made as they were given, yet do not suit this table."""
    if type(counter).act is not CardCounter.act:
        return  # a subclass that plays its own way may keep anything in `indices`
    indices = counter.indices
    rules, plays = game.rules, index_plays(indices)
    differences = {
        "another count": system.tags != HI_LO.tags,
        "peek=false": not rules.peek,
        "surrender=early": rules.surrender == "early",
    }
    if lists_in(indices) and any(differences.values()):
        yield Caveat.INDICES_FOR_ANOTHER_GAME(
            what=" and ".join(filter(differences.get, differences))
        )
    elif rules.soft17 == "hit" and (changes := changes_for_hitting_soft_17(indices)):
        yield Caveat.INDICES_FOR_SOFT_17(changes=", ".join(changes))
    if rules.surrender == "none" and any(SURRENDER in each for each in plays.values()):
        yield Caveat.INDICES_NEED_SURRENDER()
