"""Several strategies under one set of options."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from agents.strategy import Strategy
from games.errors import InputError
from houseedge.loading import GameLike, load_game
from houseedge.setups import Setup, read_setup
from houseedge.strategy_loading import Recipe, StrategyLike, keyword, read_recipe

Strategies = Mapping[str, StrategyLike] | Iterable[StrategyLike] | StrategyLike


def read_lineup(
    game: GameLike, strategies: Mapping[str | int, StrategyLike], options: Mapping[str, Any]
) -> tuple[list[Setup], list[str]]:
    """A setup for each of the `entries`, and warnings.

    `on`, `stake` and each `param` go to the strategies that take them.
    """
    game = load_game(game, options.get("rule"))
    shared = {keyword(key): value for key, value in (options.get("param") or {}).items()}
    shared |= {key: options[key] for key in ("on", "stake") if options.get(key) is not None}
    read = [read_recipe(strategy, shared) for strategy in strategies.values()]
    names = _names(strategies, [recipe for recipe, _ in read])
    untaken = [key for key in shared if all(key in rest and not r.takes(key) for r, rest in read)]
    setups, warnings = [], []
    for name, (recipe, rest) in zip(names, read, strict=True):
        # What cannot be passed over is left in, for the strategy to refuse in its own words.
        strict = isinstance(recipe.kind, Strategy)
        own = {k: v for k, v in rest.items() if recipe.takes(k) or strict or k in untaken}
        warnings += [
            f"{name} takes no {key!r}, so it plays without that option"
            for key in ("on", "stake")
            if key in rest and key not in own and not recipe.fixes(key)
        ]
        passed = {key: own.pop(key, None) for key in ("on", "stake")} | {"param": own, "rule": None}
        setups.append(attrs.evolve(read_setup(game, recipe, {**options, **passed}), name=name))
    return setups, warnings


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
