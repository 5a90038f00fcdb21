"""Slot machines."""

from typing import TYPE_CHECKING

from games import SlotMachine
from houseedge.family import Family

if TYPE_CHECKING:
    from houseedge.history.notation import Notation


class SlotFamily(Family[SlotMachine]):
    def notation(self) -> "type[Notation]":
        from houseedge.families.slots.notation import MachineNotation

        return MachineNotation


FAMILY = SlotFamily
