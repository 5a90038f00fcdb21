"""Poker against the house."""

from collections.abc import Mapping

from games.errors import InputError
from games.game import Outcome
from games.poker.game import Poker
from houseedge.families.cards import CardFamily
from houseedge.family import Picture


class PokerFamily(CardFamily[Poker]):
    dialogue = "houseedge.families.poker.dialogue:PokerPerson"
    dealer = "houseedge.families.poker.dealer:PokerDealer"
    compiles = True
    has_rows = False
    round_cost = 20
    odds = "houseedge.families.poker.odds:PokerSheetWriter"
    adviser = "houseedge.families.poker.advice:advise_hand"
    plays_best = True
    unlisted_fields = {"odds": float, "hand": str, "folded": bool}  # noqa: RUF012

    def check_countable(self) -> None:
        raise InputError(f"{self.game.name} is shuffled for every round; leave out count")

    def sampled_outcomes(self) -> Mapping[Outcome, int]:
        """Every result, as if equally likely: a trial would have to solve the game."""
        return dict.fromkeys(self.game._results, 1)

    def picture(self, name: str) -> Picture:
        """Its mark leaves out the hand."""
        mark = name.partition(",")[0]
        return Picture(name, mark, {"win": "green", "lose": "red"}.get(mark.partition(" ")[0]))

    def unlisted_outcome(self, name: str) -> Outcome | None:
        return next((each for each in self.game._results if each.name == name), None)


FAMILY = PokerFamily
