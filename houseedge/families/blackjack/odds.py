"""Blackjack's part of an odds sheet."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

import attrs

from agents.strategies import CardCounter
from games.blackjack.advice import insurance_value
from games.blackjack.analyser.play import by_composition, by_ranking, by_total, dealer_ends
from games.blackjack.analyser.shoes import ShoeContents
from games.blackjack.charts import PlayChart
from games.blackjack.game import Blackjack
from games.blackjack.rules import INSURANCE_COST, SURRENDER_ODDS
from games.cards.counts import HI_LO
from games.cards.game import shuffles_every_round
from games.errors import InputError
from games.game import Outcome, State
from games.money import Amount
from games.spellings import spelling
from houseedge.analysis.odds.chains import Rounding
from houseedge.analysis.odds.tables import EDGES, Section, band_section, odds_sections
from houseedge.analysis.odds.wagers import SheetOdds, WagerOdds, wager_odds
from houseedge.display.blocks import Block, TextTable
from houseedge.display.numbers import Interval
from houseedge.display.results import Record
from houseedge.families.blackjack.charted_play import charted
from houseedge.families.blackjack.count_sums import NET, ROUNDS, jackknife, play_counts
from houseedge.families.blackjack.departures import Departure, departure_table, departures
from houseedge.families.cards.odds import CardSheetWriter
from houseedge.inputs.options import Work

CUT_CARD_ROUNDS = 200_000_000
_SPREAD = ("sd", "hit_frequency", "volatility_index", "bands", "bands_95", "bands_hold_from")


@attrs.frozen(kw_only=True)
class HandOdds(Record):
    """Blackjack's odds, on the first round of a fresh shoe. Amounts are for a first bet of 1.

    Attributes:
        house_edge: The mean loss with basic strategy, which looks only at the total or the pair,
            or with the chart if one was given.
        house_edge_basic: With a chart, the mean loss with basic strategy.
        departures: With a chart, a `Departure` for each cell that is not basic strategy's.
        house_edge_best: The mean loss with the best play for the exact cards in the hand.
        house_edge_cut_card: `house_edge` over whole shoes, if a `penetration` was given, or None.
            It is simulated, and the `bands` are then around it.
        intervals: The 95% interval of `house_edge_cut_card`, under that name.
        edge_before_rounding: `house_edge` if payouts were not rounded down to the chip.
        insurance_edge: The mean loss on insurance, as a share of what it costs.
        dealer: The chance of each final total, for a dealer who always plays the hand out.
    """

    house_edge: float
    house_edge_basic: float | None = None
    departures: tuple[Departure, ...] = ()
    house_edge_best: float
    house_edge_cut_card: float | None
    intervals: Mapping[str, Interval] = attrs.field(hash=False)
    edge_before_rounding: float
    insurance_edge: float
    dealer: Mapping[str, float] = attrs.field(hash=False)
    _results: WagerOdds = attrs.field(repr=False)
    """The results of that play, from which come the figures of their spread."""

    @property
    def return_to_player(self) -> float:
        """1 less the house edge."""
        return 1 - self.house_edge

    @property
    def sd(self) -> float:
        """The standard deviation of the net."""
        return self._results.sd

    @property
    def hit_frequency(self) -> float:
        """The chance that anything comes back."""
        return float(self._results.hit_frequency)

    @property
    def volatility_index(self) -> float:
        """1.645 times the standard deviation."""
        return self._results.volatility_index

    @property
    def bands(self) -> dict[int, Interval]:
        """The range of the return that holds 90% of runs, by the number of plays."""
        return self._results.bands

    def to_dict(self) -> dict[str, Any]:
        """The same figures as JSON values."""
        own = attrs.asdict(self, filter=attrs.filters.exclude("_results"))
        spread = {key: value for key, value in self._results.to_dict().items() if key in _SPREAD}
        own["intervals"] = {name: list(ends) for name, ends in self.intervals.items()}
        own["departures"] = list(own["departures"])
        if self.house_edge_basic is None:
            del own["house_edge_basic"], own["departures"]
        return own | {"return_to_player": self.return_to_player} | spread


class HandSheetWriter(CardSheetWriter[Blackjack]):
    """Its figures are `HandOdds`: an edge depends on the play, and is no short fraction."""

    prices_charts = True

    def settings(self, rule: Mapping[str, Any]) -> dict[str, Any]:
        """A cut card that was given is allowed for."""
        game = self.game
        given = "penetration" in map(spelling, rule) or game.penetration != Blackjack.penetration
        return dict(game.settings) if given else super().settings(rule)

    def figures(
        self, wagers: Sequence[str], rounding: Rounding, settings: Mapping[str, Any]
    ) -> SheetOdds:
        cut_card = "penetration" in settings and not shuffles_every_round(self.game)
        spots = [wager for wager in wagers if wager in self.game.spot_wagers]
        sides, caveats = wager_odds(self.game, [w for w in wagers if w not in spots], rounding)
        figures: Any = spots and hand_odds(self.game, rounding, cut_card, self.chart)
        # Every spot has the same odds, so only the first stands for the whole list.
        listed = spots[:1] if tuple(wagers) == self.game.wagers else spots
        return dict.fromkeys(listed, figures) | dict(sides), caveats

    def sections(self, wagers: Mapping[str, Any], stake: Amount | None) -> Iterator[Section]:
        sides = {name: each for name, each in wagers.items() if isinstance(each, WagerOdds)}
        for figures in islice((each for name, each in wagers.items() if name not in sides), 1):
            yield EDGES, list(_hand_tables(figures))
            if figures.house_edge_basic is not None:
                yield "Departures from basic strategy", list(departure_table(figures.departures))
            yield band_section(figures._results)
        if sides:
            (_, edges), *details = odds_sections(self.game, sides, stake)
            note = "Side bets are valued on a fresh shoe."
            if len(sides) == len(wagers):
                yield from [(EDGES, [*edges, note]), *details]
            else:
                yield "Side bets", [*edges, f"{note} --on WAGER lists the prizes of one."]


class _PlayedByChart(Blackjack):
    """Only for listing a round's results."""

    def __init__(self, game: Blackjack, chart: PlayChart) -> None:
        super().__init__(**game.settings)
        self._chart = chart

    def outcomes(self, state: State = None) -> Mapping[Outcome, int]:
        return self._outcomes_by(self._chart.ranking, state)


def hand_odds(
    game: Blackjack,
    rounding: Callable[[Fraction], Fraction],
    cut_card: bool,
    chart: PlayChart | None,
) -> HandOdds:
    rules = game.rules
    if rules.surrender != "none" and rounding(SURRENDER_ODDS) != SURRENDER_ODDS:
        raise InputError(
            "half of that stake is not a whole number of chips, which changes when to surrender; "
            "give an even number of chips"
        )
    shoe, paid = ShoeContents.of(rules.decks), attrs.evolve(rules, pays=rounding(rules.pays))
    played = game if chart is None else _PlayedByChart(game, chart)
    results = wager_odds(played, [game.usual_wager], rounding)[0][game.usual_wager]
    edge, intervals = None, {}
    if cut_card:
        table = Blackjack(**{**game.settings, "pays": paid.pays})
        edge, margin = _edge_over_whole_shoes(table, chart)
        intervals["house_edge_cut_card"] = edge - margin, edge + margin
        results = attrs.evolve(results, house_edge=Fraction(edge))
    edges = {
        each: -(by_ranking(each, shoe, chart.ranking) if chart else by_total(each, shoe).value)
        for each in {paid, rules}
    }
    return HandOdds(
        house_edge_cut_card=edge,
        intervals=intervals,
        house_edge=edges[paid],
        house_edge_basic=-by_total(paid, shoe).value if chart else None,
        departures=departures(paid, chart.ranking) if chart else (),
        house_edge_best=-by_composition(paid, shoe),
        edge_before_rounding=edges[rules],
        insurance_edge=-insurance_value(shoe.without([11])) / float(INSURANCE_COST),
        dealer=dealer_ends(rules, shoe),
        results=results,
    )


def _edge_over_whole_shoes(game: Blackjack, chart: PlayChart | None) -> tuple[float, float]:
    """The edge and its margin of error. The seed is fixed, so that a game has one sheet."""
    player = charted(CardCounter([1]), chart)
    batches = play_counts(game, HI_LO, player, CUT_CARD_ROUNDS, Work(seed=0))
    edge, margin = jackknife(batches.sum(axis=-1), lambda sums: -sums[NET] / sums[ROUNDS])
    return float(edge), float(margin)


def _hand_tables(odds: HandOdds) -> Iterator[Block]:
    basic = odds.house_edge_basic
    if (edge := odds.house_edge_cut_card) is not None:
        low, high = odds.intervals["house_edge_cut_card"]
        yield (
            f"With this cut card the house edge is {edge:.3%} (95% interval {low:.3%} to "
            f"{high:.3%}), from {CUT_CARD_ROUNDS:,} rounds of "
            f"{'basic strategy' if basic is None else 'the chart'}. On the first round of a fresh "
            "shoe it is as follows."
        )
        yield ""
    edges = {
        **({} if basic is None else {"The chart": odds.house_edge}),
        "Basic strategy, by total": odds.house_edge if basic is None else basic,
        "Best play, by composition": odds.house_edge_best,
        "Insurance": odds.insurance_edge,
    }
    if odds.edge_before_rounding != odds.house_edge:
        edges[f"{'By total' if basic is None else 'The chart'}, unrounded"] = (
            odds.edge_before_rounding
        )
    rows = [(name, f"{100 * edge:.4f}", f"{100 - 100 * edge:.4f}") for name, edge in edges.items()]
    yield TextTable(["Play", "Edge %", "Return %"], rows)
    yield ""
    cut_card = " Give --rule penetration=SHARE for the edge with a cut card." * (edge is None)
    yield f"For each unit of the first bet. `houseedge advise` has the strategy.{cut_card}"
    yield ""
    shares = [f"{100 * share:.3f}" for share in odds.dealer.values()]
    yield TextTable(["The dealer ends on", *odds.dealer], [["Playing every hand out, %", *shares]])
