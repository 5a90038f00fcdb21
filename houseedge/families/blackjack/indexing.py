"""`indices`: the count at which each play begins to pay, for any rules and any counting system.

`TiltedShoes` give each action's value at any true count. Those are averaged over the decisions at
which the player's own count shows each whole number, at every depth down to the cut card. A play's
index is the number from which making it, and never making it below, wins most.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

import attrs
import numpy as np

from games.blackjack.advice import insurance_value
from games.blackjack.analyser.shoes import CARDS, Array, player_hands
from games.blackjack.analyser.values import DOUBLE, HIT, SPLIT, STAND, SURRENDER, choose
from games.blackjack.charts import CARD_NAMES, PAIR, Row
from games.blackjack.game import Blackjack
from games.blackjack.rules import ACTIONS, INSURE, VALUES
from games.cards.counts import DECK, CountLike, CountSystem
from games.cards.game import cut_card
from games.errors import InputError
from games.money import Amount
from houseedge.display.blocks import Block, TextTable
from houseedge.display.results import Displayable, Tabular
from houseedge.display.terminal import progress_bar
from houseedge.families.blackjack.count_runs import ESTIMATES_IN_WORDS
from houseedge.families.blackjack.index_files import INSURANCE, as_play
from houseedge.families.blackjack.shoes import (
    heading,
    load_blackjack,
    read_system,
    read_values,
    refuse_uncountable,
)
from houseedge.families.blackjack.tilted_shoes import A_DECK, TiltedShoes, shares
from houseedge.files.tabular import Row as CsvRow
from houseedge.inputs.games import GameLike

LEAST_GAIN = 1e-7
_TILTS = np.array([-1, -0.7, -0.45, -0.25, -0.1, 0, 0.1, 0.25, 0.45, 0.7, 1])
"""As shares of the farthest. They are closest where most decisions are made."""
_MOST_CHANGE = 0.55
"""No tilt changes a value's share of the shoe by more than this."""
_SDS, _DEPTHS, _MOST_STEPS, _LEADS_IN_AN_SD = 4.5, 40, 300, 10
_FARTHEST_INDEX = 9_999
_SEEN_AT_A_DECISION = 4


@attrs.frozen
class IndexPlay:
    """A play that is made at or above a count, and never below it.

    Attributes:
        hand: A hard total such as `16`, a soft one such as `A8`, or a pair such as `TT`.
        dealer: The dealer's face-up card.
        action: `stand`, `double`, `split` or `surrender`.
        index: The count, with the hand and the dealer's card counted.
        gain: What it adds to basic strategy, in first bets a round, with equal bets.
    """

    hand: str
    dealer: str
    action: str
    index: int
    gain: float


@attrs.frozen(kw_only=True, repr=False)
class IndexSet(Displayable, Tabular):
    """The index plays of a counting system, from `indices`. `to_csv` writes the file of `--save`.

    Attributes:
        settings: The house rules, by name.
        system: The counting system's name.
        tags: What it adds for each card: an ace, 2 to 9, and a ten.
        estimate: How the unseen decks are judged for the true count.
        insurance: The index for insurance, or None if it never pays.
        insurance_gain: What insuring from there adds, as an `IndexPlay`'s `gain`.
        indices: Each `IndexPlay`, the greatest gain first.
        below: Plays that pay only *below* their `index`. A counter cannot be given these.
    """

    settings: Mapping[str, Any]
    system: str
    tags: tuple[Amount, ...]
    estimate: str
    insurance: int | None
    insurance_gain: float
    indices: tuple[IndexPlay, ...]
    below: tuple[IndexPlay, ...]

    @property
    def plays(self) -> str:
        """Insurance and the `indices` as text, which `count` and `CardCounter` take."""
        return ", ".join(as_play(*attrs.astuple(play)[:4]) for play in self._ranked())

    def _ranked(self) -> list[IndexPlay]:
        plays = list(self.indices)
        if self.insurance is not None:
            plays.append(IndexPlay(INSURANCE, "A", INSURE, self.insurance, self.insurance_gain))
        return sorted(plays, key=lambda play: -play.gain)

    def _rows(self) -> list[CsvRow]:
        count = f"{self.system}:{self.estimate}"
        return [attrs.asdict(play) | {"system": count} for play in self._ranked()]

    def _describe(self) -> Iterator[Block]:
        yield heading(self.settings)
        yield f"{self.system}, {ESTIMATES_IN_WORDS[self.estimate]}."
        yield ""
        plays, rows, so_far = self._ranked(), [], 0.0
        total = sum(play.gain for play in plays)
        for play in plays:
            so_far += play.gain
            name = play.hand + f" v {play.dealer}" * (play.action != INSURE)
            figures = (
                f"{play.index:+}" if play.index else "0",
                f"{100 * play.gain:.5f}",
                f"{so_far / total:.0%}",
            )
            rows.append((name, play.action, *figures))
        yield TextTable(["Hand", "Action", "Index", "Gain %", "So far"], rows, left=2)
        yield ""
        yield (
            "Make each play at or above its index, and never below it. A gain is what the play "
            f"adds to basic strategy's edge, with equal bets: {total:.3%} in all."
        )
        if self.below:
            listed = (f"{p.hand} v {p.dealer} {p.action} below {p.index:+}" for p in self.below)
            yield f"Left out, as they pay only at low counts: {'; '.join(listed)}."

    def __repr__(self) -> str:
        return f"<IndexSet of {self.system}: {len(self.indices)} plays, insurance={self.insurance}>"


def indices(
    count: CountLike | None = None,
    *,
    estimate: str | None = None,
    dealer: str | int | None = None,
    rule: Mapping[str, Any] | None = None,
    game: GameLike = "blackjack",
    system: CountLike | None = None,
    progress: bool = False,
) -> IndexSet:
    """Work out a counting system's index plays, by hand total, and rank them by their gain.

    Args:
        count: The counting system: a name or ten tags. By default it is `"hi-lo"`.
        system: Another name for `count`.
        estimate: How the unseen decks are judged, as for `count`. With `"none"`, which is usual
            for an unbalanced count, the indices are running counts.
        dealer: Only the plays against this card, or these, as in `"T,A"`.
        rule: The house rules, by name, as `Blackjack` takes them. The penetration matters too.
        game: Blackjack, by name or as a `Blackjack`.
        progress: Whether to show a bar on a terminal.
    """
    table, tags = load_blackjack(game, rule), read_system(count, system, estimate)
    refuse_uncountable(table)
    if not table.decks:
        raise InputError("an infinite deck has nothing to count; set --rule decks=N")
    ups = sorted(set(read_values(table, dealer)[0])) or list(VALUES)
    counts, plays = _Counts(table, tags), list[tuple[bool, IndexPlay]]()
    with progress_bar(progress, len(ups) * len(_TILTS), "shoes") as done:
        for up in ups:
            plays += _plays_against(TiltedShoes(table.rules, tags, up), counts, done)
    plays.sort(key=lambda each: -each[1].gain)
    insurance = _insurance(TiltedShoes(table.rules, tags, 11), counts)
    return IndexSet(
        settings=table.settings,
        system=tags.name,
        tags=tags.tags,
        estimate=tags.estimate,
        insurance=insurance[0] if insurance[1] >= LEAST_GAIN else None,
        insurance_gain=insurance[1],
        indices=tuple(play for above, play in plays if above),
        below=tuple(play for above, play in plays if not above),
    )


class _Counts:
    """How often the player's count shows each of the `numbers`, and what tilt it then stands for.

    The running count at each depth is taken as normal, with the variance that dealing gives it.
    """

    def __init__(self, game: Blackjack, system: CountSystem) -> None:
        tags, decks = np.array(system.tags, float), game.decks or 0
        tags -= (drift := float(system.imbalance) / A_DECK)
        variance, self._cards = np.average(tags**2, weights=DECK), A_DECK * decks
        self._lead_step = math.sqrt(variance) / _LEADS_IN_AN_SD
        step = _step_of(system)
        depths = np.arange(cut_card(game)) + _SEEN_AT_A_DECISION
        depths = depths[depths < self._cards - 1]
        parts, widest = [], 0.0
        for seen in (int(np.median(part)) for part in np.array_split(depths, _DEPTHS) if len(part)):
            unseen, others = self._cards - seen, seen - _SEEN_AT_A_DECISION + 1
            sd = math.sqrt(variance * others * unseen / (others + unseen - 1))
            usual = float(system.running([], decks)) + drift * seen
            reach = _SDS * sd + _SEEN_AT_A_DECISION * np.abs(tags).max()
            apart = step * math.ceil(reach / step / _MOST_STEPS)
            first = system.running([], decks) + system.tags[0] * seen
            ends = (round((usual + side * reach - first) / apart) for side in (-1, 1))
            running = [first + apart * n for n in range(next(ends), next(ends) + 1)]
            shown = [system.true(each, unseen) for each in running]
            parts.append((unseen, sd, np.array(running, float) - usual, np.array(shown)))
            widest = max(widest, _SDS * sd * A_DECK / unseen)
        self._parts = parts
        self.numbers = np.unique(np.concatenate([part[3] for part in parts]))
        self.tilts = _TILTS * min(widest, _MOST_CHANGE * A_DECK * variance / np.abs(tags).max())
        self._known: dict[int, Array] = {}

    def sums(self, values: Array, weights: Array, leads: Array) -> Array:
        """Values by tilt, hand and action become their weighted sums, by action and number."""
        steps = np.rint(leads / self._lead_step).astype(int)
        total = np.zeros((values.shape[2], len(self.numbers)))
        for step in np.unique(steps[weights > 0]).tolist():
            own = (steps == step) & (weights > 0)
            total += (weights[own] @ values[:, own]).T @ self._chances(step)
        return total

    def _chances(self, step: int) -> Array:
        """By tilt and number, when the cards in sight lead the count by so many steps."""
        if step not in self._known:
            chances = np.zeros((len(self.numbers), len(self.tilts)))
            for unseen, sd, excess, shown in self._parts:
                by_others = excess - step * self._lead_step * unseen / (self._cards - 3)
                density = np.exp(-0.5 * (by_others / sd) ** 2) + 1e-300
                parts = shares(self.tilts, by_others * A_DECK / unseen) * density / density.sum()
                np.add.at(chances, np.searchsorted(self.numbers, shown), parts.T)
            self._known[step] = chances.T / len(self._parts)
        return self._known[step]

    def best_start(self, gains: Array, is_basic: bool) -> tuple[int, float]:
        """The number from which to take these gains, and what that adds to always or never."""
        taken = np.cumsum(gains[::-1])[::-1]
        place = int(taken.argmax())
        if not place or taken[place] <= 0:
            return 0, 0.0  # it always pays, or never does
        return int(self.numbers[place]), float(taken[place] - taken[0] * is_basic)


def _step_of(system: CountSystem) -> Amount:
    """The running counts that so many cards can give lie a multiple of this apart."""
    scale = math.lcm(*(tag.denominator for tag in system.tags))
    return Fraction(math.gcd(*(int((tag - system.tags[0]) * scale) for tag in system.tags)), scale)


def _insurance(shoes: TiltedShoes, counts: _Counts) -> tuple[int, float]:
    hands = player_hands()
    two, shoe = hands.levels[2], [shoes.shoe(tilt) for tilt in counts.tilts]
    dealt = [np.repeat(CARDS, cards).tolist() for cards in hands.cards[two]]
    values = np.array(
        [[[insurance_value(each.without(cards))] for cards in dealt] for each in shoe]
    )
    return counts.best_start(counts.sums(values, shoes.dealt[two], shoes.lead[two])[0], False)


def _plays_against(
    shoes: TiltedShoes, counts: _Counts, done: Callable[[int], object]
) -> Iterator[tuple[bool, IndexPlay]]:
    """Each with whether it is made above its index."""
    values = shoes.values(counts.tilts, done)
    for row, action, hands, others in _choices(shoes):
        weights = shoes.met * hands
        sums = counts.sums(values, weights, shoes.lead)
        gains = sums[action] - sums[others].max(axis=0)
        scores = shoes.scores[weights.argmax()]
        is_basic = bool(scores[action] > scores[others].max())
        index, gain = counts.best_start(gains, is_basic)
        low, gain_below = counts.best_start(-gains, not is_basic)
        above = gain >= gain_below
        index, gain = (index, gain) if above else (low, gain_below)
        if gain >= LEAST_GAIN and abs(index) <= _FARTHEST_INDEX:
            yield above, IndexPlay(str(row), CARD_NAMES[shoes.up], ACTIONS[action], index, gain)


def _choices(shoes: TiltedShoes) -> Iterator[tuple[Row, int, Array, list[int]]]:
    """Each row and action that may have an index, the hands that decide it, and their others.

    As a counter plays: surrender is decided first, then a split, a double, and standing. A pair
    that basic strategy does not split goes by its total. Hands near a Charlie take no index.
    """
    hands, rows = player_hands(), dict[Row, int]()
    own = hands.table(lambda hand: rows.setdefault(Row.of(hand), len(rows)))
    total = hands.table(lambda hand: rows.setdefault(Row.total_of(hand), len(rows)))
    splits = choose(shoes.scores, shoes.allowed & (np.arange(len(ACTIONS)) < SURRENDER)) == SPLIT
    places = {
        STAND: np.where(shoes.basic <= HIT, total, -1),
        DOUBLE: np.where(shoes.basic <= DOUBLE, total, -1),
        SPLIT: own,
        SURRENDER: np.where(splits, own, total),
    }
    met = (shoes.met > 0) & ~hands.table(shoes.rules.near_charlie)
    for action, place in places.items():
        for row, number in rows.items():
            chosen = (place == number) & shoes.allowed[:, action] & met
            if chosen.any():
                open_to = np.flatnonzero(shoes.allowed[chosen].all(axis=0)).tolist()
                others = [a for a in open_to if a != action and a < max(action, DOUBLE)]
                if action == SURRENDER and row.kind != PAIR:
                    others = [a for a in others if a != SPLIT]
                yield row, action, chosen, others
