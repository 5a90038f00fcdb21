"""Single sessions of a run, played again by the agents."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import accumulate
from typing import cast

import attrs

from agents import events
from agents.visit import Visit
from games.money import Amount, to_credits
from houseedge.casino.memory import Memory, RememberingPlayer
from houseedge.casino.one_table import one_table, play_out, play_table, table_header
from houseedge.inputs.options import Work
from houseedge.inputs.setups import Setup
from houseedge.journal.outputs import outputs_of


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
