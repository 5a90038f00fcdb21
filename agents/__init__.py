"""The Player, the Bank, the Croupier and a floor's Host, each a SimPy process.

`houseedge.Casino` wires them together. They load on first use, so that strategies and table
rules can be had without SimPy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
