"""Several strategies under one set of options."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import cast

import attrs

from agents.strategy import Strategy
from games.errors import InputError
from houseedge.inputs.games import GameLike, load_game
from houseedge.inputs.options import RunOptions
from houseedge.inputs.setups import Setup, read_setup
from houseedge.inputs.strategies import Recipe, StrategyLike, keyword, read_recipe

Strategies = Mapping[str, StrategyLike] | Iterable[StrategyLike] | StrategyLike


@attrs.frozen
class Lineup:
    """`ignored` pairs a strategy's name with an option that was given, and that it cannot take."""

    setups: list[Setup]
    ignored: list[tuple[str, str]]


def read_lineup(
    game: GameLike, strategies: Mapping[str | int, StrategyLike], options: RunOptions
) -> Lineup:
    """`on`, `stake` and each `param` go to those of the `entries` that take them."""
    game = load_game(game, options.get("rule"))
    shared = {keyword(key): value for key, value in (options.get("param") or {}).items()}
    shared |= {k: v for k in ("on", "stake") if (v := options.get(k)) is not None}
    read = [read_recipe(strategy, shared) for strategy in strategies.values()]
    names = _names(strategies, [recipe for recipe, _ in read])
    untaken = [key for key in shared if all(key in rest and not r.takes(key) for r, rest in read)]
    lineup = Lineup([], [])
    for name, (recipe, rest) in zip(names, read, strict=True):
        # What cannot be passed over is left in, for the strategy to refuse in its own words.
        strict = isinstance(recipe.kind, Strategy)
        own = {k: v for k, v in rest.items() if recipe.takes(k) or strict or k in untaken}
        missed = (key for key in ("on", "stake") if key in rest and key not in own)
        lineup.ignored.extend((name, key) for key in missed if not recipe.fixes(key))
        passed = {key: own.pop(key, None) for key in ("on", "stake")} | {"param": own, "rule": None}
        setup = read_setup(
            game, recipe, cast(RunOptions, {**options, **passed}), options.get("bank")
        )
        lineup.setups.append(attrs.evolve(setup, name=name))
    return lineup


def entries(strategies: Strategies) -> dict[str | int, StrategyLike]:
    """The strategies by their names, or by number where the user gave them none."""
    found: dict[str | int, StrategyLike]
    if isinstance(strategies, Mapping):
        found = {str(name): strategy for name, strategy in strategies.items()}
        if len(found) < len(strategies):
            raise InputError("two strategies have the same name; rename one")
    elif isinstance(strategies, Iterable) and not isinstance(strategies, str | Strategy):
        found = dict(enumerate(strategies))
    else:
        found = {0: strategies}
    if not found:
        raise InputError("there is nothing to compare; give strategies, as in ['flat', 'paroli']")
    return found


def _names(keys: Iterable[str | int], recipes: list[Recipe]) -> list[str]:
    names = [k if isinstance(k, str) else r.name for k, r in zip(keys, recipes, strict=True)]
    totals, seen = Counter(names), Counter[str]()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if totals[name] == 1 else f"{name} #{seen[name]}")
    return numbered
