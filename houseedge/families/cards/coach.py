"""What any coach does with the values of a choice: give a hint, and count what mistakes cost."""

import math
from collections.abc import Mapping

from games.money import Amount
from houseedge.display.numbers import counted


class Scorer:
    """Values and losses are expected nets, in first bets. A `stake` is that bet, in credits."""

    def __init__(self) -> None:
        self.decisions = self._mistakes = 0
        self._cost = 0.0

    def mistake(self, best: str, answer: str, loss: float, stake: Amount) -> str:
        """Count one, and say so."""
        self._mistakes += 1
        self._cost += loss * float(stake)
        best = best[0].upper() + best[1:]
        return f"Coach: a mistake. {best} was best; {answer} cost {cost_in_words(loss, stake)}."

    def summary(self) -> str:
        decisions = counted(self.decisions, "decision")
        if not self._mistakes:
            return f"Coach: no mistakes in {decisions}."
        mistakes = counted(self._mistakes, "mistake")
        return f"Coach: {mistakes} in {decisions}, costing {_small(self._cost)} on average."


def hint_in_words(values: Mapping[str, float], stake: Amount) -> str:
    ranked = sorted(values.items(), key=lambda each: -each[1])
    worth = ", ".join(f"{answer} {value * float(stake):+,.2f}" for answer, value in ranked)
    return f"Coach: on average, {worth}."


def cost_in_words(loss: float, stake: Amount) -> str:
    return f"{_small(loss * float(stake))} on average ({_small(100 * loss)}% of your bet)"


def _small(number: float) -> str:
    """Two places, or as many as show two digits."""
    return f"{number:,.{max(2, 1 - math.floor(math.log10(number)))}f}"
