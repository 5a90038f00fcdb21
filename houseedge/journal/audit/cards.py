"""Follows a card table: its rules in the header, its shoe, and each round's deal."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Annotated, Any, Literal

import msgspec

from agents import events
from games.errors import InputError, quote
from games.money import exact
from houseedge.journal.audit.referees import CARD_REFEREES, DESCRIBED_REFEREES
from houseedge.journal.audit.referees.interface import (
    NO_STAKE,
    Ask,
    AuditedHand,
    CardReferee,
    Deal,
    Stake,
    Steps,
    Verdict,
)
from houseedge.journal.audit.referees.listed_deals import Listed, ListedDeals
from houseedge.journal.audit.stream import draw
from houseedge.journal.schema import Expected

_Count = Annotated[int, msgspec.Meta(ge=0, le=10_000)]


class _CardsEntry(msgspec.Struct):
    rules: str | None
    decks: Annotated[int, msgspec.Meta(ge=1, le=8)] | None
    cut: _Count
    wagers: list[str]
    spot_wagers: list[str]
    max_spots: _Count
    other_players: _Count
    costs: dict[str, str]
    most_won: dict[str, str] | None
    side_bets: list[str] = []
    deals: Listed | None = None


class _ShoeSettings(msgspec.Struct):
    """The settings that every game with a referee has."""

    decks: int | Literal["infinite"]
    penetration: int | str
    other_players: int = 0


class CardRules:
    """`referee` is None for a user's own game. If that is small, `deals` referees one spot.

    `most_won` is empty if the game could not work it out.
    """

    def __init__(self, game: Mapping[str, Any]) -> None:
        try:
            cards = msgspec.convert(game["cards"], _CardsEntry)
            self.referee: CardReferee | None = None
            self.deck, self.cover = _NEW_DECK, 1
            self.described = cards.rules in DESCRIBED_REFEREES
            if cards.rules is not None and self.described:
                self.referee = own = DESCRIBED_REFEREES[cards.rules](game.get(cards.rules))
                self.deck, self.cover, shoe = own.deck, own.cover, _ShoeSettings(1, 0)
            elif cards.rules is not None:
                if cards.rules not in CARD_REFEREES:
                    raise InputError(f"there are no rules of cards called {quote(cards.rules)}")
                self.referee = msgspec.convert(game["settings"], CARD_REFEREES[cards.rules])
                shoe = msgspec.convert(game["settings"], _ShoeSettings)
        except msgspec.ValidationError as error:
            raise InputError(f"the card game's description is malformed: {error}") from error
        self.decks, self.cut = cards.decks, cards.cut
        self.wagers, self.spot_wagers = {*cards.wagers, *cards.side_bets}, tuple(cards.spot_wagers)
        self.max_spots, self.other_players = cards.max_spots, cards.other_players
        self.costs, self.most_won = _fractions(cards.costs), _fractions(cards.most_won or {})
        self.deals = None if cards.deals is None else ListedDeals(cards.deals, self.wagers)
        if cards.most_won is not None and self.most_won.keys() != self.wagers:
            raise InputError("most_won must list each wager of the card game")
        if any(cost < 0 for cost in self.costs.values()):
            raise InputError("an action of the card game costs less than nothing")
        if self.referee and not self._follows_from(shoe, self.referee):
            raise InputError(f"its cards are not those of {cards.rules} with these settings")

    def _follows_from(self, shoe: _ShoeSettings, referee: CardReferee) -> bool:
        cut = math.ceil(exact(shoe.penetration, "the penetration") * 52 * (self.decks or 0))
        spots = tuple(referee.spot_wagers[: self.max_spots - self.other_players])
        most_won = {w: most for w, most in referee.most_won.items() if w in self.wagers}
        return (
            (shoe.decks, cut) == (self.decks or "infinite", self.cut)
            and shoe.other_players == self.other_players < self.max_spots <= 7
            and (referee.costs, most_won) == (self.costs, self.most_won)
            and spots == self.spot_wagers
        )


def _fractions(texts: Mapping[str, str]) -> dict[str, Fraction]:
    return {name: Fraction(exact(text, "a number of stakes")) for name, text in texts.items()}


_NEW_DECK = [rank + suit for suit in "shdc" for rank in "A23456789TJQK"]


class ShoeBook:
    """Each method takes the table's `key`, which is None if its cards were given and not drawn.

    Given cards are one shoe, however many they are. They need no suits, so they count by rank.
    At a described game, each round's are from a deck of its own.
    """

    def __init__(self, rules: CardRules) -> None:
        self.number = 0
        self.in_pieces = False
        """Whether the given cards are parts of several shoes, so that they cannot be counted."""
        self._decks, self._cut = rules.decks or 0, max(rules.cut, 1)
        self._deck, self._fresh_decks = rules.deck, rules.described
        self._dealt = self._key = 0
        self._ranks: Counter[str] = Counter()
        self._unseen: list[str] = []
        """Back to front, so that the next card comes off the end."""
        self._discards: list[str] = []
        self._on_the_table: list[str] = []

    def shuffle_due(self, key: int | None) -> bool:
        return not self.number or (key is not None and self._dealt >= self._cut)

    def shuffle(self, event: events.Shuffle, key: int | None) -> None:
        if not (self.shuffle_due(key) or self.in_pieces):
            why = f"{self._dealt} cards are dealt, and the cut is at {self._cut}"
            why = "the cards were given" if key is None else why
            raise Expected(f"no shuffle: {why}")
        self.number += 1
        self._check_number(event)
        self._dealt, self._discards = 0, []
        if key is not None:
            self._key, self._unseen = draw(key, self.number), self._deck[::-1] * self._decks

    def refill(self, event: events.Shuffle, key: int | None) -> None:
        if self._unseen or not self._discards or key is None or not self._decks:
            raise Expected("no shuffle of the discards: the shoe has not run out")
        self._check_number(event)
        self._unseen, self._discards = self._discards[::-1], []

    def _check_number(self, event: events.Shuffle) -> None:
        if event.shoe != self.number:
            raise Expected(f"shoe {self.number}, found {quote(event.shoe)}")

    def deal(self, card: str, key: int | None) -> None:
        if card not in self._deck:
            raise Expected(f"a card, such as 'Th', found {quote(card)}")
        self._dealt += 1
        if key is None and self._fresh_decks:
            if card in self._on_the_table:
                raise Expected(f"no {quote(card)}: it is on the table already")
            self._on_the_table.append(card)
            return
        if key is None:
            self._ranks[card[0]] += 1
            if self._decks and self._ranks[card[0]] > 4 * self._decks and not self.in_pieces:
                raise Expected(f"no {quote(card)}: the shoe holds no more of its rank")
            return
        drawn = self._next()
        if card != drawn and self._decks and card not in self._unseen:
            raise Expected(f"no {quote(card)}: the shoe holds no more of that card")
        if card != drawn:
            raise Expected(f"the seed's card {quote(drawn)}, found {quote(card)}")
        if self._decks:
            self._on_the_table.append(card)

    def _next(self) -> str:
        bits, unseen = draw(self._key, self._dealt) // 2**32, self._unseen
        if not self._decks:
            return _NEW_DECK[bits * 52 // 2**32]
        if not unseen:
            raise Expected("a shuffle of the discards: the shoe is empty")
        place = -1 - bits * len(unseen) // 2**32
        unseen[place], unseen[-1] = unseen[-1], unseen[place]
        return unseen.pop()

    def end_round(self) -> None:
        self._discards += self._on_the_table
        self._on_the_table.clear()


_Line = events.CardDealt | events.Action


class CardTable:
    """`hands` and `bets` are those of the round that is being dealt, or of the last one."""

    def __init__(self, rules: CardRules) -> None:
        self.rules, self.shoe = rules, ShoeBook(rules)
        self.dealing = False
        self.hands: list[AuditedHand] = []
        self.bets: Sequence[Stake] = ()
        self._spots: list[Stake] = []
        self._by_place: dict[tuple[str, int | None, int], AuditedHand] = {}
        self._steps: Steps | None = None
        self._due: Deal | Ask | Verdict | None = None
        """What the referee calls for next. Without one, the deal is taken on trust."""

    @property
    def asked(self) -> Ask | None:
        """The decision that the rules are waiting for, if they are known."""
        return self._due if type(self._due) is Ask else None

    def begin(self, bets: Sequence[Stake], seeded: bool) -> None:
        """`bets` are in seat order. If none has a spot, one is dealt all the same.

        Cards that were given may lack their suits, so they need not fit a game's listed deals.
        """
        rules, self.bets, self.dealing = self.rules, bets, True
        staked = [bet for bet in bets if bet.wager in rules.spot_wagers]
        if rules.described:  # a player with only side bets is dealt a hand too
            firsts = {bet.player: bet._replace(chips=0) for bet in reversed(bets)}
            firsts |= {bet.player: bet for bet in staked}
            staked = [firsts[player] for player in dict.fromkeys(bet.player for bet in bets)]
        elif staked[1:]:
            seats = [bet.player for bet in staked]
            staked.sort(key=lambda b: (seats.index(b.player), rules.spot_wagers.index(b.wager)))
        self._spots = [NO_STAKE] * rules.other_players + staked or [NO_STAKE]
        self.hands, self._by_place = [], {}
        self._steps = self._due = None
        if referee := rules.referee or (seeded and not self._spots[1:] and rules.deals):
            if rules.spot_wagers:
                self.hands = [AuditedHand("spot", *each) for each in enumerate(self._spots)]
            self._steps = referee.round(self.hands, bets)
            self._go_on()

    @property
    def on_trust(self) -> bool:
        """Whether the last round had no referee."""
        return self._steps is None

    @property
    def first_bet(self) -> Stake:
        """The bet on the spot whose outcome is the round's."""
        return next((bet for bet in self._spots if bet.chips), NO_STAKE)

    def _go_on(self) -> None:
        if self._steps:
            try:
                self._due = next(self._steps)
            except StopIteration as end:
                self._due = end.value

    def refill(self, event: events.Shuffle, key: int | None) -> None:
        if self._due and type(self._due) is not Deal:
            raise self.unexpected("a shuffle")
        self.shoe.refill(event, key)

    def card(self, event: events.CardDealt, key: int | None) -> None:
        hand, due = self._hand(event, event.to), self._due
        if due and (type(due) is not Deal or due.hand is not hand):
            raise self.unexpected(f"a card for {_named(hand)}")
        if type(due) is Deal and due.face_down != event.face_down:
            raise Expected(f"this card face {'down' if due.face_down else 'up'}")
        self.shoe.deal(event.card, key)
        if event.face_down:
            hand.face_down.append(len(hand.cards))
        hand.cards.append(event.card)
        self._go_on()

    def action(self, event: events.Action) -> None:
        """Whether the player can cover it is for the caller to check."""
        hand, due, action = self._hand(event, "spot"), self._due, event.action
        if due and (type(due) is not Ask or due.hand is not hand or action not in due.actions):
            raise self.unexpected(f"{quote(action)} for {_named(hand)}")
        cost = hand.stake.chips * self.rules.costs.get(action, 0) // 1
        if hand.stake.chips and self.rules.costs.get(action) and cost <= 0:
            raise Expected(f"no {quote(action)}: it would cost less than a chip")
        if event.stake != cost:
            what = f"{quote(action)} to add {cost} to a first stake of {hand.stake.chips}"
            raise Expected(f"{what}, found {quote(event.stake)}")
        hand.actions.append(action)
        self._go_on()

    def end(self, event: events.Roll) -> Verdict | None:
        verdict = self._due
        if verdict and type(verdict) is not Verdict:
            raise self.unexpected("the end of the round")
        assert verdict is None or type(verdict) is Verdict
        if verdict and event.outcome != verdict.outcome:
            what = f"the outcome {quote(verdict.outcome)} of these cards"
            raise Expected(f"{what}, found {quote(event.outcome)}")
        self.shoe.end_round()
        self.dealing = False
        return verdict

    def _hand(self, event: _Line, to: str) -> AuditedHand:
        """The hand that the referee is waiting for, if the line means that one."""
        spot, stake, due = event.spot, NO_STAKE, self._due
        if type(due) is Deal or type(due) is Ask:
            hand = due.hand
            meant = hand.to, hand.spot, hand.number, hand.stake.player, hand.stake.wager
            if meant == (to, spot, event.hand, event.player, event.wager):
                return hand
        if (spot is None) == (to == "spot") or not 0 <= (spot or 0) < len(self._spots):
            raise Expected(f"a spot below {len(self._spots)}, or a hand of the house")
        if spot is not None:
            stake = self._spots[spot]
        if (event.player, event.wager) != stake[:2]:
            owner = f"{quote(stake.wager)} of {quote(stake.player)}" if stake.player else "no bet"
            raise Expected(f"this hand to have {owner} on it")
        place = to, spot, event.hand
        if place not in self._by_place:
            self._by_place[place] = AuditedHand(to, spot, stake, event.hand)
            self.hands += [] if due else [self._by_place[place]]
        return self._by_place[place]

    def unexpected(self, found: str) -> Expected:
        due, what = self._due, "a card, an action or the end of the round"
        if type(due) is Deal:
            what = f"a card for {self._holding(due.hand)}"
        elif type(due) is Ask:
            what = f"{' or '.join(due.actions)} for {self._holding(due.hand)}"
        elif due:
            house = [self._holding(each) for each in self.hands if each.spot is None and each.cards]
            what = "the end of the round" + f", with {' and '.join(house)}" * bool(house)
        return Expected(f"{what}, found {found}")

    def _holding(self, hand: AuditedHand) -> str:
        if self.rules.referee is None:
            return _named(hand) + f" on {' '.join(hand.cards)}" * bool(hand.cards)
        total = self.rules.referee.total(hand.valued, hand.split)
        cards = f" on {' '.join(hand.cards)}" + f" ({total})" * bool(total)
        return _named(hand) + cards * bool(hand.cards)


def _named(hand: AuditedHand) -> str:
    owner = f"the {quote(hand.to)[1:-1]}" if hand.spot is None else f"spot {hand.spot}"
    return f"hand {quote(hand.number)} of {owner}" if hand.number or hand.split else owner
