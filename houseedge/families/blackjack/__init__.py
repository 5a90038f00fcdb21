"""Blackjack."""

from games import Blackjack
from houseedge.families.cards import CardFamily


class BlackjackFamily(CardFamily[Blackjack]):
    pass


FAMILY = BlackjackFamily
