"""What differs between the headers of two logs, in users' words."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import attrs

from agents.events import AMOUNTS, Terms
from games.cards.counts import HI_LO
from games.errors import InputError
from games.money import show, to_credits
from houseedge.display.blocks import clipped, listed
from houseedge.journal.audit.books import Rulebook
from houseedge.journal.header import Call, in_words

_TERMS = {
    "bankroll": "Bankroll",
    "credit": "Credit",
    "rounds": "Rounds",
    "shoes": "Shoes",
    "shooters": "Shooters",
    "table_min": "Table minimum",
    "table_max": "Table maximum",
    "stop_win": "Stop-win",
    "stop_loss": "Stop-loss",
    "when_short": "When short",
    "when_capped": "When capped",
}
_Pair = tuple[str, object, object]


@attrs.frozen
class DifferingInput:
    """A setting that is not the same on the two sides of a `Diff`.

    Attributes:
        name: What it is called, such as `Stop-loss`.
        a: Its value in A, in words.
        b: Its value in B.
    """

    name: str
    a: str
    b: str


def check_games(a: Rulebook, b: Rulebook) -> None:
    """Two games can be compared if they share a name or their outcomes, as two wheels may."""
    if a.games and b.games and not _game_keys(a) & _game_keys(b):
        raise InputError(
            f"the logs are of different games, {_games(a)} and {_games(b)}, so their rounds "
            "cannot be compared; use replay to see each one's figures"
        )


def _game_keys(rules: Rulebook) -> set[object]:
    outcomes = (frozenset(states[0].names) - {""} for states in rules.states if states)
    return {*(game.name for game in rules.games), *filter(None, outcomes)}


def _games(rules: Rulebook) -> str:
    return clipped(listed(list(dict.fromkeys(game.name for game in rules.games))))


def differing_inputs(
    a: Rulebook, b: Rulebook, kinds: Sequence[tuple[str | None, str | None]]
) -> tuple[DifferingInput, ...]:
    """`kinds` pairs the kinds of player. None stands for one that a log lacks."""
    pairs = [*_of_the_run(a, b), *_of_the_games(a, b), *_of_the_clocks(a, b)]
    for ours, theirs in kinds:
        if ours is None or theirs is None:
            pairs.append(("Player", ours, theirs))
        elif ours in a.header.players and theirs in b.header.players:
            whose = f" of {ours}" * (len(kinds) > 1)
            terms = _of_a_player(a, a.header.players[ours], b, b.header.players[theirs])
            pairs += [(name + whose, x, y) for name, x, y in terms]
    found = (DifferingInput(clipped(n), _worded(x), _worded(y)) for n, x, y in pairs if x != y)
    return tuple(dict.fromkeys(found))


def _worded(value: object) -> str:
    return "none" if value is None else clipped(value)


def _credits(chips: int | None, rules: Rulebook) -> str:
    return "unlimited" if chips is None else show(to_credits(chips, rules.chip))


def _each(words: str, a: Mapping[str, Any], b: Mapping[str, Any]) -> Iterator[_Pair]:
    return ((f"{words} {name}", a.get(name), b.get(name)) for name in {**a, **b})


def _of_the_run(a: Rulebook, b: Rulebook) -> Iterator[_Pair]:
    yield "Seed", a.header.seed, b.header.seed
    yield "Chip", show(a.chip), show(b.chip)
    yield "Bank", _credits(a.header.bank, a), _credits(b.header.bank, b)
    if a.header.model and b.header.model:
        yield "Model", a.header.model.name, b.header.model.name
        yield from _each("Parameter", a.header.model.param, b.header.model.param)
    if a.header.floor and b.header.floor:
        for part, ours in a.header.floor.items():
            yield from _each(f"{part},", ours, b.header.floor.get(part, ours))


def _of_the_games(a: Rulebook, b: Rulebook) -> Iterator[_Pair]:
    yield "Game", _games(a), _games(b)
    ours, theirs = ({table.name: table.game for table in r.header.tables} for r in (a, b))
    if len(set(a.streams)) > 1 or len(set(b.streams)) > 1:
        only = [[name for name in x if name not in y] for x, y in ((ours, theirs), (theirs, ours))]
        yield "Tables of its own", listed(only[0]) or None, listed(only[1]) or None
    games = [(ours[name], theirs[name]) for name in ours if name in theirs]
    for x, y in games or zip(ours.values(), theirs.values(), strict=False):
        if x["name"] == y["name"]:
            yield from _each("Rule", x["settings"], y["settings"])
            if x["settings"] == y["settings"] and x != y:
                yield f"Rules of {x['name']}", "one set", "another"


def _of_the_clocks(a: Rulebook, b: Rulebook) -> Iterator[_Pair]:
    def seconds(*milliseconds: int | None) -> str:
        return " + ".join("never" if n is None else show(Fraction(n, 1000)) for n in milliseconds)

    others = {table.name: table for table in b.header.tables}
    for ours in a.header.tables:
        if ours.pace and (theirs := others.get(ours.name)) and theirs.pace:
            yield "Seconds to bet, settle and pay each", seconds(*ours.pace), seconds(*theirs.pace)
            yield "Closing time, in seconds", seconds(ours.closes), seconds(theirs.closes)


def _of_a_player(a: Rulebook, ours: Terms, b: Rulebook, theirs: Terms) -> Iterator[_Pair]:
    if ours.arguments is None or theirs.arguments is None:  # before format 3
        yield "Strategy", ours.strategy.partition("(")[0], theirs.strategy.partition("(")[0]
    elif ours.strategy != theirs.strategy:
        yield "Strategy", ours.strategy, theirs.strategy
    elif ours.arguments != theirs.arguments:
        calls = Call(ours.strategy, ours.arguments), Call(theirs.strategy, theirs.arguments)
        yield "Strategy", in_words(calls[0], theirs.arguments), in_words(calls[1], ours.arguments)
    yield "Count", ours.count or str(HI_LO), theirs.count or str(HI_LO)
    for field, name in _TERMS.items():
        x, y = getattr(ours, field), getattr(theirs, field)
        yield (name, _credits(x, a), _credits(y, b)) if field in AMOUNTS else (name, x, y)
