"""What does a rebate on losses cost the house, when players leave at the right moment?

python -m scenarios.loss_rebate --help
"""

from functools import partial
from itertools import product
from typing import Annotated, Unpack

from houseedge import Bank, Casino, InputError, Player, simulate_casino, studies as study

STAKE, RED = 100, 18 / 37
_MOST_STAKES = 40


def worth(rebate: float, up: int, down: int) -> float:
    """The exact mean net of leaving so many stakes up or down, by the gambler's ruin formula."""
    ratio = (1 - RED) / RED
    wins = (1 - ratio**down) / (1 - ratio ** (up + down))
    return STAKE * (wins * up - (1 - wins) * down * (1 - rebate))


def evening(rebate: float, up: int, down: int, casino: Casino) -> None:
    class Generous(Bank):
        def on_departure(self, player: Player) -> None:
            if player.net < 0:
                self.transfer(player, -player.net * rebate, reason="rebate")

    class Sharp(Player):
        def wants_to_leave(self) -> bool:
            return not -down * STAKE < self.net < up * STAKE

    casino.open_bank(Generous)
    table = casino.open_table("european-roulette")
    seat = partial(table.seat, "flat", on="red", stake=STAKE, bankroll=100 * STAKE)
    seat(name="regular", rounds=100)
    seat(name="sharp", rounds="unlimited", player=Sharp)


def main(
    rebate: Annotated[float, study.option("SHARE", "What is paid back.")] = 0.2,
    sessions: int = 1000,
    json: bool = False,
    **options: Unpack[study.WorkOptions],
) -> None:
    """The house pays back a share of each visit's loss. Both players bet 100 on red.

    Example: python -m scenarios.loss_rebate --rebate 0.1 --sessions 50
    """
    if not 0 <= rebate < 1:
        raise InputError(f"the rebate is a share of the loss, such as 0.2, and not {rebate}")
    limits = product(range(1, _MOST_STAKES + 1), repeat=2)
    up, down = max(limits, key=lambda pair: worth(rebate, *pair))
    runs = simulate_casino(partial(evening, rebate, up, down), sessions=sessions, **options)
    exact = worth(rebate, up, down)
    if json:
        study.print_json(runs.to_dict() | {"up": up, "down": down, "exact_net": exact})
        return
    runs.show()
    print(f"\nThe regular plays 100 spins; the sharp, until {up} stakes up or {down} down.")
    for name in runs:
        cost, left = runs[name].mean_transfers, -runs[name].mean_net
        print(
            f"From the {name} the house wins {left + cost:.1f} a visit, and pays back {cost:.1f}."
        )
    print(f"Exactly, the sharp's visit is worth {exact:+.2f} to them.")


if __name__ == "__main__":
    study.command_line(main)
