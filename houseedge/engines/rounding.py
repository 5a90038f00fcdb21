"""What rounding does to the bets that a strategy really makes.

A short trial finds most of them. It has rolls of its own, so every engine and seed gets the same
chip and the same warnings. A typed stake that it misses is noticed when the table rules on it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations
from typing import Any

import attrs

from agents import events
from agents.rules import TypedStakes
from agents.ruling import RAISED, ROUNDED
from games.errors import HouseEdgeError, InputError
from games.game import Game
from games.money import Amount, Proxy, exact, show
from houseedge.casino.one_table import play_table
from houseedge.display.blocks import Message
from houseedge.engines.purity.inspection import Inspection
from houseedge.engines.traceless import without_trace
from houseedge.inputs.chips import (
    chip_wanted,
    common_chip,
    edge_added,
    finer_chip,
    require_chip,
    suits_any_wager,
)
from houseedge.inputs.setups import Setup, chip_for_strategy, stake_too_low
from houseedge.stats.caveats import Caveat

_ROUNDS, _SESSIONS = 15, 2
_MAX_DECIMALS, _MAX_TYPED, _MAX_MULTIPLIED = 6, 10**9, 100
_NOTABLE_CHANGE, _NOTABLE_SHARE, _NOTABLE_COST = Fraction(1, 20), Fraction(1, 3), Fraction(1, 200)


@attrs.frozen
class _TrialBet:
    """In credits. `changed` is why the chip or the minimum made the stake other than `asked`."""

    wager: str
    asked: Fraction
    stake: Fraction
    changed: str | None


@attrs.frozen
class _WrittenStakes:
    """A stake counts as typed if it is a number in the strategy's code or data, or two multiplied.

    Any other was computed, such as a share of the balance, and no chip could keep all of those.
    """

    numbers: frozenset[float]

    def __contains__(self, stake: Any) -> bool:
        if stake is None or isinstance(stake, Proxy) or not 0 < stake < _MAX_TYPED:
            return False
        return _without_noise(stake) in self.numbers

    def require_chip(self, game: Game, wager: str, stake: Amount | float, chip: Fraction) -> None:
        if not (game.numbered_wagers and suits_any_wager(game, stake, chip)):
            require_chip(_chip_for_bet(game, wager, _without_noise(stake), chip), chip)


def _without_noise(number: Any) -> float:
    return round(float(number), _MAX_DECIMALS + 3)


@lru_cache(maxsize=1024)
def _chip_for_bet(game: Game, wager: str, stake: float, chip: Fraction) -> Fraction:
    return finer_chip(game, [stake], {(wager, exact(stake, "a stake")): 1}, chip)


def typed_stakes(setup: Setup) -> TypedStakes | None:
    """None if the strategy has no code of a user's."""
    inspection = Inspection(setup.strategy)
    if not inspection.flows.codes:
        return None
    found: list[Any] = [code.co_consts for code in inspection.flows.codes]
    found += [*inspection.constants, *inspection.amounts]
    written = set()
    for each in found:
        if isinstance(each, tuple | frozenset):
            found += each
            continue
        with suppress(InputError):  # most are no numbers
            if 0 < (number := exact(each, "")) < _MAX_TYPED:
                written.add(_without_noise(number))
    if len(written) <= _MAX_MULTIPLIED:
        written |= {_without_noise(a * b) for a, b in combinations(written, 2)}
    return _WrittenStakes(frozenset(n for n in written if 0 < n == round(n, _MAX_DECIMALS)))


def watching(setup: Setup, stakes: TypedStakes | None) -> Setup:
    """The setup, in which a bet of one of the `stakes` raises `ChipTooCoarse` if it is changed."""
    return attrs.evolve(setup, rules=attrs.evolve(setup.rules, typed_stakes=stakes))


def in_finer_chip(setups: Sequence[Setup], error: HouseEdgeError) -> list[Setup]:
    """The setups in the chip whose lack caused the error. Any other error is raised again."""
    finer = chip_wanted(error)
    if finer is None or all(each.chip_is_chosen or not finer % each.rules.chip for each in setups):
        raise error
    return [
        each if each.chip_is_chosen else each.with_chip(common_chip([each.rules.chip, finer]))
        for each in setups
    ]


def in_one_chip(setups: Sequence[Setup]) -> list[Setup]:
    """Setups for one table, in the chip that their bets need unless somebody chose one.

    It is an error if the table would raise a stake that the user gave.
    """
    for setup in (each for each in setups if each.low_stake is not None):
        bets = _unseen_trial(setup)
        if bets is None or any(bet.changed == RAISED for bet in bets):
            raise stake_too_low(setup)
    if setups[0].chip_is_chosen:
        return list(setups)
    chip = common_chip(map(chip_needed, setups))
    return [watching(setup.with_chip(chip), typed_stakes(setup)) for setup in setups]


def chip_needed(setup: Setup) -> Fraction:
    """The chip that the strategy's bets need. Its first stake counts as typed."""
    chip = chip_for_strategy(setup.game, setup.strategy, {}, setup.rules.chip)
    bets, one_chip = _unseen_trial(setup.with_chip(chip)) or [], setup.minimum_follows_chip
    stakes = Counter[tuple[str, Amount]](
        (bet.wager, bet.asked if one_chip or bet.changed == ROUNDED else bet.stake) for bet in bets
    )
    first = [bet.asked for bet in bets[:1] if 10**6 % bet.asked.denominator == 0]
    chip = finer_chip(setup.game, first, stakes, chip)
    typed = typed_stakes(setup)
    for wager, stake in (bet for bet in stakes if typed and bet[1] in typed):
        chip = _chip_for_bet(setup.game, wager, _without_noise(stake), chip)
    return chip


def rounding_caveats(setup: Setup) -> Iterator[Message[Caveat]]:
    """Where a chip or a minimum that was chosen, and not the strategy, decides the result."""
    rules = setup.rules
    nothing_chosen = not setup.chip_is_chosen and rules.table_min == 1
    if nothing_chosen and not Inspection(setup.strategy).can_be_undone():
        return  # the chip already suits its bets, so another process is not worth its start
    bets = _unseen_trial(setup) or []
    changed = [bet for bet in bets if abs(bet.stake - bet.asked) > _NOTABLE_CHANGE * bet.asked]
    if len(changed) > _NOTABLE_SHARE * len(bets):
        first = changed[0]
        change = {"asked": show(first.asked), "stake": show(first.stake)}
        if first.changed == RAISED and rules.table_min > 1:
            also = " and the chip" if first.asked < rules.chip else ""
            yield Caveat.STAKES_UNDER_MINIMUM(**change, also=also)
        else:
            yield Caveat.STAKES_CHANGED(**change)
    stakes = Counter[tuple[str, Amount]]((bet.wager, bet.stake) for bet in bets)
    if (cost := edge_added(setup.game, stakes, rules.chip)) >= _NOTABLE_COST:
        yield Caveat.PAYOUTS_ROUNDED(chip=show(rules.chip), cost=float(cost))


def _unseen_trial(setup: Setup) -> list[_TrialBet] | None:
    return without_trace(partial(_trial, setup), Inspection(setup.strategy))


def _trial(setup: Setup) -> list[_TrialBet]:
    rules, heard = setup.rules, list[events.Event]()
    short = attrs.evolve(rules, rounds=min(rules.rounds or _ROUNDS, _ROUNDS), typed_stakes=None)
    for session in range(_SESSIONS):
        with suppress(HouseEdgeError):  # the run itself reports what it meets
            play_table([attrs.evolve(setup, rules=short)], 0, session, heard.append)
    bets, changes = [], dict[str, events.Adjustment]()
    for event in heard:
        if isinstance(event, events.Adjustment):
            changes[event.wager] = event
        elif isinstance(event, events.BetPlaced):
            stake, change = event.stake * rules.chip, changes.pop(event.wager, None)
            if change and change.reason in (RAISED, ROUNDED):
                bets.append(_TrialBet(event.wager, Fraction(change.asked), stake, change.reason))
            else:
                bets.append(_TrialBet(event.wager, stake, stake, None))
    return bets
