"""Stud poker against the house: stages of cards and bets, and then a showdown."""

import math
from bisect import bisect_right
from collections.abc import Generator, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import attrs

from games.cards.deck import Card
from games.cards.game import DECLINE, POST, Decide, Draw, Round
from games.game import Outcome, Payoff, State, shared_payoff
from games.money import Amount
from games.poker.game import Poker, PokerHand, PokerResult, poker_result
from games.poker.hands import Made, Ranking

PLAYS, WINS, PUSHES = "plays", "wins", "pushes"
DEALER, COMMON = "dealer", "common"
SITS_OUT = poker_result(0, "no hand")
"""For a player who cannot cover the opening bets."""


class Showdown(IntEnum):
    """How the player's hand compares with the dealer's. With no dealer's hand, it is `HIGHER`."""

    HIGHER = 0
    LEVEL = 1
    LOWER = 2
    HIGHER_UNQUALIFIED = 3
    LEVEL_UNQUALIFIED = 4
    LOWER_UNQUALIFIED = 5


@attrs.frozen
class PayTable:
    """Net odds by hand. Each line holds from its hand up to the next that is listed."""

    lines: tuple[tuple[Made, Amount], ...] = ()
    otherwise: Amount = 0

    def odds(self, hand: Made, ranking: Ranking) -> Amount:
        reached = [line for line in self.lines if ranking.key(line[0]) <= ranking.key(hand)]
        return max(reached, key=lambda line: ranking.key(line[0]))[1] if reached else self.otherwise


@attrs.frozen
class Bet:
    """A part of the main bet, such as the ante or the raise."""

    name: str
    opening: int
    """The first stakes that go on it before any card."""
    pays: PayTable
    bonus: PayTable = PayTable()
    """Paid to whoever has not folded, win or lose."""
    unqualified: str = PLAYS


@attrs.frozen
class Action:
    name: str
    stakes: int = 0
    bet: int = 0
    """The number of the bet that the stakes go on."""
    folds: bool = False
    last: bool = False
    """Whether it ends the player's betting."""


@attrs.frozen
class Stage:
    """Some cards, face up, and then a choice if there are `actions`: those that bet less first."""

    name: str
    player: int = 0
    common: int = 0
    dealer: int = 0
    actions: tuple[Action, ...] = ()

    @property
    def cards(self) -> tuple[int, int, int]:
        return self.player, self.common, self.dealer


class Betting(NamedTuple):
    """What a player has done so far: the first stakes on each bet, and whether that is all."""

    stakes: tuple[int, ...]
    over: bool = False
    folded: bool = False

    def after(self, action: Action) -> "Betting":
        stakes = (n + action.stakes * (at == action.bet) for at, n in enumerate(self.stakes))
        return Betting(tuple(stakes), action.last or action.folds, action.folds)


@attrs.frozen(cache_hash=True)
class StudRules:
    deck: tuple[Card, ...]
    ranking: Ranking
    stages: tuple[Stage, ...]
    bets: tuple[Bet, ...]
    side_bets: tuple[tuple[str, PayTable], ...] = ()
    """Each is paid on the player's final hand, even after a fold."""
    hidden: int = 0
    """The dealer's face-down cards."""
    qualifies: Made | None = None
    cover: int = 1
    """The first stakes that a player needs in order to be dealt in."""

    @cached_property
    def has_dealer(self) -> bool:
        return bool(self.hidden or any(stage.dealer for stage in self.stages))

    @cached_property
    def bettings(self) -> tuple[tuple[Betting, ...], ...]:
        """Those that a player can be in before each stage's choice, and then at the showdown."""
        found: list[tuple[Betting, ...]] = [(Betting(tuple(bet.opening for bet in self.bets)),)]
        for stage in self.stages:
            following = (after for each in found[-1] for after in _following(each, stage))
            found.append(tuple(dict.fromkeys(following)))
        return tuple(found)

    @cached_property
    def moves(self) -> tuple[tuple[tuple[int, ...], ...], ...]:
        """By stage and betting, the next betting after each action. With no choice there is one."""
        return tuple(
            tuple(tuple(map(after.index, _following(each, stage))) for each in before)
            for stage, before, after in zip(
                self.stages, self.bettings, self.bettings[1:], strict=False
            )
        )

    @cached_property
    def fewest_stakes(self) -> tuple[tuple[float, ...], ...]:
        """As `bettings`: the fewest first stakes, in all, that take each to the showdown."""
        found = [tuple(math.inf if b.folded else sum(b.stakes) for b in self.bettings[-1])]
        for moves in reversed(self.moves):
            found.insert(0, tuple(min(found[0][after] for after in each) for each in moves))
        return tuple(found)

    def spare_needed(self, stage: int, betting: int, action: int) -> int:
        """What a player must be able to add to the first stake, in all, to take an action.

        A bet that would leave no way on but to fold is not covered. A free action always is.
        """
        after, before = self.moves[stage][betting][action], self.bettings[stage][betting]
        if self.bettings[stage + 1][after].stakes == before.stakes:
            return 0
        return int(self.fewest_stakes[stage + 1][after]) - 1

    @cached_property
    def bands(self) -> tuple[Made, ...]:
        """The lowest hand of each run of hands that all the pays treat alike, lowest first."""
        tables = [table for bet in self.bets for table in (bet.pays, bet.bonus)]
        tables += [table for _, table in self.side_bets]
        named = {hand for table in tables for hand, _ in table.lines}
        return tuple(sorted({*map(Made, self.ranking.order), *named}, key=self.ranking.key))

    def band_of(self, hand: Made) -> int:
        return bisect_right(self.bands, self.ranking.key(hand), key=self.ranking.key) - 1

    def showdown(self, player: Made, dealer: Made) -> Showdown:
        own, theirs = self.ranking.key(player), self.ranking.key(dealer)
        short = self.qualifies is not None and theirs < self.ranking.key(self.qualifies)
        return Showdown((own <= theirs) + (own < theirs) + 3 * short)

    def result(self, betting: Betting, band: int, showdown: Showdown) -> PokerResult:
        hand = self.bands[band]
        name = band_name(hand)
        if betting.folded:
            return poker_result(-sum(betting.stakes), name, folded=True)
        odds: Amount = 0
        for bet, stakes in zip(self.bets, betting.stakes, strict=True):
            win = bet.pays.odds(hand, self.ranking)
            each = (win, 0, -1)[showdown % 3]
            if showdown >= Showdown.HIGHER_UNQUALIFIED:
                each = {PLAYS: each, WINS: win, PUSHES: 0}[bet.unqualified]
            odds += stakes * (each + bet.bonus.odds(hand, self.ranking))
        return poker_result(odds, name)

    @cached_property
    def results(self) -> tuple[tuple[tuple[PokerResult, ...], ...], ...]:
        """By the final betting, the band of the player's hand and the `Showdown`."""
        showdowns = list(Showdown)[: 6 if self.qualifies else 3 if self.has_dealer else 1]
        return tuple(
            tuple(
                tuple(self.result(betting, band, showdown) for showdown in showdowns)
                for band in range(len(self.bands))
            )
            for betting in self.bettings[-1]
        )

    @cached_property
    def max_spots(self) -> int:
        shared = self.hidden + sum(stage.common + stage.dealer for stage in self.stages)
        return (len(self.deck) - shared) // sum(stage.player for stage in self.stages)


def band_name(lowest: Made) -> str:
    return f"{lowest} or better" if lowest.heights and str(lowest) != "royal flush" else str(lowest)


def _following(betting: Betting, stage: Stage) -> list[Betting]:
    return [betting] if betting.over or not stage.actions else [*map(betting.after, stage.actions)]


class StudPoker(Poker):
    """The dealer's hidden cards are dealt last, so they do not exist while anyone decides."""

    wagers: Sequence[str] = ()
    outcomes = Poker.outcomes  # or else a class with its own `play` would list its deals

    def __init__(self, name: str, rules: StudRules) -> None:
        super().__init__(name, rules.deck, rules.ranking)
        self.rules, self._cover = rules, rules.cover
        self.spot_wagers = (rules.bets[0].name,)
        self.wagers = (*self.spot_wagers, *(name for name, _ in rules.side_bets))
        self.max_spots = min(self.max_spots, rules.max_spots)
        actions = (action for stage in rules.stages for action in stage.actions)
        costs = {action.name: action.stakes for action in actions}
        costs[POST] = sum(bet.opening for bet in rules.bets) - 1
        self.costs = {name: stakes for name, stakes in costs.items() if stakes}
        self._most_added = max(sum(each.stakes) for each in rules.bettings[-1]) - 1

    def hand_of(
        self,
        stage: int,
        betting: int,
        cards: Sequence[Card],
        common: Sequence[Card] = (),
        dealer: Sequence[Card] = (),
    ) -> PokerHand:
        rules = self.rules
        if not rules.has_dealer:
            cards, common = (*cards, *common), ()
        own, shared, shown = map(self._in_order, (cards, common, dealer))
        allowed = tuple(action.name for action in rules.stages[stage].actions)
        name, staked = rules.stages[stage].name, sum(rules.bettings[stage][betting].stakes)
        return PokerHand(own, shown, allowed, shared, name, staked, betting, self)

    def play(self, spots: int) -> Round:
        rules, bettings = self.rules, dict.fromkeys(range(spots), 0)
        for spot in range(spots) if POST in self.costs else ():
            blank = PokerHand((), (), (DECLINE, POST), (), POST, 1, 0, self)
            if (yield Decide(spot, blank, offer="post")) != POST:
                del bettings[spot]
        hands: dict[int, list[Card]] = {spot: [] for spot in bettings}
        common: list[Card] = []
        dealer: list[Card] = []
        for number, stage in enumerate(rules.stages):
            for spot, cards in hands.items():
                yield from _deal(cards, stage.player, Draw(spot))
            yield from _deal(common, stage.common, Draw(COMMON))
            yield from _deal(dealer, stage.dealer, Draw(DEALER))
            for spot, betting in bettings.items():
                chosen = 0
                if stage.actions and not rules.bettings[number][betting].over:
                    hand = self.hand_of(number, betting, hands[spot], common, dealer)
                    chosen = hand.allowed.index((yield Decide(spot, hand)))
                bettings[spot] = rules.moves[number][betting][chosen]
        yield from _deal(dealer, rules.hidden, Draw(DEALER, face_down=True))
        theirs = rules.ranking.best(dealer + common) if rules.has_dealer else None
        results = [SITS_OUT] * spots
        for spot, betting in bettings.items():
            own = rules.ranking.best(hands[spot] + common)
            showdown = Showdown.HIGHER if theirs is None else rules.showdown(own, theirs)
            results[spot] = rules.results[betting][rules.band_of(own)][showdown]
        return results

    def _kept_after(self, hand: PokerHand, action: str) -> int:
        for number, stage in enumerate(self.rules.stages):
            if stage.name == hand.stage:
                chosen = [each.name for each in stage.actions].index(action)
                needed = self.rules.spare_needed(number, hand._betting, chosen)
                return needed + 1 - hand.staked - stage.actions[chosen].stakes
        return 0

    def usual_action(self, hand: PokerHand) -> str:
        """Best play for these rules, among the actions that the hand allows."""
        return POST if hand.stage == POST else super().usual_action(hand)

    @cached_property
    def _results(self) -> tuple[PokerResult, ...]:  # type: ignore[override]
        results = [each for bands in self.rules.results for band in bands for each in band]
        return tuple(dict.fromkeys(results + [SITS_OUT] * (POST in self.costs)))

    @cached_property
    def _side_odds(self) -> dict[str, dict[str, Amount]]:
        """By side bet, and the `hand` of a result."""
        rules = self.rules
        bands = {
            each[0].hand: band for each, band in zip(rules.results[0], rules.bands, strict=True)
        }
        return {
            wager: {name: table.odds(band, rules.ranking) for name, band in bands.items()}
            | {SITS_OUT.hand: 0}
            for wager, table in rules.side_bets
        }

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        assert isinstance(outcome, PokerResult)
        if wager in self.spot_wagers:
            return super().payoff(state, wager, outcome)
        return shared_payoff(self._side_odds[wager][outcome.hand])

    def most_won(self, wager: str) -> Fraction:
        if wager not in self.spot_wagers:
            return Fraction(max(self._side_odds[wager].values()))
        return max(Fraction(0), *(each.odds for each in self._results))


def _deal(cards: list[Card], count: int, step: Draw) -> Generator[Draw, Card, None]:
    for _ in range(count):
        cards.append((yield step))
