"""A pool's payouts, worked out again from the take in the header and the table's stakes."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

import msgspec

from games.errors import InputError
from games.money import exact


class _Rules(msgspec.Struct):
    take: str


class Totalisator:
    def __init__(self, rules: object) -> None:
        try:
            take = exact(msgspec.convert(rules, _Rules).take, "the take")
        except msgspec.ValidationError as error:
            raise InputError(f"the pool's description is malformed: {error}") from error
        if not 0 <= take <= 1:
            raise InputError("expected a take from 0 to 1")
        self._kept = 1 - Fraction(take)

    def shares(self, winner: str, table: Iterable[Mapping[str, int]]) -> dict[str, Fraction]:
        bets = [bet for player in table for bet in player.items()]
        backing = sum(stake for runner, stake in bets if runner == winner)
        if not backing:
            return {runner: Fraction(1) for runner, _ in bets}
        prize = self._kept * sum(stake for _, stake in bets)
        return {runner: prize / backing * (runner == winner) for runner, _ in bets}


REFEREE = Totalisator
