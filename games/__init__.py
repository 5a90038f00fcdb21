"""The rules of the games: no randomness, no clock, no input or output."""

from games.baccarat import Baccarat
from games.blackjack.game import Blackjack
from games.cards.deck import Card
from games.cards.game import CardGame, Decide, Draw, Hand, RaisedPayoff
from games.cards.red_dog import RedDog
from games.cards.war import CasinoWar
from games.coin import Coin
from games.dice.craps import Craps
from games.dice.merry_seven import MerrySeven
from games.dice.threshold import DiceGame, Die
from games.dice.throws import Throw
from games.draws import Drum, Lottery
from games.game import Game, Outcome, Payoff
from games.paytable import Paytable
from games.pool import Pool
from games.roulette import AmericanRoulette, EuropeanRoulette, FrenchRoulette, Pocket, Wheel
from games.slots.design import Jackpot, Scatter, Wild
from games.slots.machine import SlotMachine
from games.slots.own_pay import Window
from games.targets import Crash, CryptoDice

__all__ = [
    "AmericanRoulette",
    "Baccarat",
    "Blackjack",
    "Card",
    "CardGame",
    "CasinoWar",
    "Coin",
    "Craps",
    "Crash",
    "CryptoDice",
    "Decide",
    "DiceGame",
    "Die",
    "Draw",
    "Drum",
    "EuropeanRoulette",
    "FrenchRoulette",
    "Game",
    "Hand",
    "Jackpot",
    "Lottery",
    "MerrySeven",
    "Outcome",
    "Payoff",
    "Paytable",
    "Pocket",
    "Pool",
    "RaisedPayoff",
    "RedDog",
    "Scatter",
    "SlotMachine",
    "Throw",
    "Wheel",
    "Wild",
    "Window",
]
