"""The odds of a card game, which are those of a fresh shoe."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import attrs

from games.cards.game import CardGame, shuffles_every_round, solve, tree_of
from games.errors import InputError
from games.game import Outcome
from games.money import Amount, with_exact_fractions
from games.spellings import spelling
from houseedge.analysis.odds.chains import Rounding
from houseedge.analysis.odds.sheet import SheetWriter
from houseedge.analysis.odds.tables import EDGES, Section, points
from houseedge.analysis.odds.wagers import SheetOdds, WagerOdds
from houseedge.families.cards import AnyCardGame


class CardSheetWriter(SheetWriter[AnyCardGame]):
    def settings(self, rule: Mapping[str, Any]) -> dict[str, Any]:
        settings = dict(self.game.settings)
        if shuffles_every_round(self.game):
            return settings
        if "penetration" in map(spelling, rule):
            raise InputError(
                f"the odds of {self.game.name} are those of a fresh shoe; leave out penetration, "
                "or simulate the game to see what the cut card does"
            )
        return {name: value for name, value in settings.items() if name != "penetration"}

    def terms(self, settings: Mapping[str, Any]) -> list[str]:
        left_out = "penetration" in self.game.settings and "penetration" not in settings
        return ["For the first round of a fresh shoe."] if left_out else []


@attrs.frozen(kw_only=True, repr=False, field_transformer=with_exact_fractions)
class CardOdds(WagerOdds):
    """A bet at a small card game with decisions. Its other figures are for the usual play.

    Attributes:
        house_edge_best: The mean loss with best play, as a `Fraction`. For a side bet, that is the
            best play for the main bet.
    """

    house_edge_best: Fraction

    _json_keys = WagerOdds._json_keys.replace("house_edge", "house_edge house_edge_best", 1)
    _json_text = (*WagerOdds._json_text, "house_edge_best")


class TreeSheetWriter(CardSheetWriter[CardGame]):
    def figures(
        self, wagers: Sequence[str], rounding: Rounding, settings: Mapping[str, Any]
    ) -> SheetOdds:
        figures, caveats = super().figures(wagers, rounding, settings)
        if self._is_solved():
            for wager, usual in figures.items():
                best = self._best_edge(wager, rounding)
                figures[wager] = CardOdds(
                    **attrs.asdict(usual, recurse=False), house_edge_best=best
                )
        return figures, caveats

    def _is_solved(self) -> bool:
        return bool(self.game.spot_wagers and tree_of(self.game))

    def _best_edge(self, wager: str, rounding: Rounding) -> Fraction:
        game = self.game
        played_for = wager if wager in game.spot_wagers else game.spot_wagers[0]

        def paid(wager: str, outcome: Outcome) -> Fraction:
            return Fraction(rounding(game.payoff(None, wager, outcome).odds))

        weights = solve(game, lambda outcome: paid(played_for, outcome)).weights()
        won = sum(paid(wager, outcome) * weight for outcome, weight in weights.items())
        return -won / Fraction(sum(weights.values()))

    def terms(self, settings: Mapping[str, Any]) -> list[str]:
        unsolved = self.game.spot_wagers and not self._is_solved()
        words = "For the game's usual play. It has too many deals to work out the best."
        return super().terms(settings) + [words] * bool(unsolved)

    def sections(self, wagers: Mapping[str, Any], stake: Amount | None) -> Iterator[Section]:
        for heading, blocks in super().sections(wagers, stake):
            yield heading, [*blocks, *self._about_play(wagers)] if heading == EDGES else blocks

    def _about_play(self, wagers: Mapping[str, Any]) -> Iterator[str]:
        solved = {name: each for name, each in wagers.items() if isinstance(each, CardOdds)}
        differ = {
            n: e.house_edge_best for n, e in solved.items() if e.house_edge_best != e.house_edge
        }
        if differ:
            edges = (f"{points(edge)}% on {name}" for name, edge in differ.items())
            yield f"These are for the usual play. With best play the edge is {', '.join(edges)}."
        elif solved:
            yield "These are the edges with best play."
