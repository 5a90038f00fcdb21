"""Patterns that chance would hardly make, but that mistakes in recording do."""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise

import attrs

from games.description import states_of
from games.game import Outcome
from houseedge.history.notation import Chances, Notation, Recording

FALSE_ALARMS = 0.001
"""Each check flags at most about this share of true records."""
MAX_FAULTS = 100
_LONGEST_WINDOW = 200


@attrs.frozen
class Fault:
    """A likely mistake in a recorded history.

    Attributes:
        kind: What sort it is, such as `streak` or `absent`.
        line: Its line in the file, or None if it is in no single place.
        message: The same in words.
    """

    kind: str
    line: int | None
    message: str


def steady_chances(history: Recording) -> dict[Outcome, float] | None:
    """Each outcome's probability, unless it changes in the course of the history."""
    game = history.game
    state = game.start
    weights = game.outcomes(state)
    if history.counts is None:
        met = {state}
        for outcome in history.outcomes[:-1]:
            met.add(state := game.next_state(state, outcome))
    else:  # Without an order, any state may have been met.
        met = set(states_of(game))
    if any(game.outcomes(each) != weights for each in met):
        return None
    total = sum(weights.values())
    return {outcome: weight / total for outcome, weight in weights.items()}


def find_faults(history: Recording, chances: Chances | None, notation: Notation) -> list[Fault]:
    """Those of the whole record first, then the others by line."""
    entries, missing = history.entries, "a result is missing, and was left out"
    faults = [_at(history, "contradiction", line, text) for line, text in entries.faults]
    faults += [_at(history, "missing", line, missing) for line in entries.gaps]
    if chances and (misfit := notation.other_game(history.counted())):
        # The other checks would find only more signs of this.
        faults.append(Fault("absent", None, misfit))
    elif chances:
        of_order = [_doubled_draws] if history.draw > 1 else [_repeats, _streaks, _copies]
        faults += _absentees(history, chances, notation)
        for check in of_order if history.counts is None else []:
            faults += check(history, chances)
    faults.sort(key=lambda fault: fault.line or 0)
    if (more := len(faults) - MAX_FAULTS) > 0:
        faults[MAX_FAULTS:] = [Fault("more", None, f"and {more:,} more")]
    return faults


def _at(history: Recording, kind: str, line: int, text: str) -> Fault:
    return Fault(kind, line, f"{history.entries.unit} {line}: {text}")


def _streaks(history: Recording, chances: Chances) -> Iterator[Fault]:
    tries, start = len(history.outcomes) * len(chances), 0
    for outcome, group in groupby(history.outcomes):
        length = sum(1 for _ in group)
        if length > 2 and tries * chances[outcome] ** length < FALSE_ALARMS:
            text = f"{outcome} comes {length} times in a row"
            yield _at(history, "streak", history.lines[start], text)
        start += length


def _copies(history: Recording, chances: Chances) -> Iterator[Fault]:
    """Stretches that repeat an earlier one, for longer than any two should agree."""
    codes = {outcome: code for code, outcome in enumerate(chances)}
    record = tuple(codes[outcome] for outcome in history.outcomes)
    count, match = len(record), sum(p * p for p in chances.values())
    if match**_LONGEST_WINDOW * count**2 / 2 > FALSE_ALARMS or match >= 1:
        return
    window = max(2, math.ceil(math.log(2 * FALSE_ALARMS / count**2, match)))
    seen: dict[int, int] = {}
    at = 0
    while at + window <= count:
        stretch = record[at : at + window]
        earlier = seen.setdefault(hash(stretch), at)
        length = 0
        while earlier < at < count - length and record[earlier + length] == record[at + length]:
            length += 1
        if length >= window and len(set(record[at : at + length])) > 1:
            first = f"{history.entries.unit} {history.lines[earlier]}"
            text = f"{length} results repeat those from {first}"
            yield _at(history, "copy", history.lines[at], text)
        at += length if length >= window else 1


def _doubled_draws(history: Recording, chances: Chances) -> Iterator[Fault]:
    """Draws that repeat any earlier one; or, where chance would do that, the one before."""
    size, outcomes, lines = history.draw, history.outcomes, history.lines
    draws, ways = len(outcomes) // size, math.comb(len(chances), size)
    seen: dict[frozenset[Outcome], int] = {}
    for at in range(0, len(outcomes), size):
        balls = frozenset(outcomes[at : at + size])
        if balls in seen:
            tries = draws if seen[balls] == at - size else math.comb(draws, 2)
            if tries / ways < FALSE_ALARMS:
                text = f"the draw repeats that of {history.entries.unit} {lines[seen[balls]]}"
                yield _at(history, "copy", lines[at], text)
        seen[balls] = at


def _absentees(history: Recording, chances: Chances, notation: Notation) -> Iterator[Fault]:
    seen = history.counted()
    count = seen.total()
    for outcome, chance in chances.items():
        # An absence with a usual cause is looked for, and so needs less evidence.
        cause = notation.why_absent(outcome)
        bar = 10 * FALSE_ALARMS if cause else FALSE_ALARMS / len(chances)
        if not seen[outcome] and (1 - chance) ** count < bar:
            text = f"{outcome} never comes up, where about {count * chance:,.0f} are expected"
            yield Fault("absent", None, f"{text}: {cause}" if cause else text)


def _repeats(history: Recording, chances: Chances) -> Iterator[Fault]:
    """Results entered twice, or true repeats dropped as if they had been."""
    pairs = len(history.outcomes) - 1
    two, three = (sum(p**power for p in chances.values()) for power in (2, 3))
    expected = pairs * two
    variance = expected * (1 - two) + 2 * (pairs - 1) * (three - two**2)
    seen = sum(earlier == later for earlier, later in pairwise(history.outcomes))
    if variance >= 10 and abs(seen - expected) > 4 * math.sqrt(variance):
        text = f"{seen:,} results repeat the one before, where about {expected:,.0f} are expected"
        yield Fault("repeats", None, text)
