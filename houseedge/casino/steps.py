"""A session as the plain JSON that `report/templates/stepper_table.js` describes and draws.

Amounts are text, so that none is rounded.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import Any

from agents.strategy import BetResult
from games.money import Amount, show
from houseedge.casino.excerpts import MAX_STEPS, Excerpt, MemoryText
from houseedge.casino.story import DealtHand, Round, Turn
from houseedge.display.blocks import clipped
from houseedge.display.numbers import counted, signed
from houseedge.family import Picture

Json = dict[str, Any]
Moment = tuple[int, int]
"""A stream of rolls, and a round's number. Players who share one meet the same roll."""
_MAX_LISTED = 50


def session_to_step(
    title: str, excerpts: Sequence[Excerpt], room: int, steps: int = MAX_STEPS
) -> Json:
    """The visits side by side, in about `room` characters. They may be from separate stories."""
    visits = [turns_of(excerpt) for excerpt in excerpts]
    moments = list(dict.fromkeys(chain.from_iterable(visits)))
    if len({stream for stream, _ in moments}) == 1:
        moments.sort()
    # Past the point where one visit is cut, that player would seem to have left.
    cuts = [[*visit][-1:] for visit, each in zip(visits, excerpts, strict=True) if each.cut]
    end = min([steps, *(moments.index(last[0]) + 1 if last else 0 for last in cuts)])
    names = {excerpt.player for excerpt in excerpts}
    changes = [_changes(excerpt.memories) for excerpt in excerpts]
    scenes: dict[str, int] = {}
    felts: list[Json] = []
    rounds: list[Json] = []
    bank: Amount = 0
    for moment in moments[:end]:
        turns: list[Json | None] = [None] * len(excerpts)
        before = bank
        for n, excerpt in enumerate(excerpts):
            if moment in visits[n]:
                round, turn = visits[n][moment]
                scene = json.dumps(_scene(excerpt, round, turn, names, felts))
                bank -= turn.net
                room -= len(scene) * (scene not in scenes)
                memory = next(changes[n], {}) if turn.played else {}
                turns[n] = {"scene": scenes.setdefault(scene, len(scenes))} | _turn(turn, memory)
        takings = [show(bank), signed(bank - before)]
        rounds.append({"number": moment[1], "bank": takings, "turns": turns})
        if (room := room - len(json.dumps(rounds[-1], separators=(",", ":")))) < 0:
            break
    notes = []
    if cuts or len(rounds) < len(moments):
        notes.append(f"Only its first {len(rounds):,} rounds are shown.")
    if not any(excerpt.memories for excerpt in excerpts):
        notes.append("A log does not hold what a strategy remembers; a run's own report shows it.")
    return {
        "title": title,
        "note": " ".join(notes),
        "players": list(map(_player, excerpts)),
        "felts": felts,
        "scenes": list(map(json.loads, scenes)),
        "rounds": rounds,
    }


def turns_of(excerpt: Excerpt) -> dict[Moment, tuple[Round, Turn]]:
    rulebook = excerpt.session.rulebook
    streams = dict(zip((t.name for t in rulebook.header.tables), rulebook.streams, strict=True))
    return {
        (streams[round.table], round.number): (round, turn)
        for round in excerpt.session.story.rounds
        for turn in round.turns
        if turn.player == excerpt.player and not (excerpt.cut and round.outcome is None)
    }


def _player(excerpt: Excerpt) -> Json:
    visit, start = excerpt.visit, show(excerpt.visit.balances[0])
    about = f"Starts with {start}."
    if not excerpt.cut:
        about = (
            f"From {start} to {show(visit.final_balance)} ({signed(visit.net)}) in "
            f"{counted(visit.rounds, 'round')}. Ending: {visit.ending}."
        )
    memory = list(excerpt.memories[0].items()) if excerpt.memories else None
    return {"name": clipped(excerpt.player), "about": about, "start": start, "memory": memory}


def _changes(memories: Sequence[MemoryText]) -> Iterator[Mapping[str, str | None]]:
    for before, after in pairwise(memories):
        names = before.keys() | after.keys()
        yield {n: after.get(n) for n in sorted(names) if before.get(n) != after.get(n)}


def _turn(turn: Turn, memory: Mapping[str, str | None]) -> Json:
    results = {result.wager: result for result in turn.results}
    stakes = list((turn.bets or turn.placed).items())
    bets = [[clipped(w), show(stake), _result(results.get(w))] for w, stake in stakes[:_MAX_LISTED]]
    notes = _sentences(turn.notes)
    if len(stakes) > _MAX_LISTED:
        notes.append(f"and {len(stakes) - _MAX_LISTED:,} more bets")
    if turn.standing:
        notes.append(f"{show(turn.standing)} of the balance is still on the table")
    figures = {"net": signed(turn.net), "balance": show(turn.balance + turn.standing)}
    return _filled(figures | {"bets": bets, "notes": notes, "memory": list(memory.items())})


def _result(result: BetResult | None) -> str:
    if result is None:
        return "stands"
    stays = "" if result.stays is None else f", now on {clipped(result.stays)}"
    return signed(result.net) + stays


def _scene(
    excerpt: Excerpt, round: Round, turn: Turn, players: set[str], felts: list[Json]
) -> Json:
    """What the whole table saw. Its wheel and layout join the `felts`, if they are new."""
    name = round._came_up(turn.player)
    picture = Picture("not rolled" if round.outcome is None else "not in this round")
    if turn.played:
        picture = excerpt.session.painters[round.table](name)
    notes = _sentences(round.notes)
    if round.state is not None:
        notes.append(f"before the roll, the game stood on {clipped(round.state)}")
    shared = len({hand.player for hand in round.hands} - {None}) > 1
    windows = [
        {"caption": clipped(caption), "rows": [[clipped(each, 20) for each in row] for row in rows]}
        for caption, rows in picture.windows.items()
    ]
    if (felt := _filled({"wheel": picture.wheel, "layout": picture.layout})) and felt not in felts:
        felts.append(felt)
    deal = list(enumerate(excerpt.session.deals.get((round.table, round.number), ())))
    return ({"felt": felts.index(felt)} if felt else {}) | _filled(
        {
            "words": clipped(picture.words),
            "mark": clipped(picture.mark, 16),
            "colour": picture.colour,
            "dice": list(map(str, picture.dice[:_MAX_LISTED])),
            "windows": windows,
            "hands": [_hand(hand, players, shared, deal) for hand in round.hands[:_MAX_LISTED]],
            "notes": notes,
            "faults": _sentences(round.faults),
        }
    )


def _hand(hand: DealtHand, players: set[str], shared: bool, deal: list[tuple[int, Any]]) -> Json:
    """Each of its cards takes its place in the order from the `deal`, and is struck off there."""
    cards, order = hand.cards[:_MAX_LISTED], []
    for card in cards:
        dealt = hand.name if hand.spot is None else hand.spot, card
        place = next((n for n, (_, each) in enumerate(deal) if each == dealt), None)
        order.append(0 if place is None else deal.pop(place)[0])
    others = hand.spot is not None and hand.player not in players
    title = f"{hand.player}, {hand._title}" if hand.player and (shared or others) else hand._title
    words = " \u00b7 ".join(filter(None, [hand.total, ", ".join(hand.actions)]))
    told = {"title": clipped(title), "cards": " ".join(cards), "order": order}
    return _filled(told | {"words": clipped(words), "house": hand.spot is None, "others": others})


def _sentences(notes: Sequence[str]) -> list[str]:
    return [clipped(note, 1000) for note in notes[:_MAX_LISTED]]


def _filled(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}
