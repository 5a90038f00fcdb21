"""Games in which one throw of dice settles every bet."""

from games import DiceGame, Throw
from houseedge.family import Family


class DiceFamily(Family[DiceGame]):
    def __init__(self, game: DiceGame) -> None:
        super().__init__(game)
        if type(game) is DiceGame:
            self.dialogue = "houseedge.families.dice.dialogue:Experimenter"

    @staticmethod
    def announce(throw: Throw) -> str:
        if len(throw.faces) == 1:
            return Family.announce(throw)
        return f"The dice show {' + '.join(map(str, throw.faces))} = {throw.total}."


FAMILY = DiceFamily
