"""How people write down a game's outcomes. A family of games adds its own ways in a subclass."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any, ClassVar, NoReturn, Self

import attrs

from agents.streams import chances_of
from games.cards.game import has_spots
from games.description import states_of
from games.errors import InputError, quote, suggest
from games.game import Game, Outcome, Payoff, State
from houseedge.display.numbers import counted
from houseedge.family import notation_class
from houseedge.history.sheets import Sheet, is_word, plain_text, split_loosely, whole_number

Chances = Mapping[Outcome, float]
_DASHED_LETTERS = re.compile(r"[^\W\d_](?:-[^\W\d_])++")


@attrs.frozen(eq=False)
class PartialOutcome(Outcome):
    """What was written down of an outcome, such as its colour or its total."""

    NOUN: ClassVar[str]
    MISSING: ClassVar[str]
    FIX: ClassVar[str]
    FORMS: ClassVar[Mapping[str, Sequence[str]]] = {}
    """Their names, in order, each with its other spellings. Without it, the names are numbers."""

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        raise NotImplementedError

    def place(self) -> int:
        """Where it comes among the game's outcomes."""
        return list(self.FORMS).index(self.name) if self.FORMS else int(self.name)

    @classmethod
    def refuse(cls, what: str = "it reads") -> NoReturn:
        raise InputError(f"{what} {cls.MISSING}, and the history has only {cls.NOUN}s; {cls.FIX}")


class PartialGame(Game):
    """The game with partial outcomes, and without the wagers that need more."""

    usual_wager = property(lambda self: self._game.usual_wager)
    usual_limits = property(lambda self: self._game.usual_limits)
    settings = property(lambda self: self._game.settings)
    start = property(lambda self: self._game.start)

    def __init__(self, game: Game, kind: type[PartialOutcome]) -> None:
        self._game, self._kind = game, kind
        self.name, self.usual_stake = f"{game.name}-by-{kind.NOUN}s", game.usual_stake
        for rule in ("closed", "backs", "removable", "origin", "_spans", "_unlisted"):
            setattr(self, rule, getattr(game, rule))
        self._groups: dict[State, dict[Outcome, list[Outcome]]] = {}
        alike = [(state, g) for state in states_of(game) for g in self._grouped(state).values()]
        self._wagers = tuple(
            wager
            for wager in game.wagers
            if game._state_for(game.start, [wager]) == game.start
            and all(len({game.payoff(state, wager, o) for o in g}) == 1 for state, g in alike)
        )

    def _grouped(self, state: State) -> dict[Outcome, list[Outcome]]:
        if state not in self._groups:
            groups = defaultdict(list)
            for outcome in self._game.outcomes(state):
                groups[self._kind.of(outcome)].append(outcome)
            self._groups[state] = {o: groups[o] for o in sorted(groups, key=lambda o: o.place())}
        return self._groups[state]

    def outcomes(self, state: State) -> Mapping[Outcome, int]:
        weights = self._game.outcomes(state)
        return {seen: sum(weights[o] for o in g) for seen, g in self._grouped(state).items()}

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        payoffs = {self._game.payoff(state, wager, o) for o in self._grouped(state)[outcome]}
        if len(payoffs) > 1:
            self._kind.refuse(f"{wager} depends on")
        return payoffs.pop()

    def next_state(self, state: State, outcome: Outcome) -> State:
        states = {self._game.next_state(state, o) for o in self._grouped(state)[outcome]}
        if len(states) > 1:
            self._kind.refuse(f"the course of {self._game.name} depends on")
        return states.pop()

    def _own_description(self, finite_bank: bool) -> dict[str, Any]:
        needs_referee = any(wager in self._unlisted for wager in self._wagers)
        return self._game._own_description(finite_bank) if needs_referee else {}

    def _ends_span(self, state: State, outcome: Outcome) -> bool:
        return self._game._ends_span(state, self._grouped(state)[outcome][0])

    def wager(self, name: object) -> str:
        wager = self._game.wager(name)
        if self._game.origin(wager) not in self._wagers:
            self._kind.refuse(f"{wager} depends on")
        return wager

    @property
    def wagers(self) -> Sequence[str]:
        return self._wagers


@attrs.frozen(repr=False)
class Entries:
    """A history's results as written, each with the line, or list item, that it came from.

    `place` says where they were, and `remarks` what was left out. `gaps` are the lines that lack a
    result, and `faults` what other columns show to be wrong. A tally has `counts`.
    """

    cells: list[str]
    lines: list[int]
    unit: str
    place: str
    counts: list[int] | None = None
    remarks: str = ""
    gaps: list[int] = attrs.Factory(list)
    faults: list[tuple[int, str]] = attrs.Factory(list)
    reverse: bool = False

    def error(self, index: int, text: str) -> InputError:
        return InputError(f"{self.unit} {self.lines[index]}: {text}")

    def record(self, game: Game, outcomes: list[Outcome], noun: str, how: str = "") -> "Recording":
        step, n = -1 if self.reverse else 1, sum(self.counts or [len(outcomes)])
        how += ", last first" * self.reverse
        reading = f"Read {counted(n, noun)} from {self.place}{how}.{self.remarks}"
        return Recording(game, outcomes[::step], self.lines[::step], reading, self, self.counts)


@attrs.frozen(repr=False)
class Recording:
    """A history's outcomes, oldest first. `reading` says how its `entries` were understood.

    `game` is the one to play them in, which for partial outcomes is less than the one asked for.
    Where several balls come out together, `draw` says how many.
    """

    game: Game
    outcomes: list[Outcome]
    lines: list[int]
    reading: str
    entries: Entries
    counts: list[int] | None = None
    draw: int = 1

    def as_listed(self) -> "Recording":
        """With its outcomes in their bands, if the game has chances only for those."""
        return attrs.evolve(self, outcomes=[*map(self.game._as_listed, self.outcomes)])

    def counted(self) -> Counter[Outcome]:
        """How often each outcome came up."""
        if self.counts is None:
            return Counter(self.outcomes)
        seen = Counter[Outcome]()
        for outcome, count in zip(self.outcomes, self.counts, strict=True):
            seen[outcome] += count
        return seen


class Notation:
    """Reads a game's outcomes by their names. `signs` give the meaning of a record's own signs."""

    noun = "result"
    partial: type[PartialOutcome] | None = None
    """What people write down when they leave out the rest of an outcome."""
    parts = 1
    """How many columns one outcome may be spread over."""
    grid_rows: int | None = None
    """The height of a grid that is by custom filled in column by column."""

    def __init__(self, game: Game, signs: object = None) -> None:
        if not isinstance(signs := signs or {}, Mapping):
            raise InputError(
                f"outcome must map signs to outcomes, as in {{1: 'heads'}}, not {quote(signs)}"
            )
        self.game = game
        self.outcome = lru_cache(maxsize=4096)(self._outcome)
        self.results_in = lru_cache(maxsize=4096)(self._results_in)
        self.fits = lru_cache(maxsize=4096)(self._fits)
        self.signs = {plain_text(str(sign)): str(meaning) for sign, meaning in signs.items()}
        for sign, meaning in self.signs.items():
            if not sign or not self.outcome(meaning):
                example = f"{sign or 'x'}={self.outcomes[0]}"
                raise InputError(
                    f"--outcome {quote(f'{sign}={meaning}')} must give a sign in the record, and "
                    f"then an outcome of {game.name}, as in {quote(example)}"
                )

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return list({o: None for state in states_of(self.game) for o in self.game.outcomes(state)})

    # Single cells

    @cached_property
    def names(self) -> dict[str, Outcome]:
        """Each outcome by its name, and by those of its other forms that can mean no other."""
        forms = [(form, outcome) for outcome in self.outcomes for form in self.forms(outcome)]
        uses = Counter(form for form, _ in forms)
        unique = {form: outcome for form, outcome in forms if uses[form] == 1}
        return self._partial_names | unique | {outcome.name: outcome for outcome in self.outcomes}

    @cached_property
    def _partial_names(self) -> dict[str, Outcome]:
        kinds = {self.partial.of(outcome) for outcome in self.outcomes} if self.partial else ()
        return {form: o for o in kinds for form in (o.name, *o.FORMS.get(o.name, ()))}

    def forms(self, outcome: Outcome) -> set[str]:
        """The ways to write an outcome, as `plain_text` gives them."""
        name = plain_text(outcome.name)
        short = {name[0], name[:-1]} if name in ("heads", "tails") else set()
        return {name, name.replace("-", " ") if name[:1].isalpha() else name, *short}

    def _outcome(self, cell: str) -> Outcome | None:
        text = plain_text(cell)
        if found := self.names.get(cell) or self.names.get(text):
            return found
        if text.endswith(".") and text[:-1].isalpha():
            return self.names.get(text[:-1])
        # 00 may be an outcome of its own, and is never read as 0.
        if not text.startswith(("00", "-0")) and (number := whole_number(cell)) is not None:
            return self.names.get(str(number))
        return None

    def meaning(self, cell: str) -> str:
        """The cell, or what it means if it is one of the record's own signs."""
        return self.signs.get(plain_text(cell).removesuffix(".0"), cell) if self.signs else cell

    def is_result(self, text: str) -> bool:
        """Whether the text could be a single result, or a part of one."""
        return bool(self.outcome(text))

    def is_name(self, text: str) -> bool:
        """Whether words with spaces between them are to be kept in one cell."""
        name = plain_text(text)
        return name in self.signs or name in self.names

    def _results_in(self, cell: str) -> list[str]:
        """A cell may hold several, as `19 22`, `HTTH` and `B-P-B` do. Else it stays whole."""
        if self.is_result(whole := self.meaning(cell)):
            return [whole]
        found = [r for word in split_loosely(cell, self.is_name) for r in self._letters(word)]
        return found if found and all(map(self.is_result, set(found))) else [cell]

    def _letters(self, word: str) -> list[str]:
        if self.is_result(whole := self.meaning(word)):
            return [whole]
        if _DASHED_LETTERS.fullmatch(word):
            word = word[::2]
        # Where some result is a number of several digits, 11 is not 1 and 1.
        digits = self.signs and not any(name[1:].isdecimal() for name in [*self.names, *self.signs])
        if word.isalpha() or (digits and self.signs.keys() >= set(word)):
            meanings = {letter: self.meaning(letter) for letter in set(word)}
            return [meanings[letter] for letter in word]
        return [word]

    def _fits(self, cell: str) -> bool:
        return self.is_result(self.results_in(cell)[0])

    def complaint(self, cell: str) -> str:
        """Why a cell is no result, and the fix."""
        sign = cell[0] if cell.isdecimal() and not self.outcomes[0].name.isdecimal() else cell
        hint = suggest(cell, (outcome.name for outcome in self.outcomes))
        return (
            f"{quote(cell)} is no outcome of {self.game.name}; {hint} "
            f"(or say what it means, as in --outcome {quote(f'{sign}={self.outcomes[0]}')})"
        )

    # Files and their columns

    def prepared(self, text: str) -> str:
        """A file's text, ready to be cut into cells."""
        return text

    def is_part(self, cell: str) -> bool:
        """Whether the cell could be one of the `parts` of an outcome."""
        return False

    def restated(self, result: str, cell: str) -> tuple[str, bool] | None:
        """If the cell restates a result, as by its total: what it should say, and if it does."""
        whole, part = self.outcome(self.meaning(result)), self.outcome(self.meaning(cell))
        if not whole or isinstance(whole, PartialOutcome) or not isinstance(part, PartialOutcome):
            return None
        return f"{whole} is {part.of(whole)}", part.of(whole).name == part.name

    def kinds(self, cells: list[str]) -> int:
        """How many different results there are that are written as these are."""
        partial = any(isinstance(self.outcome(cell), PartialOutcome) for cell in cells)
        partial &= all(plain_text(cell) in self._partial_names for cell in cells)
        return len(set(self._partial_names.values()) if partial else self.outcomes)

    def find_columns(self, sheet: Sheet) -> list[int] | None:
        """The columns of results, if the family has a way of its own to find them."""
        return None

    # Whole histories

    def for_fairness(self, first_rows: Callable[[], list[list[str]]]) -> "Notation":
        """The notation in which to test a history that starts so."""
        return self

    def for_ticket(self, ticket: object) -> "Notation":
        """The notation in which draws are read as what a ticket with these numbers won."""
        raise InputError(f"{self.game.name} is no lottery; leave out --ticket, or check --game")

    def decode(self, entries: Entries, dice: str | None) -> list[Recording]:
        """One record, unless the family tests parts of a history apart."""
        if dice is not None:
            raise InputError(f"{self.game.name} is not thrown with several dice; leave out --dice")
        known = {cell: o for cell in set(entries.cells) if (o := self.outcome(cell))}
        for index, cell in enumerate(entries.cells):
            if cell not in known:
                remark = "; start a title or a remark with #" * is_word(cell)
                raise entries.error(index, self.complaint(cell) + remark)
        # Some are written alike in both kinds of record: a zero is also green.
        parts = {cell: self._partial_names.get(outcome.name) for cell, outcome in known.items()}
        numbers = all(
            o.name.isdigit() and not isinstance(o, PartialOutcome) for o in known.values()
        )
        if (kind := self.partial) and all(parts.values()) and not numbers:
            outcomes = [parts[cell] or known[cell] for cell in entries.cells]
            game = PartialGame(self.game, kind)
            return [entries.record(game, outcomes, self.noun, f", by {kind.NOUN} alone")]
        for index, cell in enumerate(entries.cells):
            if isinstance(part := known[cell], PartialOutcome):
                raise entries.error(
                    index, f"{quote(cell)} is only a {part.NOUN}, unlike the others; {part.FIX}"
                )
        return [entries.record(self.game, [known[cell] for cell in entries.cells], self.noun)]

    def sides(self, chances: Chances) -> tuple[str, dict[Outcome, bool]]:
        """For the runs test, two kinds of outcome that are about as likely. Some may be neither."""
        outcomes, upto = list(chances), list(accumulate(chances.values()))
        last = min(range(len(outcomes) - 1), key=lambda index: abs(upto[index] - 0.5))
        first = f"{outcomes[0]} to {outcomes[last]}" if last else str(outcomes[0])
        rest = outcomes[-1] if last == len(outcomes) - 2 else "the rest"
        return f"{first} and {rest}", {o: index <= last for index, o in enumerate(outcomes)}

    def other_game(self, seen: Counter[Outcome]) -> str | None:
        """Why these counts are surely of another game, if they are."""
        return None

    def why_absent(self, outcome: Outcome) -> str | None:
        """The usual cause, if this outcome is one that records often lack by mistake."""
        return None

    # Rehearsals

    def chosen(self, item: object, state: State) -> Outcome:
        """The first outcome that an item names, wholly or in part, or that wins its wager."""
        game, possible = self.game, chances_of(self.game)[state].by_name
        text = "+".join(map(str, item)) if isinstance(item, tuple | list) else str(item)
        named = self.outcome(text)
        if found := possible.get(str(named or text)):
            return found
        for outcome in possible.values():
            if isinstance(named, PartialOutcome) and named.of(outcome).name == named.name:
                return outcome
        try:
            wager = game.wager(text)
        except InputError:
            hint = suggest(text, [*possible, *game.wagers])
            raise InputError(
                f"{quote(item)} is no outcome and no wager of {game.name}; {hint}"
            ) from None
        for outcome in possible.values():
            if game.payoff(state, wager, outcome).odds > 0:
                return outcome
        raise InputError(f"a bet on {wager} cannot win at that point; give an outcome instead")


def notation_of(game: Game, signs: object = None) -> Notation:
    if has_spots(game):
        raise InputError(
            f"{game.name} has no history of results, as they depend on how each hand is played; "
            "use rehearse on the cards, or replay --strategy on a log"
        )
    return (notation_class(game) or Notation)(game, signs)
