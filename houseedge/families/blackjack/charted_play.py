"""The options `play` and `mistakes`: a chart from a file, and a strategy that plays by it."""

import os
from typing import Any

from agents.strategies import Charted
from agents.strategies.wrapper import within
from agents.strategy import Strategy
from games.blackjack.charts import MAX_CHARACTERS, PlayChart, read_chart
from games.errors import InputError, quote
from houseedge.files.paths import protect
from houseedge.files.reading import read_text


def load_chart(play: object) -> PlayChart:
    if isinstance(play, PlayChart):
        return play
    if not isinstance(play, str | os.PathLike):
        raise InputError(f"play takes the name of a chart's CSV file, not {quote(play)}")
    text = read_text(play, MAX_CHARACTERS)
    protect(play)
    try:
        return read_chart(text)
    except InputError as error:
        raise InputError(f"{play}: {error}") from None


def charted(strategy: Strategy, play: object = None, mistakes: Any = None) -> Strategy:
    """One that has a chart or a rate of mistakes already, as a logged one may, gets the new one."""
    chart = None if play is None else str(load_chart(play))
    if type(strategy) is Charted:
        chart = chart or strategy.chart
        mistakes = strategy.mistakes if mistakes is None else mistakes
        strategy = strategy.parts[0]
    if any(isinstance(part, Charted) for part in within(strategy)):
        raise InputError("part of the strategy is charted already; leave out play and mistakes")
    made = Charted(strategy, chart, 0 if mistakes is None else mistakes)
    return made if made.chart or made.mistakes else strategy
