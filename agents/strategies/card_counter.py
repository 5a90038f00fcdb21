import re
from collections.abc import Iterable, Mapping

from agents.strategy import Bet, Decision, Strategy, View
from games.blackjack.game import BlackjackHand
from games.blackjack.indices import INSURANCE, ChartCell, as_text, index_plays
from games.blackjack.rules import DOUBLE, INSURE, SPLIT, SURRENDER
from games.errors import InputError, quote
from games.money import Amount, Number, exact, positive, show, whole

USUAL_RAMP = (1, 2, 4, 8, 12)
MAX_COUNT = 60
_PRECEDENCE = {SURRENDER: 0, SPLIT: 1, DOUBLE: 2}


class CardCounter(Strategy):
    """Blackjack: bet more as the true count rises, and play the hands by it if given indices.

    `ramp` has the bets, in units of `stake`, at a count of `ramp_from` or less, one more, and so
    on; the last is for all higher counts. No bet is made below a count of `sit_out_below`. Without
    `indices`, such as `illustrious-18`, it plays basic strategy and never insures.
    """

    def __init__(
        self,
        ramp: str | Number | Iterable[Number] = USUAL_RAMP,
        indices: str | Iterable[str] | None = None,
        sit_out_below: int | None = None,
        ramp_from: int = 0,
        stake: Number = 1,
    ) -> None:
        self.ramp = USUAL_RAMP if ramp is USUAL_RAMP else _read_ramp(ramp)
        self.ramp_from = _read_count(ramp_from, "ramp_from")
        if self.ramp_from + len(self.ramp) - 1 > MAX_COUNT:
            raise InputError(f"a ramp can go up to a count of {MAX_COUNT}; list fewer bets")
        self.indices = as_text(indices)
        self.sit_out_below = sit_out_below
        if sit_out_below is not None:
            self.sit_out_below = _read_count(sit_out_below, "sit_out_below")
        self.stake = positive(stake, "the stake")

    @property
    def _hooks_in_play(self) -> tuple[str, ...]:
        return ("act", "insure") if self.indices else ()

    def units(self, count: int) -> Amount:
        """The bet at a true count, in multiples of `stake`."""
        if self.sit_out_below is not None and count < self.sit_out_below:
            return 0
        return self.ramp[max(0, min(count - self.ramp_from, len(self.ramp) - 1))]

    def bet(self, view: View) -> Decision:
        return Bet(view.game.usual_wager, self.stake * self.units(view.true_count))

    def insure(self, view: View) -> bool:
        plays = index_plays(self.indices)
        return INSURANCE in plays and view.true_count >= plays[INSURANCE][INSURE]

    def act(self, hand: BlackjackHand, view: View) -> str | None:
        """Surrender is decided first, then a split, then a double, and last hitting or standing."""
        if not self.indices:
            return None
        plays, up = index_plays(self.indices), int(hand.dealer)
        indices = plays.get(ChartCell(pair=int(hand.pair or 0), up=up), {})
        if _choice([a for a in hand.ranking if a != SURRENDER], indices, view) != SPLIT:
            indices = {**plays.get(ChartCell(hand.total, hand.soft, up=up), {}), **indices}
        return _choice(list(hand.ranking), indices, view)


def _choice(ranking: list[str], indices: Mapping[str, int], view: View) -> str:
    """An action with an index is taken at or above it, and never below it."""
    reached = [a for a in ranking if a in indices and view.true_count >= indices[a]]
    usual = [a for a in ranking if a in reached or a not in indices][:1]
    return min(reached + usual, key=lambda a: _PRECEDENCE.get(a, 3), default=ranking[0])


def _read_count(count: object, what: str) -> int:
    return whole(count, what, -MAX_COUNT, MAX_COUNT)


def _read_ramp(ramp: object) -> tuple[Amount, ...]:
    if isinstance(ramp, str):
        if re.search(r",0\d\d\b", ramp):
            raise InputError(f"commas part the bets in {quote(ramp)}; write 1,000 as 1000")
        ramp = ramp.strip("()[] ").rstrip(", ").replace(";", ",").split(",")
        ramp = ramp[0].split() if len(ramp) == 1 else ramp
    if isinstance(ramp, dict):
        raise InputError(
            "a ramp is a list of bets, such as 1,2,4,8,12; ramp_from says where it starts"
        )
    bets = tuple(
        exact(b, "each bet of a ramp") for b in (ramp if isinstance(ramp, Iterable) else [ramp])
    )
    if not any(bets):
        raise InputError("the ramp has no bets; list them from a count of 0 up, as in 1,2,4,8,12")
    if not 0 <= min(bets) <= max(bets) <= 10**9:
        bad = min(bets) if min(bets) < 0 else max(bets)
        raise InputError(f"a ramp cannot bet {show(bad)}; give 0, to sit out, or up to 1e9 units")
    return bets
