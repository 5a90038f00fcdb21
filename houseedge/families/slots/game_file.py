"""A game file's slot machine. The machine itself checks how its parts fit."""

from pathlib import Path
from typing import Annotated, Any

from games.errors import InputError
from games.money import Amount
from games.slots.design import Scatter
from games.slots.machine import SlotMachine
from houseedge.families.slots.strips import read_strips
from houseedge.files.paths import expanded
from houseedge.inputs.game_files.values import (
    Count,
    FileGame,
    GameFile,
    GameSection,
    Name,
    Number,
    Pays,
    Whole,
)
from houseedge.inputs.validation import blaming, numbered, validate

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


ByCount = Annotated[dict[str, Amount], _by_count]


class ReelsSection(GameSection, kw_only=True):
    strips: Any
    weights: Annotated[Any, _reel_weights] = None
    rows: Count | None = None
    lines: Any = None
    wild: Name | None = None
    coins: Count | None = None


class ScatterSection(GameSection, kw_only=True):
    symbol: Name
    pays: ByCount = {}
    free_spins: ByCount = {}
    multiplier: Count = 1
    retrigger: bool = False


class FileMachine(FileGame, SlotMachine):
    """A slot machine."""


class MachineFile(GameFile, kw_only=True):
    reels: ReelsSection
    pays: Pays
    scatter: ScatterSection | None = None
    named_tables = ("pays",)

    def game(self, name: str, folder: Path) -> FileGame:
        given = self.reels.given() | {"pays": validate(self.pays, dict[Name, ByCount], "pays")}
        if isinstance(self.reels.strips, str):
            given |= self._strips_from_file(folder)
        scatter = Scatter(**self.scatter.given()) if self.scatter else None
        try:
            return FileMachine(name, usual_stake=self.stake, scatter=scatter, **given)
        except InputError as error:
            ours = str(error).startswith(ReelsSection.__struct_fields__)
            raise InputError(f"reels.{error}" if ours else str(error)) from None

    def _strips_from_file(self, folder: Path) -> dict[str, Any]:
        reels = self.reels
        if not reels.strips.lower().endswith(_SHEETS):
            raise reels.fault("strips", 'must list a strip for each reel, or name a "FILE.csv"')
        special = reels.wild, self.scatter.symbol if self.scatter else None
        with blaming(reels.at("strips")):
            known = [*self.pays, *filter(None, special)]
            strips, weights = read_strips(folder / expanded(reels.strips), known)
        if weights and reels.weights is not None:
            raise reels.fault("weights", "is in the file of strips too; remove one")
        return {"strips": strips, "weights": weights or reels.weights}


SCHEMAS = {"reels": MachineFile}
