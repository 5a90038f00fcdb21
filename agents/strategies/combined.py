from collections import Counter

from agents.strategies.flat import Flat
from agents.strategies.martingale import Martingale
from agents.strategies.wrapper import Inner, Wrapper, in_chips, standing_chips
from agents.strategy import (
    Bet,
    BetResult,
    Decision,
    Leave,
    Request,
    Result,
    Strategy,
    TakeDown,
    View,
)
from agents.strategy_calls import Order, ask, tell

_NOBODY = -1
"""The owner of a bet that was already standing when the strategy was restarted."""

_Claim = tuple[str, int, int]
"""A wager, the number of a part, and that part's chips on it."""


class Combined(Wrapper):
    """Several strategies at once, from one bankroll. Each sees and learns of its own bets only.

    Stakes on the same wager go to the table as one bet. If the table cuts it, the parts listed
    first are served first. A part that leaves stops betting, and the player leaves with the last.
    A hand of cards is played by the first part that bet on it.
    Given no parts, it is flat betting beside the Martingale.
    """

    def __init__(self, *of: Inner) -> None:
        super().__init__(*(of or (Flat, Martingale)))
        self._seated = tuple(range(len(self.parts)))
        self._claims: tuple[_Claim, ...] = ()

    def bet(self, view: View) -> Decision:
        claimed = {wager for wager, _, _ in self._claims}
        standing = standing_chips(view)
        self._claims += tuple((w, _NOBODY, n) for w, n in standing.items() if w not in claimed)
        orders = {part: self._ask(part, view) for part in self._seated}
        self._seated = tuple(part for part, (_, leaves) in orders.items() if not leaves)
        down: list[str] = []
        for part, (asked, _) in orders.items():
            for wager, amount in asked:
                if amount is None and self._give_up(part, wager, view):
                    down.append(wager)
        # The table takes down the whole of a bet, so the others' shares of it are put back.
        stakes = Counter[str]()
        for wager, _, chips in self._claims:
            if wager in down:
                stakes[wager] += chips
        for part in self._seated:
            for wager, amount in orders[part][0]:
                if amount:
                    stakes[wager] += in_chips(amount, view)
                    self._claims += ((wager, part, in_chips(amount, view)),)
        requests: list[Request] = [TakeDown(wager) for wager in dict.fromkeys(down)]
        requests += (Bet(wager, chips * view.chip) for wager, chips in stakes.items())
        return requests if self._seated else [*requests, Leave()]

    def update(self, result: Result) -> None:
        shares = self._share_out(result)
        held = Counter[tuple[str, int]]()
        for part, bets in shares.items():
            for bet in bets:
                if bet.stays is not None:
                    held[bet.stays, part] += bet.stake // result.chip
        self._claims = tuple(sorted((wager, part, n) for (wager, part), n in held.items()))
        for part in self._seated:
            tell(self.parts[part], result.with_bets(shares.get(part, [])))

    def _playing_part(self, view: View) -> tuple[Strategy, View]:
        part = next((part for wager, part, _ in self._claims if wager == view.spot), 0)
        return self.parts[part], self._own_view(part, view)

    def _ask(self, part: int, view: View) -> Order:
        return ask(self.parts[part], self._own_view(part, view))

    def _own_view(self, part: int, view: View) -> View:
        bets = {wager: n for wager, owner, n in self._claims if owner == _NOBODY}
        bets |= {w: n + bets.get(w, 0) for w, owner, n in self._claims if owner == part}
        return view.with_bets({w: n * view.chip for w, n in bets.items()})

    def _give_up(self, part: int, wager: str, view: View) -> bool:
        """Drop a part's claim on a standing bet, unless that would cost another part its own."""
        game, state, mine = view.game, view.state, (part, _NOBODY)
        behind = {w for w in view.bets if (game.backs(state, w) or (None,))[0] == wager}
        touched = [claim for claim in self._claims if claim[0] in (wager, *behind)]
        others = [w for w, owner, _ in touched if owner not in mine]
        if len(others) == len(touched) or not game.removable(state, wager):
            return False
        if others and (behind or game.closed(state, wager)):
            return False
        self._claims = tuple(c for c in self._claims if c not in touched or c[1] not in mine)
        return True

    def _share_out(self, result: Result) -> dict[int, list[BetResult]]:
        """Each part's share of each bet. Stakes and nets add up to the whole, to the chip."""
        shares: dict[int, list[BetResult]] = {}
        chip = result.chip
        for bet in result.bets:
            wager, stake, net = bet.wager, bet.stake // chip, bet.net // chip
            claims = [(part, chips) for w, part, chips in self._claims if w == wager]
            stakes, rest = Counter[int](), stake
            for part, chips in claims:
                stakes[part] += min(chips, rest)
                rest -= min(chips, rest)
            stakes[claims[-1][0]] += rest  # the table raised the bet to its minimum
            before = 0
            for part, chips in (+stakes).items():
                won = net * (before + chips) // stake - net * before // stake
                shares.setdefault(part, []).append(
                    BetResult(wager, chips * chip, won * chip, bet.stays)
                )
                before += chips
        return shares
