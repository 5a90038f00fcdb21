"""The random stream, as the log format defines it."""


def draw(key: int, counter: int) -> int:
    """SplitMix64."""
    z = (key + counter * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


def rolls_key(seed: int, session: int, stream: int) -> int:
    return draw(draw(draw(draw(seed, 1), 1), stream + 1), session + 1)


def seat_key(table_key: int, seat: int) -> int:
    """Where each seat has its own rolls. No round uses draw 0 of the table's key."""
    return draw(draw(table_key, 0), seat) if seat else table_key
