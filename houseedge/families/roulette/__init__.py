"""Roulette."""

from games.roulette import Pocket, Roulette
from houseedge.family import Family


class RouletteFamily(Family[Roulette]):
    dialogue = "houseedge.families.roulette.dialogue:RoulettePerson"

    @staticmethod
    def announce(pocket: Pocket) -> str:
        parity = pocket.parity or "neither odd nor even"
        return f"The ball lands on {pocket.name}, {pocket.colour}, {parity}."


FAMILY = RouletteFamily
