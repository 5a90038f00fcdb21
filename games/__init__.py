"""The rules of the games: no randomness, no clock, no input or output."""

from games.baccarat import Baccarat
from games.blackjack.game import Blackjack
from games.card_game import CardGame, Decide, Draw, Hand, RaisedPayoff
from games.cards import Card
from games.coin import Coin
from games.craps import Craps
from games.dice import DiceGame, Die
from games.draws import Drum, Lottery
from games.french_roulette import FrenchRoulette
from games.game import Game, Outcome, Payoff
from games.merry_seven import MerrySeven
from games.paytable import Paytable
from games.roulette import AmericanRoulette, EuropeanRoulette, Pocket, Wheel
from games.slots.design import Scatter
from games.slots.machine import SlotMachine
from games.throws import Throw

__all__ = [
    "AmericanRoulette",
    "Baccarat",
    "Blackjack",
    "Card",
    "CardGame",
    "Coin",
    "Craps",
    "Decide",
    "DiceGame",
    "Die",
    "Draw",
    "Drum",
    "EuropeanRoulette",
    "FrenchRoulette",
    "Game",
    "Hand",
    "Lottery",
    "MerrySeven",
    "Outcome",
    "Payoff",
    "Paytable",
    "Pocket",
    "RaisedPayoff",
    "Scatter",
    "SlotMachine",
    "Throw",
    "Wheel",
]
