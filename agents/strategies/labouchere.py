import re
from collections.abc import Iterable

from agents.strategies.progression import Progression
from agents.strategy import Result
from games.errors import InputError
from games.money import Amount, Number, positive


class Labouchere(Progression):
    """Bet the sum of a line's two ends: a win crosses both out, and a loss is added to the line.

    The `line` is in base stakes. A last number is bet alone, and an empty line is written afresh.
    """

    def __init__(
        self,
        on: str | int | None = None,
        stake: Number | None = None,
        line: Iterable[Number] | Number | str = (1, 2, 3, 4),
    ) -> None:
        super().__init__(on, stake)
        self.line = self.left = _read_line(line)

    def units(self) -> Amount:
        return self.left[0] + self.left[-1] if len(self.left) > 1 else self.left[0]

    def update(self, result: Result) -> None:
        if result.won:
            self.left = self.left[1:-1] or self.line
        elif result.lost:
            self.left += (self.units(),)


def _read_line(line: object) -> tuple[Amount, ...]:
    if isinstance(line, str):
        line = re.split(r"(?<=\d)-|[\s,]+", line.strip())
    numbers = list(line) if isinstance(line, Iterable) else [line]
    if not numbers:
        raise InputError("the line is empty; give it numbers, such as 1-2-3-4")
    return tuple(positive(number, "each number of the line") for number in numbers)
