"""Between the agents' rules and a log's header, both ways."""

from collections.abc import Mapping
from fractions import Fraction

from agents.rules import Rules
from games.description import describe
from games.game import Game
from houseedge.journal.schema import STREAM_NAME, Header, TableEntry, Terms

_RULES = [name for name in Terms.__struct_fields__ if name != "strategy"]


def terms_of(strategy: str, rules: Rules) -> Terms:
    return Terms(strategy, **{name: getattr(rules, name) for name in _RULES})


def rules_of(terms: Terms, chip: Fraction) -> Rules:
    return Rules(chip=chip, **{name: getattr(terms, name) for name in _RULES})


def new_header(
    seed: int | None,
    chip: Fraction,
    bank: int | None,
    tables: Mapping[str, Game],
    players: Mapping[str, Terms],
) -> Header:
    entries = [TableEntry(name, describe(game)) for name, game in tables.items()]
    return Header(1 if players else 2, STREAM_NAME, seed, str(chip), bank, entries, dict(players))
