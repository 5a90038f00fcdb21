"""A page's tables. In a cell, a figure's interval is its second line."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from games.money import show, to_credits
from games.settings import settings_in_words
from houseedge.analysis.compare.display import difference_cells
from houseedge.display.blocks import TextTable, clipped
from houseedge.display.numbers import Interval, amount, percent, percents
from houseedge.inputs.rules import rules_in_words
from houseedge.report.subjects import Subject
from houseedge.stats.differences import Difference, compared_shares
from houseedge.stats.measures import measure_rows
from houseedge.stats.summary import TITLES, Summary, shown_figures
from houseedge.stats.tables import marked_figure
from houseedge.stats.tally import Tally

MAX_ROWS = 200
_MAX_WAGERS, _MAX_ODDS = 20, 8
_HEADLINES = ("p_goal", "p_ahead", "p_ruin", "expected_net", "mean_staked")
_OTHERS = "p_even p_behind mean_net sd_net mean_rounds longest_rounds mean_drawdown".split()


def headlines(summaries: Sequence[Summary]) -> dict[str, str]:
    return {name: TITLES[name] for name in shown_figures(_HEADLINES, summaries)}


def overview_table(summaries: Sequence[Summary]) -> TextTable:
    titles = headlines(summaries)
    rows = ([clipped(s.strategy), *(marked_figure(s, name) for name in titles)] for s in summaries)
    return TextTable(["", *titles.values()], rows)


def differences_table(differences: Sequence[Difference]) -> TextTable:
    shares = compared_shares(differences)
    rows = (
        [f"{clipped(d.strategy)} less {clipped(d.baseline)}", *difference_cells(d, shares)]
        for d in differences
    )
    return TextTable(["", *(f"{TITLES[name]}, in points" for name in shares), "Expected net"], rows)


def detail_tables(
    summary: Summary, tally: Tally, chip: Fraction
) -> tuple[TextTable, TextTable, TextTable]:
    """The other figures, the quantiles and the endings."""
    extremes = {
        "Worst net": tally.net.lowest,
        "Best net": tally.net.highest,
        "Worst drawdown": tally.drawdown.highest,
    }
    rows: list[Sequence[object]] = [
        [TITLES[name], marked_figure(summary, name)] for name in _OTHERS
    ]
    rows += [[title, show(to_credits(chips, chip))] for title, chips in extremes.items()]
    own = {"transfers": paid} if (paid := getattr(summary, "mean_transfers", 0)) else {}
    intervals = {"transfers": ends} if (ends := summary.intervals.get("mean_transfers")) else {}
    rows += measures_table(
        own | getattr(summary, "measures", {}), {**summary.intervals, **intervals}
    ).rows
    quantiles = [[f"{float(q):.0%}", amount(net)] for q, net in summary.quantiles.items()]
    for row, rounds in zip(quantiles, (summary.rounds_quantiles or {}).values(), strict=True):
        row.append(amount(rounds))
    endings = list(percents(summary.endings).items())
    return TextTable([], rows), TextTable(["", "Net", "Rounds"], quantiles), TextTable([], endings)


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


def measures_table(measures: Mapping[str, float], intervals: Mapping[str, Interval]) -> TextTable:
    rows = measure_rows(measures, intervals)
    return TextTable([], [[clipped(title), (mean, ends)] for title, mean, ends in rows][:MAX_ROWS])
