import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from agents.strategy import Bet, Decision, Strategy, View
from games.blackjack.game import BlackjackHand
from games.blackjack.indices import INSURANCE, ChartCell, as_text, index_plays
from games.blackjack.rules import DOUBLE, INSURE, SPLIT, SURRENDER
from games.cards.deck import DECK
from games.errors import InputError, quote
from games.money import Amount, Number, exact, positive, show, whole

USUAL_RAMP = (1, 2, 4, 8, 12)
MAX_COUNT = 60
_PRECEDENCE = {SURRENDER: 0, SPLIT: 1, DOUBLE: 2}
Item = TypeVar("Item")


class CardCounter(Strategy):
    """Blackjack: bet more as the true count rises, and play the hands by it if given indices.

    `ramp` has the bets, in units of `stake`, at a count of `ramp_from` or less, one more, and so
    on; the last is for all higher counts. `spots` lists in the same way how many spots get that
    bet. No bet is made below a count of `sit_out_below`. With `enter_at`, none is made after that,
    or after a shuffle, until the count reaches it. Without `indices`, such as `illustrious-18`, it
    plays basic strategy and never insures.
    """

    def __init__(
        self,
        ramp: str | Number | Iterable[Number] = USUAL_RAMP,
        indices: str | Iterable[str] | None = None,
        sit_out_below: int | None = None,
        ramp_from: int = 0,
        stake: Number = 1,
        spots: str | int | Iterable[int] = (1,),
        enter_at: int | None = None,
    ) -> None:
        self.ramp = USUAL_RAMP if ramp is USUAL_RAMP else _read_ramp(ramp)
        self.ramp_from = _read_count(ramp_from, "ramp_from")
        self.spots = _read_spots(spots)
        if self.ramp_from + max(len(self.ramp), len(self.spots)) - 1 > MAX_COUNT:
            raise InputError(f"a ramp can go up to a count of {MAX_COUNT}; list fewer bets")
        self.indices = as_text(indices)
        self.sit_out_below = sit_out_below
        if sit_out_below is not None:
            self.sit_out_below = _read_count(sit_out_below, "sit_out_below")
        self.stake = positive(stake, "the stake")
        self.enter_at = None if enter_at is None else _read_count(enter_at, "enter_at")
        if self.enter_at is not None and self._leaves_at(self.enter_at):
            raise InputError(
                f"a counter who enters at {self.enter_at} would sit out at once, below "
                f"{self.sit_out_below}; enter at that count or a higher one"
            )
        self._entered = False

    @property
    def _hooks_in_play(self) -> tuple[str, ...]:
        return ("act", "insure") if self.indices else ()

    def units(self, count: int) -> Amount:
        """The bet on each spot at a true count, in multiples of `stake`."""
        return 0 if self._leaves_at(count) else _at(self.ramp, count - self.ramp_from)

    def spots_at(self, count: int) -> int:
        """How many spots get that bet."""
        return _at(self.spots, count - self.ramp_from)

    def bet(self, view: View) -> Decision:
        count = view.true_count
        if self.enter_at is not None:
            self._entered = count >= self.enter_at or (
                self._entered and not self._leaves_at(count) and not _is_fresh(view)
            )
            if not self._entered:
                return None
        stake, spots = self.stake * self.units(count), self.spots_at(count)
        first = Bet(view.game.usual_wager, stake)
        if spots == 1:
            return first
        return [first, *(Bet(f"hand-{spot}", stake) for spot in range(2, spots + 1))]

    def _leaves_at(self, count: int) -> bool:
        return self.sit_out_below is not None and count < self.sit_out_below

    def insure(self, view: View) -> bool:
        plays = index_plays(self.indices)
        return INSURANCE in plays and view.true_count >= plays[INSURANCE][INSURE]

    def act(self, hand: BlackjackHand, view: View) -> str | None:
        """Surrender is decided first, then a split, then a double, and last hitting or standing."""
        if not self.indices or hand.near_charlie:  # an index takes no account of a Charlie
            return None
        plays, up = index_plays(self.indices), int(hand.dealer)
        indices = plays.get(ChartCell(pair=int(hand.pair or 0), up=up), {})
        if _choice([a for a in hand.ranking if a != SURRENDER], indices, view) != SPLIT:
            indices = {**plays.get(ChartCell(hand.total, hand.soft, up=up), {}), **indices}
        return _choice(list(hand.ranking), indices, view)


def _at(listed: Sequence[Item], place: int) -> Item:
    return listed[max(0, min(place, len(listed) - 1))]


def _is_fresh(view: View) -> bool:
    return bool(view.cards_left == len(DECK) * view.game.settings["decks"])


def _choice(ranking: list[str], indices: Mapping[str, int], view: View) -> str:
    """An action with an index is taken at or above it, and never below it."""
    reached = [a for a in ranking if a in indices and view.true_count >= indices[a]]
    usual = [a for a in ranking if a in reached or a not in indices][:1]
    return min(reached + usual, key=lambda a: _PRECEDENCE.get(a, 3), default=ranking[0])


def _read_count(count: object, what: str) -> int:
    return whole(count, what, -MAX_COUNT, MAX_COUNT)


def _listed(items: object) -> list[object]:
    if isinstance(items, str):
        parts = items.strip("()[] ").rstrip(", ").replace(";", ",").split(",")
        items = parts[0].split() if len(parts) == 1 else parts
    return list(items) if isinstance(items, Iterable) else [items]


def _read_spots(spots: object) -> tuple[int, ...]:
    if isinstance(spots, dict) or not (listed := _listed(spots)):
        raise InputError("spots are a list like the ramp, such as 1,1,2; ramp_from starts both")
    return tuple(whole(each, "each number of spots", 1, 7) for each in listed)


def _read_ramp(ramp: object) -> tuple[Amount, ...]:
    if isinstance(ramp, str) and re.search(r",0\d\d\b", ramp):
        raise InputError(f"commas part the bets in {quote(ramp)}; write 1,000 as 1000")
    if isinstance(ramp, dict):
        raise InputError(
            "a ramp is a list of bets, such as 1,2,4,8,12; ramp_from says where it starts"
        )
    bets = tuple(exact(bet, "each bet of a ramp") for bet in _listed(ramp))
    if not any(bets):
        raise InputError("the ramp has no bets; list them from a count of 0 up, as in 1,2,4,8,12")
    if not 0 <= min(bets) <= max(bets) <= 10**9:
        bad = min(bets) if min(bets) < 0 else max(bets)
        raise InputError(f"a ramp cannot bet {show(bad)}; give 0, to sit out, or up to 1e9 units")
    return bets
