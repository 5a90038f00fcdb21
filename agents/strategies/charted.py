from typing import Any

from agents.strategies.flat import Flat
from agents.strategies.wrapper import Inner, Wrapper
from agents.strategy import Decision, Result, View
from agents.strategy_calls import tell
from games.blackjack.charts import read_chart
from games.blackjack.game import Blackjack, BlackjackHand
from games.errors import InputError, quote
from games.money import Number
from games.settings import fraction
from games.spellings import spelling


class Charted(Wrapper):
    """Blackjack: another strategy's bets, with the hands played by a chart, or with mistakes.

    `chart` is a chart's text, and takes the place of basic strategy: in `hand.ranking`, and where
    the other strategy's `act` returns None. `mistakes` is the share of decisions at which the
    player takes the best action but the one intended. The options `play`, which reads a file, and
    `mistakes` wrap any strategy in this one.
    """

    def __init__(
        self, of: Inner = Flat, chart: str | None = None, mistakes: Number | str = 0
    ) -> None:
        super().__init__(of)
        if chart is not None and "\n" not in str(chart):
            raise InputError(f"{quote(chart)} is not a chart's text; give a file as --play FILE")
        self.chart = None if chart is None else str(read_chart(str(chart)))
        self.mistakes = fraction(mistakes, "mistakes")
        if not 0 <= self.mistakes <= 1:
            raise InputError(
                f"mistakes are a share of the decisions, such as 0.02 or 2%, not {quote(mistakes)}"
            )

    @property
    def _hooks_in_play(self) -> tuple[str, ...]:
        return ("act",)

    def bet(self, view: View) -> Decision:
        if not isinstance(view.game, Blackjack):
            raise InputError(f"charted plays blackjack, and this is {view.game.name}")
        return self.parts[0].bet(view)

    def update(self, result: Result) -> None:
        tell(self.parts[0], result)

    def act(self, hand: BlackjackHand, view: View) -> str | None:
        shown: Any = hand if self.chart is None else _ByChart(hand, self.chart)
        action = self.parts[0].act(shown, view)
        action = shown.ranking[0] if action is None else action
        if self.mistakes and view.rng.random() < self.mistakes:
            return next((a for a in hand.ranking if str(a) != spelling(action)), action)
        return action


class _ByChart:
    """A hand whose `ranking` is the chart's. A copy would read its cards, which slows a kernel."""

    def __init__(self, hand: BlackjackHand, chart: str) -> None:
        self._hand = hand
        self.ranking = hand._ranked_by(read_chart(chart).ranking)

    def __getattr__(self, name: str) -> Any:
        # Not by self._hand, which would never end while a copy is being made.
        return getattr(vars(self).get("_hand"), name)

    def __repr__(self) -> str:
        return repr(self._hand)
