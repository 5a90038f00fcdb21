"""Blackjack's warnings, and whether a counter's ramp and indices suit the count and the table."""

from collections.abc import Iterator

from agents.strategies import CardCounter
from agents.strategies.card_counter import USUAL_RAMP
from games.blackjack.game import Blackjack
from games.blackjack.indices import changes_for_hitting_soft_17, index_plays, lists_in
from games.blackjack.rules import SURRENDER
from games.cards.counts import HI_LO, CountSystem
from games.errors import InputError
from houseedge.display.blocks import Message, Wording


class BlackjackCaveat(Wording):
    SPLITS_INDEPENDENT = (
        "not exact: the hands of one split are taken as independent, given the dealer's total, "
        "which moves a round's chances by up to about 0.00005; with decks=infinite they are"
    )
    CHARLIE_ROWS = (
        "a chart's file has no rows by the number of cards, so --csv leaves those out, and play "
        "by the file gains less from the Charlie"
    )
    SPLITS_RUN_OUT = (
        "so few cards are left that resplit hands could use them all; the values of splits do "
        "not allow for the shoe being refilled"
    )
    INDICES_FOR_ANOTHER_GAME = (
        "the built-in indices are Hi-Lo's true counts for a dealer who peeks and stands on soft "
        "17; with {what}, some are wrong and may cost money, so give your own"
    )
    INDICES_FOR_SOFT_17 = (
        "the built-in indices are for a dealer who stands on soft 17; with soft17=hit, add "
        "'{changes}' after them"
    )
    INDICES_NEED_SURRENDER = (
        "these rules have no surrender, so its indices do nothing; set --rule surrender=late"
    )
    FEW_ROUNDS_PLAYED = "only {played:,} rounds had a bet, so the intervals are rough; play more"
    ADVANTAGE_IN_DOUBT = (
        "the interval of the win includes 0, so this run does not show who is ahead; play more"
    )
    RAMP_FROM_FEW_ROUNDS = (
        "a ramp that is found on under {needed:,} rounds follows their luck, and may be far from "
        "the best; play more"
    )
    BANKROLL_TOO_SMALL = (
        "even the best ramp is too risky for this bankroll and Kelly fraction; lower the unit, "
        "or sit out at low counts"
    )
    BANKROLL_OF_FEW_BETS = (
        "the bankroll is under ten top bets, too few for the formulas, so no risk of ruin is "
        "given; simulate the counter with that bankroll instead"
    )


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
        "peek=ace": rules.peek == "ace",
        f"surrender={rules.surrender}": rules.surrender.startswith("early"),
        f"charlie={rules.charlie}": rules.charlie is not None,
    }
    if lists_in(indices) and any(differences.values()):
        yield BlackjackCaveat.INDICES_FOR_ANOTHER_GAME(
            what=" and ".join(filter(differences.get, differences))
        )
    elif rules.soft17 == "hit" and (changes := changes_for_hitting_soft_17(indices)):
        yield BlackjackCaveat.INDICES_FOR_SOFT_17(changes=", ".join(changes))
    if rules.surrender == "none" and any(SURRENDER in each for each in plays.values()):
        yield BlackjackCaveat.INDICES_NEED_SURRENDER()
