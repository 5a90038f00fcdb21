"""Crash and crypto dice."""

from fractions import Fraction
from functools import cached_property
from typing import Any, cast

from games.errors import InputError
from games.game import Outcome
from games.targets import Band, Crash, CrashPoint, CryptoDice, Point, TargetGame
from houseedge.family import Family, Picture

_RULES = ("outcomes", "payoff", "next_state", "closed", "backs", "wager", "numbered_wagers")
_COLOURS = ((1_000, "gold"), (200, "green"), (0, "red"))


class TargetFamily(Family[TargetGame]):
    notation = "houseedge.families.targets.notation:TargetNotation"
    dealer = "houseedge.families.targets.dealer:TargetDealer"

    def check_game(self) -> None:
        """Its odds, its kernel and its audit all go by the edge alone."""
        kind, base = type(self.game), Crash if isinstance(self.game, Crash) else CryptoDice
        for rule in _RULES:
            if getattr(kind, rule) is not getattr(base, rule):
                raise InputError(
                    f"{kind.__name__}.{rule} would be left out of the figures of {base.name}; "
                    "subclass games.Game, and give it numbered_wagers"
                )

    @staticmethod
    def announce(outcome: Point, /) -> str:
        if isinstance(outcome, CrashPoint):
            return f"It crashes at {outcome.name}x."
        return f"The roll is {outcome.name}."

    def picture(self, name: str) -> Picture:
        if not isinstance(point := self.game._outcome(name), CrashPoint):
            return Picture(f"a roll of {name}", name, "blue")
        colour = next(colour for least, colour in _COLOURS if point._low >= least)
        mark = name[:4].removesuffix(".") if point._low < 10**6 else f"{point._low // 10**5}k"
        return Picture(f"a crash at {name}x", mark, colour)

    def shown_band(self, band: Outcome, cuts: set[int]) -> Any:
        from houseedge.families.targets.proxies import shown_band

        return shown_band(self.game, cast(Band, band), cuts)

    def house_edge(self) -> Fraction | None:
        """It is that of every bet, but each one's payouts are rounded in their own way."""
        return None

    def pays_whole(self, chips: int) -> bool:
        return isinstance(self.game, Crash) and chips % 100 == 0

    @cached_property
    def unlisted_fields(self) -> dict[str, type]:  # type: ignore[override]
        return {self.game._field: float}

    def unlisted_outcome(self, name: str) -> Outcome | None:
        return self.game._outcome(name)


FAMILY = TargetFamily
