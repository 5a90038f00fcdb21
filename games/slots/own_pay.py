"""What a subclass of `SlotMachine` is shown, to give its own pay."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from games.errors import InputError, quote
from games.money import Amount, ExactFraction, exact, show, tidy
from games.slots.design import MAX_PAY
from games.slots.mechanism import Look, Mechanism
from games.slots.steps import Cells

Prize = TypeVar("Prize")


class Window:
    """One window of a slot machine, as `SlotMachine.pay` sees it. Wilds have expanded.

    Attributes:
        rows: Its symbols, row by row from the top.
        usual_pay: What its lines or ways pay by the machine's `pays`, in multiples of the stake.
        free: Whether it is in a free spin.
        fall: In a cascade, the number of the fall, from 1.
    """

    def __init__(
        self, rows: list[list[str]], pay: Amount, free: bool, fall: int, gone: Any, bits: Any
    ) -> None:
        self.rows, self.usual_pay, self.free, self.fall = rows, pay, free, fall
        self._gone, self._bits = gone, bits

    def pick(self, prizes: Sequence[Prize]) -> Prize:
        """One of these at random, each as likely as any other. The seed decides which."""
        if not prizes:
            raise InputError("window.pick() was given nothing to pick from; list the prizes")
        return prizes[int(next(self._bits)) * len(prizes) >> 64]

    def remove(self, cells: Iterable[tuple[int, int]]) -> None:
        """In a cascade, make these cells vanish too. Each is a row and a reel, from 0."""
        height, reels = len(self.rows), len(self.rows[0])
        for row, reel in cells:
            if not (0 <= row < height and 0 <= reel < reels):
                raise InputError(
                    f"window.remove() was given {quote((row, reel))}, which is outside the "
                    "window; give a row and a reel, each from 0"
                )
            self._gone[reel * height + row] = 1


def own_pay(mechanism: Mechanism, pay: Callable[[Window], object], bits: Iterator[int]) -> Look:
    """`pay` as a step of a spin. `bits` gives 64 random bits for each pick."""
    units, kind = mechanism.units, len(mechanism.kinds) - 2

    def look(cells: Cells, free: int, fall: int, row: int, won: int) -> int:
        usual = tidy(ExactFraction(won, units))
        window = Window(mechanism.names(cells.shown), usual, free > 0, fall + 1, cells.gone, bits)
        if not 0 <= (paid := exact(pay(window), "what pay() gives")) <= MAX_PAY:
            raise InputError(f"pay() gave {show(paid):.30}; give 0 to {MAX_PAY:,} stakes")
        won = round(paid * units)
        if cells.hits:
            cells.hits[row][kind] += won
        return won

    return look
