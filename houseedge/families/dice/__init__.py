"""Games in which one throw of dice settles every bet."""

from collections.abc import Mapping
from typing import Any

from games import DiceGame, Throw
from houseedge.family import Family, Picture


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

    @staticmethod
    def picture_by_fields(name: str, fields: Mapping[str, Any]) -> Picture | None:
        faces = fields.get("faces")
        if not (isinstance(faces, list) and all(type(face) is int for face in faces)):
            return None
        total = str(sum(faces))
        return Picture(f"{name} = {total}" if faces[1:] else name, total, dice=faces)


FAMILY = DiceFamily
