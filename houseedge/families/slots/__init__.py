"""Slot machines."""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from agents.streams import seeded_rolls
from games import SlotMachine
from games.errors import InputError
from games.game import Outcome
from houseedge.families.slots.caveats import SlotCaveat
from houseedge.family import Family
from houseedge.stats.caveats import Caveats

if TYPE_CHECKING:
    from houseedge.inputs.setups import Setup
    from houseedge.stats.tally import Tally

_TRIAL_SPINS = 500


class SlotFamily(Family[SlotMachine]):
    odds = "houseedge.families.slots.par_tables:ParSheetWriter"
    notation = "houseedge.families.slots.notation:MachineNotation"
    kernel = "houseedge.families.slots.kernel:machine_engine"
    unlisted_fields = {"win": float, "free_spins": int}  # noqa: RUF012

    def check_game(self) -> None:
        """A machine checks its design, from which come its return, its worst case and its audit."""
        kind = type(self.game)
        for method in ("payoff", "outcomes", "next_state"):
            if getattr(kind, method) is not getattr(SlotMachine, method):
                raise InputError(
                    f"{kind.__name__}.{method}() would be left out of the machine's figures; "
                    "put every prize in its pays or its scatter, or subclass games.Game"
                )

    def unlisted_outcome(self, name: str) -> Outcome | None:
        return self.game.outcome(name)

    def sampled_outcomes(self) -> Mapping[Outcome, int]:
        roll = seeded_rolls(self.game, 0, 0)
        return Counter(roll(None, n + 1) for n in range(_TRIAL_SPINS))

    def pays_whole(self, chips: int) -> bool:
        return (chips * self.game.mechanism.step).denominator == 1

    def approximations(self) -> Caveats:
        return (SlotCaveat.LISTED_WINS(),) if self.game.mechanism.mean_award else ()

    def tail_caveats(self, setup: "Setup", tally: "Tally") -> Caveats:
        from houseedge.families.slots.tails import tail_caveats

        return tail_caveats(self.game, setup, tally)


FAMILY = SlotFamily
