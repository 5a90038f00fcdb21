"""Poker's part of an odds sheet."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, cast

import attrs

from games.game import Outcome
from games.money import Amount, with_exact_fractions
from games.poker.game import Poker, PokerResult
from games.poker.stud import StudPoker
from houseedge.analysis.odds.chains import Rounding
from houseedge.analysis.odds.tables import (
    EDGES,
    PRIZES,
    Section,
    odds_sections,
    one_in,
    points,
)
from houseedge.analysis.odds.wagers import SheetOdds, WagerOdds, odds_of_results
from houseedge.display.blocks import Block, TextTable, wrapped
from houseedge.display.numbers import signed
from houseedge.display.results import Record
from houseedge.families.cards.odds import CardSheetWriter
from houseedge.families.poker import stud_solver
from houseedge.families.poker.pricing import Mistake, Price, price
from houseedge.families.poker.thresholds import play_in_words

_MISTAKES_SHOWN = 10


@attrs.frozen(field_transformer=with_exact_fractions)
class ResultOdds(Record):
    """One way in which a round of poker ends.

    Attributes:
        name: As a `PokerResult` has it.
        hand: The player's final hand.
        odds: The net win, in first stakes.
        probability: Its chance.
    """

    name: str
    hand: str
    odds: Fraction
    probability: Fraction

    _json_text = ("odds", "probability")


@attrs.frozen(kw_only=True, repr=False, field_transformer=with_exact_fractions)
class PokerOdds(WagerOdds):
    """The `WagerOdds` of poker's main bet, by the first stake: at best play, or by a `strategy`.

    Attributes:
        house_edge_best: The mean loss at best play.
        mean_staked: The mean of all that is bet in a round, in first stakes.
        results: A `ResultOdds` for each way that a round can end, best first.
        play: For each stage of a stud game, the play in words.
        actions: For each stage of a stud game, the chance that a round has each action.
        mistakes: With a strategy, each `Mistake`, dearest first.
    """

    house_edge_best: Fraction
    mean_staked: Fraction
    results: tuple[ResultOdds, ...]
    play: Mapping[str, str] = attrs.field(hash=False)
    actions: Mapping[str, Mapping[str, Fraction]] = attrs.field(hash=False)
    mistakes: tuple[Mistake, ...] | None

    _json_keys = f"""{WagerOdds._json_keys} house_edge_best element_of_risk mean_staked results
        play actions mistakes"""
    _json_text = (*WagerOdds._json_text, "house_edge_best", "element_of_risk")

    @property
    def element_of_risk(self) -> Fraction:
        """The mean loss, as a share of all that is bet."""
        return self.house_edge / self.mean_staked


class PokerSheetWriter(CardSheetWriter[Poker]):
    prices_strategies = True

    def figures(
        self, wagers: Sequence[str], rounding: Rounding, settings: Mapping[str, Any]
    ) -> SheetOdds:
        best = self.game.outcomes()
        figures = {wager: self._odds(wager, best, rounding) for wager in wagers}
        for wager in figures.keys() & self.game.spot_wagers:
            figures[wager] = self._main_bet(wager, figures[wager].house_edge, rounding)
        return figures, []

    def _odds(self, wager: str, weights: Mapping[Outcome, int], rounding: Rounding) -> WagerOdds:
        ways, total = Counter[Fraction](), sum(weights.values())
        for outcome, weight in weights.items():
            ways[self.game.payoff(None, wager, outcome).odds] += weight
        return odds_of_results(wager, {o: Fraction(n, total) for o, n in ways.items()}, rounding)

    def _main_bet(self, wager: str, best_edge: Fraction, rounding: Rounding) -> PokerOdds:
        game = self.game
        played = (
            Price(game.outcomes(), None, ())
            if self.strategy is None
            else price(game, self.strategy)
        )
        total, staked = sum(played.outcomes.values()), Fraction(1)
        play, actions = {}, {}
        if isinstance(game, StudPoker):
            rules, solution = game.rules, stud_solver.solution_of(game.rules, game.name)
            reached = played.reached or solution.reached()
            ends = zip(rules.bettings[-1], reached.results.sum(axis=(1, 2)).tolist(), strict=True)
            staked = Fraction(sum(sum(betting.stakes) * ways for betting, ways in ends), total)
            play = play_in_words(rules, solution.scores.hands, reached.actions)
            for number, stage in enumerate(rules.stages):
                if stage.name in play:
                    ways = reached.actions[number].sum(axis=1).tolist()
                    each = Fraction(solution.layout.ways_after(number), total)
                    actions[stage.name] = {
                        a.name: ways[n] * each for n, a in enumerate(stage.actions)
                    }
        results = (
            ResultOdds(result.name, result.hand, rounding(result.odds), Fraction(weight, total))
            for result, weight in cast(Mapping[PokerResult, int], played.outcomes).items()
        )
        return PokerOdds(
            **attrs.asdict(self._odds(wager, played.outcomes, rounding), recurse=False),
            house_edge_best=best_edge,
            mean_staked=staked,
            results=tuple(sorted(results, key=lambda result: -result.odds)),
            play=play,
            actions=actions,
            mistakes=None if self.strategy is None else played.mistakes,
        )

    def sections(self, wagers: Mapping[str, Any], stake: Amount | None) -> Iterator[Section]:
        main = next((each for each in wagers.values() if isinstance(each, PokerOdds)), None)
        sides = {name: each for name, each in wagers.items() if each is not main}
        for heading, blocks in odds_sections(self.game, wagers, stake):
            if main and heading == EDGES:
                yield heading, [*blocks, *_about(main)]
                if main.play:
                    yield "Play", [_play_table(main)]
                if main.mistakes:
                    yield "Where it loses most", list(_mistake_table(main.mistakes))
            elif main and heading == PRIZES:
                prizes = dict(odds_sections(self.game, sides, stake))[PRIZES] if sides else []
                yield heading, [_result_table(main.results), *[""] * bool(prizes), *prizes]
            else:
                yield heading, blocks


def _about(odds: PokerOdds) -> Iterator[str]:
    who = "at best play" if odds.mistakes is None else "with this strategy's act()"
    if odds.mean_staked == 1:
        yield f"The figures are {who}."
    else:
        yield (
            f"The main bet's figures are by the first stake, {who}. A round takes "
            f"{float(odds.mean_staked):.4f} stakes on average, so the element of risk, the loss as "
            f"a share of all that is bet, is {points(odds.element_of_risk)}%."
        )
    if odds.mistakes is not None:
        cost = odds.house_edge - odds.house_edge_best
        yield (
            f"Best play has an edge of {points(odds.house_edge_best)}%, so the strategy costs "
            + (f"{points(cost)}% of a stake in each round." if cost else "nothing.")
        )


def _play_table(odds: PokerOdds) -> TextTable:
    rows = [
        (stage, wrapped(words, 55), tuple(chances), tuple(map(points, chances.values())))
        for (stage, words), chances in zip(odds.play.items(), odds.actions.values(), strict=True)
    ]
    heading = "Best play" if odds.mistakes is None else "Its play"
    return TextTable(["Stage", heading, "Action", "Rounds %"], rows, left=3)


def _mistake_table(mistakes: Sequence[Mistake]) -> Iterator[Block]:
    staged = len({each.stage for each in mistakes}) > 1
    rows = [
        (
            (each.stage, each.hands) if staged else each.hands,
            *(wrapped(text, 20) for text in (each.action, each.best, each.example)),
            *map(points, (each.probability, each.cost)),
        )
        for each in mistakes[:_MISTAKES_SHOWN]
    ]
    yield TextTable(["With", "It does", "Best", "Worst case", "Rounds %", "Cost %"], rows, left=4)
    if rest := mistakes[_MISTAKES_SHOWN:]:
        cost = points(sum(each.cost for each in rest))
        yield from ("", f"The other {len(rest):,} cost {cost}% in all; --json lists them.")


def _result_table(results: Sequence[ResultOdds]) -> TextTable:
    """Results with the same net share a row."""
    alike: dict[Fraction, list[ResultOdds]] = {}
    for each in results:
        alike.setdefault(each.odds, []).append(each)
    rows = []
    for net, group in alike.items():
        chance = sum((each.probability for each in group), Fraction(0))
        hands = list(dict.fromkeys(each.hand for each in group))
        names = ", ".join(hands) if len(hands) < 3 else "several hands"
        rows.append((names, signed(net), one_in(chance), points(chance), points(chance * net)))
    return TextTable(["Ends with", "Net", "Once in", "Chance %", "Adds %"], rows)
