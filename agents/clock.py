"""Runs the agents' shared clock."""

import simpy


def run_until(env: simpy.Environment, done: simpy.Event) -> None:
    """Unlike a bare `run()`, this fails on a deadlock. An agent's error comes out as raised."""
    try:
        env.run(until=done)
    except Exception as copy:
        # SimPy raises a copy for each process that an error passes through.
        first: BaseException = copy
        while (cause := first.__cause__) and (type(cause), cause.args) == (type(first), first.args):
            first = cause
        raise first from first.__cause__
