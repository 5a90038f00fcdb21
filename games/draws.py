"""Keno and lotteries: numbered balls, drawn without replacement, against a ticket's numbers."""

import math
import re
from collections.abc import Mapping
from typing import Any

import attrs

from games.errors import InputError, quote
from games.money import Amount, Number, exact, show, whole
from games.paytable import Paytable
from games.spellings import spelling

TICKET, BLANK = "ticket", "nothing"
MAX_BALLS, MAX_TICKETS = 1_000, 10**100

_CATCH = re.compile(r"(\d{1,9})(?:\+(\d{1,9}|b|bonus))?")
Catch = tuple[int, int | None]
"""The balls caught, and the bonus balls or those of the second drum. None is any number."""


@attrs.frozen
class Drum:
    """The balls of a `Lottery`.

    Attributes:
        balls: How many are in the drum.
        drawn: How many come out.
        picked: How many numbers a ticket has. By default, as many as are drawn.
    """

    balls: int
    drawn: int = 1
    picked: int = attrs.field(default=attrs.Factory(lambda drum: drum.drawn, takes_self=True))


class Lottery(Paytable):
    """A ticket is paid "for 1", by the exact number that it catches.

    `bonus` more balls may come from the same drum, or there may be a `second` drum. A key such as
    `"5+1"` then pays on five and one of those, and a plain `5` on any other five. `names` gives
    prizes their names, under the same keys.

    >>> keno = Lottery("two-spot", Drum(80, drawn=20, picked=2), {2: 15})
    >>> {outcome.name: tickets for outcome, tickets in keno.outcomes().items()}
    {'2 caught': 190, 'nothing': 2970}
    """

    own_rolls = True

    def __init__(
        self,
        name: str,
        drum: Drum,
        pays: Mapping[Any, Number | str],
        *,
        bonus: int = 0,
        second: Drum | None = None,
        names: Mapping[Any, str] | None = None,
        usual_stake: Number | str = 1,
    ) -> None:
        self.drum = drum = _checked(drum, "draw")
        self.second = second = second and _checked(second, "draw.second")
        self.bonus = whole(bonus, "draw.bonus", 0, MAX_BALLS)
        if drum.drawn + self.bonus > drum.balls:
            raise InputError(
                f"draw.bonus makes {drum.drawn + self.bonus} balls drawn, but only {drum.balls} "
                "exist; draw fewer"
            )
        if self.bonus and second:
            raise InputError("draw has both bonus and second; keep one of them")
        tickets = math.prod(math.comb(each.balls, each.picked) for each in (drum, second) if each)
        if tickets > MAX_TICKETS:
            raise InputError("draw.picked allows more than 1e100 tickets; pick fewer numbers")
        weights: dict[str, int] = {}
        odds: dict[str, Amount] = {}
        catches, self._titles = _catches(pays), dict[Catch, str]()
        for catch, key in catches.items():
            title = (names or {}).get(key) or self._title(catch)
            if spelling(title) in map(spelling, (BLANK, *weights)):
                raise InputError(f"{_key(key)} cannot be called {quote(title)} too; rename it")
            if (pay := exact(pays[key], _key(key))) < 0:
                raise InputError(f"{_key(key)} is {show(pay)}; give what is paid, 0 or more")
            weights[title], odds[title] = self._tickets(catch, catches), pay - 1
            self._titles[catch] = title
            if not weights[title]:
                raise InputError(
                    f"{_key(key)} can never be caught with {drum.picked} picked and {drum.drawn} "
                    f"drawn of {drum.balls}{', or other rows cover it' * (catch[1] is None)}; "
                    "remove it"
                )
        if blanks := tickets - sum(weights.values()):
            weights[BLANK] = blanks
        super().__init__(name, weights, {TICKET: odds}, usual_stake=usual_stake)

    def _prize(self, caught: int, extra: int) -> str:
        """The name of the outcome for a ticket that makes this catch."""
        return self._titles.get((caught, extra)) or self._titles.get((caught, None), BLANK)

    def _title(self, catch: Catch) -> str:
        caught, extra = catch
        if extra is None:
            return f"{caught} caught"
        return f"{caught} caught + {'bonus' if extra == self.bonus == 1 else extra}"

    def _tickets(self, catch: Catch, listed: Mapping[Catch, object]) -> int:
        """How many different tickets make this catch, whatever is drawn."""
        (caught, extra), drum, second = catch, self.drum, self.second
        if extra is None:
            extras = range((second.drawn if second else self.bonus) + 1)
            return sum(self._tickets((caught, n), {}) for n in extras if (caught, n) not in listed)
        if second:
            return _matching(drum, caught) * _matching(second, extra)
        return _matching(drum, caught, self.bonus, extra)


def _matching(drum: Drum, caught: int, bonus: int = 0, of_bonus: int = 0) -> int:
    if (missed := drum.picked - caught - of_bonus) < 0:
        return 0
    left = drum.balls - drum.drawn - bonus
    return math.comb(drum.drawn, caught) * math.comb(bonus, of_bonus) * math.comb(left, missed)


def _checked(drum: Drum, key: str) -> Drum:
    if not isinstance(drum, Drum):
        raise InputError(f"{key} must be a games.Drum, not {quote(drum)}")
    balls = whole(drum.balls, f"{key}.balls", 2, MAX_BALLS)
    counts = {part: whole(getattr(drum, part), f"{key}.{part}", 1) for part in ("drawn", "picked")}
    for part, count in counts.items():
        if count > balls:
            raise InputError(f"{key}.{part} is {count:,}, but only {balls} balls exist; lower it")
    return Drum(balls, **counts)


def _catches(pays: object) -> dict[Catch, Any]:
    if not isinstance(pays, Mapping) or not pays:
        raise InputError("pays must give a pay for some number caught, as in 3 = 10")
    catches: dict[Catch, Any] = {}
    for key in pays:
        if not (found := _CATCH.fullmatch("".join(str(key).lower().split()))):
            raise InputError(f'{_key(key)} is no catch; write a number such as 5, or "5+1"')
        extra = None if found[2] is None else int(found[2]) if found[2].isdecimal() else 1
        if catches.setdefault((int(found[1]), extra), key) is not key:
            raise InputError(f"{_key(key)} is there twice; remove one")
    return catches


def _key(key: object) -> str:
    return f"pays.{key}" if str(key).isdecimal() and len(str(key)) < 10 else f"pays.{quote(key)}"
