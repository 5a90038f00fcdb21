"""Which strategy a what-if plays, and what it is called.

A logged strategy's name always means that strategy, with the arguments that it had.
"""

from collections.abc import Collection

import attrs

from agents.events import Terms
from agents.strategies import BUILT_IN
from agents.strategy import Strategy
from games.errors import InputError, quote
from houseedge.inputs.strategies import Recipe, StrategyLike, read_recipe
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
    kinds = [k for k in namesakes(log, given.name) if k == player or table in log.tables_of[k]]
    kinds = [kind for kind in kinds if log.terms[kind].strategy == given.name]
    if given.kind not in BUILT_IN.values():
        kinds = [kind for kind in kinds if not log.terms[kind].built_in]
    if player in kinds:
        return player
    if any(log.terms[kind].arguments != log.terms[kinds[0]].arguments for kind in kinds):
        raise InputError(f"{' and '.join(kinds)} played {given.name}; name one as the player")
    return next(iter(kinds), None)


def logged_recipe(
    log: AuditedLog, kind: str, replaced: Collection[str], terms: Terms | None = None
) -> Recipe:
    """That of a kind, or of one visit's `terms`, with room for arguments to be `replaced`."""
    if terms is None and log.varied[kind] & {"strategy", "arguments"}:
        raise InputError(f"{kind} played several strategies; give one, with its arguments")
    terms = terms or log.terms[kind]
    if not terms.built_in:
        raise not_in_log(terms)
    return attrs.evolve(recipe_of(_call(terms), replaced), name=kind)


def not_in_log(terms: Terms) -> InputError:
    if terms.arguments is None:
        return InputError(
            f"the log is too old to hold the arguments of {quote(terms.strategy)}; give the "
            "strategy again, with any arguments that it had"
        )
    return InputError(
        f"a log holds no code, so it cannot build its {in_words(_call(terms)):.200} again; "
        "give the strategy, with its arguments"
    )


def has_logged_call(strategy: Strategy, terms: Terms) -> bool:
    """Whether its name and its arguments are the logged ones. An old log cannot tell."""
    call = call_of(strategy)
    same = call == _call(terms) and can_rebuild(strategy, call) == terms.built_in
    return same and terms.arguments is not None


def other_name(strategy: Strategy, log: AuditedLog, terms: Terms) -> str:
    """For a namesake of a logged strategy. It shows the arguments that differ, if any do."""
    call = call_of(strategy)
    if has_logged_call(strategy, terms):
        return f"{call.strategy}, as given"
    name = in_words(call, terms.arguments if terms.strategy == call.strategy else {})
    return f"{name}, as given" if name in log.terms else name


def namesakes(log: AuditedLog, name: str) -> list[str]:
    """The kinds that go by a name, or that are known to have played a strategy of that name."""
    return [
        kind
        for kind, terms in log.terms.items()
        if name == kind or (name == terms.strategy and terms.arguments is not None)
    ]


def _call(terms: Terms) -> Call:
    return Call(terms.strategy, terms.arguments or {})
