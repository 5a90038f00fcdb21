"""The built-in strategies, each written as a user would write it."""

from agents.strategies.bold_play import BoldPlay as BoldPlay
from agents.strategies.capped import Capped as Capped
from agents.strategies.card_counter import CardCounter as CardCounter
from agents.strategies.charted import Charted as Charted
from agents.strategies.combined import Combined as Combined
from agents.strategies.dalembert import DAlembert as DAlembert
from agents.strategies.fibonacci import Fibonacci as Fibonacci
from agents.strategies.fixed_fraction import FixedFraction as FixedFraction
from agents.strategies.flat import Flat as Flat
from agents.strategies.iron_cross import IronCross as IronCross
from agents.strategies.kelly import Kelly as Kelly
from agents.strategies.labouchere import Labouchere as Labouchere
from agents.strategies.martingale import Martingale as Martingale
from agents.strategies.one_three_two_six import OneThreeTwoSix as OneThreeTwoSix
from agents.strategies.oscars_grind import OscarsGrind as OscarsGrind
from agents.strategies.paroli import Paroli as Paroli
from agents.strategies.pass_with_odds import PassWithOdds as PassWithOdds
from agents.strategies.triggered import Triggered as Triggered
from agents.strategy import Strategy

BUILT_IN: dict[str, type[Strategy]] = {
    "flat": Flat,
    "martingale": Martingale,
    "dalembert": DAlembert,
    "fibonacci": Fibonacci,
    "labouchere": Labouchere,
    "paroli": Paroli,
    "1-3-2-6": OneThreeTwoSix,
    "oscars-grind": OscarsGrind,
    "fixed-fraction": FixedFraction,
    "kelly": Kelly,
    "bold": BoldPlay,
    "pass-with-odds": PassWithOdds,
    "iron-cross": IronCross,
    "counter": CardCounter,
    "charted": Charted,
    "capped": Capped,
    "triggered": Triggered,
    "combined": Combined,
}
