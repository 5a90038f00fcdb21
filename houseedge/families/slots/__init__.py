"""Slot machines."""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from agents.streams import seeded_rolls
from games import SlotMachine
from games.errors import InputError
from games.game import Outcome
from games.money import Amount, show
from houseedge.display.numbers import counted
from houseedge.families.slots.caveats import SlotCaveat
from houseedge.family import Family, Picture
from houseedge.stats.caveats import Caveats

if TYPE_CHECKING:
    from houseedge.inputs.setups import Setup
    from houseedge.stats.tally import Tally

_TRIAL_SPINS = 500
_MAX_WINDOWS = 13


class SlotFamily(Family[SlotMachine]):
    odds = "houseedge.families.slots.par_tables:ParSheetWriter"
    notation = "houseedge.families.slots.notation:MachineNotation"
    kernel = "houseedge.families.slots.kernel:machine_engine"
    dealer = "houseedge.families.slots.dealer:SlotDealer"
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

    def picture(self, name: str) -> Picture:
        if (result := self.game.outcome(name)) is None:
            return Picture(name, name)
        design, spins = self.game.mechanism.design, getattr(result, "stops", ())
        windows = {}
        for number, stops in enumerate(spins[:_MAX_WINDOWS]):
            reels = list(zip(design.strips, stops, strict=True))
            caption = f"Free spin {number}" if number else f"Stops {'-'.join(map(str, stops))}"
            windows[caption] = [
                [strip[(stop - 1 + row) % len(strip)] for strip, stop in reels]
                for row in range(design.rows)
            ]
        words = f"pays {show(result.win)} for 1" if result.win else "no win"
        if spins[1:]:
            words += f", with {counted(len(spins) - 1, 'free spin')}"
            words += f" (the first {_MAX_WINDOWS - 1} are shown)" * (len(spins) > _MAX_WINDOWS)
        return Picture(words, show(result.win), "gold" if result.win else None, windows=windows)

    def house_rules(self) -> dict[str, str]:
        def by_count(table: Mapping[int, Amount]) -> str:
            return ", ".join(f"{show(pay)} for {count}" for count, pay in sorted(table.items()))

        design = self.game.mechanism.design
        lines = ", ".join("-".join(map(str, line)) for line in design.lines or ())
        rules = {
            "window": f"{len(design.strips)} reels, {counted(design.rows, 'row')}",
            "lines": lines or "any way from the left",
            "coins in a stake": str(design.coins),
            "wild": design.wild or "none",
            **{f"{symbol} pays, in coins": by_count(pays) for symbol, pays in design.pays.items()},
        }
        if design.scatter_pays:
            rules[f"{design.scatter} anywhere pays, in stakes"] = by_count(design.scatter_pays)
        if design.free_spins:
            again = "can" if design.retrigger else "cannot"
            rules[f"{design.scatter} gives free spins"] = (
                f"{by_count(design.free_spins)}; they pay {design.multiplier} times, "
                f"and {again} give more"
            )
        for number, (strip, weights) in enumerate(zip(design.strips, design.weights, strict=True)):
            stops = (s + f"\u00d7{w}" * (w != 1) for s, w in zip(strip, weights, strict=True))
            rules[f"reel {number + 1}"] = " ".join(stops)
        return rules


FAMILY = SlotFamily
