"""Sessions on rolls that a test chooses, and checks that many tests share."""

import math
from unittest import mock

from houseedge.casino.one_table import play_table
from houseedge.inputs.setups import read_setup
from houseedge.inputs.strategies import read_recipe


def scripted(game, strategy, rolls, **options):
    """Have the agents play these outcomes, by name. Returns the visit and its events, in chips."""
    setup = read_setup(game, strategy, {"rounds": len(rolls), **options}, options.get("bank"))

    state, outcomes, events = setup.game.start, [], []
    for name in map(str, rolls):
        outcomes.append(next(o for o in setup.game.outcomes(state) if o.name == name))
        state = setup.game.next_state(state, outcomes[-1])
    [visit] = play_table([setup], 0, 0, events.append, rolls=outcomes)
    return visit, events


def already_tried():
    """Skips the trial before a run, for a strategy whose class passes it in another run.

    The trial is the same for every engine, seed and number of workers, and takes far longer than
    a small run.
    """
    return mock.patch("houseedge.engines.checks.try_out")


def imbalance(casino):
    """Zero, unless chips were made or lost."""
    return casino.bank.net + sum(player.net for player in casino.players.values())


def of_kind(events, kind):
    return [event for event in events if type(event) is kind]


def assert_share(observed, expected, sessions):
    """Within four standard errors, and one session."""
    error = math.sqrt(expected * (1 - expected) / sessions)
    assert abs(observed - expected) <= 4 * error + 1 / sessions


def assert_refused(done, *words):
    """A command ended with status 2 and one line on standard error that holds these words."""
    assert done.returncode == 2, done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr
    for word in words:
        assert word in done.stderr


def load_strategy(strategy, arguments):
    recipe, rest = read_recipe(strategy, arguments)
    return recipe.build(rest)
