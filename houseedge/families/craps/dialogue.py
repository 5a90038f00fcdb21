"""Craps at the console."""

from games.game import State
from houseedge.play.table import TablePerson


class CrapsPerson(TablePerson):
    def say_state(self, state: State) -> None:
        self.console.say(f"The point is {state}." if state else "Come-out roll.")
