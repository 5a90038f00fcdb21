"""The chip for a run in which neither the user nor the game chose one.

It is 0.01, divided as far as it takes to make every typed amount a whole number of chips. If
rounding would still change a wager's stakes by 1%, or its edge by 0.01 percentage points, it is
divided again: by the number that ends all rounding if that is at most 1,000, and otherwise by 10.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from agents.rules import TERMS_IN_CHIPS
from agents.streams import chances_of
from games.errors import HouseEdgeError, InputError
from games.game import Game, State
from games.money import Amount, exact, to_chips
from games.settings import written
from houseedge.family import family_of
from houseedge.inputs.rules import FINEST_TYPED, USUAL_CHIP, ChipTooCoarse, read_chip

Result = TypeVar("Result")
Stakes = Mapping[tuple[str, Amount], int]
"""How many bets there are of each wager and stake, in credits."""

_VISIBLE_CHANGE, _VISIBLE_EDGE = Fraction(1, 100), Fraction(1, 10_000)
_MAX_DIVISOR, _MAX_STEPS = 1_000, 12
_MAX_POSITIONS, _MAX_PAYOFFS = 50, 5_000


def is_chosen(game: Game, chip: object) -> bool:
    return chip is not None or "chip" in game.usual_limits


def typed_amounts(options: Mapping[str, object]) -> list[object]:
    return [options.get(name) for name in (*TERMS_IN_CHIPS, "stake", "bank", "goal", "step")]


def finer_chip(
    game: Game, amounts: Iterable[object], stakes: Stakes, chip: Fraction = USUAL_CHIP
) -> Fraction:
    """The `chip`, divided as the `amounts` and `stakes` need. What is no number is passed over."""
    chip = chip_for_amounts(amounts, chip)
    by_wager: dict[str, dict[tuple[str, Amount], int]] = defaultdict(dict)
    for bet, count in stakes.items():
        by_wager[bet[0]][bet] = count
    for _ in range(_MAX_STEPS):
        if not any(_is_visible(game, bets, chip) for bets in by_wager.values()):
            break
        paid = (s * odds for w, s in stakes for odds in (Fraction(1), *_uneven_odds(game, w)))
        divisor = _divisor(paid, chip)
        chip /= divisor if divisor <= _MAX_DIVISOR else 10
    return read_chip(chip)


@lru_cache(maxsize=1024)
def suits_any_wager(game: Game, stake: Amount | float, chip: Fraction) -> bool:
    """Whether the stake needs no finer chip, whatever it is bet on."""
    chips, rounded = to_chips(stake, chip)
    return not rounded and (chips * _VISIBLE_EDGE >= 1 or family_of(game).pays_whole(chips))


def chip_for_amounts(amounts: Iterable[object], chip: Fraction = USUAL_CHIP) -> Fraction:
    typed = []
    for value in amounts:
        with suppress(InputError):  # whatever reads the amount says what is wrong with it
            if value is not None and (amount := exact(value, "")).denominator * FINEST_TYPED <= 1:
                typed.append(amount)
    return read_chip(chip / _divisor(typed, chip))


def common_chip(chips: Iterable[Fraction]) -> Fraction:
    """The largest chip of which each of these is a whole number."""
    first, *others = chips
    return read_chip(first / _divisor(others, first))


def require_chip(needed: Fraction, chip: Fraction) -> None:
    if needed != chip:
        message = f"a chip of {written(chip)} would change these bets; set chip={written(needed)}"
        raise ChipTooCoarse.needing(needed, message)


def with_fine_chip(attempt: Callable[[Fraction], Result]) -> Result:
    """For work whose amounts come to light as it goes. It starts again if the chip is coarse."""
    chip: Fraction = USUAL_CHIP
    for _ in range(_MAX_STEPS):
        try:
            return attempt(chip)
        except HouseEdgeError as error:
            chip = next_chip(error, chip)
    return attempt(chip)


def next_chip(error: HouseEdgeError, chip: Fraction) -> Fraction:
    """The chip to start again with. The error is raised again if a finer one would not help."""
    if (finer := chip_wanted(error)) is None or finer == chip or chip % finer:
        raise error
    return finer


def chip_wanted(error: BaseException | None) -> Fraction | None:
    """The finer chip that would have avoided the error, or whatever caused it."""
    while error is not None and not isinstance(error, ChipTooCoarse):
        error = error.__cause__
    return None if error is None else error.finer


@contextmanager
def asking_for_the_chip() -> Iterator[None]:
    """For a worker. An error's causes do not come back from one, so raise the need itself."""
    try:
        yield
    except HouseEdgeError as error:
        if finer := chip_wanted(error):
            raise ChipTooCoarse.needing(finer, str(error)) from error
        raise


def _divisor(amounts: Iterable[Amount], chip: Fraction) -> int:
    return math.lcm(*((amount / chip).denominator for amount in amounts))


def _is_visible(game: Game, stakes: Stakes, chip: Fraction) -> bool:
    asked = sum(count * stake for (_, stake), count in stakes.items())
    changed = sum(n * abs(max(1, s // chip) * chip - s) for (_, s), n in stakes.items())
    return changed >= _VISIBLE_CHANGE * asked or edge_added(game, stakes, chip) >= _VISIBLE_EDGE


def edge_added(game: Game, stakes: Stakes, chip: Fraction) -> Fraction:
    """Roughly what rounding takes from the payouts, as a share of the stakes that are decided."""
    lost, staked = Fraction(0), 0
    for (wager, stake), count in stakes.items():
        chips = max(1, stake // chip)
        staked += count * chips
        if family_of(game).pays_whole(chips):
            continue
        lost += count * sum(p * (chips * odds % 1) for odds, p in _uneven_odds(game, wager).items())
    return lost / (staked or 1)


@lru_cache(maxsize=1024)
def _uneven_odds(game: Game, wager: str) -> dict[Fraction, Fraction]:
    """The odds that are not whole, with each one's share of the wager's decisions."""
    weights = Counter[Fraction]()
    with suppress(HouseEdgeError):  # the run itself reports what it meets
        for odds, weight in _decisions(game, wager):
            weights[odds] += weight
    total = weights.total()
    return {odds: Fraction(weight, total) for odds, weight in weights.items() if odds % 1}


def _decisions(game: Game, wager: str) -> Iterator[tuple[Fraction, int]]:
    """The odds that decide a bet, with their weights, in each position that it can be in."""
    if (sample := family_of(game).sampled_outcomes()) is not None:
        yield from ((game.payoff(None, wager, each).odds, n) for each, n in sample.items())
        return
    positions: list[tuple[State, str | None]] = [(game.start, None)]
    payoffs = 0
    for state, spot in positions:
        spot = spot or (None if game.closed(state, wager) else wager)
        chances = chances_of(game)[game._state_for(state, [wager])]
        for outcome, weight in zip(chances.outcomes, chances.weights, strict=True):
            payoff = None if spot is None else game.payoff(state, spot, outcome)
            if payoff is not None and (payoff.odds or payoff.stays is None):
                yield payoff.odds, weight
            following = game.next_state(state, outcome), None if payoff is None else payoff.stays
            if len(positions) < _MAX_POSITIONS and following not in positions:
                positions.append(following)
        if (payoffs := payoffs + len(chances.outcomes)) > _MAX_PAYOFFS:
            return
