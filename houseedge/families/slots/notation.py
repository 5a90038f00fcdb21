"""Recorded or chosen rounds of a slot machine."""

from typing import cast

from games.errors import InputError, quote
from games.game import Outcome, State
from games.slots.machine import SlotMachine
from houseedge.history.notation import Notation


class MachineNotation(Notation):
    def chosen(self, item: object, state: State) -> Outcome:
        """Without a list of all the outcomes, which a large machine cannot give."""
        text = "-".join(map(str, item)) if isinstance(item, tuple | list) else str(item)
        if (spin := cast(SlotMachine, self.game).outcome(text)) is None:
            raise InputError(
                f"{quote(item)} is no round of {self.game.name}; give its win in stakes, or the "
                "stops of the paid spin and of each free spin"
            )
        return spin
