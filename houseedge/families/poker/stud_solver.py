"""Best play at a stud game: what to do, what each action is worth, and how a round ends."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np

from games.game import Outcome
from games.poker.game import PokerHand
from games.poker.stud import SITS_OUT, Showdown, StudRules
from houseedge.families.poker.cache import Arrays, cached
from houseedge.families.poker.layout import Layout
from houseedge.families.poker.positions import all_sets
from houseedge.families.poker.stud_passes import Passes, Reached, Scores
from houseedge.stats.columns import Array

_MAX_KEPT = 1_000_000
"""With more values than this, a stage's are not kept, but summed from the next stage's."""
Seen = tuple[list[int], list[int], list[int]]
"""The player's, the common and the dealer's cards."""


class StudSolution:
    def __init__(self, rules: StudRules, name: str) -> None:
        self.rules, self.layout = rules, Layout(rules)
        self.layout.check_size(name)
        self.scores = scores = Scores(rules)
        self.ranker, self.bands, self.qualifying = scores.ranker, scores.bands, scores.qualifying
        self.pays = scores.pays
        self._codes = {card: code for code, card in enumerate(rules.deck)}
        self._stages = {stage.name: number for number, stage in enumerate(rules.stages)}
        self._short: dict[int, Reached] = {}

    def _keeps_values(self, stage: int) -> bool:
        values = self.layout.rough_slots(stage) * len(self.rules.bettings[stage + 1])
        return stage < self.layout.last and values <= _MAX_KEPT

    @cached_property
    def _solved(self) -> Arrays:
        def solve() -> Arrays:
            passes = Passes(Layout(self.rules), self.scores)
            passes.backwards()
            arrays = passes.forwards()._asdict()
            for stage, orders in passes.orders.items():
                rows = passes.layout.whole(stage).rows.ravel()
                arrays[f"orders{stage}"] = orders.take(rows, axis=0)
                if self._keeps_values(stage):
                    arrays[f"values{stage}"] = passes.values[stage].take(rows, axis=0)
            return arrays

        return cached(self.rules, solve)

    @cached_property
    def orders(self) -> list[Array | None]:
        """By stage, slot and betting: the actions' numbers, best first.

        None for a stage that has no choice, or is too large to store.
        """
        stages = enumerate(self.rules.stages)
        return [self._solved.get(f"orders{n}") if stage.actions else None for n, stage in stages]

    def reached(self, spare: int | None = None) -> Reached:
        def follow() -> Arrays:
            passes = Passes(Layout(self.rules), self.scores)
            for stage in range(self.layout.last):
                passes.orders[stage] = self._solved[f"orders{stage}"][
                    passes.layout.whole(stage).slots
                ]
            return passes.forwards(spare)._asdict()

        if spare is None:
            return Reached(self._solved["results"], self._solved["actions"])
        if spare not in self._short:
            self._short[spare] = Reached(**cached((self.rules, spare), follow))
        return self._short[spare]

    def outcomes(self, spare: int | None) -> Mapping[Outcome, int]:
        if spare is not None and spare < sum(self.rules.bettings[0][0].stakes) - 1:
            return {SITS_OUT: 1}
        return outcomes_of(self.rules, self.reached(spare))

    def _seen(self, hand: PokerHand) -> Seen:
        own, common, dealer = (
            [self._codes[c] for c in cards] for cards in (hand.cards, hand.common, hand.dealer)
        )
        return own, common, dealer

    def ranking(self, hand: PokerHand) -> Sequence[str]:
        stage = self._stages[hand.stage]
        if not self.layout.is_stored(stage):
            return list(self.values(hand))
        order = self._solved[f"orders{stage}"][self.layout.slot(stage, *self._seen(hand))]
        return [self.rules.stages[stage].actions[n].name for n in order[hand._betting].tolist()]

    def best(self, hand: PokerHand) -> str:
        return next(action for action in self.ranking(hand) if action in hand.allowed)

    def values(self, hand: PokerHand) -> dict[str, Fraction]:
        """The expected net of each action, with best play after it, best first."""
        stage = self._stages[hand.stage]
        sums = self._sums(stage, self._seen(hand))[[*self.rules.moves[stage][hand._betting]]]
        ways, actions = (
            self.layout.ways_after(stage) * self.scores.scale,
            self.rules.stages[stage].actions,
        )
        return {actions[n].name: Fraction(sums[n]) / ways for n in np.argsort(-sums, kind="stable")}

    def _sums(self, stage: int, seen: Seen) -> Array:
        """A position's values, by the betting after the stage."""
        if self._keeps_values(stage):
            return np.asarray(self._solved[f"values{stage}"][self.layout.slot(stage, *seen)])
        if stage == self.layout.last:
            return self._at_the_showdown(seen)
        following = [seen]
        for part, count in enumerate(self.rules.stages[stage + 1].cards):
            following = [more for each in following for more in self._with(each, part, count)]
        sums = np.array([self._sums(stage + 1, each) for each in following])
        best = np.array([sums[:, each].max(axis=1).sum() for each in self.rules.moves[stage + 1]])
        if not self.rules.has_dealer:  # the player's and the common cards were one set
            best /= math.comb(sum(dealt := self.rules.stages[stage + 1].cards), dealt[0])
        return best

    def _unseen(self, seen: Seen) -> list[int]:
        return sorted({*range(len(self.rules.deck))}.difference(*seen))

    def _with(self, seen: Seen, part: int, count: int) -> list[Seen]:
        found = []
        for new in combinations(self._unseen(seen), count):
            own, common, dealer = (cards + [*new] * (n == part) for n, cards in enumerate(seen))
            found.append((own, common, dealer))
        return found

    def _at_the_showdown(self, seen: Seen) -> Array:
        own, common, shown = seen
        [strength] = self.scores.strengths(np.array([own]), common)
        showdowns = np.array([Showdown.HIGHER])
        if self.rules.has_dealer:
            unseen = np.array(self._unseen(seen), np.uint8)
            hidden = unseen[all_sets(len(unseen), self.rules.hidden)]
            theirs = self.scores.strengths(hidden, common + shown)
            showdowns = np.sign(theirs - strength) + 1 + 3 * (theirs < self.qualifying)
        counts = np.bincount(showdowns, minlength=len(Showdown))
        return np.asarray(self.pays[:, self.bands[strength]] @ counts)


def outcomes_of(rules: StudRules, reached: Reached) -> dict[Outcome, int]:
    weights = Counter[Outcome]()
    for betting, band, showdown in np.argwhere(reached.results).tolist():
        weights[rules.results[betting][band][showdown]] += int(
            reached.results[betting, band, showdown]
        )
    return dict(weights)


solution_of = lru_cache(maxsize=8)(StudSolution)
