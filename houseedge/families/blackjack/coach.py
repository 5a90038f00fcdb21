"""Says what each choice at blackjack cost, by the exact values behind `advise`."""

from collections.abc import Mapping

import attrs

from agents.strategy import View
from games.blackjack.advice import action_values, could_run_out, insurance_value
from games.blackjack.analyser.shoes import CARDS, ShoeContents
from games.blackjack.game import BlackjackHand
from games.blackjack.rules import INSURE, SPLIT, SURRENDER, BlackjackRules
from games.cards.counts import DECK
from games.cards.game import DECLINE
from games.money import Amount
from houseedge.families.cards.coach import Scorer, cost_in_words, hint_in_words

_ROUNDING = 1e-9
_DOING = {
    "stand": "standing",
    "hit": "hitting",
    "double": "doubling",
    "split": "splitting",
    SURRENDER: "surrendering",
    INSURE: "insuring",
    DECLINE: "declining",
}


@attrs.frozen
class Choice:
    """The expected net of each answer, in first bets, and the answer of basic strategy."""

    values: Mapping[str, float]
    basic: str

    @property
    def best(self) -> str:
        return max(self.values, key=self.values.__getitem__)


class Coach(Scorer):
    """It knows the cards that the player has seen since the shuffle, and no others.

    Basic strategy is never called a mistake, even where those cards make another play better.
    """

    def __init__(self, rules: BlackjackRules) -> None:
        super().__init__()
        self._rules = rules

    def action(self, hand: BlackjackHand, view: View, hands: int) -> Choice:
        """`hands` is how many the spot holds."""
        rules, up = self._rules, int(hand.dealer)
        if rules.peeks_under(up) and rules.surrenders_early(up):  # the peek is past
            late = attrs.evolve(rules, surrender="late", peek=True, original_bets_only=False)
            hand = attrs.evolve(hand, rules=late)
        return Choice(self._values(hand, view, hands), hand.ranking[0])

    def early_surrender(self, hand: BlackjackHand, view: View) -> Choice:
        values = self._values(hand, view, 1)
        values = {SURRENDER: values.pop(SURRENDER), DECLINE: max(values.values())}
        return Choice(values, SURRENDER if hand.ranking[0] == SURRENDER else DECLINE)

    def insurance(self, view: View) -> Choice:
        return Choice({INSURE: insurance_value(self._unseen(view)), DECLINE: 0}, DECLINE)

    def _values(self, hand: BlackjackHand, view: View, hands: int) -> dict[str, float]:
        unseen, held = self._unseen(view), [*map(int, hand.cards), int(hand.dealer)]
        if could_run_out(unseen, held, self._rules.split_hands if SPLIT in hand.allowed else 1):
            # The discards are about to come back, so a fresh shoe is nearer the truth.
            unseen = ShoeContents.of(self._rules.decks).without(held)
        return action_values(hand, unseen, hands)

    def _unseen(self, view: View) -> ShoeContents:
        shoe = ShoeContents.of(self._rules.decks)
        if self._rules.decks is None:
            return shoe
        left = shoe.without(value for value in CARDS for _ in range(view.seen[value]))
        return left if any(left.counts) else shoe

    def hint(self, choice: Choice, stake: Amount) -> str:
        return hint_in_words(choice.values, stake)

    def count(self, view: View) -> str:
        if self._rules.decks is None:
            return "Coach: an infinite deck has nothing to count."
        return (
            f"Coach: Hi-Lo running count {view.running_count}, "
            f"{view.cards_left / sum(DECK):.2f} decks unseen, true count {view.true_count}."
        )

    def judge(self, choice: Choice, answer: str, stake: Amount) -> str | None:
        """What there is to say of an answer, for a first bet of `stake` credits."""
        self.decisions += 1
        best, loss = _DOING[choice.best], choice.values[choice.best] - choice.values[answer]
        if loss < _ROUNDING:
            if answer == choice.basic:
                return None
            return f"Coach: right for these cards, though basic strategy would {choice.basic}."
        if answer == choice.basic:
            cost = cost_in_words(loss, stake)
            return f"Coach: that is basic strategy. With the cards seen, {best} gains {cost}."
        return self.mistake(best, _DOING[answer], loss, stake)
