"""A game file's wheel or prize list: named outcomes with weights."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from games.draws import BLANK
from games.errors import InputError, quote, suggest
from games.game import Outcome
from games.money import Amount, show
from games.spellings import spelling
from houseedge.inputs.game_files import values
from houseedge.inputs.game_files.values import MAX_CELLS, GameSection, Name, Number, Odds, Positive
from houseedge.inputs.validation import numbered, validate


class WheelLine(GameSection, kw_only=True):
    odds: Odds
    on: list[Name] = []


class PrizeRow(GameSection, kw_only=True):
    weight: Positive
    prize: Number


class Pockets:
    """Named outcomes, and which of them a line is `on`."""

    def __init__(self, key: str, weights: Mapping[str, Amount]) -> None:
        self.weights = {Outcome(name): w for name, w in values.whole_weights(key, weights).items()}
        self._names = {spelling(name): name for name in weights}
        self._named = 0

    def matching(self, line: WheelLine) -> list[str]:
        """The names of the outcomes that a line covers: all of them, if it names none."""
        if not line.on:
            return list(self._names.values())
        found: set[str] = set()
        for key, item in numbered(line.on, line.at("on")):
            span = None if spelling(item) in self._names else values.read_span(item, key)
            for typed in map(str, span or [item]):
                if (name := self._names.get(spelling(typed))) is None:
                    hint = suggest(typed, self._names.values())
                    raise InputError(f"{key} names {quote(typed)}, which is no outcome; {hint}")
                if name in found:
                    raise InputError(f"{key} names {quote(typed)} again; list each outcome once")
                found.add(name)
        self._named += len(found)
        if self._named > MAX_CELLS:
            raise line.fault(
                "on", f"brings the outcomes named to over {MAX_CELLS:,}, the limit; use fewer lines"
            )
        return list(found)


def read_wheel(wheel: object, key: str) -> Pockets:
    """A table of weights by pocket, or a list of pockets in which repeats add up."""
    if isinstance(wheel, list):
        first: dict[str, str] = {}
        names = validate(wheel, list[Name], key)
        return Pockets(key, Counter(first.setdefault(spelling(name), name) for name in names))
    weights = validate(wheel, dict[Name, Positive], key)
    if not weights:
        raise InputError(f"{key} is empty; give each pocket its weight, as red = 18")
    _refuse_stray_probabilities(key, weights)
    return Pockets(key, weights)


def _refuse_stray_probabilities(key: str, weights: Mapping[str, Amount]) -> None:
    """Rescaling them would silently change every chance that the designer wrote down."""
    if max(weights.values()) < 1 and (total := sum(weights.values())) != 1:
        raise InputError(
            f"{key} has probabilities that add up to {show(total)}; "
            "make that 1, or use whole weights"
        )


def read_prizes(
    rows: Mapping[str, PrizeRow], tickets: Amount | None, price: Amount
) -> tuple[Pockets, dict[str, Amount]]:
    """The outcomes of a prize list, and the net odds of a ticket on each."""
    for row in rows.values():
        if row.prize < 0:
            raise row.fault("prize", "is below zero; give what the ticket is paid, 0 or more")
    weights = {name: row.weight for name, row in rows.items()}
    odds: dict[str, Amount] = {name: Fraction(row.prize, price) - 1 for name, row in rows.items()}
    values.common_denominator("prizes", "prizes", odds.values())
    values.common_denominator("prizes", "weights", weights.values())
    if tickets is None:
        _refuse_stray_probabilities("prizes", weights)
    elif (blanks := tickets - (listed := sum(weights.values()))) < 0:
        raise InputError(f"tickets is less than the prizes' weights; give {show(listed)} or more")
    elif blanks and BLANK in map(spelling, weights):
        raise InputError(f"tickets leaves {show(blanks)} over beside prizes.{BLANK}; remove one")
    elif blanks:
        weights[BLANK] = blanks
    return Pockets("prizes", weights), odds
