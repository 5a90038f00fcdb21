"""From a file, or a list, to the outcomes of a game."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import islice
from typing import Any

import attrs

from games.baccarat import Coup
from games.card_game import has_spots
from games.errors import InputError, quote
from games.game import Game, Outcome
from games.roulette import Pocket
from games.settings import choice
from games.throws import Throw
from houseedge.display.blocks import Message
from houseedge.files.paths import FilePath
from houseedge.files.reading import read_text
from houseedge.history.coarse import COLOURS, Coarsened, Colour, Total, Winner
from houseedge.history.draws import draw_size
from houseedge.history.layout import ColumnChoice
from houseedge.history.notation import Notation, plain_text, whole_number
from houseedge.history.picking import (
    MAX_RESULTS,
    Choices,
    Picked,
    has_only_colours,
    mostly_colours,
    pick,
    read_count,
    refuse_too_many,
)
from houseedge.stats.caveats import Caveat

MAX_BYTES = 50_000_000
_NOUNS = {Pocket: "spin", Colour: "spin", Throw: "throw", Total: "total"}
_NOUNS |= {Coup: "coup", Winner: "coup"}
_FULL_COUP = re.compile(r"banker[- _](6|dragon)|\+(player|banker)[- _]pair", re.IGNORECASE)
HistoryLike = FilePath | Iterable[object]


@attrs.frozen(repr=False)
class History:
    """Outcomes, oldest first, with the line (or, for a list, the item) that each came from.

    `game` is the one to play them in: with a coarse record, less than the one asked for.
    `reading` says how the record was understood, and `doubts` what may have been misunderstood.
    A tally has no order, and `counts` for its outcomes. A lottery has several balls in a `draw`.
    """

    game: Game
    outcomes: list[Outcome]
    lines: list[int]
    unit: str
    reading: str
    doubts: list[Message[Caveat]]
    faults: list[tuple[int, str]]
    counts: list[int] | None = None
    draw: int = 1

    def counted(self) -> Counter[Outcome]:
        """How often each outcome came up."""
        if self.counts is None:
            return Counter(self.outcomes)
        seen = Counter[Outcome]()
        for outcome, count in zip(self.outcomes, self.counts, strict=True):
            seen[outcome] += count
        return seen


def read_history(
    source: HistoryLike,
    game: Game,
    column: ColumnChoice | None = None,
    dice: str | None = None,
    reverse: bool = False,
    outcome: Mapping[Any, object] | None = None,
    counts: str | int | None = None,
) -> History:
    if has_spots(game):
        raise InputError(
            f"{game.name} has no history of results, as they depend on how each hand is played; "
            "use rehearse on the cards, or replay --strategy on a log"
        )
    notation, colours = _notations(game, outcome)
    if dice is not None:
        dice = choice(dice, "--dice", ("faces", "totals"))
        if not notation.dice:
            raise InputError(f"{game.name} is not thrown with several dice; leave out --dice")
    if not isinstance(source, str | os.PathLike):
        if column is not None or counts is not None:
            raise InputError("a list of outcomes has no columns; leave out column and counts")
        picked = _listed(source)
        if colours and mostly_colours(picked.cells, colours):
            notation = colours
        if any(map(_FULL_COUP.search, picked.cells)):
            notation = Notation(game, outcome)
        return _understood(picked, notation, dice, reverse, "item")
    text, choices = read_text(source, MAX_BYTES), Choices(column, counts, dice)
    try:
        if colours and has_only_colours(text, notation, colours, choices):
            notation = colours
        if isinstance(notation.outcomes[0], Winner) and _has_full_coups(
            text, game, outcome, choices
        ):
            notation = Notation(game, outcome)
        return _understood(pick(text, notation, choices), notation, dice, reverse, "line")
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _has_full_coups(text: str, game: Game, meanings: Any, choices: Choices) -> bool:
    """Only then does a plain `banker` mean that there was no pair, and no winning six."""
    if not _FULL_COUP.search(text):
        return False
    try:
        return any(map(_FULL_COUP.search, pick(text, Notation(game, meanings), choices).cells))
    except InputError:
        return False


def _notations(game: Game, meanings: object) -> tuple[Notation, Notation | None]:
    """The usual one, and for roulette the one of colours, if the record may need it."""
    if not isinstance(meanings := meanings or {}, Mapping):
        raise InputError(
            f"outcome must map signs to outcomes, as in {{1: 'heads'}}, not {quote(meanings)}"
        )
    if all(isinstance(outcome, Coup) for outcome in game.outcomes(game.start)):
        in_full = any(_FULL_COUP.search(str(meaning)) for meaning in meanings.values())
        return Notation(game if in_full else Coarsened(game, Winner), meanings), None
    if not all(isinstance(outcome, Pocket) for outcome in game.outcomes(game.start)):
        return Notation(game, meanings), None
    by_colours = Coarsened(game, Colour)
    if any(plain_text(str(meaning)) in COLOURS for meaning in meanings.values()):
        return Notation(by_colours, meanings), None
    return Notation(game, meanings), None if meanings else Notation(by_colours)


def _listed(items: Any) -> Picked:
    # What pandas' value_counts() gives would pass for a list of its counts.
    if isinstance(items, Mapping) or (
        hasattr(items, "items") and getattr(items, "name", None) == "count"
    ):
        tally = dict(items.items())
        counts = [read_count(_as_cell(n), f"item {at}") for at, n in enumerate(tally.values(), 1)]
        return attrs.evolve(_listed(list(tally)), place="a tally", counts=counts)
    table = isinstance(items, Set | bytes) or hasattr(items, "columns")
    if table or not isinstance(items, Iterable):
        raise InputError(f"a history is a path or a list of outcomes, not a {type(items).__name__}")
    cells = [_as_cell(item) for item in islice(items, MAX_RESULTS + 1)]
    if not cells:
        raise InputError("the history is empty; give at least one outcome")
    return Picked(cells, list(range(1, len(cells) + 1)), "a list", [], [])


def _as_cell(item: object) -> str:
    if isinstance(item, Iterable) and not isinstance(item, str):
        return "+".join(map(str, item))
    return quote(item) if type(item) is int else str(item).strip()


def _understood(
    picked: Picked, notation: Notation, dice: str | None, reverse: bool, unit: str
) -> History:
    cells, lines, game = picked.cells, picked.lines, notation.game
    refuse_too_many(len(cells))
    form = _dice_form(cells, notation, dice) if notation.dice else None
    found: Iterable[Outcome | str]
    if picked.counts is not None and form == "faces":
        raise InputError(
            "a tally of single faces cannot be tested; count whole throws or totals, or use "
            "--game die"
        )
    if form == "faces":
        found, lines = _from_faces(cells, lines, notation, unit), lines[:: notation.dice]
    elif form == "totals":
        game, found = Coarsened(game, Total), (_from_total(cell, notation) for cell in cells)
    else:
        read = notation.joined_throw if form == "joined" else notation.outcome
        found = (read(cell) or notation.complaint(cell) for cell in cells)
    outcomes = []
    for outcome, line in zip(found, lines, strict=True):
        if isinstance(outcome, str):
            raise InputError(f"{unit} {line}: {outcome}")
        outcomes.append(outcome)
    if reverse:
        outcomes, lines = outcomes[::-1], lines[::-1]
    if picked.counts is None:
        _refuse_impossible(game, outcomes, lines, unit)
    if not (n := len(outcomes) if picked.counts is None else sum(picked.counts)):
        raise InputError("every count of the tally is 0; give at least one result")
    draw = draw_size(outcomes, lines, game.outcomes(game.start))
    noun = next((noun for kind, noun in _NOUNS.items() if isinstance(outcomes[0], kind)), "result")
    how = f", {notation.dice} faces at a time" * (form == "faces")
    how += ", by colour alone" * isinstance(outcomes[0], Colour)
    how += ", by winner alone" * isinstance(outcomes[0], Winner)
    how += f", as draws of {draw} without repeats" * (draw > 1) + ", last first" * reverse
    reading = f"Read {n:,} {noun}{'s' * (n > 1)} from {picked.place}{how}."
    doubts = [*picked.doubts, *_doubts(picked, reverse)]
    return History(game, outcomes, lines, unit, reading, doubts, picked.faults, picked.counts, draw)


def _dice_form(cells: list[str], notation: Notation, asked: str | None) -> str:
    """Whole `throws`, throws `joined` as in 34, single `faces` or `totals`.

    It is the form that most cells fit, so that the error falls on the cell that is wrong.
    """
    bare = [(cell, n) for cell in cells if (n := whole_number(cell)) is not None]
    if 2 * len(bare) <= len(cells):
        return "throws"
    fitting = {
        "faces": sum(number in notation.faces for _, number in bare),
        "totals": sum(number in notation.totals for _, number in bare),
        "joined": sum(bool(notation.joined_throw(cell)) for cell, _ in bare),
    }
    if asked:
        return "joined" if asked == "faces" and fitting["joined"] > fitting["faces"] else asked
    best = max(fitting, key=fitting.__getitem__)
    if list(fitting.values()).count(len(cells)) > 1:
        raise InputError(
            "these numbers could be the faces of single dice or the totals of throws; "
            "say which, with --dice faces or --dice totals"
        )
    return best


def _from_total(cell: str, notation: Notation) -> Outcome | str:
    if (total := whole_number(cell)) in notation.totals:
        return Total(str(total))
    span = f"{min(notation.totals)} to {max(notation.totals)}"
    return f"{quote(cell)} is not a total, as the other values are; use {span}"


def _from_faces(
    cells: list[str], lines: list[int], notation: Notation, unit: str
) -> list[Outcome | str]:
    faces, dice = [], notation.dice
    for cell, line in zip(cells, lines, strict=True):
        if (face := whole_number(cell)) is None or face not in notation.faces:
            raise InputError(
                f"{unit} {line}: {quote(cell)} is not the face of a die, as the other values "
                f"are; use {min(notation.faces)} to {max(notation.faces)}"
            )
        faces.append(face)
    if len(faces) % dice:
        raise InputError(
            f"{unit} {lines[-1]}: {len(faces):,} faces do not make whole throws of {dice} dice; "
            "add the missing face, or delete the spare one"
        )
    throws = (tuple(faces[start : start + dice]) for start in range(0, len(faces), dice))
    read = f" (faces are read {dice} at a time; for one die, use --game die)"
    return [notation.throw(t) or notation.complaint(Throw.of(*t).name) + read for t in throws]


def _refuse_impossible(game: Game, outcomes: list[Outcome], lines: list[int], unit: str) -> None:
    state = game.start
    possible = game.outcomes(state)
    for outcome, line in zip(outcomes, lines, strict=True):
        if outcome not in possible:
            raise InputError(
                f"{unit} {line}: {quote(outcome.name)} cannot come up at that point of "
                f"{game.name}; check the results before it"
            )
        if (following := game.next_state(state, outcome)) != state:
            state, possible = following, game.outcomes(following)


def _doubts(picked: Picked, reverse: bool) -> Iterator[Message[Caveat]]:
    if picked.newest_first and not reverse:
        yield Caveat.NEWEST_FIRST()
    written = set(picked.cells)
    if "00" in written and "0" not in written and written & {f"0{n}" for n in range(1, 10)}:
        yield Caveat.PADDED_ZERO()
