"""Checks what the hooks of a user's Bank or Croupier return."""

from fractions import Fraction

from agents.streams import chances_of
from games.errors import InputError, quote, suggest
from games.game import Game, Outcome, State
from games.money import MAX_CHIPS, Number, exact, show
from games.settlement import Settled


def yes_or_no(agent: object, answer: object) -> bool:
    """What a Bank's or a Croupier's `accepts` said. A forgotten `return` must not refuse bets."""
    if answer not in (True, False):
        raise InputError(
            f"{type(agent).__name__}.accepts() gave {quote(answer)}; return True or False"
        )
    return bool(answer)


def checked_outcome(game: Game, state: State, chosen: object, source: str) -> Outcome:
    """The outcome that was given, or named. `source` is for the error."""
    if game._sampler:
        return game._sampled_outcome(chosen, source)
    outcomes = chances_of(game)[state].by_name
    if (outcome := outcomes.get(str(chosen))) is None:
        raise InputError(
            f"{source} gave {quote(chosen)}, which cannot come up; {suggest(chosen, outcomes)}"
        )
    return outcome


def checked_payout(bet: Settled, net: Number, chip: Fraction) -> Settled:
    """The bet, with the net win in credits that `payout` gave, rounded down to the chip."""
    chips = exact(net, "what payout() gives") // chip
    if not (0 if bet.stays else -bet.stake) <= chips <= MAX_CHIPS:
        raise InputError(
            f"payout() gave {show(chips * chip)} for a stake of {show(bet.stake * chip)}; give the "
            "net win, which loses at most the stake"
        )
    return bet._replace(net=chips)
