"""Between the agents' rules and a log's header, both ways."""

from collections.abc import Mapping
from fractions import Fraction

import msgspec

from agents.rules import Rules
from agents.strategy import Strategy
from games.counts import HI_LO, count_system
from games.description import describe
from games.game import Game
from houseedge.journal.schema import FORMAT, STREAM_NAME, Header, TableEntry, Terms
from houseedge.journal.strategies import call_of, can_rebuild

_RULES = [field.name for field in msgspec.structs.fields(Terms)[1:] if field.required]


def terms_of(strategy: Strategy, rules: Rules) -> Terms:
    call = call_of(strategy)
    return Terms(
        call.strategy,
        **{name: getattr(rules, name) for name in _RULES},
        count=None if rules.count == HI_LO else str(rules.count),
        arguments=call.arguments,
        built_in=can_rebuild(strategy, call),
    )


def rules_of(terms: Terms, chip: Fraction) -> Rules:
    count = count_system(terms.count or HI_LO)
    return Rules(chip=chip, count=count, **{name: getattr(terms, name) for name in _RULES})


def new_header(
    seed: int | None,
    chip: Fraction,
    bank: int | None,
    tables: Mapping[str, Game],
    players: Mapping[str, Terms],
    same_rolls: bool = False,
) -> Header:
    """With `same_rolls`, every seat of every table draws on the first table's stream."""
    stream = 0 if same_rolls and len(tables) > 1 else None
    entries = [
        TableEntry(
            name, describe(game, bank is not None), stream, game.own_rolls and not same_rolls
        )
        for name, game in tables.items()
    ]
    return Header(FORMAT, STREAM_NAME, seed, str(chip), bank, entries, dict(players))
