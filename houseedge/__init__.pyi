# The one list of what `houseedge` exports. lazy_loader reads it, and so do type checkers.
from .analysis.advice import advise as advise
from .analysis.compare.comparison import Comparison as Comparison, compare as compare
from .analysis.compare.sweeps import Sweep as Sweep, sweep as sweep
from .analysis.models.runs import (
    CasinoRun as CasinoRun,
    CasinoSummary as CasinoSummary,
    simulate_casino as simulate_casino,
)
from .analysis.models.series import MeanSeries as MeanSeries
from .analysis.models.sweeps import CasinoSweep as CasinoSweep, sweep_casino as sweep_casino
from .analysis.odds.sheet import OddsSheet as OddsSheet, odds as odds
from .analysis.simulate.exact import Exact as Exact, exact as exact
from .analysis.simulate.runs import Run as Run, simulate as simulate
from .analysis.solve.solution import Solution as Solution, solve as solve
from .casino.casino import Casino as Casino
from .casino.clock import ModelError as ModelError
from .casino.sessions import Session as Session
from .casino.table import Table as Table
from .families.blackjack.advice import (
    Advice as Advice,
    StrategyChart as StrategyChart,
)
from .families.blackjack.count_runs import CountRun as CountRun
from .families.blackjack.counting import count as count
from .families.blackjack.indexing import IndexSet as IndexSet, indices as indices
from .families.poker.advice import PokerAdvice as PokerAdvice
from .families.roulette.call_bets import (
    neighbours as neighbours,
    orphelins as orphelins,
    tiers as tiers,
    voisins as voisins,
)
from .floor.advice import (
    Schedule as Schedule,
    TableCount as TableCount,
    best_schedule as best_schedule,
    fewest_tables as fewest_tables,
)
from .floor.results import FloorRun as FloorRun
from .floor.running import simulate_floor as simulate_floor
from .history.backtesting import Backtest as Backtest, backtest as backtest
from .history.fairness import Fairness as Fairness, fairness as fairness
from .history.rehearsal import Rehearsal as Rehearsal, rehearse as rehearse
from .inputs.games import load_game as load_game
from .logs.diff_result import Diff as Diff
from .logs.diffing import diff as diff
from .logs.querying import Answer as Answer, query as query
from .logs.replaying import Replay as Replay, replay as replay
from .logs.what_if import PairedRows as PairedRows, WhatIf as WhatIf
from .reexports import (
    Bank as Bank,
    Bet as Bet,
    BoldPlay as BoldPlay,
    Capped as Capped,
    CardCounter as CardCounter,
    Charted as Charted,
    Combined as Combined,
    Croupier as Croupier,
    DAlembert as DAlembert,
    Fibonacci as Fibonacci,
    FixedFraction as FixedFraction,
    Flat as Flat,
    HouseEdgeError as HouseEdgeError,
    InputError as InputError,
    IronCross as IronCross,
    Kelly as Kelly,
    Labouchere as Labouchere,
    Leave as Leave,
    Martingale as Martingale,
    OneThreeTwoSix as OneThreeTwoSix,
    OscarsGrind as OscarsGrind,
    Paroli as Paroli,
    PassWithOdds as PassWithOdds,
    Player as Player,
    Progression as Progression,
    Result as Result,
    Road as Road,
    Strategy as Strategy,
    StrategyError as StrategyError,
    TakeDown as TakeDown,
    Triggered as Triggered,
    View as View,
)
from .report.page import write_report as write_report
from .stats.differences import Difference as Difference
from .stats.sampled import SampledSummary as SampledSummary
from .stats.summary import Summary as Summary
