"""`advise`: the value of each action with a blackjack hand, or the whole strategy chart."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs

from games.blackjack.advice import (
    action_values,
    before_the_peek,
    could_run_out,
    insurance_value,
)
from games.blackjack.analyser.play import by_composition, by_ranking, by_total
from games.blackjack.analyser.shoes import ShoeContents, tally
from games.blackjack.game import Blackjack, BlackjackHand
from games.blackjack.rules import (
    EMPTY,
    SPLIT,
    STAND,
    VALUES,
    BlackjackRules,
    HandState,
    add,
    half_of,
    hand_of,
)
from games.cards.counts import HI_LO
from games.errors import InputError
from games.money import Amount, Number
from games.settings import settings_in_words
from houseedge.analysis.advice import Cards
from houseedge.display.blocks import Block, Notice, TextTable
from houseedge.display.charts import Axes, Figure, axes_or_new, new_figure
from houseedge.display.numbers import counted
from houseedge.display.results import Displayable, Tabular
from houseedge.families.blackjack.caveats import BlackjackCaveat
from houseedge.families.blackjack.chart import (
    Rankings,
    chart_of,
    chart_rows,
    chart_tables,
    draw_chart,
)
from houseedge.families.blackjack.shoes import (
    NAMES,
    betting_correlations,
    heading,
    load_blackjack,
    read_true_count,
    read_values,
    removal_effects,
    removal_table,
    shoe_at_count,
    shoe_without,
)
from houseedge.families.blackjack.tilted_shoes import rankings_at
from houseedge.files.tabular import Row
from houseedge.stats.caveats import in_words

_TOTAL = re.compile(r"(hard|soft|h|s)?[ -]*([4-9]|1\d|2[01])")


@attrs.frozen(kw_only=True, repr=False)
class _ForAShoe(Displayable):
    """What advice on a hand and a whole chart have in common.

    Attributes:
        settings: The house rules that bear on one round, by name.
        seen: The other cards that were dealt since the shuffle.
        true_count: The Hi-Lo true count that was asked about, or None.
        effects_of_removal: By card, what taking one out adds to the player's edge. None without
            `effects`.
        betting_correlations: By counting system, how well its tags follow those effects, up to 1.
            None without `effects`.
        warnings: Reasons to doubt a figure, in words.
    """

    settings: Mapping[str, Any]
    seen: tuple[str, ...]
    true_count: Amount | None
    effects_of_removal: Mapping[str, float] | None
    betting_correlations: Mapping[str, float] | None
    warnings: tuple[str, ...]

    def _describe(self) -> Iterator[Block]:
        yield heading(self.settings)
        if self.seen:
            yield f"With {counted(len(self.seen), 'card')} seen since the shuffle."
        yield ""
        yield from self._advice()
        if self.effects_of_removal and self.betting_correlations:
            yield ""
            yield from removal_table(self.effects_of_removal, self.betting_correlations)
        yield from map(Notice, self.warnings)

    def _advice(self) -> Iterator[Block]:
        raise NotImplementedError

    @property
    def _at_count(self) -> str:
        count = self.true_count
        return "" if count is None else f" at a true count of {float(count):+g}"


@attrs.frozen(kw_only=True, repr=False)
class Advice(_ForAShoe):
    """The best action with one blackjack hand, from `advise`.

    Attributes:
        hand: The player's cards, or else only the total, such as `hard 16`.
        dealer: The dealer's face-up card.
        best: The action with the highest value.
        values: The expected net of each action, in multiples of the first bet, best first.
        basic: What basic strategy does, which knows only the total or the pair.
        insurance: The expected net of insurance, in multiples of the first bet. None if not
            offered.
        dealer_has_peeked: Whether the values assume that the dealer has checked, and has no
            natural.
    """

    hand: tuple[str, ...]
    dealer: str
    best: str
    values: Mapping[str, float]
    basic: str
    insurance: float | None
    dealer_has_peeked: bool

    def _advice(self) -> Iterator[Block]:
        at = self._at_count
        yield f"{','.join(self.hand)} against {self.dealer}{at}: {self.best}."
        if self.basic != self.best:
            yield f"Basic strategy, which knows only the total or the pair, would {self.basic}."
        yield ""
        top = self.values[self.best]
        rows = [
            (action, f"{value:+.6f}", f"{top - value:.6f}" * (action != self.best))
            for action, value in self.values.items()
        ]
        yield TextTable(["Action", "Value", "Costs"], rows)
        yield ""
        given = ", given that the dealer has no natural" * self.dealer_has_peeked
        yield f"A value is the expected net in first bets, with the best play afterwards{given}."
        if len(self.hand) == 1:
            yield "It is the mean over the ways to be dealt that total, if it is not split."
        if at:
            yield "It is for an average half shoe at that Hi-Lo count, these cards included."
        if self.insurance is not None:
            verdict = "take" if self.insurance > 0 else "decline"
            yield f"Insurance is worth {self.insurance:+.6f}: {verdict} it."

    def __repr__(self) -> str:
        return f"<Advice for {','.join(self.hand)} against {self.dealer}: {self.best}>"


@attrs.frozen(kw_only=True, repr=False)
class StrategyChart(_ForAShoe, Tabular):
    """Basic strategy for a set of rules, from `advise`. `to_csv` writes a file that `play` takes.

    Attributes:
        chart: The action for each hand and dealer's card, as in `chart["hard"]["16"]["T"]`. The
            other parts are `soft` and `pairs`, and with a Charlie, those such as `hard, 4 cards`.
        rankings: As `chart`, with all the actions that two cards allow, best first.
        house_edge: The house's edge against this chart, as a share of the first bet.
        house_edge_best: Its edge against the best play for the exact cards in each hand.
    """

    chart: Mapping[str, Mapping[str, Mapping[str, str]]]
    rankings: Rankings
    house_edge: float
    house_edge_best: float

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the chart, on your axes or on new ones. It needs a tall figure."""
        draw_chart(ax := axes_or_new(ax), self.rankings)
        seen = f"; {counted(len(self.seen), 'card')} seen" * bool(self.seen)
        rules = textwrap.fill(settings_in_words(self.settings) + seen, 75)
        name = f"The best play{self._at_count}" if self._at_count else "Basic strategy"
        ax.set_title(f"{name}: a house edge of {self.house_edge:.3%}\n{rules}", fontsize=8)
        return ax

    def figure(self) -> Figure:
        """The chart on a page of its own."""
        figure = new_figure(5.2, 9.5 if len(self.chart) == 3 else 17)
        self.plot(figure.subplots())
        return figure

    def _advice(self) -> Iterator[Block]:
        if self._at_count:
            yield f"The best play{self._at_count}, by Hi-Lo, with the cards in sight counted."
            yield ""
        yield from chart_tables(self.rankings)
        yield (
            f"The house edge on the next round is {self.house_edge:.3%} with this chart, and "
            f"{self.house_edge_best:.3%} with the best play for the very cards in each hand."
        )

    def _rows(self) -> list[Row]:
        return list(chart_rows(self.rankings))

    def __repr__(self) -> str:
        return f"<StrategyChart: house_edge={self.house_edge:.6f}>"


def advise_hand(
    game: Blackjack,
    hand: Cards | None = None,
    dealer: str | int | None = None,
    seen: Cards | None = None,
    true_count: Number | None = None,
    after_split: bool = False,
    effects: bool = False,
) -> Advice | StrategyChart:
    table = load_blackjack(game, None)
    total = _TOTAL.fullmatch(str(hand).strip().lower()) if isinstance(hand, str | int) else None
    cards, ups, gone = read_values(table, None if total else hand, dealer, seen)
    count = None if true_count is None else read_true_count(true_count)
    if count is not None and (gone or effects):
        raise InputError("a true count stands for an average shoe; leave out --seen and --effects")
    if (hand is None) != (dealer is None) or (after_split and hand is None):
        raise InputError(
            "advice needs both a hand and the dealer's card, as in --hand T,6 --dealer T"
        )
    if table.decks is None and (gone or effects or count is not None):
        raise InputError("cards that leave an infinite deck change nothing; set --rule decks=N")
    if hand is None:
        return _chart(table, gone, count, effects)
    if len(ups) != 1:
        raise InputError(f"the dealer shows one card, not {len(ups)}; give it as in --dealer T")
    if not total:
        return _advice(table, cards, ups, gone, count, after_split, effects)
    if after_split:
        raise InputError("after a split the cards matter; give them, as in 8,3")
    soft, number = (total[1] or "").startswith("s"), int(total[2])
    ways = _ways(shoe_without(table, gone + ups), number, soft)
    each = [_advice(table, list(way), ups, gone, count, False, effects) for way in ways]
    return _mean(each, list(ways.values()), f"{'soft' if soft else 'hard'} {number}")


def _ways(shoe: ShoeContents, total: int, soft: bool) -> dict[tuple[int, int], float]:
    """The two cards that make a total, with their chances. A pair counts only if no others do."""
    pairs = [
        (a, b) for a in VALUES for b in VALUES if a >= b and hand_of([a, b])[:2] == (total, soft)
    ]
    chances = {way: float(shoe.chance(tally(way)[None])[0]) for way in pairs}
    dealt = {way: chance for way, chance in chances.items() if chance}
    if not dealt:
        name = f"{'soft' if soft else 'hard'} {total}"
        raise InputError(f"no two cards of this shoe make {name}; give the cards, as in T,6,5")
    return {way: chance for way, chance in dealt.items() if way[0] != way[1]} or dealt


def _mean(each: list[Advice], weights: list[float], name: str) -> Advice:
    def mean(values: Iterable[float | None]) -> float:
        return sum(w * (v or 0) for w, v in zip(weights, values, strict=True)) / sum(weights)

    first = each[0]
    values = {a: mean(one.values[a] for one in each) for a in first.values if a != SPLIT}
    values = dict(sorted(values.items(), key=lambda each: -each[1]))
    return attrs.evolve(
        first,
        hand=(name,),
        best=next(iter(values)),
        values=values,
        basic=next(iter(values)) if first.basic == SPLIT else first.basic,
        insurance=None if first.insurance is None else mean(one.insurance for one in each),
    )


def _advice(
    table: Blackjack,
    cards: list[int],
    ups: list[int],
    gone: list[int],
    count: Amount | None,
    after_split: bool,
    effects: bool,
) -> Advice:
    shown = _read_hand(table.rules, cards, ups[0], after_split)
    held = [*cards, *ups, *cards[:after_split]]
    unseen = (
        shoe_without(table, gone + held) if count is None else shoe_at_count(table, held, count)
    )
    hands = 1 + after_split
    most = table.rules.split_hands if SPLIT in shown.allowed else 1
    common = _common(table, gone, unseen, [*cards, *ups], most, effects)
    values = dict(sorted(action_values(shown, unseen, hands).items(), key=lambda each: -each[1]))
    offered = shown.dealer == 11 and len(cards) == 2 and not after_split
    return Advice(
        **common,
        hand=tuple(NAMES[card] for card in cards),
        dealer=NAMES[shown.dealer],
        true_count=count,
        best=next(iter(values)),
        values=values,
        basic=shown.ranking[0] if shown.allowed else STAND,
        insurance=insurance_value(unseen) if offered else None,
        dealer_has_peeked=table.rules.peeks_under(shown.dealer) and not before_the_peek(shown),
    )


def _read_hand(rules: BlackjackRules, cards: list[int], up: int, split: bool) -> BlackjackHand:
    if len(cards) < 2:
        raise InputError(f"a hand has two cards or more, not {len(cards)}; give them as in T,6")
    names = ",".join(NAMES[card] for card in cards[:22])
    pair = hand_of(cards[:1] * 2)
    if split and SPLIT not in rules.allowed(pair):
        raise InputError("these rules allow no split; leave out --after-split")
    state = hand_of(cards[1:], half_of(pair) if split else add(EMPTY, cards[0]))
    if state.bust:
        raise InputError(f"{names} comes to {state.total}, which is bust; check the cards")
    if rules.charlie and len(cards) > rules.charlie:
        raise InputError(f"{rules.charlie} cards win at once, so {names} cannot happen")
    if state.split_ace and len(cards) > 2 and not rules.hit_split_aces:
        raise InputError(f"a split ace gets one card, so {names} cannot happen; see hit_split_aces")
    return BlackjackHand(tuple(cards), up, rules.allowed(state, 1 + split, up), state, rules)


def _chart(game: Blackjack, seen: list[int], count: Amount | None, effects: bool) -> StrategyChart:
    rules, whole = game.rules, shoe_without(game, seen)
    shoe = whole if count is None else shoe_at_count(game, [], count)
    common = _common(game, seen, shoe, [], rules.split_hands, effects)
    if count is None:
        best, value = by_total(rules, shoe).rankings, by_total(rules, shoe).value
    else:
        best = rankings_at(rules, HI_LO, float(count))

        def rank(_: object, hand: HandState, up: int, allowed: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(a for a in best[*rules.row(hand), up] if a in allowed)

        value = by_ranking(rules, shoe, rank)
    common["warnings"] += in_words([BlackjackCaveat.CHARLIE_ROWS()] * bool(rules.charlie))
    rankings = chart_of(rules, whole, best)
    chart = {
        kind: {name: {up: cell[0] for up, cell in row.items()} for name, row in rows.items()}
        for kind, rows in rankings.items()
    }
    return StrategyChart(
        **common,
        true_count=count,
        chart=chart,
        rankings=rankings,
        house_edge=-value,
        house_edge_best=-by_composition(rules, shoe),
    )


def _common(
    game: Blackjack,
    seen: list[int],
    unseen: ShoeContents,
    held: list[int],
    hands: int,
    effects: bool,
) -> dict[str, Any]:
    """The fields of either kind of advice. The effects are those of the shoe before the round."""
    before = shoe_without(game, seen)
    short = effects and could_run_out(before.without([10]), [], 1)
    if short or could_run_out(unseen, held, min(hands, 2)):
        left = counted(round(sum(unseen.counts)), "card")
        raise InputError(
            f"with {left} left, the shoe could run out during the round; give fewer cards as seen"
        )
    return {
        "settings": {
            n: game.settings[n] for n in attrs.fields_dict(BlackjackRules) if n in game.settings
        },
        "seen": tuple(NAMES[card] for card in seen),
        "effects_of_removal": removal_effects(game.rules, before) if effects else None,
        "betting_correlations": betting_correlations(game.rules) if effects else None,
        "warnings": in_words(
            [BlackjackCaveat.SPLITS_RUN_OUT()] * could_run_out(unseen, held, hands)
        ),
    }
