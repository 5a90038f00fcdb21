"""Roulette's call bets: sectors of the wheel, each as a list of ordinary bets."""

from collections.abc import Mapping

from agents.strategy import Bet
from games.errors import InputError, quote
from games.game import Game
from games.money import Number, exact, whole
from games.roulette import Wheel, clockwise

_VOISINS = {
    "trio-0-2-3": 2,
    "split-4-7": 1,
    "split-12-15": 1,
    "split-18-21": 1,
    "split-19-22": 1,
    "corner-25-26-28-29": 2,
    "split-32-35": 1,
}
_TIERS = ("split-5-8", "split-10-11", "split-13-16", "split-23-24", "split-27-30", "split-33-36")
_ORPHELINS = ("1", "split-6-9", "split-14-17", "split-17-20", "split-31-34")


def voisins(stake: Number = 1) -> list[Bet]:
    """Voisins du zéro: nine chips of `stake` on the 17 numbers round a single zero."""
    return _bets(_VOISINS, stake)


def tiers(stake: Number = 1) -> list[Bet]:
    """Tiers du cylindre: six chips of `stake` on the 12 numbers across from a single zero."""
    return _bets(dict.fromkeys(_TIERS, 1), stake)


def orphelins(stake: Number = 1) -> list[Bet]:
    """Five chips of `stake` on the 8 numbers that `voisins` and `tiers` leave out."""
    return _bets(dict.fromkeys(_ORPHELINS, 1), stake)


def neighbours(
    number: int | str, stake: Number = 1, *, game: Game, each_side: int = 2
) -> list[Bet]:
    """A chip of `stake` on a number, and on those beside it on the wheel of `game`.

    The game has no default, as the two wheels have their numbers in different orders.

    >>> from games import AmericanRoulette
    >>> [bet.wager for bet in neighbours("00", game=AmericanRoulette())]
    ['13', '1', '00', '27', '10']
    """
    if not isinstance(wheel := getattr(game, "wheel", None), Wheel):
        raise InputError(
            f"neighbours needs a roulette game, not {quote(game)}; "
            'give view.game, or load_game("european-roulette")'
        )
    order = clockwise(wheel)
    reach = whole(each_side, "each_side", 0, (len(order) - 1) // 2)
    middle = order.index(wheel.pocket(number).name)
    return _bets({order[(middle + n) % len(order)]: 1 for n in range(-reach, reach + 1)}, stake)


def _bets(chips: Mapping[str, int], stake: Number) -> list[Bet]:
    # A float stays one, as the table forgives its rounding noise.
    each = stake if isinstance(stake, float) else exact(stake, "a stake")
    return [Bet(wager, count * each) for wager, count in chips.items()]
