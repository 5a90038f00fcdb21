"""A game file's wheel or prize list: named outcomes with weights."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from games.draws import BLANK
from games.errors import quote, suggest
from games.game import Outcome, spelling
from games.money import Amount, show
from houseedge.inputs.game_files.entries import MAX_CELLS, Entry, common_denominator, whole_weights

CONDITIONS = ("on",)


class Pockets:
    """Named outcomes, and which of them a line is `on`."""

    def __init__(self, entry: Entry, weights: Mapping[str, Amount]) -> None:
        self.weights = {Outcome(name): w for name, w in whole_weights(entry, weights).items()}
        self._names = {spelling(name): name for name in weights}
        self._named = 0

    def matching(self, line: Mapping[str, Entry]) -> list[str]:
        """The names of the outcomes that a line covers: all of them, if it names none."""
        if "on" not in line:
            return list(self._names.values())
        found: set[str] = set()
        for item in line["on"].items():
            span = None if spelling(item.name()) in self._names else item.span()
            for typed in map(str, span or [item.name()]):
                if (name := self._names.get(spelling(typed))) is None:
                    hint = suggest(typed, self._names.values())
                    raise item.fault(f"names {quote(typed)}, which is no outcome; {hint}")
                if name in found:
                    raise item.fault(f"names {quote(typed)} again; list each outcome once")
                found.add(name)
        self._named += len(found)
        if self._named > MAX_CELLS:
            raise line["on"].fault(
                f"brings the outcomes named to over {MAX_CELLS:,}, the limit; use fewer lines"
            )
        return list(found)


def read_wheel(entry: Entry) -> Pockets:
    """A table of weights by pocket, or a list of pockets in which repeats add up."""
    if isinstance(entry.value, list):
        first: dict[str, str] = {}
        names = (item.name() for item in entry.items())
        return Pockets(entry, Counter(first.setdefault(spelling(name), name) for name in names))
    pockets = entry.named()
    for name, pocket in pockets.items():
        pocket.refuse_if_misplaced(name)
    weights = {name: pocket.positive() for name, pocket in pockets.items()}
    _refuse_stray_probabilities(entry, weights)
    return Pockets(entry, weights)


def _refuse_stray_probabilities(entry: Entry, weights: Mapping[str, Amount]) -> None:
    """Rescaling them would silently change every chance that the designer wrote down."""
    if weights and max(weights.values()) < 1 and (total := sum(weights.values())) != 1:
        raise entry.fault(
            f"has probabilities that add up to {show(total)}; make that 1, or use whole weights"
        )


def read_prizes(
    entry: Entry, tickets: Entry | None, price: Amount
) -> tuple[Pockets, dict[str, Amount]]:
    """The outcomes of a prize list, and the net odds of a ticket on each."""
    weights: dict[str, Amount] = {}
    odds: dict[str, Amount] = {}
    for name, row in entry.named().items():
        row.refuse_if_misplaced(name)
        fields = row.fields(("weight", "prize"), needed=("weight", "prize"))
        if (prize := fields["prize"].number()) < 0:
            raise fields["prize"].fault("is below zero; give what the ticket is paid, 0 or more")
        weights[name], odds[name] = fields["weight"].positive(), Fraction(prize, price) - 1
    common_denominator(entry, "prizes", odds.values())
    pockets = Pockets(entry, weights)
    if tickets is None:
        _refuse_stray_probabilities(entry, weights)
    else:
        listed = sum(weights.values())
        blanks = tickets.positive() - listed
        if blanks < 0:
            raise tickets.fault(f"is less than the prizes' weights; give {show(listed)} or more")
        if blanks and BLANK in map(spelling, weights):
            raise tickets.fault(f"leaves {show(blanks)} over beside prizes.{BLANK}; remove one")
        if blanks:
            pockets = Pockets(entry, weights | {BLANK: blanks})
    return pockets, odds
