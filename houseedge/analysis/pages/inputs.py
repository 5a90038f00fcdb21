"""What a page says of the games, the rules and the strategies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from games.settings import settings_in_words
from houseedge.analysis.pages.subjects import (
    MAX_ROWS,
    Subject,
)
from houseedge.display.blocks import TextTable, clipped
from houseedge.display.numbers import percent
from houseedge.display.pages import Part
from houseedge.inputs.rules import rules_in_words

_MAX_WAGERS, _MAX_ODDS = 20, 8


def inputs_of(subjects: Sequence[Subject]) -> Iterator[Part]:
    terms = terms_in_words(subjects)
    for words, names in terms.items():
        yield f"{clipped(', '.join(names))}: " * (len(terms) > 1) + words
    for words, pays in paytables(subjects).items():
        yield from (words, pays or "")


def terms_in_words(subjects: Sequence[Subject]) -> dict[str, list[str]]:
    """Each set of rules, and who played under it."""
    terms = defaultdict(list)
    for subject in subjects[:MAX_ROWS]:
        if subject.rules:
            terms[rules_in_words(subject.rules, subject.bank)].append(subject.name)
    return terms


def paytables(subjects: Sequence[Subject]) -> dict[str, TextTable | None]:
    """Each game's settings, and what the wagers that were seen pay."""
    rulebooks = (subject.rulebook for subject in subjects[:MAX_ROWS] if subject.rulebook)
    games = {_in_words(t.game): t.game for b in rulebooks for t in b.header.tables[:_MAX_WAGERS]}
    stories = {id(e.story): e.story for each in subjects for e in [*each.firsts, *each.picks]}
    turns = (turn for story in stories.values() for round in story.rounds for turn in round.turns)
    wagers = list(dict.fromkeys(wager for turn in turns for wager in turn.bets))
    return {words: _pays(game, wagers) for words, game in games.items()}


def _in_words(game: dict[str, Any]) -> str:
    settings = settings_in_words(game.get("settings", {}))
    return clipped(f"Game: {game['name']}{f' ({settings})' if settings else ''}.", 600)


def _pays(game: dict[str, Any], wagers: list[str]) -> TextTable | None:
    states = game.get("states") or []
    rows: list[list[str]] = []
    for wager in wagers:
        chances: dict[Fraction, float] = defaultdict(float)
        for state in states:
            for pay in state["wagers"].get(wager, {}).get("pays", []):
                weight = sum(state["weights"][outcome] for outcome in pay["on"])
                chances[Fraction(pay["odds"])] += weight / sum(state["weights"])
        wins = sorted(odds for odds in chances if odds > 0)
        if wins and len(rows) < _MAX_WAGERS:
            odds = ", ".join(f"{o.numerator} to {o.denominator}" for o in wins[:_MAX_ODDS])
            row = [clipped(wager), odds + ", ..." * (len(wins) > _MAX_ODDS)]
            rows.append(row + [percent(sum(chances[o] for o in wins))] * (len(states) == 1))
    headings = ["Wager, in the sessions shown", "A win pays", "Chance of a win"]
    return TextTable(headings[: len(rows[0])], rows) if rows else None
