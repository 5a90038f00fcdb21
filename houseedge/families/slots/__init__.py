"""Slot machines."""

from games import SlotMachine
from houseedge.family import Family


class SlotFamily(Family[SlotMachine]):
    pass


FAMILY = SlotFamily
