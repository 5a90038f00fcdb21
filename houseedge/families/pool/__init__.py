"""Pools, in which players bet against each other."""

from agents.rules import Rules
from agents.strategies import BoldPlay, Kelly, Triggered
from agents.strategy import Strategy
from games import Pool
from games.errors import InputError
from houseedge.family import Family
from houseedge.inputs.strategies import strategy_name
from houseedge.stats.caveats import Caveats

_FIXED_RULES = ("outcomes", "payoff", "next_state", "closed", "backs")


class PoolFamily(Family[Pool]):
    dialogue = "houseedge.families.pool.dialogue:PoolPerson"
    odds = "houseedge.families.pool.odds:PoolSheetWriter"

    def check_game(self) -> None:
        """Settlement and the audit go by the runners and the take, and would pass over the rest."""
        game, kind = self.game, type(self.game)
        changed = [name for name in _FIXED_RULES if getattr(kind, name) is not getattr(Pool, name)]
        for name in changed + ["own_rolls"] * game.own_rolls:
            raise InputError(
                f"the pool {kind.__name__} has its own {name}, but a pool's rules are its runners "
                "and its take; remove it, and pay any extra with bank.transfer"
            )

    def house_rules(self) -> dict[str, str]:
        weights = self.game.outcomes().items()
        return {"runners, with their weights": ", ".join(f"{o.name}: {n}" for o, n in weights)}

    def check_strategy(self, strategy: Strategy, rules: Rules) -> Caveats:
        name = strategy_name(type(strategy))
        if isinstance(strategy, Kelly | BoldPlay):
            raise InputError(
                f"{name} sizes its bets by the odds, which a pool has only once betting closes; "
                "use another strategy, or write one that goes by result.pool"
            )
        if isinstance(strategy, Triggered) and not callable(strategy.after):
            raise InputError(
                f"{name} cannot tell whether a bet that was not made would have won in a pool; "
                "give it a function of the outcome as after="
            )
        return ()


FAMILY = PoolFamily
