"""Simulate games of chance: write a strategy once, and audit, sample or solve it.

Names load on first use, so that a command starts without NumPy, numba or matplotlib.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from houseedge.shadowing import refuse_if_shadowed

refuse_if_shadowed()

if TYPE_CHECKING:
    from agents.asking import StrategyError as StrategyError
    from agents.strategies.flat import Flat as Flat
    from agents.strategies.martingale import Martingale as Martingale
    from agents.strategies.progression import Progression as Progression
    from agents.strategy import Bet as Bet
    from agents.strategy import Leave as Leave
    from agents.strategy import Result as Result
    from agents.strategy import Strategy as Strategy
    from agents.strategy import TakeDown as TakeDown
    from agents.strategy import View as View
    from games.errors import HouseEdgeError as HouseEdgeError
    from games.errors import InputError as InputError
    from houseedge.comparison import Comparison as Comparison
    from houseedge.comparison import compare as compare
    from houseedge.sessions import Session as Session
    from houseedge.simulation import Run as Run
    from houseedge.simulation import simulate as simulate
    from houseedge.summary import Summary as Summary

_HOMES = {
    "Bet": "agents.strategy",
    "Comparison": "houseedge.comparison",
    "Flat": "agents.strategies.flat",
    "HouseEdgeError": "games.errors",
    "InputError": "games.errors",
    "Leave": "agents.strategy",
    "Martingale": "agents.strategies.martingale",
    "Progression": "agents.strategies.progression",
    "Result": "agents.strategy",
    "Run": "houseedge.simulation",
    "Session": "houseedge.sessions",
    "Strategy": "agents.strategy",
    "StrategyError": "agents.asking",
    "Summary": "houseedge.summary",
    "TakeDown": "agents.strategy",
    "View": "agents.strategy",
    "compare": "houseedge.comparison",
    "simulate": "houseedge.simulation",
}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'houseedge' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOMES[name]), name)
        return value


def __dir__() -> list[str]:
    return sorted(__all__)
