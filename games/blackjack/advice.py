"""The value of each action with one hand, whatever has left the shoe."""

from games.blackjack.analyser.dealer import ENDS, dealer_of
from games.blackjack.analyser.shoes import CARDS, ShoeContents, column, tally
from games.blackjack.analyser.stakes import split_stakes, split_values
from games.blackjack.analyser.values import SPLIT, Against
from games.blackjack.game import BlackjackHand
from games.blackjack.rules import ACTIONS, INSURANCE_COST, INSURANCE_PAYS, STAND, SURRENDER
from games.errors import InputError


def action_values(hand: BlackjackHand, unseen: ShoeContents, hands: int = 1) -> dict[str, float]:
    """The expected net of each allowed action, in first bets, with the best play after it.

    `unseen` lacks the hand and the up card, and `hands` is how many hands the spot holds. The
    dealer is taken to have peeked, unless an early surrender is still open.
    """
    rules, up, cards = hand._rules, int(hand.dealer), list(map(int, hand.cards))
    shoe = unseen.with_back(cards)
    against = Against(rules, shoe, up)
    row = against.hands.row(tally(cards))
    if (live := float(against.live(row))) < 1e-12:
        raise InputError("every unseen card gives the dealer a natural, so no hand is played")
    if hand._state.natural:
        ends = dealer_of(rules, up).ends(shoe, tally(cards)[None])[0]
        pays = [float(rules.odds(hand._state, end)) for end in ENDS.values()]
        return {STAND: float(ends @ pays) / live}
    every = against.values()
    values = every[row].copy()
    if ACTIONS[SPLIT] in hand.allowed:
        splits = split_stakes(rules, every, cards[:1], hands)
        values[SPLIT] = split_values(against, splits, cards[:1]).max()
    values = values - (1 - live) if before_the_peek(hand) else values / live
    return {action: float(values[ACTIONS.index(action)]) for action in hand.allowed or [STAND]}


def before_the_peek(hand: BlackjackHand) -> bool:
    """Whether the dealer may yet turn out to hold a natural."""
    rules, up = hand._rules, int(hand.dealer)
    early = rules.surrenders_early(up) and SURRENDER in hand.allowed
    return up >= 10 and (early or not rules.peeks_under(up))


def insurance_value(unseen: ShoeContents) -> float:
    """The expected net of insurance, in first bets."""
    tens, cards = unseen.counts[column(10)], sum(unseen.counts)
    return float(INSURANCE_COST * ((1 + INSURANCE_PAYS) * tens - cards) / cards)


def could_run_out(unseen: ShoeContents, held: list[int], hands: int) -> bool:
    """Whether so many hands and the dealer's could need more cards than are left.

    `held` are their cards so far. Counting aces as 1, a hand that busts ends on 30 at most, beside
    an up card of 10. One that stands has 21 at most, and the dealer asks for no card above 16.
    """
    pips = sum(_pips(value) * n for value, n in zip(CARDS, unseen.counts, strict=True))
    return unseen.depleted and pips + sum(map(_pips, held)) <= 30 * hands + 10


def _pips(value: int) -> int:
    return 1 if value == 11 else value
