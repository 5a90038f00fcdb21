"""A game file's slot machine. The machine itself checks how its parts fit."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar

from games.errors import InputError
from games.money import Amount, tidy
from games.settings import fraction
from games.slots.design import Jackpot, Scatter, Wild
from games.slots.machine import SlotMachine
from houseedge.families.slots import count_compiled
from houseedge.families.slots.strips import read_strips
from houseedge.files.paths import expanded
from houseedge.inputs.game_files.values import (
    MISPLACED,
    Count,
    FileGame,
    GameFile,
    GameSection,
    Name,
    Number,
    Pays,
    Positive,
    Whole,
    read_number,
)
from houseedge.inputs.validation import blaming, field_name, numbered, validate

_SHEETS = (".csv", ".tsv", ".txt")


def _by_count(table: object, key: str) -> Any:
    if not isinstance(table, dict):
        raise InputError(f"{key} must give a number for each count, as in {{ 3 = 25, 4 = 100 }}")
    return validate(table, dict[Name, Number], key)


def _reel_weights(reels: Any, key: str) -> object:
    """Lists may name settings. The machine reads any other form."""
    if not isinstance(reels, list):
        return reels
    return [
        validate(reel, list[Whole], at) if isinstance(reel, list) else reel
        for at, reel in numbered(reels, key)
    ]


def _share(value: object, key: str) -> Amount:
    return tidy(fraction(value, key)) if "%" in str(value) else read_number(value, key)


ByCount = Annotated[dict[str, Amount], _by_count]


class MachineSection(GameSection):
    hints: ClassVar[Mapping[str, str]] = {**GameSection.hints, "max_win": MISPLACED}


class StripsSection(MachineSection, kw_only=True):
    strips: Any
    weights: Annotated[Any, _reel_weights] = None

    def read(self, folder: Path, known: list[str]) -> tuple[object, object]:
        """The strips and their weights, from the file that it names if it does."""
        if not isinstance(self.strips, str):
            return self.strips, self.weights
        if not self.strips.lower().endswith(_SHEETS):
            raise self.fault("strips", 'must list a strip for each reel, or name a "FILE.csv"')
        with blaming(self.at("strips")):
            strips, weights = read_strips(folder / expanded(self.strips), known)
        if weights and self.weights is not None:
            raise self.fault("weights", "is in the file of strips too; remove one")
        return strips, weights or self.weights


class ReelsSection(StripsSection, kw_only=True):
    rows: Count | None = None
    lines: Any = None
    direction: str | None = None
    wild: Name | None = None
    coins: Count | None = None


class WildSection(MachineSection, kw_only=True):
    symbol: Name
    multiplier: Count = 1
    expands: bool = False


class ScatterSection(MachineSection, kw_only=True):
    symbol: Name
    pays: ByCount = {}
    free_spins: ByCount = {}
    multiplier: Count = 1
    retrigger: bool = False


class CascadeSection(MachineSection, kw_only=True):
    multipliers: list[Count] | None = None


class JackpotSection(MachineSection, kw_only=True):
    symbol: Name
    seed: Number
    contribution: Annotated[Amount, _share]
    link: Name | None = None


class FileMachine(FileGame, SlotMachine):
    """A slot machine."""


class MachineFile(GameFile, kw_only=True):
    reels: ReelsSection
    pays: Pays
    wild: list[WildSection] | None = None
    scatter: list[ScatterSection] | None = None
    groups: dict[Name, Any] | None = None
    free_spins: StripsSection | None = None
    cascade: CascadeSection | None = None
    max_win: Positive | None = None
    jackpot: JackpotSection | None = None
    named_tables = ("pays",)

    def game(self, name: str, folder: Path) -> FileGame:
        if self.wild and self.reels.wild:
            raise self.reels.fault("wild", "is given as well as [wild]; move it to a [[wild]]")
        for table, entries in (("pays", self.pays), ("groups", self.groups or {})):
            for key, value in entries.items():
                if field_name(key) == "max_win" and not isinstance(value, dict | list):
                    raise InputError(f"{table}.max_win is out of place; {MISPLACED}")
        given, known = self.reels.given(), self._known_symbols()
        given["pays"] = validate(self.pays, dict[Name, ByCount], "pays")
        given["strips"], given["weights"] = self.reels.read(folder, known)
        if self.free_spins:
            given["free_strips"], given["free_weights"] = self.free_spins.read(folder, known)
        if self.wild:
            given["wild"] = [Wild(**each.given()) for each in self.wild]
        try:
            machine = FileMachine(
                name,
                usual_stake=self.stake,
                scatter=[Scatter(**each.given()) for each in self.scatter or ()],
                groups=self.groups,
                cascade=(self.cascade.multipliers or [1]) if self.cascade else None,
                max_win=self.max_win,
                jackpot=Jackpot(**self.jackpot.given()) if self.jackpot else None,
                **given,
            )
        except InputError as error:
            keys = {*ReelsSection.__struct_fields__} - ({"wild"} if self.wild else set())
            raise InputError(
                f"reels.{error}" if str(error).startswith((*keys,)) else str(error)
            ) from None
        machine._census.compiled = count_compiled
        return machine

    def _known_symbols(self) -> list[str]:
        """They tell a spreadsheet's headings from its stops."""
        sections: list[Any] = [*(self.wild or ()), *(self.scatter or ()), self.jackpot]
        groups = [each for each in (self.groups or {}).values() if isinstance(each, list)]
        named = [self.reels.wild, *(each.symbol for each in sections if each)]
        return [*self.pays, *filter(None, named), *(str(s) for group in groups for s in group)]


SCHEMAS = {"reels": MachineFile}
