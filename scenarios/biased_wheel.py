"""A worn wheel favours one pocket. Who finds it first: a player who watches, or the pit boss?

python -m scenarios.biased_wheel --help
"""

import math
from collections import Counter
from collections.abc import Generator
from functools import partial
from typing import Annotated, Any, Unpack

from houseedge import (
    Bet,
    Casino,
    Croupier,
    InputError,
    Result,
    Strategy,
    View,
    simulate_casino,
    studies as study,
)

FAIR, FEWEST_SPINS = 1 / 37, 200


def favourite(counts: Counter[str], errors: float) -> str | None:
    """The commonest pocket, if it is so many standard errors commoner than it should be."""
    if (spins := counts.total()) < FEWEST_SPINS:
        return None
    [(pocket, count)] = counts.most_common(1)
    return pocket if count - spins * FAIR > errors * math.sqrt(spins * FAIR * (1 - FAIR)) else None


class Clocker(Strategy):
    """Watches, and bets only while one pocket stands out."""

    def __init__(self, errors: float) -> None:
        self.errors, self.counts = errors, Counter[str]()

    def bet(self, view: View) -> Bet | None:
        pocket = favourite(self.counts, self.errors)
        return None if pocket is None else Bet(pocket, 10)

    def update(self, result: Result) -> None:
        self.counts[str(result.outcome)] += 1


def shift(wear: float, player_needs: float, boss_needs: float, casino: Casino) -> None:
    worn, counts = casino.rng.randrange(37), Counter[str]()

    class WornWheel(Croupier):
        def roll(self) -> Any:
            pocket = worn if casino.rng.random() < wear else super().roll()
            counts[str(pocket)] += 1
            return pocket

    def pit_boss() -> Generator[Any, Any, None]:
        while (pocket := favourite(counts, boss_needs)) is None:
            yield casino.wait(hours=1)
        casino.log.warning("closing the table", pocket=pocket)
        casino.measures.update(closed=1, boss_first=not clocker.staked)
        table.close()

    def count_the_race(event: Any) -> None:
        if event.event == "bet" and event.wager == casino.tables[0].game.wager(worn):
            casino.measures["player_first"] = 1

    table = casino.open_table(croupier=WornWheel, betting_seconds=15, settling_seconds=15)
    clocker = table.seat(Clocker(player_needs), name="clocker", bankroll=2000, rounds="unlimited")
    casino.measures.update(player_first=0, boss_first=0, closed=0)
    casino.subscribe(count_the_race)
    casino.env.process(pit_boss())


def main(
    wear: Annotated[float, study.option("SHARE", "How worn the wheel is.")] = 0.02,
    player_needs: Annotated[float, study.option("N", "The proof to bet.")] = 3.5,
    boss_needs: Annotated[float, study.option("N", "The proof to close.")] = 4.5,
    hours: Annotated[float, study.flag("The length of a shift.")] = 12,
    sessions: int = 100,
    json: bool = False,
    **options: Unpack[study.WorkOptions],
) -> None:
    """In a share of the spins (--wear) the ball falls in the worn pocket. The player and the pit
    boss each need so many standard errors of proof, and the boss looks once an hour.

    Example: python -m scenarios.biased_wheel --wear 0.05 --hours 4 --sessions 10
    """
    if not 0 <= wear <= 1:
        raise InputError(f"the wear is a share of the spins, such as 0.02, and not {wear}")
    model = partial(shift, wear, player_needs, boss_needs)
    runs = simulate_casino(model, sessions=sessions, hours=hours, **options)
    if json:
        study.print_json(runs.to_dict())
        return
    runs.show()
    shares, edge = runs.measures, 36 * (wear + (1 - wear) * FAIR) - 1
    print(f"\nA bet on the worn pocket makes {edge:+.1%} of its stake, on average.")
    print(f"The player got such a bet down in {shares['player_first']:.0%} of the shifts.")
    print(f"The pit boss closed the table in {shares['closed']:.0%} of them,", end=" ")
    print(f"and before any bet in {shares['boss_first']:.0%}.")


if __name__ == "__main__":
    study.command_line(main)
