"""A slot machine, as a game."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from games.errors import InputError, quote
from games.game import Game, Outcome, Payoff, State
from games.money import Amount, Number, positive
from games.slots.design import (
    ByCount,
    Scatter,
    arguments_in,
    checked,
    describe_design,
    refuse_misspellings,
)
from games.slots.mechanism import Mechanism, Win

SPIN = "spin"
_PLAY_IT = "simulate it, with a strategy that does not go by the odds"
_MAX_CELLS, _FAINTEST, _SCALE = 2**18, 1e-16, 2**62
_MOST_BY_DEFAULT = 2
"""A ways machine that returns more than this has its pays in coins, all but certainly."""


class SlotMachine(Game):
    """Reels that pay from the left, by lines or by ways. One round is one paid spin.

    The arguments are the keys of a game file. A round's outcome is a `Spin`.

    Args:
        name: The machine's name.
        strips: Each reel's symbols in order, as a list or as text with spaces between them.
        pays: For each symbol, the pay "for 1" on one coin, by the length of its run.
        rows: The height of the window.
        lines: Each line's row on each reel, from 1 at the top; or `"ways"`.
        wild: The symbol that stands for any other but the scatter.
        weights: For each reel, a whole weight for each stop. By default all are 1.
        coins: What the stake is divided by. By default the number of lines, or 1 for ways.
        scatter: A `Scatter`.
        usual_stake: The credits staked on a spin unless a strategy says otherwise.

    >>> machine = SlotMachine("tiny", ["A B", "A B", "A B"], {"A": {3: 6}}, rows=1)
    >>> machine.parts["lines"]
    Fraction(3, 4)
    >>> machine.outcome("1-1-1").win
    6
    """

    wagers = (SPIN,)
    own_rolls = True
    _checks_spelling = True

    def __init__(
        self,
        name: str,
        strips: Iterable[str | Iterable[str]],
        pays: Mapping[str, ByCount],
        *,
        rows: int = 3,
        lines: Iterable[Iterable[int]] | str | None = None,
        wild: str | None = None,
        weights: Iterable[str | Iterable[int]] | None = None,
        coins: int | None = None,
        scatter: Scatter | None = None,
        usual_stake: Number | str = 1,
    ) -> None:
        self.name, self.usual_stake = name, positive(usual_stake, "the usual stake")
        design = checked(strips, pays, rows, lines, wild, weights, coins, scatter)
        if self._checks_spelling:
            refuse_misspellings(design)
        self.mechanism = Mechanism(design)
        if coins is None and not design.lines and self.mechanism.returns > _MOST_BY_DEFAULT:
            raise InputError(
                f"coins is not given, so each way pays on the whole stake, and the machine returns "
                f"{float(self.mechanism.returns):.0%}; set coins to what a spin costs in the "
                "units of the pays, or to 1 if that is meant"
            )

    @property
    def parts(self) -> dict[str, Fraction]:
        """The exact return from `lines` (or ways), `scatters` and `free_spins`."""
        return self.mechanism.parts

    @property
    def _sampler(self) -> Callable[[Callable[[int], int]], Outcome]:
        return self.mechanism.spin

    def _sampled_outcome(self, name: object, source: str) -> Outcome:
        if (spin := self.outcome(str(name))) is None:
            example = "-".join("1" * len(self.mechanism.reels))
            raise InputError(
                f"{source} gave {quote(name)}, which cannot come up; give the stops of the paid "
                f"spin and of each free spin, as in {example!r}"
            )
        return spin

    def _known_best_odds(self, wager: str) -> Fraction:
        return Fraction(max(0, self.mechanism.top_win() - 1))

    def _known_return(self, wager: str) -> Fraction:
        return self.mechanism.returns

    def outcome(self, name: str) -> Win | None:
        """The round that has this name: by its stops, or by its win alone."""
        if re.fullmatch(r"\d{1,30}([./]\d{1,30})?", name) and not re.search(r"/0+$", name):
            return Win._of(Fraction(name))
        if not re.fullmatch(r"\d{1,9}([- ]\d{1,9})*", name):
            return None
        stops = iter(map(int, re.split("[- ]", name)))
        try:
            spin = self.mechanism.play(lambda reel: reel.stops.index(next(stops)))
        except (StopIteration, ValueError):
            return None
        return spin if spin.name == name else None

    def outcomes(self, state: State = None) -> Mapping[Outcome, int]:
        """The rounds by their wins, for analysis. Play does not use these: it spins the reels.

        Without free spins the weights are exact. With them, they leave out about 1e-12 in all.
        """
        return self._wins

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        assert isinstance(outcome, Win)
        return _payoff(outcome.win)

    def _own_description(self, finite_bank: bool) -> dict[str, Any]:
        """Its rounds are too many to list, so it is described by its reels."""
        machine = describe_design(self.mechanism.design)
        if finite_bank:
            machine["top_win"] = str(self.mechanism.top_win())
        return {"states": None, "machine": machine}

    def _rules_in(self, description: Mapping[str, Any]) -> object:
        return arguments_in(description["machine"])

    @staticmethod
    def _from_description(description: Mapping[str, Any]) -> Game:
        name, stake = description["name"], description["usual_stake"]
        return LoggedMachine(name, usual_stake=stake, **arguments_in(description["machine"]))

    @cached_property
    def _wins(self) -> dict[Outcome, int]:
        spins, units = self.mechanism.spins, self.mechanism.units
        if spins is None:
            raise InputError(f"{self.name} has too many windows to list its wins; {_PLAY_IT}")
        if not self.mechanism.mean_award:
            return {Win._of(Fraction(win, units)): spins[win, 0] for win, _ in sorted(spins)}
        rounds, cell = self.mechanism.rounds(spins), math.gcd(*(win for win, _ in spins)) or 1
        cells = 2 ** (max(spins)[0] // cell).bit_length()
        while cells <= _MAX_CELLS:
            chances = rounds.totals(Fraction(cell), cells).tolist()
            if math.fsum(chances) > 1 - 1e-12:
                return {
                    Win._of(Fraction(place * cell, units)): round(chance * _SCALE)
                    for place, chance in enumerate(chances)
                    if chance > _FAINTEST
                }
            cells *= 2
        raise InputError(f"{self.name} has too many different wins to list; {_PLAY_IT}")


class LoggedMachine(SlotMachine):
    """A machine from a log, which is played as it was, whatever its symbols are called."""

    _checks_spelling = False


@lru_cache(maxsize=4096)
def _payoff(win: Amount) -> Payoff:
    return Payoff(win - 1)
