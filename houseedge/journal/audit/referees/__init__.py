"""Each family's rules, stated a second time. A new family is a file here, and a line below."""

from collections.abc import Callable
from typing import Any

from houseedge.journal.audit.referees import baccarat, blackjack, slots
from houseedge.journal.audit.referees.interface import CardReferee, RollReferee

CARD_REFEREES: dict[str, type[CardReferee]] = {
    "baccarat": baccarat.BaccaratReferee,
    "blackjack": blackjack.BlackjackReferee,
}
"""By the `rules` of a game's `cards` in the header."""

ROLL_REFEREES: dict[str, Callable[[Any], RollReferee]] = {
    "machine": slots.SlotReferee,
}
"""By the key of a game's description that each is made from."""
