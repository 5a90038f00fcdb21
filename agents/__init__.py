"""Who sits at the table: the Player, the Bank and the Croupier, each a SimPy process.

The public way to run them is `houseedge.simulate(..., engine="agents")`.
"""

from agents.bank import Bank
from agents.croupier import Croupier
from agents.player import Player

__all__ = ["Bank", "Croupier", "Player"]
