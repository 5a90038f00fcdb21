"""Roulette at the console."""

from houseedge.play.table import TablePerson


class RoulettePerson(TablePerson):
    def example(self) -> str:
        return "10 red, 5 odd, 2 17"
