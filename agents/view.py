"""What a strategy is shown: a `View` before it bets, and a `Result` after the round."""

import copy
import random
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Literal, NamedTuple, get_args

import attrs

from agents.notes import NO_NOTES, Notes
from agents.seen import CardsSeen, Count
from games.errors import InputError
from games.game import Game, Outcome, State
from games.money import Amount, show, to_credits
from games.names import by_wager, wager_name
from games.settlement import Bets, Settled
from games.spellings import SpellingError, is_placeholder

CountInput = Literal["true_count", "running_count", "cards_left", "seen"]
Input = Literal["balance", "round", "rng", "session", "amounts", "outcome", "shuffled", CountInput]
COUNT_INPUTS = frozenset(get_args(CountInput))


@attrs.frozen
class BetResult:
    """How one bet fared in a round. Its wagers' names equal every spelling of them.

    Attributes:
        wager: What the bet was on.
        stake: The credits at stake.
        net: The credits won, or lost if negative.
        stays: The wager on which the stake now stands, or None if the bet is over.
    """

    wager: str
    stake: Amount
    net: Amount
    stays: str | None


def bet_result(game: Game | None, bet: Settled, chip: Fraction) -> BetResult:
    wager, stake, net, stays = bet
    if game is not None:
        wager, stays = wager_name(game, wager), stays and wager_name(game, stays)
    return BetResult(wager, to_credits(stake, chip), to_credits(net, chip), stays)


@attrs.frozen
class Neighbour:
    """What a strategy can see of another player, in `view.others`.

    Attributes:
        balance: Their money in hand, in credits.
        last_bets: Their stakes on the last roll, in credits, by wager.
    """

    balance: Amount
    last_bets: Mapping[str, Amount]


class TableContext(NamedTuple):
    """What a `View` shows that seldom changes from round to round. The limits are in chips."""

    table_min: int = 1
    table_max: int | None = None
    session: int = 0
    log: Notes = NO_NOTES
    others: Callable[[], Mapping[str, Neighbour]] = dict
    shoe: Count | None = None


_ALONE = TableContext()


class View:
    """What a strategy sees before it bets. Amounts are credits: `int` if whole, else `Fraction`.

    Attributes:
        game: The `Game` that is being played.
        state: The game's state before the roll, such as the point at craps. Most games have None.
        spot: In `act` and `insure`, the wager whose hand is being played, such as `hand-2`.
    """

    __slots__ = (
        "_balance",
        "_bets",
        "_chip",
        "_context",
        "_reads",
        "_rng",
        "_round",
        "game",
        "state",
    )

    spot: str | None = None

    def __init__(
        self,
        game: Game,
        state: State,
        bets: Bets,
        balance: int,
        round: int,
        chip: Fraction,
        rng: Callable[[], random.Random],
        context: TableContext = _ALONE,
    ) -> None:
        self.game = game
        self.state = state
        self._bets = bets
        self._balance = balance
        self._round = round
        self._chip = chip
        self._rng = rng
        self._context = context
        self._reads: set[Input] = set()

    @property
    def balance(self) -> Amount:
        """The player's money, not counting bets on the table. Negative when on credit."""
        self._reads.add("balance")
        return to_credits(self._balance, self._chip)

    @property
    def round(self) -> int:
        """The round about to be played, from 1."""
        self._reads.add("round")
        return self._round

    @property
    def rng(self) -> random.Random:
        """A seeded `random.Random` for this session. Using it does not change the rolls."""
        self._reads.add("rng")
        return self._rng()

    @property
    def chip(self) -> Fraction:
        """The table's smallest amount. Stakes and payouts are rounded down to it."""
        return self._chip

    @property
    def bets(self) -> dict[str, Amount]:
        """The player's bets that still stand from earlier rounds, by wager in any spelling."""
        chip = self._chip
        return by_wager(self.game, {w: to_credits(stake, chip) for w, stake in self._bets.items()})

    @property
    def session(self) -> int:
        """The session's number, from 0."""
        self._reads.add("session")
        return self._context.session

    @property
    def table_min(self) -> Amount:
        """The smallest stake."""
        return to_credits(self._context.table_min, self._chip)

    @property
    def table_max(self) -> Amount | None:
        """The most on one wager, or None if there is no limit."""
        most = self._context.table_max
        return None if most is None else to_credits(most, self._chip)

    @property
    def others(self) -> Mapping[str, Neighbour]:
        """A `Neighbour` for each other player, by name. It is empty outside a casino or a floor."""
        return self._context.others()

    @property
    def log(self) -> Notes:
        """A logger with structlog's methods, such as `info`. Its lines go into the run's log."""
        return self._context.log

    @property
    def running_count(self) -> Amount:
        """The sum of the tags of the cards seen since the shuffle. The `count` option sets them."""
        return self._count("running_count").running_count

    @property
    def true_count(self) -> int:
        """The running count divided by the number of unseen decks, rounded down."""
        return self._count("true_count").true_count

    @property
    def cards_left(self) -> int:
        """The cards not yet seen: those in the shoe, and any that lie face down."""
        return self._count("cards_left").cards_left

    @property
    def seen(self) -> CardsSeen:
        """How many cards of each rank have been seen since the shuffle, as `CardsSeen`."""
        return self._count("seen").seen

    def _count(self, name: CountInput) -> Count:
        self._reads.add(name)
        if (count := self._context.shoe) is None:
            raise InputError(f"view.{name} needs a shoe, and {self.game.name} has none here")
        return count

    def ready(self, wager: str | int) -> bool:
        """Whether the wager is open, and no earlier bet of this player's on it still stands."""
        game = self.game
        name = game.wager(wager)
        for spot in self._bets:
            if spot == name or game.origin(spot) == name:
                return False
        return game.closed(self.state, name) is None

    def with_bets(self, bets: Mapping[str, Amount]) -> "View":
        """The same view with other standing bets, to show to a strategy that yours wraps."""
        chips = {self.game.wager(wager): stake // self._chip for wager, stake in bets.items()}
        view = copy.copy(self)
        view._bets = chips
        return view

    def __repr__(self) -> str:
        bets = ", ".join(f"{show(stake)} on {wager}" for wager, stake in self.bets.items())
        state = "" if self.state is None else f", state={self.state!r}"
        now = f"round={self.round}, balance={show(self.balance)}{state}"
        return f"<View at {self.game.name}: {now}, bets standing: {bets or 'none'}>"


class Result:
    """How a round went, over all of the player's bets. A push is neither won nor lost.

    Attributes:
        won: Whether the round's net is above zero.
        lost: Whether the round's net is below zero.
        log: The same logger as `view.log`.
    """

    __slots__ = (
        "_balance",
        "_chip",
        "_ends_span",
        "_game",
        "_net",
        "_outcome",
        "_pool",
        "_reads",
        "_settled",
        "log",
        "lost",
        "won",
    )

    def __init__(
        self,
        net: int,
        settled: list[Settled],
        outcome: Outcome,
        chip: Fraction,
        balance: int = 0,
        log: Notes = NO_NOTES,
        game: Game | None = None,
        pool: Bets | None = None,
        ends_span: bool | None = None,
    ) -> None:
        self.log = log
        self._game = game
        self._balance = balance
        self.won = net > 0
        self.lost = net < 0
        self._net = net
        self._settled = settled
        self._outcome = outcome
        self._pool = pool
        self._ends_span = ends_span
        self._chip = chip
        self._reads: set[Input] = set()

    @property
    def net(self) -> Amount:
        """Credits won, or lost if negative."""
        self._reads.add("amounts")
        return to_credits(self._net, self._chip)

    @property
    def balance(self) -> Amount:
        """The player's money now, not counting bets on the table."""
        self._reads.add("balance")
        return to_credits(self._balance, self._chip)

    @property
    def stake(self) -> Amount:
        """Credits on the table for this roll, after any change by the table's rules."""
        self._reads.add("amounts")
        return to_credits(sum(bet.stake for bet in self._settled), self._chip)

    @property
    def bets(self) -> tuple[BetResult, ...]:
        """A `BetResult` for each of the player's bets."""
        self._reads.add("amounts")
        return tuple([bet_result(self._game, bet, self._chip) for bet in self._settled])

    @property
    def outcome(self) -> Outcome:
        """The `Outcome` that came up, such as a `Pocket` at roulette or a `Throw` at craps."""
        self._reads.add("outcome")
        return self._outcome

    @property
    def shuffled(self) -> bool:
        """Whether the shoe is shuffled after this round. False with no shoe, or on given cards."""
        if self._game is None or self._game._spans != "shoes":
            return False
        self._reads.add("shuffled")
        if self._ends_span is None:
            raise InputError("result.shuffled needs a shoe, and this round was not dealt from one")
        return self._ends_span == 1  # a trace has it as a number

    @property
    def pool(self) -> dict[str, Amount]:
        """At a `Pool`, the credits that the whole table had on each runner, the player's too."""
        self._reads.add("amounts")
        if (game := self._game) is None or not game._pooled:
            raise InputError("result.pool needs a pool game; for others' bets, use view.others")
        pool = self._whole_pool()
        return by_wager(game, {w: to_credits(pool.get(w, 0), self._chip) for w in game.wagers})

    def _whole_pool(self) -> Bets:
        """With none given, the player was alone."""
        return self._pool or {bet.wager: bet.stake for bet in self._settled}

    @property
    def chip(self) -> Fraction:
        """The table's smallest amount."""
        return self._chip

    def with_bets(self, bets: Iterable[BetResult]) -> "Result":
        """The same round with other `BetResult`s, to show to a strategy that yours wraps."""
        chip = self._chip
        settled = [Settled(b.wager, b.stake // chip, b.net // chip, b.stays) for b in bets]
        net = sum(bet.net for bet in settled)
        result = Result(net, settled, self._outcome, chip, self._balance, self.log, self._game)
        result._reads, result._ends_span = self._reads, self._ends_span
        if self._game is not None and self._game._pooled:
            result._pool = self._whole_pool()
        return result

    def __eq__(self, other: object) -> bool:
        if isinstance(other, bool) or (isinstance(other, str) and not is_placeholder(other)):
            raise SpellingError(
                f"a Result never equals {other!r}; test result.won, result.lost or result.outcome"
            )
        return self is other or NotImplemented

    __hash__ = object.__hash__

    def __bool__(self) -> bool:
        raise TypeError(
            "a Result is neither true nor false; test result.won, result.lost or `is None`"
        )

    def __repr__(self) -> str:
        bets = ", ".join(f"{show(b.stake)} on {b.wager} nets {show(b.net)}" for b in self.bets)
        return f"<Result of {self.outcome}: {bets or 'no bet'}; balance={show(self.balance)}>"


def inputs_read(shown: View | Result) -> set[Input]:
    """What a strategy has looked at. A row of its lookup table depends on nothing else."""
    return shown._reads
