"""Card-counting systems: a tag for each card, and the running and true counts that follow."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from operator import mul

import attrs

from games.errors import InputError, quote, suggest
from games.money import Amount, Number, exact, show, tidy
from games.settings import choice, written
from games.spellings import spelling

VALUES = "A23456789T"
"""The order of tags, and of every other list by a card's value."""
DECK = (4, 4, 4, 4, 4, 4, 4, 4, 4, 16)
"""The cards of each value in one deck."""
MAX_TAG, MAX_TAG_DENOMINATOR = 100, 100

ESTIMATES = {"exact": 1, "half": 26, "whole": 52, "none": 0}
"""How the unseen cards are judged: to the nearest so many. With none, nothing is divided."""

SYSTEMS = {
    "hi-lo": "-1 1 1 1 1 1 0 0 0 -1",
    "ko": "-1 1 1 1 1 1 1 0 0 -1",
    "hi-opt-ii": "0 1 1 2 2 1 1 0 0 -2",
    "omega-ii": "0 1 1 2 2 2 1 0 -1 -2",
    "zen": "-1 1 1 2 2 2 1 0 0 -2",
    "wong-halves": "-1 0.5 1 1 1.5 1 0.5 0 -0.5 -1",
}
_OTHER_NAMES = {
    "hilo": "hi-lo",
    "high-low": "hi-lo",
    "k-o": "ko",
    "knock-out": "ko",
    "hi-opt-2": "hi-opt-ii",
    "omega-2": "omega-ii",
    "halves": "wong-halves",
}


@attrs.frozen
class CountSystem:
    """`tags` run from the ace to the ten, and `estimate` is a key of `ESTIMATES`.

    >>> HI_LO.true(running=-1, unseen=300), HI_LO.true(running=7, unseen=104)
    (-1, 3)
    """

    name: str
    tags: tuple[Amount, ...]
    estimate: str
    imbalance: Amount = attrs.field(init=False, eq=False, repr=False)
    """What one whole deck adds to the running count: 0 if the count is balanced."""

    @imbalance.default
    def _imbalance(self) -> Amount:
        return tidy(Fraction(sum(map(mul, self.tags, DECK))))

    def running(self, seen: Iterable[int], decks: int) -> Amount:
        """The running count once so many cards of each value are seen.

        An unbalanced count starts low enough to end every shoe on its imbalance, as KO does.
        """
        count = self.imbalance * (1 - decks) + sum(map(mul, self.tags, seen))
        return count if isinstance(count, int) else tidy(count)

    def true(self, running: Amount, unseen: int) -> int:
        """The running count for each unseen deck, rounded down.

        An unbalanced count is first measured from where it stands, on average, at this depth.
        """
        times, plus, over = self.conversion(unseen)
        return int((running * times + plus) // over)

    def conversion(self, unseen: int) -> tuple[int, Amount, int]:
        """What the running count is multiplied by, what is added, and what that is divided by."""
        if not (step := ESTIMATES[self.estimate]):
            return 1, 0, 1
        cards = max(step, (2 * unseen + step) // (2 * step) * step)
        return 52, self.imbalance * (cards - 52), cards

    def __str__(self) -> str:
        """Text that `count_system` reads."""
        return (
            self.name if self.estimate == _usual_estimate(self) else f"{self.name}:{self.estimate}"
        )


def _usual_estimate(system: CountSystem) -> str:
    return "none" if system.imbalance else "exact"


CountLike = CountSystem | str | Sequence[Number] | Mapping[str | int, Number]


def count_system(system: CountLike, estimate: str | None = None) -> CountSystem:
    """A system from its name or its ten tags. Text may end in an estimate, as in `zen:half`.

    >>> count_system("KO").running([0] * 10, decks=6)
    -20
    """
    if isinstance(system, str) and ":" in system:
        system, _, ending = system.partition(":")
        estimate = estimate or ending
    if not isinstance(system, CountSystem):
        system = _named(system)
        estimate = estimate or _usual_estimate(system)
    if estimate is None:
        return system
    estimate = choice(estimate, "the estimate of the decks left", tuple(ESTIMATES))
    return attrs.evolve(system, estimate=estimate)


def _named(system: object) -> CountSystem:
    if isinstance(system, str):
        name = _OTHER_NAMES.get(spelling(system), spelling(system))
        if name in SYSTEMS:
            return CountSystem(name, _tags(SYSTEMS[name].split()), "exact")
        if name[:1].isalpha() or not name:
            raise InputError(
                f"there is no count {quote(system)}; {suggest(name, SYSTEMS)} "
                "(or ten tags, from the ace to the ten)"
            )
        system = system.replace("\N{MINUS SIGN}", "-").replace(",", " ").split()
    if isinstance(system, Mapping):
        system = _by_value(system)
    tags = _tags(list(system) if isinstance(system, Iterable) else [system])
    return CountSystem(",".join(str(written(tag)) for tag in tags), tags, "exact")


def _by_value(tags: Mapping[object, object]) -> list[object]:
    """A card that is left out counts 0."""
    names = {"1": "A", "11": "A", "10": "T"}
    given = {names.get(str(card), str(card).upper()): tag for card, tag in tags.items()}
    for card in sorted(given.keys() - set(VALUES)):
        raise InputError(f"a count has no tag for {quote(card)}; use A, 2 to 9, and T for all tens")
    return [given.get(card, 0) for card in VALUES]


def _tags(given: Sequence[object]) -> tuple[Amount, ...]:
    if len(given) != len(VALUES):
        raise InputError(
            f"a count needs 10 tags, for A, 2 to 9 and T in that order, not {len(given)}; "
            f"Hi-Lo's are {SYSTEMS['hi-lo'].replace(' ', ',')}"
        )
    tags = tuple(exact(tag, "a tag") for tag in given)
    scale = 1
    for tag in tags:
        scale = math.lcm(scale, tag.denominator)
        if not -MAX_TAG <= tag <= MAX_TAG or scale > MAX_TAG_DENOMINATOR:
            raise InputError(
                f"a tag must be from -{MAX_TAG} to {MAX_TAG}, with at most two decimals, "
                f"not {show(tag)}"
            )
    if len(set(tags)) == 1:
        raise InputError(
            "a count whose tags are all equal tells nothing; give them different values"
        )
    return tags


HI_LO = count_system("hi-lo")
