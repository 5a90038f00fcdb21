"""The Player, the Bank, the Croupier and a floor's Host, each a SimPy process.

The public ways to run them are `houseedge.simulate(..., engine="agents")` and
`houseedge.simulate_floor`.
"""

from agents.bank import Bank
from agents.croupier import Croupier
from agents.host import Host
from agents.player import Player

__all__ = ["Bank", "Croupier", "Host", "Player"]
