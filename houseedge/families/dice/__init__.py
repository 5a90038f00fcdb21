"""Games in which one throw of dice settles every bet."""

from typing import TYPE_CHECKING

from games import DiceGame, Throw
from houseedge.family import Family

if TYPE_CHECKING:
    from houseedge.play.person import Person


class DiceFamily(Family[DiceGame]):
    def dialogue(self) -> "type[Person]":
        from houseedge.families.dice.dialogue import Experimenter

        return Experimenter if type(self.game) is DiceGame else super().dialogue()

    @staticmethod
    def announce(throw: Throw) -> str:
        if len(throw.faces) == 1:
            return Family.announce(throw)
        return f"The dice show {' + '.join(map(str, throw.faces))} = {throw.total}."


FAMILY = DiceFamily
