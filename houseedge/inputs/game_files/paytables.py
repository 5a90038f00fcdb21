"""Game files that list their outcomes, and pay each wager by lines of odds."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Protocol

from msgspec import Meta

from games.errors import InputError, quote, suggest
from games.game import Outcome
from games.money import Amount, show
from games.paytable import Paytable
from games.spellings import spelling
from houseedge.inputs.game_files import values
from houseedge.inputs.game_files.values import (
    MAX_CELLS,
    FileGame,
    GameFile,
    GameSection,
    Name,
    Odds,
)
from houseedge.inputs.validation import numbered, validate

Wagers = Annotated[dict[Name, Any], Meta(description="a [wagers] table, with each wager's odds")]


class OutcomeSource(Protocol):
    weights: dict[Outcome, int]

    def matching(self, line: Any) -> list[str]:
        """The names of the outcomes that a line covers."""


class FilePaytable(FileGame, Paytable):
    """A game of listed outcomes."""


class PaytableFile(GameFile, kw_only=True):
    wagers: Wagers

    def lines(self, schema: Any) -> dict[str, list[Any]]:
        lines: dict[str, list[Any]] = validate(self.wagers, dict[Name, list[schema]], "wagers")
        refuse_separators("wagers", lines)
        return lines

    def paytable(
        self,
        name: str,
        source: OutcomeSource,
        lines: Mapping[str, list[Any]],
        own_wagers: Mapping[str, dict[str, Amount]] = {},
    ) -> FilePaytable:
        refuse_too_many_cells(len(lines), len(source.weights))
        wagers = {**own_wagers, **{wager: _odds(source, some) for wager, some in lines.items()}}
        return FilePaytable(name, source.weights, wagers, usual_stake=self.stake)


def refuse_separators(key: str, wagers: Iterable[str]) -> None:
    for name in wagers:
        if "," in name or ";" in name:
            raise InputError(
                f"{key}.{quote(name)} has a comma or semicolon, which separate typed bets; "
                "rename it"
            )


def refuse_too_many_cells(rows: int, outcomes: int) -> None:
    if rows * outcomes > values.MAX_CELLS:
        raise InputError(
            f"wagers has {rows:,} entries for {outcomes:,} outcomes, and their product "
            f"can be at most {values.MAX_CELLS:,}; use fewer of either"
        )


def _odds(source: OutcomeSource, lines: list[Any]) -> dict[str, Amount]:
    """Each outcome is paid by the first line that it meets."""
    pays: dict[str, Amount] = {}
    for line in lines:
        if not (names := source.matching(line)):
            raise InputError(f"{line.key} can never happen; change its conditions")
        if not (unclaimed := [name for name in names if name not in pays]):
            raise InputError(
                f"{line.key} is hidden by the lines above it; the first match pays, so move it up"
            )
        pays |= dict.fromkeys(unclaimed, line.odds)
    values.common_denominator(lines[0].key, "odds", pays.values())
    return pays


class OutcomeLine(GameSection, kw_only=True):
    odds: Odds
    on: list[Name] = []


class NamedOutcomes:
    """Named outcomes, and which of them a line is `on`."""

    def __init__(self, key: str, weights: Mapping[str, Amount]) -> None:
        self.weights = {Outcome(name): w for name, w in values.whole_weights(key, weights).items()}
        self._names = {spelling(name): name for name in weights}
        self._named = 0

    def matching(self, line: OutcomeLine) -> list[str]:
        """The names of the outcomes that a line covers: all of them, if it names none."""
        if not line.on:
            return list(self._names.values())
        found: set[str] = set()
        for key, item in numbered(line.on, line.at("on")):
            span = None if spelling(item) in self._names else values.read_span(item, key)
            for typed in map(str, span or [item]):
                if (name := self._names.get(spelling(typed))) is None:
                    hint = suggest(typed, self._names.values())
                    raise InputError(f"{key} names {quote(typed)}, which is no outcome; {hint}")
                if name in found:
                    raise InputError(f"{key} names {quote(typed)} again; list each outcome once")
                found.add(name)
        self._named += len(found)
        if self._named > MAX_CELLS:
            raise line.fault(
                "on", f"brings the outcomes named to over {MAX_CELLS:,}, the limit; use fewer lines"
            )
        return list(found)


def refuse_stray_probabilities(key: str, weights: Mapping[str, Amount]) -> None:
    """Rescaling them would silently change every chance that the designer wrote down."""
    if max(weights.values()) < 1 and (total := sum(weights.values())) != 1:
        raise InputError(
            f"{key} has probabilities that add up to {show(total)}; "
            "make that 1, or use whole weights"
        )
