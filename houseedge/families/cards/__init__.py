"""Any game that is dealt from a shoe."""

from typing import TypeVar

from games import CardGame
from games.cards import read_card
from games.errors import InputError
from games.game import spelling
from houseedge.family import Family

AnyCardGame = TypeVar("AnyCardGame", bound=CardGame)


class CardFamily(Family[AnyCardGame]):
    deals_cards = True

    def chosen_cards(self, items: list[object]) -> bool:
        """Without spots, the first item that is not `T` decides, as that is a ten or a tie."""
        try:
            read_card(next((item for item in items if spelling(item) != "t"), "tie"))
        except InputError:
            return bool(self.game.spot_wagers)
        return True


FAMILY = CardFamily
