"""Roulette."""

from typing import TYPE_CHECKING

from games.roulette import Pocket, Roulette
from houseedge.family import Family

if TYPE_CHECKING:
    from houseedge.play.person import Person


class RouletteFamily(Family[Roulette]):
    def dialogue(self) -> "type[Person]":
        from houseedge.families.roulette.dialogue import RoulettePerson

        return RoulettePerson

    @staticmethod
    def announce(pocket: Pocket) -> str:
        parity = pocket.parity or "neither odd nor even"
        return f"The ball lands on {pocket.name}, {pocket.colour}, {parity}."


FAMILY = RouletteFamily
