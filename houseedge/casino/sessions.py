"""Single sessions of a run, played again by the agents, with the strategy's memory."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import accumulate
from typing import Any, cast

import attrs

from agents import events
from agents.copying import copy_strategy
from agents.player import Player
from agents.strategy import Result, Strategy
from agents.visit import Visit
from games.money import Amount, show, to_credits
from houseedge.casino.attributes import values_of
from houseedge.casino.one_table import one_table, play_out, play_table, table_header
from houseedge.inputs.options import Work
from houseedge.inputs.setups import Setup
from houseedge.journal.outputs import outputs_of

Memory = dict[str, Any]
"""Attributes by name. Those of a wrapped strategy go by its class, as in `Martingale.multiple`."""


def _memory_of(strategy: Strategy) -> Memory:
    return values_of(copy_strategy(strategy))


def memory_changes(before: Memory, after: Memory) -> Memory:
    return {
        name: now
        for name, now in after.items()
        if name not in before or value_in_words(now) != value_in_words(before[name])
    }


def value_in_words(value: object) -> str:
    """As `repr`, but a plain object shows its attributes, and not its address."""
    if type(value).__repr__ is object.__repr__ and hasattr(value, "__dict__"):
        return f"{type(value).__name__}({vars(value)})"
    return show(value) if isinstance(value, Fraction) else repr(value)


class RememberingPlayer(Player):
    """Keeps the strategy's memory after each round."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self._memories = [_memory_of(self.strategy)]

    def notice(self, result: Result) -> None:
        super().notice(result)
        self._memories.append(_memory_of(self.strategy))

    def memory(self) -> tuple[Memory, ...]:
        """At the start, and after each round. It stands still while the last bets play out."""
        return (*self._memories, *self._memories[-1:] * (self.rounds + 1 - len(self._memories)))


class MemoryLoggingPlayer(RememberingPlayer):
    """Also writes a note of what has changed."""

    def notice(self, result: Result) -> None:
        super().notice(result)
        if changed := memory_changes(*self._memories[-2:]):
            self.log.debug("memory", **{name: value_in_words(now) for name, now in changed.items()})
        del self._memories[:-1]


@attrs.frozen
class Session:
    """One player's visit, in exact credits. Two are equal if all but their `balances` are.

    Attributes:
        number: The session's number, from 0.
        net: The final balance less the bankroll.
        final_balance: The balance at the end.
        staked: All stakes placed, less any taken down.
        rounds: How many rounds it lasted.
        drawdown: The deepest fall from a peak.
        ending: Why it ended, such as `rounds` or `ruin`.
        balances: For a replayed session, the bankroll and then the balance after each round, with
            standing bets counted at their stake.
        memory: For a replayed session, the strategy's attributes beside each of the `balances`.
    """

    number: int
    net: Amount
    final_balance: Amount
    staked: Amount
    rounds: int
    drawdown: Amount
    ending: str
    balances: tuple[Amount, ...] = attrs.field(default=(), eq=False, repr=False)
    _memory: Callable[[], Sequence[Memory]] = attrs.field(default=tuple, eq=False, repr=False)

    @cached_property
    def memory(self) -> Sequence[Memory]:
        return self._memory()


def session_of(
    number: int, visit: Visit, bankroll: int, chip: Fraction, path: Iterable[int] = ()
) -> Session:
    """From a visit, and a path of balances, in chips."""
    return Session(
        number,
        to_credits(visit.net, chip),
        to_credits(bankroll + visit.net, chip),
        to_credits(visit.staked, chip),
        visit.rounds,
        to_credits(visit.drawdown, chip),
        visit.ending.label,
        tuple(to_credits(balance, chip) for balance in path),
    )


class BalanceRecorder:
    """A recorder that notes each player's net win in each round."""

    def __init__(self, also: events.Recorder | None = None) -> None:
        self._also = also
        self._wins: dict[tuple[str, int], int] = defaultdict(int)

    def __call__(self, event: events.Event) -> None:
        if type(event) is events.Settlement:
            self._wins[event.player, event.round] += event.net
        if self._also:
            self._also(event)

    def session(self, number: int, setup: Setup, visit: Visit) -> Session:
        """For a player who sat down before the table's first round."""
        wins = (self._wins.get((setup.name, n + 1), 0) for n in range(visit.rounds))
        bankroll, chip = setup.rules.bankroll, setup.rules.chip
        return session_of(number, visit, bankroll, chip, accumulate(wins, initial=bankroll))


def replay_sessions(
    setups: Sequence[Setup], numbers: Iterable[int], work: Work
) -> list[list[Session]]:
    """For each number, the session of each setup, all played at one table."""
    with outputs_of(work, partial(table_header, setups, work.seed)) as outputs:
        sessions = []
        for number in numbers:
            paths = BalanceRecorder(outputs.record)
            visits = zip(setups, play_table(setups, work.seed, number, paths), strict=True)
            sessions.append(
                [
                    attrs.evolve(
                        paths.session(number, setup, visit),
                        memory=partial(_memory, setup, work.seed, number),
                    )
                    for setup, visit in visits
                ]
            )
        return sessions


def _memory(setup: Setup, seed: int, number: int) -> Sequence[Memory]:
    """It takes a copy of every attribute in every round, so it is played only when asked for."""
    casino = one_table([setup], seed, number, player=RememberingPlayer)
    play_out(casino)
    return cast(RememberingPlayer, casino.players[setup.name]).memory()
