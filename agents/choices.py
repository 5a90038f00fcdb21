"""Checks what a user's Bank or Croupier has chosen, and turns it into the table's own terms."""

from collections.abc import Callable
from typing import Any

from agents.player import Player
from agents.strategy import BetResult
from agents.streams import chances_of
from games.errors import InputError, quote, suggest
from games.game import Game, Outcome, State
from games.money import MAX_CHIPS, Number, exact, show, to_credits
from games.settlement import Settled
from games.slots.machine import SlotMachine


def agrees(agent: Any, player: Player, wager: str, chips: int) -> bool:
    """What a Bank's or a Croupier's `accepts` says. A forgotten `return` must not refuse bets."""
    answer = agent.accepts(player, wager, to_credits(chips, player.rules.chip))
    if answer not in (True, False):
        raise InputError(
            f"{type(agent).__name__}.accepts() gave {quote(answer)}; return True or False"
        )
    return bool(answer)


def chosen_outcome(game: Game, state: State, chosen: object, source: str) -> Outcome:
    """The outcome that was given, or named. `source` is for the error."""
    if isinstance(game, SlotMachine):
        if (spin := game.outcome(str(chosen))) is None:
            example = "-".join("1" * len(game.mechanism.reels))
            raise InputError(
                f"{source} gave {quote(chosen)}, which cannot come up; give the stops of the paid "
                f"spin and of each free spin, as in {example!r}"
            )
        return spin
    outcomes = chances_of(game)[state].by_name
    if (outcome := outcomes.get(str(chosen))) is None:
        raise InputError(
            f"{source} gave {quote(chosen)}, which cannot come up; {suggest(chosen, outcomes)}"
        )
    return outcome


def chosen_payout(
    payout: Callable[[Player, BetResult], Number], player: Player, bet: Settled
) -> Settled:
    """A bet as `payout` settles it, rounded down to the chip. One that only stands is skipped."""
    (wager, stake, net, stays), chip = bet, player.rules.chip
    if stays is not None and not net:
        return bet
    due = BetResult(wager, to_credits(stake, chip), to_credits(net, chip), stays)
    chips = exact(payout(player, due), "what payout() gives") // chip
    if not (-stake if stays is None else 0) <= chips <= MAX_CHIPS:
        raise InputError(
            f"payout() gave {show(chips * chip)} for a stake of {show(due.stake)}; give the net "
            "win, which loses at most the stake"
        )
    return wager, stake, chips, stays
