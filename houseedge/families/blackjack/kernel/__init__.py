"""The `table` engine at blackjack: a compiled walk through the rules and a strategy's answers.

| File | Holds |
|---|---|
| `rules.py` | The game's rules and the count, as lookup tables |
| `layout.py` | How a strategy's answers, and a session in mid-play, lie in arrays |
| `questions.py` | Asks the strategy when first needed, and keeps what it says |
| `walk.py` | The compiled walk through sessions |
| `rounds.py` | Any round; and the usual kind, more quickly |
| `lookups.py` | The shuffle, and how the tables are read |
| `engine.py` | Runs the kernel on many threads |
| `dealer.py` | The same rounds, for a traced strategy |
"""
