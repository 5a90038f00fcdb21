"""What each departure of a player's chart from basic strategy costs."""

from collections.abc import Iterator

import attrs

from games.blackjack.analyser.play import value_against
from games.blackjack.analyser.shoes import ShoeContents, player_hands
from games.blackjack.basic_strategy import ranking
from games.blackjack.charts import CARD_NAMES, Row
from games.blackjack.rules import VALUES, BlackjackRules, HandState, Ranker
from houseedge.display.blocks import Block, TextTable


@attrs.frozen
class Departure:
    """A cell in which a chart differs from basic strategy.

    Attributes:
        hand: The row, such as `16`, `A7` or `88`.
        dealer: The dealer's face-up card.
        plays: What the chart does, such as `stand` or `double, else hit`.
        basic: What basic strategy does.
        cost: What this cell alone adds to the house edge, as a share of the first bet.
    """

    hand: str
    dealer: str
    plays: str
    basic: str
    cost: float


def departures(rules: BlackjackRules, chart: Ranker) -> tuple[Departure, ...]:
    """The dearest first. Each is priced as the one change to basic strategy, on a fresh shoe."""
    shoe, hands, found = ShoeContents.of(rules.decks), dict[Row, list[HandState]](), []
    for hand in player_hands().states:
        if hand.size > 1 and rules.allowed(hand):
            hands.setdefault(Row.of(hand), []).append(hand)
    for up in VALUES:
        value_of = None
        for row, states in hands.items():
            plays, basic = (_in_words(rank, rules, states, up) for rank in (chart, ranking))
            if plays != basic:
                if value_of is None:
                    value_of = value_against(rules, shoe, up)
                    best = value_of(ranking)
                cost = best - value_of(_in_one_row(chart, row))
                found.append(Departure(str(row), CARD_NAMES[up], plays, basic, cost))
    return tuple(sorted(found, key=lambda each: -each.cost))


def _in_words(rank: Ranker, rules: BlackjackRules, hands: list[HandState], up: int) -> str:
    """The action with the fewest cards, and each change as there come to be more."""
    actions = [rank(rules, hand, up, rules.allowed(hand, 1, up))[0] for hand in hands]
    changes = (
        f"{action} from {hand.size} cards" if rules.near_charlie(hand) else f"else {action}"
        for hand, before, action in zip(hands[1:], actions, actions[1:], strict=False)
        if action != before
    )
    return ", ".join([actions[0], *changes])


def _in_one_row(chart: Ranker, row: Row) -> Ranker:
    def rank(
        rules: BlackjackRules, hand: HandState, up: int, allowed: tuple[str, ...]
    ) -> tuple[str, ...]:
        return (chart if Row.of(hand) == row else ranking)(rules, hand, up, allowed)

    return rank


def departure_table(found: tuple[Departure, ...]) -> Iterator[Block]:
    if not found:
        yield "The chart is basic strategy for these rules."
        return
    rows = [(f"{d.hand} v {d.dealer}", d.plays, d.basic, f"{100 * d.cost:.4f}") for d in found]
    yield TextTable(["Hand", "The chart", "Basic strategy", "Costs %"], rows, left=3)
    yield ""
    yield (
        "A cost is what that one cell adds to the house edge of basic strategy. Cells bear on each "
        "other, so the costs add up only roughly."
    )
