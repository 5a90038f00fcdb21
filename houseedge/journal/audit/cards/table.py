"""Follows the lines of a card table, from a shuffle to the verdict on each round."""

from collections.abc import Sequence

from agents import events
from games.errors import quote
from houseedge.journal.audit.cards.hands import NO_STAKE, Ask, Deal, Hand, Stake, Steps, Verdict
from houseedge.journal.audit.cards.rules import CardRules
from houseedge.journal.audit.cards.shoe import Shoe
from houseedge.journal.schema import Fault

_Line = events.CardDealt | events.Action


class CardTable:
    """`hands` and `bets` are those of the round that is being dealt, or of the last one."""

    def __init__(self, rules: CardRules) -> None:
        self.rules, self.shoe = rules, Shoe(rules.decks, rules.cut)
        self.dealing = False
        self.hands: list[Hand] = []
        self.bets: Sequence[Stake] = ()
        self._spots: list[Stake] = []
        self._by_place: dict[tuple[str, int | None, int], Hand] = {}
        self._steps: Steps | None = None
        self._due: Deal | Ask | Verdict | None = None
        """What the referee calls for next. Without one, the deal is taken on trust."""

    @property
    def asked(self) -> Ask | None:
        """The decision that the rules are waiting for, if they are known."""
        return self._due if type(self._due) is Ask else None

    def begin(self, bets: Sequence[Stake]) -> None:
        """`bets` are in seat order. If none has a spot, one is dealt all the same."""
        rules, self.bets, self.dealing = self.rules, bets, True
        staked = [bet for bet in bets if bet.wager in rules.spot_wagers]
        if staked[1:]:
            seats = [bet.player for bet in staked]
            staked.sort(key=lambda b: (seats.index(b.player), rules.spot_wagers.index(b.wager)))
        self._spots = [NO_STAKE] * rules.other_players + staked or [NO_STAKE]
        self.hands, self._by_place = [], {}
        if rules.referee:
            if rules.spot_wagers:
                self.hands = [Hand("spot", *each) for each in enumerate(self._spots)]
            self._steps = rules.referee.round(self.hands, bets)
            self._go_on()

    def _go_on(self) -> None:
        if self._steps:
            try:
                self._due = next(self._steps)
            except StopIteration as end:
                self._due = end.value

    def refill(self, event: events.Shuffle, line: int, key: int | None) -> None:
        if self._due and type(self._due) is not Deal:
            raise self.unexpected(line, "a shuffle")
        self.shoe.refill(event, line, key)

    def card(self, event: events.CardDealt, line: int, key: int | None) -> None:
        hand, due = self._hand(event, event.to, line), self._due
        if due and (type(due) is not Deal or due.hand is not hand):
            raise self.unexpected(line, f"a card for {_named(hand)}")
        if type(due) is Deal and due.face_down != event.face_down:
            raise Fault(line, f"expected this card face {'down' if due.face_down else 'up'}")
        self.shoe.deal(event.card, line, key)
        if event.face_down:
            hand.face_down.append(len(hand.cards))
        hand.cards.append(event.card)
        self._go_on()

    def action(self, event: events.Action, line: int) -> None:
        """Whether the player can cover it is for the caller to check."""
        hand, due, action = self._hand(event, "spot", line), self._due, event.action
        if due and (type(due) is not Ask or due.hand is not hand or action not in due.actions):
            raise self.unexpected(line, f"{quote(action)} for {_named(hand)}")
        cost = hand.stake.chips * self.rules.costs.get(action, 0) // 1
        if hand.stake.chips and action in self.rules.costs and cost <= 0:
            raise Fault(line, f"expected no {quote(action)}: it would cost less than a chip")
        if event.stake != cost:
            what = f"{quote(action)} to add {cost} to a first stake of {hand.stake.chips}"
            raise Fault(line, f"expected {what}, found {quote(event.stake)}")
        hand.actions.append(action)
        self._go_on()

    def end(self, event: events.Roll, line: int) -> Verdict | None:
        verdict = self._due
        if verdict and type(verdict) is not Verdict:
            raise self.unexpected(line, "the end of the round")
        assert verdict is None or type(verdict) is Verdict
        if verdict and event.outcome != verdict.outcome:
            what = f"the outcome {quote(verdict.outcome)} of these cards"
            raise Fault(line, f"expected {what}, found {quote(event.outcome)}")
        self.shoe.end_round()
        self.dealing = False
        return verdict

    def _hand(self, event: _Line, to: str, line: int) -> Hand:
        """The hand that the referee is waiting for, if the line means that one."""
        spot, stake, due = event.spot, NO_STAKE, self._due
        if type(due) is Deal or type(due) is Ask:
            hand = due.hand
            meant = hand.to, hand.spot, hand.number, hand.stake.player, hand.stake.wager
            if meant == (to, spot, event.hand, event.player, event.wager):
                return hand
        if (spot is None) == (to == "spot") or not 0 <= (spot or 0) < len(self._spots):
            raise Fault(line, f"expected a spot below {len(self._spots)}, or a hand of the house")
        if spot is not None:
            stake = self._spots[spot]
        if (event.player, event.wager) != stake[:2]:
            owner = f"{quote(stake.wager)} of {quote(stake.player)}" if stake.chips else "no bet"
            raise Fault(line, f"expected this hand to have {owner} on it")
        place = to, spot, event.hand
        if place not in self._by_place:
            self._by_place[place] = Hand(to, spot, stake, event.hand)
            self.hands += [] if due else [self._by_place[place]]
        return self._by_place[place]

    def unexpected(self, line: int, found: str) -> Fault:
        due, what = self._due, "a card, an action or the end of the round"
        if type(due) is Deal:
            what = f"a card for {self._holding(due.hand)}"
        elif type(due) is Ask:
            what = f"{' or '.join(due.actions)} for {self._holding(due.hand)}"
        elif due:
            house = [self._holding(hand) for hand in self.hands if hand.spot is None]
            what = f"the end of the round, with {' and '.join(house)}"
        return Fault(line, f"expected {what}, found {found}")

    def _holding(self, hand: Hand) -> str:
        assert self.rules.referee
        total = self.rules.referee.total(hand.cards, hand.split)
        return _named(hand) + f" on {' '.join(hand.cards)} ({total})" * bool(hand.cards)


def _named(hand: Hand) -> str:
    owner = f"the {quote(hand.to)[1:-1]}" if hand.spot is None else f"spot {hand.spot}"
    return f"hand {quote(hand.number)} of {owner}" if hand.number or hand.split else owner
