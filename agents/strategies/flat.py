from agents.strategies.progression import Progression


class Flat(Progression):
    """The same stake every time."""

    def units(self) -> int:
        return 1
