"""The part of a page that steps through a session. Amounts go to its script as text."""

import json
from collections.abc import Sequence
from typing import Any

from agents.strategy import BetResult
from games.money import Amount, show
from houseedge.intervals import as_float
from houseedge.journal.story import Round, Turn
from houseedge.report.markup import Html, clipped, tag
from houseedge.report.subjects import Excerpt, Subject
from houseedge.report.words import counted

MOST_STEPS = 1000
_MOST_CHARACTERS = 400_000
_MOST_BETS = 50
_BUTTONS = {"first": "First", "back": "Back", "next": "Next", "last": "Last"}


def stepper(subjects: Sequence[Subject]) -> Html | None:
    picks = [(subject, excerpt) for subject in subjects for excerpt in subject.picks]
    if not picks:
        return None
    visits = [_visit(excerpt, _MOST_CHARACTERS // len(picks)) for _, excerpt in picks]
    options = [tag("option", _label(excerpt)) for _, excerpt in picks]
    # With no `<` in it, no text can end the element that holds it.
    data = json.dumps(visits, separators=(",", ":")).replace("<", "\\u003c")
    buttons = [tag("button", text, id=name, type="button") for name, text in _BUTTONS.items()]
    headings = [tag("th", heading, scope="col") for heading in ("Wager", "Stake", "Result")]
    facts = [
        tag("div", tag("dt", title), tag("dd", id=name))
        for name, title in [
            ("round", "Round"),
            ("outcome", "Came up"),
            ("net", "Net"),
            ("balance", "Balance"),
        ]
    ]
    return tag(
        "section",
        tag("h2", "A session, round by round"),
        tag("noscript", tag("p", "Stepping through a session needs JavaScript.")),
        tag("select", options, id="visit", aria_label="Session"),
        tag("p", id="about", class_="quiet"),
        tag(
            "svg",
            tag("line", id="start", x1=0, x2=1000),
            tag("polyline", id="whole"),
            tag("polyline", id="so-far"),
            tag("line", id="cursor", y1=0, y2=100),
            id="path",
            viewBox="0 0 1000 100",
            preserveAspectRatio="none",
            role="img",
            aria_label="The balance through the session",
        ),
        tag("input", id="step", type="range", min=0, value=0, aria_label="Round"),
        tag("div", buttons, class_="buttons"),
        tag(
            "div",
            tag("dl", facts, class_="facts"),
            tag("table", tag("thead", tag("tr", headings)), tag("tbody", id="bets")),
            tag("ul", id="notes", class_="quiet"),
            aria_live="polite",
            class_="turn",
        ),
        tag("script", Html(data), id="visits", type="application/json"),
    )


def _label(excerpt: Excerpt) -> str:
    title = f" ({excerpt.title})" if excerpt.title else ""
    return f"{clipped(excerpt.player)}: session {excerpt.story.number}{title}"


def _visit(excerpt: Excerpt, room: int) -> dict[str, Any]:
    visit = excerpt.story.players[excerpt.player]
    turns = [
        (round, turn)
        for round in excerpt.story.rounds
        for turn in round.turns
        if turn.player == excerpt.player and not (excerpt.cut and round.outcome is None)
    ]
    steps = []
    for round, turn in turns[:MOST_STEPS]:
        steps.append(_step(round, turn))
        if (room := room - len(json.dumps(steps[-1]))) < 0:
            break
    start = visit.balances[0]
    about = f"It starts with {show(start)}."
    if not excerpt.cut:
        about = (
            f"From {show(start)} to {show(visit.final_balance)} ({_signed(visit.net)}) in "
            f"{counted(visit.rounds, 'round')}. Ending: {visit.ending}."
        )
    if excerpt.cut or len(steps) < len(turns):
        about += f" Only its first {len(steps):,} rounds are shown."
    return {"about": about, "start": show(start), "height": as_float(start), "steps": steps}


def _step(round: Round, turn: Turn) -> list[Any]:
    """In the order in which page.js unpacks it."""
    results = {result.wager: result for result in turn.results}
    stakes = list((turn.bets or turn.placed).items())
    bets = [[clipped(w), show(stake), _result(results.get(w))] for w, stake in stakes[:_MOST_BETS]]
    notes = [clipped(note, 1000) for note in turn.notes[:_MOST_BETS]]
    if len(stakes) > _MOST_BETS:
        notes.append(f"and {len(stakes) - _MOST_BETS:,} more bets")
    if round.state is not None:
        notes.append(f"before the roll, the game stood on {clipped(round.state)}")
    if turn.standing:
        notes.append(f"{show(turn.standing)} of the balance is still on the table")
    balance, outcome = turn.balance + turn.standing, clipped(round.outcome or "not rolled")
    return [round.number, outcome, _signed(turn.net), show(balance), as_float(balance), bets, notes]


def _signed(credits: Amount) -> str:
    return "+" * (credits > 0) + show(credits)


def _result(result: BetResult | None) -> str:
    if result is None:
        return "stands"
    stays = "" if result.stays is None else f", now on {clipped(result.stays)}"
    return _signed(result.net) + stays
