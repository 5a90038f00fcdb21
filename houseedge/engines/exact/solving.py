"""Chooses between the chain and pushing, and checks the answer against the strategy itself."""

from houseedge.engines.exact.account import Account
from houseedge.engines.exact.pushing import push
from houseedge.engines.exact.stepping import Stepper
from houseedge.engines.loop import Loop
from houseedge.engines.table.obstacles import Untabulable
from houseedge.setups import Setup

_SAMPLE_SESSIONS, _SAMPLE_ROUNDS = 10, 500


def solve(setup: Setup, budget: int) -> Account:
    stepper, account = Stepper(setup), None
    if setup.rules.rounds is None:
        from houseedge.engines.exact.chain import solve_chain

        account = solve_chain(stepper, budget)
        if account is None and not stepper.rows.reads_round:
            # The chain spent its rows without regard to how likely they were.
            stepper = Stepper(setup)
    account = account or push(stepper, budget)
    if not account.any_pruned:
        _check_sample(stepper, account)
    return account


def _check_sample(stepper: Stepper, account: Account) -> None:
    """A second guard against hidden state: sessions really played must be among the possible."""
    finished, loop = account.finished(), Loop(stepper.setup, seed=0)
    for number in range(min(_SAMPLE_SESSIONS, int(_SAMPLE_ROUNDS / max(account.rounds, 1)))):
        visit = loop.session(number)
        stepper.rows.table.watch.check()
        if not ((finished.nets == visit.net) & (finished.places == visit.ending)).any():
            raise Untabulable("played a session differently when it was replayed")
