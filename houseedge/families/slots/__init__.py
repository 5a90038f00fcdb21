"""Slot machines."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, cast

from agents.streams import seeded_rolls
from games import SlotMachine
from games.errors import InputError
from games.game import Outcome
from games.money import Amount
from houseedge.families.slots.caveats import SlotCaveat
from houseedge.family import Family
from houseedge.stats.caveats import Caveats

if TYPE_CHECKING:
    from houseedge.analysis.odds.chains import Rounding
    from houseedge.analysis.odds.tables import Section
    from houseedge.analysis.odds.wagers import SheetOdds, WagerOdds
    from houseedge.engines.table.base import KernelEngine
    from houseedge.engines.tabulator.assumptions import Assumptions
    from houseedge.engines.tabulator.budget import Budget
    from houseedge.families.slots.par_sheet import MachineOdds
    from houseedge.history.notation import Notation
    from houseedge.inputs.setups import Setup
    from houseedge.stats.tally import Tally

_TRIAL_SPINS = 500


class SlotFamily(Family[SlotMachine]):
    def check_game(self) -> None:
        """A machine checks its design, from which come its return, its worst case and its audit."""
        kind = type(self.game)
        for method in ("payoff", "outcomes", "next_state"):
            if getattr(kind, method) is not getattr(SlotMachine, method):
                raise InputError(
                    f"{kind.__name__}.{method}() would be left out of the machine's figures; "
                    "put every prize in its pays or its scatter, or subclass games.Game"
                )

    def notation(self) -> "type[Notation]":
        from houseedge.families.slots.notation import MachineNotation

        return MachineNotation

    def odds(
        self, wagers: Sequence[str], rounding: "Rounding", settings: Mapping[str, Any]
    ) -> "SheetOdds":
        from houseedge.families.slots.par_sheet import machine_odds

        figures, caveats = machine_odds(self.game, rounding)
        return dict.fromkeys(wagers, figures), caveats

    def odds_sections(
        self, wagers: "Mapping[str, WagerOdds]", stake: Amount | None
    ) -> "Iterator[Section]":
        from houseedge.families.slots.par_tables import par_sections

        for figures in wagers.values():
            yield from par_sections(self.game, cast("MachineOdds", figures), stake)

    def odds_facts(self, figures: "WagerOdds") -> dict[str, str]:
        from houseedge.analysis.odds.tables import one_in

        chance = cast("MachineOdds", figures).p_feature
        return {"Free spins start": f"1 in {one_in(chance)}"} if chance else {}

    def odds_charts(self, figures: "WagerOdds") -> Iterator[tuple[str, str, dict[str, Fraction]]]:
        from houseedge.families.slots.par_tables import par_charts

        return par_charts(self.game, cast("MachineOdds", figures))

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

    own_kernel = "a slot machine"

    def kernel_engine(
        self, assumptions: "Assumptions", seed: int, budget: "Budget"
    ) -> "KernelEngine":
        from houseedge.families.slots.kernel import MachineEngine, MachineTabulator

        return MachineEngine(MachineTabulator(assumptions), seed, budget)


FAMILY = SlotFamily
