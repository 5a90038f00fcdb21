"""Simulate games of chance: write a strategy once, and audit, sample or solve it.

Names load on first use, so that a command starts without NumPy, numba or matplotlib.
"""

import lazy_loader

from houseedge.shadowing import refuse_if_shadowed

refuse_if_shadowed()
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
