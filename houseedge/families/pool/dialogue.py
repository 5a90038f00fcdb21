"""A pool at the console."""

from houseedge.play.table import TablePerson


class PoolPerson(TablePerson):
    def greet(self) -> None:
        super().greet()
        self.console.say("You are alone in the pool, so at best you get your own stakes back.")
