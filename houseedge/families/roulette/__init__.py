"""Roulette."""

from collections.abc import Mapping
from typing import Any

from games.roulette import Pocket, Roulette
from houseedge.family import Family, Picture


class RouletteFamily(Family[Roulette]):
    dialogue = "houseedge.families.roulette.dialogue:RoulettePerson"

    @staticmethod
    def announce(pocket: Pocket) -> str:
        parity = pocket.parity or "neither odd nor even"
        return f"The ball lands on {pocket.name}, {pocket.colour}, {parity}."

    @staticmethod
    def picture_by_fields(name: str, fields: Mapping[str, Any]) -> Picture | None:
        if (colour := fields.get("colour")) is None:
            return None
        return Picture(f"{name}, {colour}", name, str(colour))


FAMILY = RouletteFamily
