"""Whether a card counter's ramp and index plays suit the count and the table."""

from collections.abc import Iterator

from agents.strategies import CardCounter
from agents.strategies.card_counter import USUAL_RAMP
from games.blackjack.game import Blackjack
from games.blackjack.indices import changes_for_hitting_soft_17, index_plays, lists_in
from games.blackjack.rules import SURRENDER
from games.cards.counts import HI_LO, CountSystem
from games.errors import InputError
from houseedge.display.blocks import Message
from houseedge.families.blackjack.caveats import BlackjackCaveat


def refuse_another_scale(counter: CardCounter, system: CountSystem) -> None:
    """The default ramp and the named lists of indices are in Hi-Lo's true counts."""
    if system.estimate != "none" and all(-2 < tag < 2 for tag in system.tags):
        return
    kind = type(counter)
    usual = kind.bet is CardCounter.bet and kind.units is CardCounter.units
    if usual and counter.ramp is USUAL_RAMP and not counter.ramp_from:
        raise InputError(
            f"the default ramp is for Hi-Lo's true count, and {system} is on another scale; "
            "give a ramp to suit it, or find one with count --spread"
        )
    if kind.act is CardCounter.act and (lists := lists_in(counter.indices)):
        raise InputError(
            f"the indices of {min(lists)} are Hi-Lo's true counts, and {system} is on another "
            "scale; write out its own, as in '16vT stand 0, insure 5'"
        )


def counter_caveats(
    game: Blackjack, system: CountSystem, counter: CardCounter
) -> Iterator[Message[BlackjackCaveat]]:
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
        yield BlackjackCaveat.INDICES_FOR_ANOTHER_GAME(
            what=" and ".join(filter(differences.get, differences))
        )
    elif rules.soft17 == "hit" and (changes := changes_for_hitting_soft_17(indices)):
        yield BlackjackCaveat.INDICES_FOR_SOFT_17(changes=", ".join(changes))
    if rules.surrender == "none" and any(SURRENDER in each for each in plays.values()):
        yield BlackjackCaveat.INDICES_NEED_SURRENDER()
