"""A slot machine, as a game."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import attrs

from games.errors import InputError, quote
from games.game import Game, Meter, Outcome, Payoff, State
from games.money import Amount, Number, positive, tidy
from games.settings import written
from games.slots.census import CensusTaker
from games.slots.design import (
    ByCount,
    Jackpot,
    Scatter,
    Wild,
    arguments_in,
    checked,
    describe_design,
)
from games.slots.figures import Figures
from games.slots.mechanism import Mechanism, Spin, Win
from games.slots.misspellings import refuse_misspellings
from games.slots.own_pay import Window, own_pay
from games.slots.wins import Reel

SPIN = "spin"
_PLAY_IT = "simulate it, with a strategy that does not go by the odds"
_MAX_CELLS, _FAINTEST, _SCALE = 2**18, 1e-16, 2**62
_MOST_BY_DEFAULT = 2
"""A ways machine that returns more than this has its pays in coins, all but certainly."""
_AMOUNT = r"\d{1,30}(?:\.\d{1,30}|/(?!0+\b)\d{1,30})?"
_STOPS = r"\d{1,9}(?:[- ]\d{1,9})*"


class SlotMachine(Game):
    """Reels that pay by lines or by ways. One round is one paid spin.

    The arguments are the keys of a game file. A round's outcome is a `Spin`. For a rule that they
    cannot express, subclass it and override `pay`.

    Args:
        name: The machine's name.
        strips: Each reel's symbols in order, as a list or as text with spaces between them.
        pays: For each symbol, the pay "for 1" on one coin, by the length of its run.
        rows: The height of the window.
        lines: Each line's row on each reel, from 1 at the top; or `"ways"`.
        wild: The symbol that stands for any other but a scatter; or a `Wild`, or a list of them.
        weights: For each reel, a whole weight for each stop. By default all are 1.
        coins: What the stake is divided by. By default the number of lines, or 1 for ways.
        scatter: A `Scatter`, or a list of them.
        direction: `"left"`, or `"both"` to pay from the right too.
        groups: For each name, the symbols of which any mix pays under that name.
        free_strips: The strips for free spins, if they have their own.
        free_weights: The weights of those.
        cascade: The multiplier of each fall, if winning symbols vanish. The last one holds.
        max_win: The most that a round pays, in stakes, besides a jackpot.
        jackpot: A `Jackpot`.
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
        wild: str | Wild | Sequence[str | Wild] | None = None,
        weights: Iterable[str | Iterable[int]] | None = None,
        coins: int | None = None,
        scatter: Scatter | Sequence[Scatter] | None = None,
        direction: str = "left",
        groups: Mapping[str, Iterable[str]] | None = None,
        free_strips: Iterable[str | Iterable[str]] | None = None,
        free_weights: Iterable[str | Iterable[int]] | None = None,
        cascade: Iterable[int] | None = None,
        max_win: Number | str | None = None,
        jackpot: Jackpot | None = None,
        usual_stake: Number | str = 1,
    ) -> None:
        self.name, self.usual_stake = name, positive(usual_stake, "the usual stake")
        design = checked(
            strips=strips,
            pays=pays,
            rows=rows,
            lines=lines,
            wild=wild,
            weights=weights,
            coins=coins,
            scatter=scatter,
            direction=direction,
            groups=groups,
            free_strips=free_strips,
            free_weights=free_weights,
            cascade=cascade,
            max_win=max_win,
            jackpot=jackpot,
            own_pay=type(self).pay is not SlotMachine.pay,
        )
        if self._checks_spelling and not design.own_pay:
            refuse_misspellings(design)
        self.mechanism = Mechanism(design)
        self._census = CensusTaker(self.mechanism)
        if coins is None and not design.lines and not design.own_pay:
            returns = Figures(self.mechanism, self._census.landing, None).returned(lambda *_: 1)
            if returns > _MOST_BY_DEFAULT:
                raise InputError(
                    f"coins is not given, so each way pays on the whole stake, and the machine "
                    f"returns {float(returns):.0%}; set coins to what a spin costs in the "
                    "units of the pays, or to 1 if that is meant"
                )

    def pay(self, window: Window) -> Number:
        """Override to return what a `Window` pays, in stakes, in place of its lines or ways.

        Scatters, free spins, multipliers and the cap then apply as usual.
        """
        return window.usual_pay

    @property
    def parts(self) -> dict[str, Fraction]:
        """The exact return from `lines` (or ways), `scatters` and `free_spins`.

        With a `jackpot` it has that too, and with a `max_win`, what that takes away.
        """
        if self._figures is None:
            raise InputError(f"the return of {self.name} is not counted; ask odds() for its parts")
        return self._figures.parts

    @property
    def _figures(self) -> Figures | None:
        """The exact ones, if there are any. Windows are counted only if the return needs it."""
        census = self._census
        if census.by_strips and not self.mechanism.design.max_win:
            return Figures(self.mechanism, census.landing, None)
        return self._counted

    @cached_property
    def _counted(self) -> Figures | None:
        pair = self._census.counted
        return pair and Figures(self.mechanism, pair, pair)

    @property
    def _sampler(self) -> Callable[[Callable[[int], int]], Outcome]:
        return self._spin

    def _spin(self, bits: Callable[[int], int]) -> Spin:
        """`bits` gives 64 random bits for each reel that stops, counting from 1."""
        mechanism, look = self.mechanism, None
        if mechanism.design.own_pay:
            look = own_pay(mechanism, self.pay, map(bits, itertools.count(-1, -1)))

        def stop(reels: Sequence[Reel], spins: int) -> list[int]:
            return [reel.stop(bits(n)) for n, reel in enumerate(reels, spins * len(reels) + 1)]

        spin = mechanism.play(stop, look)
        if look:  # the stops do not tell the win, so the name does
            name = f"{spin.name}={written(Fraction(spin.win))}{'+jackpot' * spin.jackpot}"
            return attrs.evolve(spin, name=name)
        return spin

    @cached_property
    def _meter(self) -> Meter | None:
        jackpot = self.mechanism.design.jackpot
        return Meter(jackpot.contribution, jackpot.link) if jackpot else None

    def _with_meter(self, outcome: Outcome, grown: Fraction) -> Outcome | None:
        jackpot = self.mechanism.design.jackpot
        if jackpot and isinstance(outcome, Spin) and outcome.jackpot:
            return attrs.evolve(outcome, meter=jackpot.seed + grown)
        return None

    def _sampled_outcome(self, name: object, source: str) -> Outcome:
        if (spin := self.outcome(str(name))) is None:
            example = "-".join("1" * len(self.mechanism.reels))
            raise InputError(
                f"{source} gave {quote(name)}, which cannot come up; give the stops of the paid "
                f"spin and of each free spin, as in {example!r}"
            )
        return spin

    def _known_best_odds(self, wager: str) -> Fraction:
        return Fraction(max(0, self._top_win() - 1))

    def _known_return(self, wager: str) -> Fraction | None:
        return figures.returns if (figures := self._figures) else None

    def _top_win(self) -> Amount:
        """What a Bank sets aside, in stakes: the most that a round can pay without a retrigger.

        If the windows are too many to count, it is as if every line could pay its most at once.
        A jackpot counts at its seed.
        """
        mechanism, design = self.mechanism, self.mechanism.design
        top = design.max_win or math.inf
        if pair := self._census.counted:
            free = design.multiplier * max(win for win, _, _ in pair[1].spins)
            top = min(
                top, Fraction(max(w + n * free for w, n, _ in pair[0].spins), mechanism.units)
            )
        elif self._census.by_strips:
            spins = sum(max(map(int, each.free_spins.values())) for each in design.awarding)
            top = min(
                top, Fraction(mechanism.most * (1 + spins * design.multiplier), mechanism.units)
            )
        elif not design.max_win:
            raise InputError(f"the top win of {self.name} is not known; give it a max_win")
        return tidy(Fraction(top) + (design.jackpot.seed if design.jackpot else 0))

    def outcome(self, name: str) -> Win | None:
        """The round that has this name: by its stops, or by its win alone."""
        if re.fullmatch(_AMOUNT, name):
            return Win._of(Fraction(name))
        if self.mechanism.design.own_pay:
            return self._paid_as_named(name)
        if not re.fullmatch(_STOPS, name):
            return None
        stops = iter(map(int, re.split("[- ]", name)))
        try:
            spin = self.mechanism.play(lambda reels, _: [r.stops.index(next(stops)) for r in reels])
        except InputError:
            raise
        except (StopIteration, ValueError):
            return None
        return spin if spin.name == name else None

    def _paid_as_named(self, name: str) -> Spin | None:
        if not (parts := re.fullmatch(rf"({_STOPS})=({_AMOUNT})(\+jackpot)?", name)):
            return None
        spins = tuple(tuple(map(int, spin.split("-"))) for spin in parts[1].split())
        for number, stops in enumerate(spins):
            reels = self.mechanism.reel_sets[number > 0]
            rests = (at in reel.stops for at, reel in zip(stops, reels, strict=True))
            if len(stops) != len(reels) or not all(rests):
                return None
        return Spin(name, tidy(Fraction(parts[2])), spins, bool(parts[3]))

    def outcomes(self, state: State = None) -> Mapping[Outcome, int]:
        """The rounds by their wins, for analysis. Play does not use these: it spins the reels.

        Without free spins the weights are exact. With them, they leave out about 1e-12 in all.
        """
        return self._wins

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        assert isinstance(outcome, Win)
        win = outcome.win + outcome._meter if outcome._meter else outcome.win
        return _payoff(*win.as_integer_ratio())

    def _own_description(self, finite_bank: bool) -> dict[str, Any]:
        """Its rounds are too many to list, so it is described by its reels."""
        machine = describe_design(self.mechanism.design)
        if finite_bank:
            machine["top_win"] = str(self._top_win())
        return {"states": None, "machine": machine}

    def _rules_in(self, description: Mapping[str, Any]) -> object:
        return arguments_in(machine := description["machine"]), "own_pay" in machine

    @staticmethod
    def _from_description(description: Mapping[str, Any]) -> Game:
        name, stake = description["name"], description["usual_stake"]
        arguments = arguments_in(machine := description["machine"])
        kind = _LoggedOwnPay if "own_pay" in machine else LoggedMachine
        return kind(name, usual_stake=stake, **arguments)

    @cached_property
    def _wins(self) -> dict[Outcome, int]:
        design, units = self.mechanism.design, self.mechanism.units
        if design.jackpot or design.own_pay:
            why = "a jackpot that grows" if design.jackpot else "a pay of its own"
            raise InputError(f"{self.name} has {why}, so its wins cannot be listed; {_PLAY_IT}")
        if self._counted is None:
            raise InputError(f"{self.name} has too many windows to list its wins; {_PLAY_IT}")
        rounds, cap = self._counted.rounds, self.mechanism.tables.cap or math.inf
        weights = Counter[int]()
        if not self._counted.p_feature:
            for (win, _), weight in sorted(rounds.paid.items()):
                weights[int(min(win, cap))] += weight
            return {Win._of(Fraction(win, units)): weight for win, weight in weights.items()}
        cell = math.gcd(*(win for win, _ in (*rounds.paid, *rounds.free))) or 1
        cells = 2 ** int(min(max(rounds.paid)[0], cap) // cell).bit_length()
        while cells <= _MAX_CELLS:
            chances = rounds.totals(Fraction(cell), cells).clip(0).tolist()
            wins = {n * cell: chance for n, chance in enumerate(chances) if n * cell < cap}
            if cells * cell >= cap:
                wins[int(cap)] = max(0, 1 - math.fsum(wins.values()))
            if math.fsum(wins.values()) > 1 - 1e-12:
                return {
                    Win._of(Fraction(win, units)): round(chance * _SCALE)
                    for win, chance in wins.items()
                    if chance > _FAINTEST
                }
            cells *= 2
        raise InputError(f"{self.name} has too many different wins to list; {_PLAY_IT}")


class LoggedMachine(SlotMachine):
    """A machine from a log, which is played as it was, whatever its symbols are called."""

    _checks_spelling = False


class _LoggedOwnPay(LoggedMachine):
    """Its logged rounds can be read, but no new one played."""

    def pay(self, window: Window) -> Number:
        raise InputError(f"the log does not hold what {self.name} pays; give the game again")


@lru_cache(maxsize=4096)
def _payoff(top: int, bottom: int) -> Payoff:
    """By whole numbers, as a fraction is slow to hash."""
    return Payoff(Fraction(top - bottom, bottom))
