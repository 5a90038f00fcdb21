"""The sections of a page: figures, charts and rules."""

import base64
import io
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import attrs

from games.money import show, to_credits
from houseedge.differences import Difference
from houseedge.intervals import as_float
from houseedge.report.charts import BLUE, draw_distribution, draw_paths, new_figure
from houseedge.report.comparison_charts import draw_comparison
from houseedge.report.comparisons import verdict
from houseedge.report.markup import Html, clipped, table, tag
from houseedge.report.subjects import Subject
from houseedge.report.terminal import key_to_marks, mark
from houseedge.report.words import (
    amount,
    amount_range,
    counted,
    percent,
    percent_range,
    rules_in_words,
)
from houseedge.summary import Summary
from houseedge.tally import Tally

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_ROWS = 200
_MOST_CHARTED, _MOST_WAGERS, _MOST_ODDS = 16, 20, 8
_HEADLINES = {
    "p_ahead": "Ahead",
    "p_ruin": "Ruined",
    "expected_net": "Expected net",
    "mean_staked": "Mean staked",
}
_OTHERS = {
    "p_even": "Even",
    "p_behind": "Behind",
    "mean_net": "Mean net of these sessions",
    "sd_net": "Standard deviation of net",
    "mean_rounds": "Mean rounds",
    "longest_rounds": "Most rounds",
    "mean_drawdown": "Mean drawdown",
}


def _figure(summary: Summary, name: str) -> list[object]:
    """A figure, with its interval beneath it."""
    value, interval, share = getattr(summary, name), summary.intervals.get(name), name[:2] == "p_"
    text = percent(value) if share else amount(value) + mark(summary) * (name == "expected_net")
    if interval is None:
        return [text]
    return [text, tag("small", percent_range(interval) if share else amount_range(interval))]


def _key(summaries: Sequence[Summary]) -> Html:
    key = f"Under a figure is its 95% interval. Amounts are credits. {key_to_marks(summaries)}"
    return tag("p", key, class_="quiet")


def _chart(caption: str, draw: Callable[["Axes"], object], height: float = 3.2) -> Html:
    from matplotlib import rc_context

    image = io.BytesIO()
    style: Any = {"svg.fonttype": "none", "svg.hashsalt": "houseedge", "text.usetex": False}
    with rc_context(style), warnings.catch_warnings():
        # The browser draws the letters, with fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = new_figure(4.8, height)
        draw(axes := figure.subplots())
        axes.set_title("")
        blank = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(image, format="svg", metadata=blank)
    source = f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
    return tag("figure", tag("figcaption", caption), tag("img", src=source, alt=caption))


def side_by_side(summaries: Sequence[Summary], differences: Sequence[Difference]) -> Html:
    shown = summaries[:MOST_ROWS]
    rows = [[clipped(s.strategy), *(_figure(s, name) for name in _HEADLINES)] for s in shown]
    more = f"Only the first {MOST_ROWS} of {len(summaries):,} are shown."
    return tag(
        "section",
        tag("h2", "Side by side"),
        tag("div", table(["", *_HEADLINES.values()], rows), id="overview"),
        _key(shown),
        tag("p", more) if len(summaries) > MOST_ROWS else None,
        tag("div", _compared(shown) if len(shown) <= _MOST_CHARTED else None, class_="pair"),
        _differences(differences[:MOST_ROWS]) if differences else None,
    )


def _compared(summaries: Sequence[Summary]) -> list[Html]:
    named = [attrs.evolve(each, strategy=clipped(each.strategy, 28)) for each in summaries]

    def chart(caption: str, of: str) -> Html:
        return _chart(caption, lambda ax: draw_comparison(ax, named, of), 1 + 0.4 * len(named))

    return [chart("Finishing ahead", "p_ahead"), chart("Expected net", "expected_net")]


def _differences(differences: Sequence[Difference]) -> Iterator[Html]:
    def cell(each: Difference, name: str, scale: int) -> list[object]:
        ends = [scale * end for end in each.intervals.get(name, ())]
        interval = tag("small", amount_range((ends[0], ends[1]))) if ends else None
        return [amount(scale * getattr(each, name), signed=True), interval]

    rows = [
        [
            f"{clipped(each.strategy)} less {clipped(each.baseline)}",
            cell(each, "p_ahead", 100),
            cell(each, "expected_net", 1),
        ]
        for each in differences
    ]
    yield tag("h3", "Differences, session by session")
    yield table(["", "Ahead, in points", "Expected net"], rows)
    yield from (tag("p", clipped(verdict(each), 400)) for each in differences[:_MOST_CHARTED])


def panel(subject: Subject, alone: bool) -> Html:
    """One strategy's figures and charts."""
    summary, tally = subject.summary, subject.tally
    heading = tag("h2", "Results" if alone else clipped(subject.name))
    if summary is None or tally is None:
        nothing = tag("p", "No session was finished, so there are no figures.")
        return tag("section", heading, nothing, tag("div", _paths(subject), class_="pair"))
    facts = [
        tag("div", tag("dt", title), tag("dd", _figure(summary, name)))
        for name, title in _HEADLINES.items()
    ]
    details = _details(summary, tally, subject.rules.chip)
    return tag(
        "section",
        heading,
        tag("dl", facts, class_="facts"),
        _key([summary]),
        tag("div", _paths(subject), _distribution(subject, tally), class_="pair"),
        details if alone else tag("details", tag("summary", "All figures"), details),
    )


def _paths(subject: Subject) -> Html | None:
    visits = [each.story.players[each.player] for each in subject.firsts]
    if not visits:
        return None
    noun = subject.noun
    paths = [[as_float(balance) for balance in visit.balances] for visit in visits]
    caption = f"Balance in the first {f'{len(paths)} {noun}s' if paths[1:] else noun}"
    if cut := [v.rounds for v, each in zip(visits, subject.firsts, strict=True) if each.cut]:
        caption += f" ({len(cut)} cut short, by round {max(cut):,})"
    return _chart(caption, lambda ax: draw_paths(ax, paths, BLUE, ""))


def _distribution(subject: Subject, tally: Tally) -> Html:
    rules, nets, count = subject.rules, tally.nets, tally.net.count
    balances = [as_float((rules.bankroll + net) * rules.chip) for net in nets.values.tolist()]
    shares, start = (nets.counts / count).tolist(), as_float(rules.bankroll * rules.chip)
    caption = f"Final balance of {counted(count, subject.noun)}"
    return _chart(caption, lambda ax: draw_distribution(ax, balances, shares, start, BLUE, ""))


def _details(summary: Summary, tally: Tally, chip: Fraction) -> Html:
    extremes = {
        "Worst net": tally.net.least,
        "Best net": tally.net.most,
        "Worst drawdown": tally.drawdown.most,
    }
    rows: list[list[object]] = [[title, _figure(summary, name)] for name, title in _OTHERS.items()]
    rows += [[title, show(to_credits(chips, chip))] for title, chips in extremes.items()]
    quantiles = [[f"{float(q):.0%}", amount(net)] for q, net in summary.quantiles.items()]
    endings = [[why, percent(share)] for why, share in summary.endings.items()]
    method = f"Expected net by: {summary.expected_net_method}."
    engine = f"Engine: {summary.engine}, as {summary.engine_reason}."
    return tag(
        "div",
        tag("div", tag("h3", "More figures"), table([], rows)),
        tag(
            "div",
            [tag("h3", "Quantiles of net"), table([], quantiles)],
            [tag("h3", "Why sessions ended"), table([], endings)],
        ),
        tag("p", clipped(f"{method} {engine}", 600), class_="quiet"),
        class_="pair",
    )


def rules(subjects: Sequence[Subject]) -> Html:
    """The terms of each visit, the games' settings, and what the wagers that were seen pay."""
    terms, games = defaultdict(list), {}
    for subject in subjects[:MOST_ROWS]:
        terms[rules_in_words(subject.rules, subject.bank)].append(subject.name)
        for entry in subject.rulebook.header.tables[:_MOST_WAGERS] if subject.rulebook else []:
            games[_in_words(entry.game)] = entry.game
    stories = {id(e.story): e.story for each in subjects for e in [*each.firsts, *each.picks]}
    turns = (turn for story in stories.values() for round in story.rounds for turn in round.turns)
    wagers = list(dict.fromkeys(wager for turn in turns for wager in turn.bets))
    return tag(
        "section",
        tag("h2", "Rules"),
        [
            tag("p", tag("b", clipped(", ".join(names)), ": ") if len(terms) > 1 else None, words)
            for words, names in terms.items()
        ],
        [[tag("p", words), _pays(game, wagers)] for words, game in games.items()],
    )


def _in_words(game: dict[str, Any]) -> str:
    settings = ", ".join(f"{key}={value}" for key, value in game.get("settings", {}).items())
    return clipped(f"Game: {game['name']}{f' ({settings})' if settings else ''}.", 600)


def _pays(game: dict[str, Any], wagers: list[str]) -> Html | None:
    states = game.get("states") or []
    rows: list[list[str]] = []
    for wager in wagers:
        chances: dict[Fraction, float] = defaultdict(float)
        for state in states:
            for pay in state["wagers"].get(wager, {}).get("pays", []):
                weight = sum(state["weights"][outcome] for outcome in pay["on"])
                chances[Fraction(pay["odds"])] += weight / sum(state["weights"])
        wins = sorted(odds for odds in chances if odds > 0)
        if wins and len(rows) < _MOST_WAGERS:
            odds = ", ".join(f"{o.numerator} to {o.denominator}" for o in wins[:_MOST_ODDS])
            row = [clipped(wager), odds + ", ..." * (len(wins) > _MOST_ODDS)]
            rows.append(row + [percent(sum(chances[o] for o in wins))] * (len(states) == 1))
    headings = ["Wager, in the sessions shown", "A win pays", "Chance of a win"]
    return table(headings[: len(rows[0])], rows) if rows else None
