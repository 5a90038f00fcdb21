"""Which strategy a what-if plays, and what it is called.

A logged strategy's name always means that strategy, with the arguments that it had.
"""

from collections.abc import Collection

import attrs

from agents.events import Terms
from agents.strategies import BUILT_IN
from agents.strategy import Strategy
from games.errors import InputError, quote
from houseedge.inputs.setups import Setup
from houseedge.inputs.strategies import Recipe, StrategyLike, read_recipe, strategy_name
from houseedge.journal.header import Call, call_of, can_rebuild, in_words, recipe_of
from houseedge.logs.audited import AuditedLog


def kind_named(
    log: AuditedLog, strategy: StrategyLike | None, player: str, table: int
) -> str | None:
    """The kind of player whose strategy is meant, unless it is one in its own right."""
    if strategy is None:
        return player
    if isinstance(strategy, Strategy):
        return None
    if isinstance(strategy, str) and strategy in log.terms and log.terms[strategy].built_in:
        if log.terms[player].strategy != strategy:
            return strategy
    elif str(strategy).rstrip().endswith(")"):
        return None
    given = read_recipe(strategy, {})[0]
    kinds = [k for k in _namesakes(log, given.name) if k == player or table in log.tables_of[k]]
    kinds = [kind for kind in kinds if log.terms[kind].strategy == given.name]
    if given.kind not in BUILT_IN.values():
        kinds = [kind for kind in kinds if not log.terms[kind].built_in]
    if player in kinds:
        return player
    if any(log.terms[kind].arguments != log.terms[kinds[0]].arguments for kind in kinds):
        raise InputError(f"{' and '.join(kinds)} played {given.name}; name one as the player")
    return next(iter(kinds), None)


def logged_recipe(log: AuditedLog, kind: str, replaced: Collection[str]) -> Recipe:
    """A kind's strategy, with room for the arguments that are to be `replaced`."""
    terms = log.terms[kind]
    if kind in log.mixed_strategies:
        raise InputError(f"{kind} played several strategies; give one, with its arguments")
    if not terms.built_in:
        raise not_in_log(terms)
    return attrs.evolve(recipe_of(_call(terms), replaced), name=kind)


def not_in_log(terms: Terms) -> InputError:
    if terms.arguments is None:
        return InputError(
            f"the log is too old to hold the arguments of {quote(terms.strategy)}; give the "
            f"strategy with them, as in '{terms.strategy.partition('(')[0]}(on=17, stake=5)'"
        )
    return InputError(
        f"a log holds no code, so it cannot build its {in_words(_call(terms)):.200} again; "
        "give the strategy, with its arguments"
    )


def is_logged(strategy: Strategy, terms: Terms) -> bool:
    """Whether it is the logged strategy, as far as a log can tell."""
    call = call_of(strategy)
    return call == _call(terms) and can_rebuild(strategy, call) == terms.built_in


def renamed(setup: Setup, log: AuditedLog, meant: str | None) -> Setup:
    """Under a name of the log's only if it is that strategy. If not, its arguments are shown."""
    own = strategy_name(type(setup.strategy))
    known = [log.terms[k] for k in ([meant] if meant else _namesakes(log, setup.name))]
    if not known or (known[0].arguments is not None and is_logged(setup.strategy, known[0])):
        return setup
    name = in_words(call_of(setup.strategy), known[0].arguments if known[0].strategy == own else {})
    return attrs.evolve(setup, name=f"{name}, as given" if name in log.terms else name)


def _namesakes(log: AuditedLog, name: str) -> list[str]:
    """The kinds that go by a name, or that are known to have played a strategy of that name."""
    return [
        kind
        for kind, terms in log.terms.items()
        if name == kind or (name == terms.strategy and terms.arguments is not None)
    ]


def _call(terms: Terms) -> Call:
    return Call(terms.strategy, terms.arguments or {})
