"""The `table` engine: compiled kernels that play sessions from a strategy's lookup table.

Each kernel has an engine, which runs it and calls the strategy for what the table still lacks.

| Plays | Kernel | Engine | With |
|---|---|---|---|
| Plain rows | `kernel.py` | `engine.py` | `indexing.py` lays the rows out |
| The same, four rounds a step | `strides.py` | `engine.py` | `classes.py` draws the rolls |
| Traces | `interpreter.py` | `traced.py` | `program.py` joins the traces |
| A slot machine | `machines.py` | `machines.py` | `reels.py` spins and pays |
| Blackjack | `blackjack/kernel.py` | `blackjack/engine.py` | the rest of `blackjack/` |

The engines share `base.py`. The kernels share `sessions.py`, `hashing.py`, and `rolls.py`, which
deals baccarat from the tables in `baccarat.py`. `compiling.py` and `caching.py` set up numba.
"""
