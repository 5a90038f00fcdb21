"""`compare`: several strategies on the same rolls."""

from collections.abc import Iterable, Mapping
from typing import Unpack

import attrs

from games.errors import InputError, quote, suggest
from houseedge.engines.running import run
from houseedge.loading import GameLike, load_game
from houseedge.options import FilePath, RunOptions, given
from houseedge.sessions import Session, replay_sessions
from houseedge.setups import read_setup
from houseedge.simulation import Run, runs_of
from houseedge.strategy_loading import StrategyLike


@attrs.frozen
class Comparison:
    """A run for each strategy, in the order given. `comparison[name]` picks one."""

    results: tuple[Run, ...]

    def __getitem__(self, name: str) -> Run:
        for result in self.results:
            if result.strategy == name:
                return result
        names = [result.strategy for result in self.results]
        raise InputError(f"no strategy was called {quote(name)}; {suggest(name, names)}")

    def replay(
        self, sessions: Iterable[int], log: FilePath | None = None, overwrite: bool = False
    ) -> dict[str, list[Session]]:
        """Have the agents play these sessions again, with every strategy at the same table."""
        first, setups = self.results[0], [result._setup for result in self.results]
        numbers = list(dict.fromkeys(first._number(session) for session in sessions))
        played = replay_sessions(setups, first.seed, numbers, log, overwrite)
        return {setup.name: [table[i] for table in played] for i, setup in enumerate(setups)}


def compare(
    game: GameLike, strategies: Mapping[str, StrategyLike], **options: Unpack[RunOptions]
) -> Comparison:
    """Play each strategy on the same rolls. The options are those of `simulate`."""
    checked = given(options, RunOptions)
    game = load_game(game, checked.pop("rule", None))
    setups = [
        attrs.evolve(read_setup(game, strategy, checked), name=name)
        for name, strategy in strategies.items()
    ]
    return Comparison(tuple(runs_of(setups, run(setups, checked))))
