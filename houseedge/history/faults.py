"""Patterns that chance would hardly make, and that slips in recording do."""

import math
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise

import attrs

from games.description import states_of
from games.game import Outcome
from games.roulette import Pocket
from houseedge.history.reading import History

FALSE_ALARMS = 0.001
"""Each check flags at most about this share of true records."""
MAX_FAULTS = 100
_LONGEST_WINDOW = 200
_DICE = (
    (1, 6, "for throws of one die, use --game die"),
    (2, 12, "for the totals of two dice, use --game craps"),
)
Chances = Mapping[Outcome, float]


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


def steady_chances(history: History) -> dict[Outcome, float] | None:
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


def find_faults(history: History, chances: Chances | None) -> list[Fault]:
    """Those of the whole record first, then the others by line."""
    faults = [_at(history, "contradiction", line, text) for line, text in history.faults]
    if chances and (misfit := _dice_for_spins(history)):
        faults.append(misfit)  # The other checks would find only more signs of this.
    elif chances:
        of_order = [_doubled_draws] if history.draw > 1 else [_repeats, _streaks, _copies]
        for check in [_absentees, *(of_order if history.counts is None else [])]:
            faults += check(history, chances)
    faults.sort(key=lambda fault: fault.line or 0)
    if (more := len(faults) - MAX_FAULTS) > 0:
        faults[MAX_FAULTS:] = [Fault("more", None, f"and {more:,} more")]
    return faults


def _at(history: History, kind: str, line: int, text: str) -> Fault:
    return Fault(kind, line, f"{history.unit} {line}: {text}")


def _dice_for_spins(history: History) -> Fault | None:
    """Roulette is the default game, and what dice show is on its wheel too."""
    seen = +history.counted()
    numbers = {outcome.number for outcome in seen if isinstance(outcome, Pocket)}
    for low, high, fix in _DICE:
        within = len(numbers) > 3 and low <= min(numbers) and max(numbers) <= high
        if within and ((high - low + 1) / 37) ** seen.total() < FALSE_ALARMS**2:
            return Fault("absent", None, f"every result is from {low} to {high}: {fix}")
    return None


def _streaks(history: History, chances: Chances) -> Iterator[Fault]:
    tries, start = len(history.outcomes) * len(chances), 0
    for outcome, group in groupby(history.outcomes):
        length = sum(1 for _ in group)
        if length > 2 and tries * chances[outcome] ** length < FALSE_ALARMS:
            text = f"{outcome} comes {length} times in a row"
            yield _at(history, "streak", history.lines[start], text)
        start += length


def _copies(history: History, chances: Chances) -> Iterator[Fault]:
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
            text = f"{length} results repeat those from {history.unit} {history.lines[earlier]}"
            yield _at(history, "copy", history.lines[at], text)
        at += length if length >= window else 1


def _doubled_draws(history: History, chances: Chances) -> Iterator[Fault]:
    """Draws that repeat any earlier one; or, where chance would do that, the one before."""
    size, outcomes, lines = history.draw, history.outcomes, history.lines
    draws, ways = len(outcomes) // size, math.comb(len(chances), size)
    seen: dict[frozenset[Outcome], int] = {}
    for at in range(0, len(outcomes), size):
        balls = frozenset(outcomes[at : at + size])
        if balls in seen:
            tries = draws if seen[balls] == at - size else math.comb(draws, 2)
            if tries / ways < FALSE_ALARMS:
                text = f"the draw repeats that of {history.unit} {lines[seen[balls]]}"
                yield _at(history, "copy", lines[at], text)
        seen[balls] = at


def _absentees(history: History, chances: Chances) -> Iterator[Fault]:
    seen = history.counted()
    count = seen.total()
    for outcome, chance in chances.items():
        # The one absence that is looked for, and so needs less evidence.
        suspect = outcome == Pocket("00")
        bar = 10 * FALSE_ALARMS if suspect else FALSE_ALARMS / len(chances)
        if not seen[outcome] and (1 - chance) ** count < bar:
            text = f"{outcome} never comes up, where about {count * chance:,.0f} are expected"
            if suspect:
                text += ": use --game european-roulette, unless a spreadsheet turned 00 into 0"
            yield Fault("absent", None, text)


def _repeats(history: History, chances: Chances) -> Iterator[Fault]:
    """Results entered twice, or true repeats dropped as if they had been."""
    pairs = len(history.outcomes) - 1
    two, three = (sum(p**power for p in chances.values()) for power in (2, 3))
    expected = pairs * two
    variance = expected * (1 - two) + 2 * (pairs - 1) * (three - two**2)
    seen = sum(earlier == later for earlier, later in pairwise(history.outcomes))
    if variance >= 10 and abs(seen - expected) > 4 * math.sqrt(variance):
        text = f"{seen:,} results repeat the one before, where about {expected:,.0f} are expected"
        yield Fault("repeats", None, text)
