"""Simulate games of chance: write a strategy once, and audit, sample or solve it.

Names load on first use, so that a command starts without NumPy, numba or matplotlib.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from houseedge.shadowing import refuse_if_shadowed

refuse_if_shadowed()

if TYPE_CHECKING:
    from agents.asking import StrategyError as StrategyError
    from agents.strategies import BoldPlay as BoldPlay
    from agents.strategies import Capped as Capped
    from agents.strategies import Combined as Combined
    from agents.strategies import DAlembert as DAlembert
    from agents.strategies import Fibonacci as Fibonacci
    from agents.strategies import FixedFraction as FixedFraction
    from agents.strategies import Kelly as Kelly
    from agents.strategies import Labouchere as Labouchere
    from agents.strategies import OneThreeTwoSix as OneThreeTwoSix
    from agents.strategies import OscarsGrind as OscarsGrind
    from agents.strategies import Paroli as Paroli
    from agents.strategies import Triggered as Triggered
    from agents.strategies.flat import Flat as Flat
    from agents.strategies.iron_cross import IronCross as IronCross
    from agents.strategies.martingale import Martingale as Martingale
    from agents.strategies.pass_with_odds import PassWithOdds as PassWithOdds
    from agents.strategies.progression import Progression as Progression
    from agents.strategy import Bet as Bet
    from agents.strategy import Leave as Leave
    from agents.strategy import Result as Result
    from agents.strategy import Strategy as Strategy
    from agents.strategy import TakeDown as TakeDown
    from agents.strategy import View as View
    from games.errors import HouseEdgeError as HouseEdgeError
    from games.errors import InputError as InputError
    from houseedge.backtesting import Backtest as Backtest
    from houseedge.backtesting import backtest as backtest
    from houseedge.comparison import Comparison as Comparison
    from houseedge.comparison import compare as compare
    from houseedge.differences import Difference as Difference
    from houseedge.exact_answers import Exact as Exact
    from houseedge.exact_answers import exact as exact
    from houseedge.floor.study import FloorRun as FloorRun
    from houseedge.floor.study import simulate_floor as simulate_floor
    from houseedge.history.fairness import Fairness as Fairness
    from houseedge.history.fairness import fairness as fairness
    from houseedge.loading import load_game as load_game
    from houseedge.odds_sheet import OddsSheet as OddsSheet
    from houseedge.odds_sheet import odds as odds
    from houseedge.querying import Answer as Answer
    from houseedge.querying import query as query
    from houseedge.replaying import Replay as Replay
    from houseedge.replaying import replay as replay
    from houseedge.report.page import write_report as write_report
    from houseedge.sessions import Session as Session
    from houseedge.simulation import Run as Run
    from houseedge.simulation import simulate as simulate
    from houseedge.summary import Summary as Summary
    from houseedge.sweeps import Sweep as Sweep
    from houseedge.sweeps import sweep as sweep

_HOMES = {
    "Answer": "houseedge.querying",
    "Backtest": "houseedge.backtesting",
    "Bet": "agents.strategy",
    "BoldPlay": "agents.strategies",
    "Capped": "agents.strategies",
    "Combined": "agents.strategies",
    "Comparison": "houseedge.comparison",
    "DAlembert": "agents.strategies",
    "Difference": "houseedge.differences",
    "Exact": "houseedge.exact_answers",
    "Fairness": "houseedge.history.fairness",
    "Fibonacci": "agents.strategies",
    "FixedFraction": "agents.strategies",
    "Flat": "agents.strategies.flat",
    "FloorRun": "houseedge.floor.study",
    "HouseEdgeError": "games.errors",
    "InputError": "games.errors",
    "IronCross": "agents.strategies.iron_cross",
    "Kelly": "agents.strategies",
    "Labouchere": "agents.strategies",
    "Leave": "agents.strategy",
    "Martingale": "agents.strategies.martingale",
    "OddsSheet": "houseedge.odds_sheet",
    "OneThreeTwoSix": "agents.strategies",
    "OscarsGrind": "agents.strategies",
    "Paroli": "agents.strategies",
    "PassWithOdds": "agents.strategies.pass_with_odds",
    "Progression": "agents.strategies.progression",
    "Replay": "houseedge.replaying",
    "Result": "agents.strategy",
    "Run": "houseedge.simulation",
    "Session": "houseedge.sessions",
    "Strategy": "agents.strategy",
    "StrategyError": "agents.asking",
    "Summary": "houseedge.summary",
    "Sweep": "houseedge.sweeps",
    "TakeDown": "agents.strategy",
    "Triggered": "agents.strategies",
    "View": "agents.strategy",
    "backtest": "houseedge.backtesting",
    "compare": "houseedge.comparison",
    "exact": "houseedge.exact_answers",
    "fairness": "houseedge.history.fairness",
    "load_game": "houseedge.loading",
    "odds": "houseedge.odds_sheet",
    "query": "houseedge.querying",
    "replay": "houseedge.replaying",
    "simulate": "houseedge.simulation",
    "simulate_floor": "houseedge.floor.study",
    "sweep": "houseedge.sweeps",
    "write_report": "houseedge.report.page",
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
