"""The data with which page.js steps through a session. Amounts are text, so none is rounded."""

import json
from collections.abc import Sequence
from typing import Any

from agents.strategy import BetResult
from games.money import show
from houseedge.casino.excerpts import Excerpt
from houseedge.casino.story import DealtHand, Round, Turn
from houseedge.display.blocks import clipped
from houseedge.display.numbers import counted, signed
from houseedge.journal.audit.referees.interface import RollReferee
from houseedge.stats.intervals import as_float

MAX_STEPS = 1000
_MAX_CHARACTERS = 400_000
_MAX_BETS = 50


def visits_to_step_through(picks: Sequence[Excerpt]) -> list[dict[str, Any]]:
    return [_visit(excerpt, _MAX_CHARACTERS // len(picks)) for excerpt in picks]


def _visit(excerpt: Excerpt, room: int) -> dict[str, Any]:
    visit = excerpt.story.players[excerpt.player]
    turns = [
        (round, turn)
        for round in excerpt.story.rounds
        for turn in round.turns
        if turn.player == excerpt.player and not (excerpt.cut and round.outcome is None)
    ]
    steps = []
    for round, turn in turns[:MAX_STEPS]:
        steps.append(_step(round, turn, excerpt.rulebook.roll_referees.get(round.table)))
        if (room := room - len(json.dumps(steps[-1]))) < 0:
            break
    start = visit.balances[0]
    about = f"It starts with {show(start)}."
    if not excerpt.cut:
        about = (
            f"From {show(start)} to {show(visit.final_balance)} ({signed(visit.net)}) in "
            f"{counted(visit.rounds, 'round')}. Ending: {visit.ending}."
        )
    if excerpt.cut or len(steps) < len(turns):
        about += f" Only its first {len(steps):,} rounds are shown."
    title = (
        f"{clipped(excerpt.player)}: session {excerpt.story.number}"
        + f" ({excerpt.title})" * bool(excerpt.title)
    )
    return {
        "title": title,
        "about": about,
        "start": show(start),
        "height": as_float(start),
        "steps": steps,
    }


def _step(round: Round, turn: Turn, referee: RollReferee | None = None) -> list[Any]:
    """In the order in which page.js unpacks it."""
    results = {result.wager: result for result in turn.results}
    stakes = list((turn.bets or turn.placed).items())
    bets = [[clipped(w), show(stake), _result(results.get(w))] for w, stake in stakes[:_MAX_BETS]]
    notes = [clipped(note, 1000) for note in (*round.notes, *turn.notes)[:_MAX_BETS]]
    if len(stakes) > _MAX_BETS:
        notes.append(f"and {len(stakes) - _MAX_BETS:,} more bets")
    if round.state is not None:
        notes.append(f"before the roll, the game stood on {clipped(round.state)}")
    if turn.standing:
        notes.append(f"{show(turn.standing)} of the balance is still on the table")
    balance, outcome = turn.balance + turn.standing, round._came_up(turn.player)
    if referee and turn.played:
        outcome, more = referee.in_words(outcome)
        notes += [clipped(note, 1000) for note in more]
    hands = [_hand(hand, turn.player) for hand in round.hands[:_MAX_BETS]]
    figures = [round.number, clipped(outcome), signed(turn.net), show(balance), as_float(balance)]
    return [*figures, bets, notes, hands]


def _hand(hand: DealtHand, player: str) -> list[Any]:
    """Its title, its cards, the words under them, and whether it is another player's."""
    others = hand.spot is not None and hand.player != player
    title = f"{hand.player}, {hand._title}" if others and hand.player else hand._title
    words = " \u00b7 ".join(filter(None, [hand.total, ", ".join(hand.actions)]))
    return [clipped(title), " ".join(hand.cards[:_MAX_BETS]), clipped(words), int(others)]


def _result(result: BetResult | None) -> str:
    if result is None:
        return "stands"
    stays = "" if result.stays is None else f", now on {clipped(result.stays)}"
    return signed(result.net) + stays
