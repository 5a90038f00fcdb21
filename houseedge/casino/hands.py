"""The hands on a card table, as stories, reports and the console show them."""

import attrs

from houseedge.journal.audit.cards import CardTable
from houseedge.journal.audit.referees.interface import AuditedHand

FACE_DOWN = "??"


@attrs.frozen
class DealtHand:
    """One hand of cards in a round.

    Attributes:
        name: A spot's wager, `other player` for a spot with no bet, or a name such as `dealer`.
        player: The name of the player who bet on it, if any.
        spot: The spot's number, or None for a hand of the house's.
        split: Which of the spot's split hands it is, from 1, or None.
        cards: Its cards, in the order dealt.
        total: Its total in words, such as `soft 17`. None at a game of your own.
        actions: What was done with it, leaving out offers that were declined.
    """

    name: str
    player: str | None
    spot: int | None
    split: int | None
    cards: tuple[str, ...]
    total: str | None
    actions: tuple[str, ...]

    @property
    def _title(self) -> str:
        return self.name if self.split is None else f"{self.name}, split {self.split}"

    @property
    def _holding(self) -> str:
        return " ".join(self.cards) + f" ({self.total})" * bool(self.total)

    def __str__(self) -> str:
        owner = "" if self.player is None else f"{self.player}, "
        played = f"; {', '.join(self.actions)}" * bool(self.actions)
        return f"{owner}{self._title}: {self._holding}{played}"


def hands_on(table: CardTable, as_seen: bool = False) -> tuple[DealtHand, ...]:
    """The spots in order, then the house's. `as_seen` hides cards that still lie face down."""
    hands = sorted(table.hands, key=lambda hand: (hand.spot is None, hand.spot or 0))
    return tuple(_dealt(hand, table, as_seen and table.dealing) for hand in hands if hand.cards)


def _dealt(hand: AuditedHand, table: CardTable, hide: bool) -> DealtHand:
    hidden, referee = hand.face_down * hide, table.rules.referee
    return DealtHand(
        hand.to if hand.spot is None else hand.stake.wager or "other player",
        hand.stake.player,
        hand.spot,
        hand.number + 1 if hand.split or hand.number else None,
        tuple(FACE_DOWN if n in hidden else card for n, card in enumerate(hand.cards)),
        referee.total(hand.cards, hand.split) if referee and not hidden else None,
        tuple(action for action in hand.actions if action != "decline"),
    )
