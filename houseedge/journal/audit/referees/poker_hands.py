"""What some cards make at poker, stated afresh. A card is its name, and an ace's height is 14."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations

Shape = tuple[str, tuple[int, ...]]
"""A category, and the heights that break ties within it, weightiest first."""

JOKER = "Joker"
HEIGHTS = {sign: height for height, sign in enumerate("23456789TJQKA", 2)}
_ACE = HEIGHTS["A"]
_BY_PAIRINGS = {
    0: "high card",
    1: "pair",
    2: "two pairs",
    3: "three of a kind",
    4: "full house",
    6: "four of a kind",
    10: "five of a kind",
}
"""By the number of ways to pick two cards of one rank."""
CATEGORIES = frozenset([*_BY_PAIRINGS.values(), "straight", "flush", "straight flush"])
_RANK_NAMES = "two three four five six seven eight nine ten jack queen king ace".split()


def shapes(naturals: Sequence[str], size: int, wilds: int = 0) -> Sequence[Shape]:
    """Each way to read one hand. Without wild cards there is only one.

    The wild cards all copy one of the others, or else fill the best straight or flush.
    """
    heights = sorted([HEIGHTS[card[0]] for card in naturals])
    return _shapes(tuple(heights), len({card[1] for card in naturals}) <= 1, size, wilds)


@lru_cache(maxsize=20_000)
def _shapes(heights: tuple[int, ...], suited: bool, size: int, wilds: int) -> Sequence[Shape]:
    found = [_sets([*heights, *[copied] * wilds]) for copied in set(heights) or [_ACE]]
    if len(set(heights)) + wilds == size:
        others = [each for each in HEIGHTS.values() if each not in heights]
        filled = [sorted([*heights, *fill], reverse=True) for fill in combinations(others, wilds)]
        top = max(map(_straight_to, filled))
        found += [("straight", (top,))] * bool(top)
        found += [("flush", tuple(max(filled)))] * suited
        found += [("straight flush", (top,))] * (suited and bool(top))
    return found if wilds else found[-1:]


def _sets(heights: list[int]) -> Shape:
    pairings = sum(one == other for one, other in combinations(heights, 2))
    weightiest = sorted(set(heights), key=lambda each: (heights.count(each), each), reverse=True)
    return _BY_PAIRINGS[pairings], tuple(weightiest)


def _straight_to(falling: list[int]) -> int:
    """The top card of the straight that these different heights make, or 0."""
    for run in (falling, [*falling[1:], 1] if falling[0] == _ACE else falling):
        if run[0] - run[-1] == len(run) - 1:
            return run[0]
    return 0


def every_shape(cards: Sequence[str], size: int) -> Iterable[Shape]:
    """Those of each hand that can be picked from the cards, of which none is wild."""
    return (shapes(hand, size)[0] for hand in combinations(cards, min(size, len(cards))))


def in_words(shape: Shape) -> str:
    """With what mostly settles a showdown between two hands of one category."""
    category, ranks = shape[0], [_RANK_NAMES[height - 2] for height in shape[1]]
    sets = [rank + ("es" if rank == "six" else "s") for rank in ranks]
    if category == "high card":
        return f"{ranks[0]} high"
    if category in ("pair", "three of a kind", "four of a kind"):
        return f"{'pair of' if category == 'pair' else category.split()[0]} {sets[0]}"
    if category in ("two pairs", "full house"):
        return f"{category}, {sets[0]} and {sets[1]}"
    return "royal flush" if shape == ("straight flush", (_ACE,)) else f"{ranks[0]} high {category}"
