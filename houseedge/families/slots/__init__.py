"""Slot machines."""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from agents.streams import seeded_rolls
from games import SlotMachine
from games.errors import InputError
from games.game import Outcome
from games.slots.census import Census
from games.slots.mechanism import Mechanism
from houseedge.families.slots import pictures
from houseedge.families.slots.caveats import SlotCaveat
from houseedge.family import Family, Picture
from houseedge.stats.caveats import Caveats

if TYPE_CHECKING:
    from houseedge.inputs.setups import Setup
    from houseedge.stats.tally import Tally

_TRIAL_SPINS = 500


def count_compiled(mechanism: Mechanism, free: int) -> Census | None:
    from houseedge.families.slots.reels import count_every_window  # loads numba

    return count_every_window(mechanism, free)


class SlotFamily(Family[SlotMachine]):
    odds = "houseedge.families.slots.par_tables:ParSheetWriter"
    notation = "houseedge.families.slots.notation:MachineNotation"
    kernel = "houseedge.families.slots.kernel:machine_engine"
    dealer = "houseedge.families.slots.dealer:SlotDealer"

    def __init__(self, game: SlotMachine) -> None:
        super().__init__(game)
        design, game._census.compiled = game.mechanism.design, count_compiled
        self.compiles = not design.own_pay
        self.unlisted_fields = {"win": float, "free_spins": int}
        if design.jackpot:
            self.unlisted_fields = {**self.unlisted_fields, "jackpot": bool}

    def check_game(self) -> None:
        """A machine checks its design, from which come its return, its worst case and its audit."""
        kind = type(self.game)
        for method in ("payoff", "outcomes", "next_state"):
            if getattr(kind, method) is not getattr(SlotMachine, method):
                raise InputError(
                    f"{kind.__name__}.{method}() would be left out of the machine's figures; "
                    "override pay() in its place, or subclass games.Game"
                )

    def unlisted_outcome(self, name: str) -> Outcome | None:
        return self.game.outcome(name)

    def sampled_outcomes(self) -> Mapping[Outcome, int]:
        roll = seeded_rolls(self.game, 0, 0)
        return Counter(roll(None, n + 1) for n in range(_TRIAL_SPINS))

    def pays_whole(self, chips: int) -> bool:
        return (chips * self.game.mechanism.step).denominator == 1

    def approximations(self) -> Caveats:
        return (SlotCaveat.LISTED_WINS(),) if self.game.mechanism.design.awarding else ()

    def tail_caveats(self, setup: "Setup", tally: "Tally") -> Caveats:
        from houseedge.families.slots.tails import tail_caveats

        return tail_caveats(self.game, setup, tally)

    def picture(self, name: str) -> Picture:
        return pictures.picture(self.game, name)

    def house_rules(self) -> dict[str, str]:
        return pictures.house_rules(self.game.mechanism.design)


FAMILY = SlotFamily
