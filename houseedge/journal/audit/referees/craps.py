"""The craps bets whose spots are too many for a header to list, stated afresh."""

from fractions import Fraction
from typing import Any

import msgspec

from games.errors import InputError
from games.money import positive
from houseedge.journal.audit.referees.interface import SpotReferee

_TOTALS = {"small": {2, 3, 4, 5, 6}, "tall": {8, 9, 10, 11, 12}}
_TOTALS["all"] = _TOTALS["small"] | _TOTALS["tall"]
_PAYS = ("fire_4", "fire_5", "fire_6", "small_pays", "tall_pays", "all_pays")


def _total(outcome: str) -> int:
    """A history of totals names a roll by that alone."""
    return sum(int(part) for part in outcome.split("+") if part.isdecimal() and len(part) < 3)


class CrapsReferee:
    wagers = ("fire", "small", "tall", "all")

    def __init__(self, settings: Any) -> None:
        try:
            settings = msgspec.convert(settings, dict[str, bool | int | str])
            self._pays = {name: Fraction(positive(settings[name], name)) for name in _PAYS}
            self._points = _TOTALS["all"] if settings["crapless"] else {4, 5, 6, 8, 9, 10}
        except (msgspec.ValidationError, KeyError) as error:
            raise InputError(f"the description of the bonus bets is malformed: {error}") from None

    def is_open(self, state: str) -> bool:
        return state == "None"

    def ends_turn(self, state: str, outcome: str) -> bool:
        return state != "None" and _total(outcome) == 7

    def best_odds(self, spot: str) -> Fraction:
        wager = spot.partition("-")[0]
        return max(odds for name, odds in self._pays.items() if name.startswith(wager))

    def settle(self, state: str, spot: str, outcome: str) -> tuple[Fraction, str | None]:
        wager, _, named = spot.partition("-needs-")
        total = _total(outcome)
        needs = {int(n) for n in named.split("-")} if named else _TOTALS.get(wager, self._points)
        if wager != "fire":
            needs = needs - {total}
            if total == 7 or not needs:
                return (Fraction(-1) if needs else self._pays[f"{wager}_pays"]), None
        elif state != "None":
            needs = needs - {total} if state == str(total) else needs
            made = len(self._points) - len(needs)
            if total == 7 or made == 6:
                return self._pays.get(f"fire_{made}", Fraction(-1)), None
        return Fraction(0), "-".join([wager, "needs", *map(str, sorted(needs))])


REFEREE: type[SpotReferee] = CrapsReferee
