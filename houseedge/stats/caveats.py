"""The warnings that any game's result can carry. A family's own are in its `caveats.py`."""

from collections.abc import Iterable

from houseedge.display.blocks import Message, Wording

_UNTRUSTED = "so mean_net and its interval cannot be trusted"
_ANOTHER_SYSTEM = (
    "the table changes much of what the strategy bets, as {asked} to {stake}, so the figures "
    "are those of another system"
)


class Sign(Wording):
    """What points to a heavy tail."""

    NEARLY_ALL_RUINED = (
        "nearly all sessions were ruined ({ruined:,} of {sessions:,}), yet a rare survivor "
        "can win a great deal"
    )
    ALL_ALIKE = "every session came out alike, yet a rare one may not"
    FEW_DOMINATE = "a few extreme sessions dominate the result"
    FAR_DEEPER_FALLS = (
        "sessions fell far deeper than any of them ended, and a rare one may end there"
    )
    DEEPER_FALLS = "sessions fell deeper than any of them ended"
    SKEWED = "the results are lopsided"
    FEW_STAKED_MORE = "a few sessions staked far more than the rest"
    RARE_PRIZE = "the game has a prize too rare for a run of this size to measure"
    UNSEEN_STAKE = "the strategy can stake far more in one round than any session did in all"


class Caveat(Wording):
    # The sessions played
    NO_BETS = (
        "no bet was ever placed; if one was meant, check that bet() returns it, and that any bank "
        "could pay its top prize"
    )
    FEW_SESSIONS = "only {sessions}: too few for a reliable mean"
    HEAVY_TAIL = "{sign}, " + _UNTRUSTED
    TAIL_NEEDS_SESSIONS = HEAVY_TAIL + "; play more sessions"
    TAIL_NOT_ESTIMATED = HEAVY_TAIL + "; no better estimate was made, as {obstacle}"
    TAIL_ESTIMATED = (
        HEAVY_TAIL + ", nor can sd_net or mean_staked; "
        "use expected_net, which was found by {method}"
    )
    POSSIBLE_TAIL = (
        "{sign}, so mean_net may be further out than its interval says; "
        "no better estimate was made, as {obstacle}"
    )

    # The table's rules
    STAKES_CHANGED = _ANOTHER_SYSTEM + "; set a smaller chip, or raise the stakes"
    STAKES_UNDER_MINIMUM = _ANOTHER_SYSTEM + "; lower the table minimum{also}, or raise the stakes"
    PAYOUTS_ROUNDED = (
        "payouts are rounded down to the chip of {chip}, which adds about {cost:.1%} to the "
        "house's edge; set a smaller chip, or bet amounts that pay in whole chips"
    )

    # The strategy's code
    UNREPEATABLE = (
        "the strategy has randomness of its own from the operating system, so the seed will not "
        "repeat this run; use view.rng"
    )
    SESSIONS_NOT_SHOWN = "played again, its sessions come out differently, so none is shown"
    OTHER_TERMS = (
        "the policy was solved for {terms}; on other terms it need not be the best, and it "
        "leaves wherever it has no move"
    )

    # Comparisons
    OPTION_IGNORED = "{strategy} takes no {option!r}, so it plays without that option"
    FEW_DIFFER = (
        "{strategy} and {baseline} differ in {differing} of {count:,} {noun}s, "
        "too few to show how large a rare difference in net can be"
    )

    # Exact answers
    ENDLESS_PRIZES = (
        "a standing bet can go on winning without end, so there is no true best_net; the "
        "distribution leaves out less than 1e-18 of the probability"
    )
    APPROXIMATE_CHANCES = "{how}"
    PRUNED = (
        "not exact: sessions with a probability of {pruned:.2g} in all were pruned. The "
        "intervals are certain bounds; all figures but the mean net leave those sessions out"
    )
    NO_BOUNDS = "no bounds can be given for {figures}"
    MEAN_ESTIMATED = (
        "the pruned sessions matter to the mean, so {mean} is an estimate (95% interval {interval})"
    )
    NO_MEAN = "no mean net is given, as the pruned sessions could change it by any amount"

    # Odds
    LONG_RUN = (
        "the odds of {wager} change with the game's state: its figures are those of the long "
        "run, with no bands, and a session's first bet returns {first:.3%}"
    )
    FIRST_BET = (
        "the figures of {wagers} are those of a session's first bet, and later bets may differ: "
        "in the long run a bet {how}; simulate it to see"
    )

    # Logs
    CHOSEN_SESSIONS = "the log holds chosen sessions, which need not be a fair sample"
    ROLLS_RAN_OUT = "the logged rolls ran out in {cut:,} of {sessions:,} sessions"
    CHOSEN_ROLLS = "the croupier at {table} chose the rolls, so they were not held to the seed"
    NOT_AUDITED = "{game} has too many states to log its rules: rolls and payouts were not checked"
    ROUNDS_ON_TRUST = (
        "the log has the rules of {game} only for rounds that the seed deals to one spot: in the "
        "others, its cards, stakes and balances were checked, but not {unchecked}"
    )
    WINS_ON_TRUST = (
        "the pays of {game} are not in the log: its stops, stakes and balances were checked, but "
        "not that each win follows from its stops"
    )
    CARDS_ON_TRUST = (
        "the rules of play of {game} are not in the log: its cards, stakes and balances were "
        "checked, but not {unchecked}"
    )

    # Casinos
    NEVER_SEATED = (
        "{players} never got a seat, or did not accept the table minimum, and so are in no figure"
    )
    PARTLY_MEASURED = (
        "the mean of {name} is of the {count:,} sessions that set it; if the others should count "
        "as 0, start it at 0"
    )
    PARTLY_MEASURED_VISITS = PARTLY_MEASURED.replace("sessions", "visits")
    FAILS_AUDIT = "session {session} fails the audit: {fault}"

    # Histories
    LIKELY_FAULT = "likely fault: {fault}"
    MORE_FAULTS = "the history has more likely faults, which fairness lists"
    BETS_HANDED_BACK = "bets of {stakes} still stood when the history ended, and were handed back"

    # Floors
    RESERVE_NEEDS_NIGHTS = (
        "a reserve for a risk of {percent:.3g}% needs at least {needed:,} nights "
        "to have an upper bound, and this run has {nights:,}; raise --sessions"
    )
    FEW_NIGHTS = "with under {nights} nights the intervals are rough"
    ONE_NIGHT_DOMINATES = (
        "night {night} alone makes most of the variance of the win, so the win and the hold may "
        "be far outside their intervals; set table maximums, or raise --sessions"
    )
    STAKES_RAISED = (
        "{kind}: the table minimum raised their stakes in {share:.0%} of rounds, and nobody left "
        "for it, so a higher minimum looks like pure gain; give them a stake or a highest_minimum"
    )
    ALL_PRICED_OUT = (
        "{kind}: every one is priced out, as the lowest minimum at their tables is {minimum}; "
        "lower it, or raise their stake, bankroll or highest_minimum"
    )
    STAKE_OVER_MAXIMUM = (
        "{kind}: a stake of {stake} is over the maximum of {maximum} at {tables}, so it is never "
        "bet there; raise table_max, or lower the stake"
    )
    UNKNOWN_EDGE = (
        "some bets at {tables} have no known edge, as players count cards or play their own way, "
        "or the game is too large to solve; the theoretical win counts what the house really won "
        "on them, so its interval is wider"
    )
    WIN_IS_NOT_THEORETICAL = (
        "at {tables} the actual win is further from the theoretical one than its interval allows: "
        "a rare prize has yet to come, or at cards players lack the money to double and split"
    )


Caveats = tuple[Message[Wording], ...]

HARMLESS = (
    Caveat.UNREPEATABLE,
    Caveat.NO_BETS,
    Caveat.STAKES_CHANGED,
    Caveat.STAKES_UNDER_MINIMUM,
    Caveat.PAYOUTS_ROUNDED,
    Caveat.OTHER_TERMS,
)
"""Warnings that cast no doubt on the mean."""

APPROXIMATIONS = (Caveat.APPROXIMATE_CHANCES, Caveat.ENDLESS_PRIZES)
"""Warnings with which an answer that follows every session is still not exact."""


def in_words(caveats: Iterable[Message[Wording]]) -> tuple[str, ...]:
    return tuple(map(str, caveats))
