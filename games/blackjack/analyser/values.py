"""The value of each action with every hand, against one up card."""

from functools import cached_property, lru_cache

import attrs
import numpy as np

from games.blackjack.analyser.dealer import ENDS, NATURAL, dealer_of
from games.blackjack.analyser.shoes import NONE, Array, ShoeContents, player_hands
from games.blackjack.rules import ACTIONS, SURRENDER_ODDS, BlackjackRules, HandState

STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(len(ACTIONS))
"""The columns of an array by action."""
_BUST = HandState(22, size=3)


@attrs.frozen
class Stakes:
    """Hands as a fixed strategy plays them, which is the same whatever the shoe holds.

    For each of the hands in `rows`: all the cards `dealt`, and the stakes that are `standing` on
    it or `drawing` to it, summed over the orders in which those cards can come.
    """

    rows: Array
    dealt: Array
    standing: Array
    drawing: Array

    @classmethod
    def joined(cls, parts: list["Stakes"]) -> "Stakes":
        return cls(
            *map(
                np.concatenate, zip(*(attrs.astuple(p, recurse=False) for p in parts), strict=True)
            )
        )


class Against:
    """Play against one up card, from a shoe that still holds the player's cards.

    Where the dealer peeks, a value here counts only the rounds that go on after the peek, and is
    not yet divided by their chance, `live`. The hole card can then be taken as dealt last, and the
    player's draws need no correction for what the peek has shown. `original_bets_only` comes to
    the same as a peek.
    """

    def __init__(self, rules: BlackjackRules, shoe: ShoeContents, up: int) -> None:
        self.rules, self.shoe, self.up = rules, shoe, up
        self.hands = player_hands()
        self._dealer = dealer_of(rules, up)
        self._peeked = self._dealer.natural_with & rules.spares_raises(up)
        self._pays = odds_table(rules, bool(self._peeked.any()))
        self.allowed = allowed_actions(rules, up, None)

    def live(self, rows: slice | int = slice(None)) -> Array:
        """The chance that the round goes on after the peek, given each hand."""
        return np.asarray(1 - self.shoe.next_card(self.hands.cards[rows]) @ self._peeked)

    def surrendering(self, rows: slice) -> Array:
        """An early surrender also saves half of what a natural would take."""
        live, odds = self.live(rows), float(SURRENDER_ODDS)
        return odds + 1 - live if self.rules.surrenders_early(self.up) else odds * live

    @cached_property
    def _every_hand(self) -> tuple[Array, Array, Array]:
        rows, cards = np.arange(len(self.hands)), self.hands.cards
        return self._standing(rows, cards), self._busting(rows, cards), self.shoe.next_card(cards)

    def values(self, scores: Array | None = None) -> Array:
        """By hand and action, all but splits. An action that is not allowed has a value too.

        Each later action is the allowed one with the highest score, or else the highest value.
        """
        hands, stand = self.hands, self._every_hand[0]
        values = np.full((len(hands), len(ACTIONS)), -np.inf)
        values[:, STAND] = stand
        values[:, DOUBLE] = 2 * self._after_a_card(np.append(stand, 0), slice(None))
        values[:, SURRENDER] = self.surrendering(slice(None))
        played = np.zeros(len(hands) + 1)
        for level in reversed(hands.levels[2:]):
            here = values[level]
            here[:, HIT] = self._after_a_card(played, level)
            taken = choose(here if scores is None else scores[level], self.allowed[level])
            played[level] = here[np.arange(len(here)), taken]
        return values

    def worth(self, stakes: Stakes) -> Array:
        """What each row of stakes adds to the value of a round."""
        standing = stakes.standing * self._standing(stakes.rows, stakes.dealt)
        drawing = stakes.drawing * self._busting(stakes.rows, stakes.dealt)
        return np.asarray(self.shoe.chance(stakes.dealt) * (standing + drawing))

    def _after_a_card(self, values: Array, rows: slice) -> Array:
        _, bust, next_card = self._every_hand
        survived = (next_card[rows] * values[self.hands.child[rows]]).sum(axis=1)
        return np.asarray(survived + bust[rows])

    def _standing(self, rows: Array, dealt: Array) -> Array:
        """The value of standing on these hands, with so many cards out of the shoe."""
        return np.asarray(
            np.einsum("he,he->h", self._dealer.ends(self.shoe, dealt), self._pays[rows])
        )

    def _busting(self, rows: Array, dealt: Array) -> Array:
        """What the cards that bust these hands add to the value of taking one."""
        left, gone = self.shoe.left(dealt), self.shoe.depleted
        cards, busts = left.sum(axis=1), left * (self.hands.child[rows] == NONE)
        busting = busts.sum(axis=1)
        naturals = busting * (left @ self._peeked) - gone * (busts @ self._peeked)
        chance = (busting - naturals / np.maximum(cards - gone, 1)) / np.maximum(cards, 1)
        return np.asarray(chance * self.rules.odds(_BUST, _BUST))


def choose(scores: Array, allowed: Array) -> Array:
    """Each row's allowed action with the highest score. With none allowed, the hand stands."""
    return np.asarray(np.where(allowed, scores, -np.inf).argmax(axis=1))


@lru_cache(maxsize=64)
def allowed_actions(rules: BlackjackRules, up: int | None, split_ace: bool | None) -> Array:
    """By hand and action. A split hand has `split_ace` true or false, and may not split again."""

    def allowed(state: HandState) -> list[bool]:
        if split_ace is None:
            actions = rules.allowed(state, 1, up)
        else:
            state = state._replace(split=True, split_ace=split_ace)
            actions = rules.allowed(state, rules.split_hands)
        return [action in actions for action in ACTIONS]

    return player_hands().table(allowed)


@lru_cache(maxsize=64)
def odds_table(rules: BlackjackRules, peeked: bool) -> Array:
    """By hand and the dealer's end. A 21 is taken as no natural, since a natural is not played."""
    pays = player_hands().table(
        lambda state: [float(rules.odds(state._replace(split=True), end)) for end in ENDS.values()]
    )
    pays[:, NATURAL] *= not peeked
    return pays
