"""The `table` engine: compiled kernels that play sessions from a strategy's lookup table.

Each kernel has an engine, which runs it and calls the strategy for what the table still lacks.
A family of games may bring a kernel of its own.

| Plays | Kernel | Engine | With |
|---|---|---|---|
| Plain rows | `kernel.py` | `engine.py` | `indexing.py` lays the rows out |
| The same, four rounds a step | `strides.py` | `engine.py` | `indexing.py` likewise |
| Traces | `interpreter.py` | `traced.py` | `program.py` joins the traces |

`operations.py` says what each operation of a trace means, in the terms of `machine.py`. The
interpreter is made from it, and so is the code that `native.py` makes for `hot_traces.py`.

All engines share `base.py`, and all kernels `sessions.py`. `compiling.py`, `parts.py`,
`part_library.py` and `caching.py` set up numba.
"""
