"""The result of `count`, and how it is shown."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import attrs

from agents.strategies import CardCounter, Charted
from games.money import Amount, show
from houseedge.display.blocks import Block, Notice, TextTable, clipped
from houseedge.display.charts import (
    BLUE,
    GREY,
    ORANGE,
    Axes,
    Figure,
    axes_or_new,
    label_axes,
    new_figure,
)
from houseedge.display.numbers import amount, percent
from houseedge.display.results import Displayable, Tabular
from houseedge.families.blackjack.ramps import AtCount, OpenInterval
from houseedge.families.blackjack.shoes import heading
from houseedge.files.tabular import Row
from houseedge.stats.rows import figure_columns

ESTIMATES_IN_WORDS = {
    "exact": "the true count from the exact cards left",
    "half": "the true count from half decks",
    "whole": "the true count from whole decks",
    "none": "played by the running count",
}


@attrs.frozen
class RampSearch:
    """How the best ramp was found. The run's own figures are from other shoes.

    Attributes:
        spread: The largest bet allowed, in units.
        kelly: The fraction of the Kelly bet that was aimed at.
        rounds: How many rounds the search was made on.
        certainty_equivalent: The win adjusted for risk, in credits a round, on the shoes searched.
        for_risk: Whether the run's `risk` sized the ramp, and so chose `kelly`.
    """

    spread: int
    kelly: float
    rounds: int
    certainty_equivalent: float
    for_risk: bool


@attrs.frozen(kw_only=True, repr=False)
class CountRun(Displayable, Tabular):
    """What card counting is worth, from `count`.

    Wins, SDs and bets are in units, and bankrolls are in credits. A round that is sat out counts as
    a round. A figure that does not exist is None.

    Attributes:
        settings: The house rules, by name.
        system: The counting system's name.
        tags: What it adds for each card: an ace, 2 to 9, and a ten.
        estimate: How the unseen decks are judged for the true count.
        ramp: The bets at a true count of `ramp_from` or less, one more, and so on.
        ramp_from: The true count of the ramp's first bet.
        indices: The index plays that were used.
        chart: The text of the chart that was played in place of basic strategy.
        spots: How many spots got the bet, listed by count as the `ramp` is.
        sit_out_below: No bet was made below this true count.
        enter_at: After sitting out, or a shuffle, none was made until the count reached this.
        unit: The credits in one unit.
        pace: Rounds an hour.
        hours: The length of a trip.
        bankroll: The bankroll that the risks of ruin are for.
        risk: The risk of ruin that `bankroll_for_risk` is for.
        seed: The seed, which gives the same figures again.
        rounds: How many rounds were dealt.
        mean: The mean win of a round.
        sd: The standard deviation of a round's win.
        mean_per_100: The mean win of 100 rounds.
        sd_per_100: The standard deviation of the win of 100 rounds.
        mean_per_hour: The mean win of an hour.
        sd_per_hour: The standard deviation of an hour's win.
        mean_bet: The mean first bet of a round, over all spots together.
        p_played: The share of rounds that had a bet.
        advantage: `mean` divided by `mean_bet`.
        flat_advantage: The advantage on the same hands, played in the same way, with equal bets.
        house_edge: The exact edge against basic strategy on a fresh shoe.
        betting_correlation: How well the tags follow the effects of removal, up to 1.
        score: A million times (`mean` / `sd`) squared: the credits that a Kelly bettor with 10,000
            wins in 100 rounds.
        n0: The number of rounds after which the expected win is one standard deviation.
        risk_of_ruin: The chance of ever losing the bankroll, if bets are never resized. None for
            a bankroll of under ten top bets, as is `trip_risk_of_ruin`.
        trip_risk_of_ruin: The chance of losing the bankroll within `hours`.
        bankroll_for_risk: The bankroll whose `risk_of_ruin` is `risk`.
        by_count: An `AtCount` for each true count.
        side_bet: The side bet that has a `side_edge` in those.
        search: The `RampSearch`, if the best ramp was asked for.
        intervals: The 95% interval of each sampled figure, by the figure's name, as (low, high).
        warnings: Reasons to doubt a figure, in words.
    """

    settings: Mapping[str, Any]
    system: str
    tags: tuple[Amount, ...]
    estimate: str
    ramp: tuple[Amount, ...]
    ramp_from: int
    indices: str
    chart: str | None
    spots: tuple[int, ...]
    sit_out_below: int | None
    enter_at: int | None
    unit: Amount
    pace: Amount
    hours: Amount
    bankroll: Amount | None
    risk: float
    seed: int
    rounds: int
    mean: float
    sd: float
    mean_per_100: float
    sd_per_100: float
    mean_per_hour: float
    sd_per_hour: float
    mean_bet: float
    p_played: float
    advantage: float
    flat_advantage: float
    house_edge: float
    betting_correlation: float
    score: float | None
    n0: float | None
    risk_of_ruin: float | None
    trip_risk_of_ruin: float | None
    bankroll_for_risk: float | None
    by_count: tuple[AtCount, ...]
    side_bet: str | None
    search: RampSearch | None
    intervals: Mapping[str, OpenInterval]
    warnings: tuple[str, ...]

    @property
    def strategy(self) -> CardCounter | Charted:
        """The counter, for `simulate` or `compare`. Give them `count=run.count` with it."""
        bets = self.ramp, self.indices, self.sit_out_below, self.ramp_from, self.unit
        counter = CardCounter(*bets, self.spots, self.enter_at)
        return counter if self.chart is None else Charted(counter, self.chart)

    @property
    def count(self) -> str:
        """The system and its estimate, as the option `count` takes them."""
        return f"{self.system}:{self.estimate}"

    def plot_frequencies(self, ax: Axes | None = None) -> Axes:
        """Draw how often each true count comes up, on your axes or on new ones."""
        ax = axes_or_new(ax)
        for ahead, colour in ((False, GREY), (True, BLUE)):
            rows = [row for row in self.by_count if ((row.edge or 0) > 0) == ahead]
            label = "The player is ahead" if ahead else "The house is ahead, or no bet is made"
            heights = [100 * row.frequency for row in rows]
            ax.bar([row.true_count for row in rows], heights, color=colour, label=label)
        ax.margins(y=0.2)
        ax.legend(frameon=False, ncols=2, loc="upper center")
        return self._label(ax, "Rounds (%)")

    def plot_edges(self, ax: Axes | None = None) -> Axes:
        """Draw the player's edge at each true count, with its interval."""
        ax, rows = axes_or_new(ax), [row for row in self.by_count if row.edge is not None]
        edges = [100 * (row.edge or 0) for row in rows]
        lows = [100 * row.intervals.get("edge", (row.edge or 0,))[0] for row in rows]
        errors = [edge - low for edge, low in zip(edges, lows, strict=True)]
        ax.axhline(0, color=GREY, linewidth=0.8)
        counts, label = [row.true_count for row in rows], "At that count, with its 95% interval"
        ax.errorbar(counts, edges, errors, fmt="o-", color=BLUE, markersize=4, label=label)
        ax.axhline(100 * self.flat_advantage, color=ORANGE, linestyle="--", label="Betting flat")
        ax.legend(frameon=False)
        return self._label(ax, "The player's edge (%)")

    def figure(self) -> Figure:
        """Both charts, one under the other."""
        figure = new_figure(7.5, 6.5)
        above, below = figure.subplots(2, sharex=True)
        self.plot_frequencies(above).set(xlabel="", title=f"{self.system}: {self.rounds:,} rounds")
        self.plot_edges(below)
        return figure

    def _rows(self) -> list[Row]:
        return [
            {"true_count": row.true_count, "bet": row.bet}
            | figure_columns("frequency", row.frequency, row.intervals.get("frequency"))
            | figure_columns("edge", row.edge, row.intervals.get("edge"))
            | {"sd": row.sd}
            | (
                figure_columns("side_edge", row.side_edge, row.intervals.get("side_edge"))
                if self.side_bet
                else {}
            )
            for row in self.by_count
        ]

    def _label(self, axes: Axes, ylabel: str) -> Axes:
        axes.locator_params(axis="x", integer=True, nbins=12)
        xlabel = f"{self._kind_of_count} before the deal; each end includes all beyond it"
        return label_axes(axes, xlabel=xlabel, ylabel=ylabel)

    @property
    def _kind_of_count(self) -> str:
        return "Running count" if self.estimate == "none" else "True count"

    def _describe(self) -> Iterator[Block]:
        yield heading(self.settings)
        yield from self._about_the_counter()
        yield ""
        yield TextTable(["", "Estimate", "95% interval"], list(self._figures()))
        yield ""
        if self.score is None:
            yield (
                "This run shows no advantage, so there is no SCORE, no N0 and no safe bankroll: "
                "without one, whoever plays long enough is ruined."
            )
        yield (
            f"Betting flat on basic strategy, without counting, the exact advantage on a fresh "
            f"shoe is {-self.house_edge:+.3%}."
        )
        yield ""
        headings = [self._kind_of_count, "Rounds %", "Bet", "Edge %", "95% interval", "SD"]
        headings += [f"{self.side_bet} %", "95% interval"] * bool(self.side_bet)
        yield TextTable(headings, list(map(self._count_row, self.by_count)), left=0)
        yield from map(Notice, self.warnings)

    def _about_the_counter(self) -> Iterator[str]:
        yield (
            f"{self.system} (betting correlation {self.betting_correlation:.2f}), "
            f"{ESTIMATES_IN_WORDS[self.estimate]}. {self.rounds:,} rounds, seed {self.seed}."
        )
        ramp = f"{','.join(map(show, self.ramp))} from a count of {self.ramp_from}"
        ramp += f", in units of {show(self.unit)}" * (self.unit != 1 or bool(self.search))
        if self.search:
            aim = f"a Kelly fraction of {self.search.kelly:g}"
            if self.search.for_risk:
                aim = f"a risk of ruin of at most {100 * self.risk:.4g}%"
            yield (
                f"The best ramp for a spread of {self.search.spread} and {aim} is {ramp}. It was "
                f"found on {self.search.rounds:,} other rounds."
            )
        said = {
            f"Ramp {ramp}.": not self.search,
            f"Spots {','.join(map(str, self.spots))}.": self.spots != (1,),
            "Basic strategy.": not (self.indices or self.chart),
            "Played by the chart.": self.chart,
            f"Indices: {clipped(self.indices)}.": self.indices,
            f"Enters at {self.enter_at}.": self.enter_at is not None,
            f"No bet below {self.sit_out_below}.": self.sit_out_below is not None,
        }
        yield " ".join(filter(said.get, said))

    def _figures(self) -> Iterator[tuple[str, str, str]]:
        def units(value: float) -> str:
            return f"{value:,.4f}"

        def win(value: float) -> str:
            return f"{value:+,.4f}"

        def credits(value: float) -> str:
            return f"{value * self.unit:,.2f}"

        def points(value: float) -> str:
            return f"{value:+.3%}"

        def rounded(value: float) -> str:
            return f"{value:,.0f}"

        ruin = f"Risk of ruin with {amount(self.bankroll or 0)}"
        rows: dict[str, tuple[str, Callable[[float], str]]] = {
            "mean": ("Win a round, in units", win),
            "sd": ("  SD", units),
            "mean_per_100": ("Win in 100 rounds, in units", "{:+,.2f}".format),
            "sd_per_100": ("  SD", "{:,.2f}".format),
            "mean_per_hour": (f"Win an hour of {show(self.pace)} rounds, in credits", credits),
            "sd_per_hour": ("  SD", credits),
            "mean_bet": ("Mean bet, in units", units),
            **({"p_played": ("Rounds played", percent)} if self.p_played < 1 else {}),
            "advantage": ("Advantage", points),
            "flat_advantage": ("  the same hands, bet flat", points),
            "score": ("SCORE", "{:,.2f}".format),
            "n0": ("N0, in rounds", rounded),
            "risk_of_ruin": (f"{ruin}, for life", percent),
            "trip_risk_of_ruin": (f"  within {show(self.hours)} hours", percent),
            "bankroll_for_risk": (f"Bankroll for a risk of {100 * self.risk:.4g}%", rounded),
        }
        for name, (label, words) in rows.items():
            if (value := getattr(self, name)) is not None:
                yield label, words(value), _in_words(self.intervals.get(name), words)

    def _count_row(self, row: AtCount) -> list[str]:
        ends = {self.by_count[0].true_count: "<= ", self.by_count[-1].true_count: ">= "}
        count = ends.get(row.true_count, "") + (f"{row.true_count:+}" if row.true_count else "0")
        cells = [count, f"{100 * row.frequency:.2f}", amount(row.bet)]

        def points(edge: float | None) -> str:
            return "" if edge is None else f"{100 * edge:+.2f}"

        cells += [points(row.edge), _in_words(row.intervals.get("edge"), points)]
        cells += ["" if row.sd is None else f"{row.sd:.3f}"]
        if self.side_bet:
            cells += [points(row.side_edge), _in_words(row.intervals.get("side_edge"), points)]
        return cells

    def __repr__(self) -> str:
        score = "none" if self.score is None else f"{self.score:.1f}"
        return f"<CountRun of {self.system}: mean={self.mean:.5f}, sd={self.sd:.3f}, score={score}>"


def _in_words(interval: OpenInterval | None, words: Callable[[float], str]) -> str:
    if interval is None:
        return ""
    low, high = interval
    return f"{words(low)} or more" if high is None else f"{words(low)} to {words(high)}"
