"""The warnings that only blackjack's results can carry."""

from houseedge.display.blocks import Wording


class BlackjackCaveat(Wording):
    SPLITS_INDEPENDENT = (
        "not exact: the hands of one split are taken as independent, given the dealer's total, "
        "which moves a round's chances by up to about 0.00005; with decks=infinite they are"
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
