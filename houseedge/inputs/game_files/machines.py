"""A game file's slot machine or draw, with its `[pays]`. Each game checks how its parts fit."""

from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

from msgspec.structs import asdict

from games.draws import Drum
from games.errors import InputError
from games.money import Amount
from games.slots.design import Scatter
from houseedge.files.paths import expanded
from houseedge.inputs.game_files import values
from houseedge.inputs.game_files.strips import read_strips
from houseedge.inputs.game_files.values import Count, GameSection, Name, Number, Whole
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


def _bonus_balls(value: object, key: str) -> Any:
    return validate(int(value) if isinstance(value, bool) else value, Whole, key)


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


class DrumSection(GameSection, kw_only=True):
    balls: Count
    drawn: Count | None = None
    picked: Count | None = None


class DrawSection(DrumSection, kw_only=True):
    drawn: Count
    bonus: Annotated[int, _bonus_balls] = 0
    second: DrumSection | None = None


class CatchRow(GameSection, kw_only=True):
    pays: Number | None = None
    prize: Number | None = None
    name: Name | None = None


def _given(section: GameSection, *but: str) -> dict[str, Any]:
    return {k: v for k, v in asdict(section).items() if v is not None and k not in ("key", *but)}


def machine_arguments(
    reels: ReelsSection, pays: object, scatter: ScatterSection | None, folder: Path
) -> dict[str, Any]:
    """Those of `SlotMachine`."""
    given = _given(reels) | {"pays": validate(pays, dict[Name, ByCount], "pays")}
    if isinstance(reels.strips, str):
        if not reels.strips.lower().endswith(_SHEETS):
            raise reels.fault("strips", 'must list a strip for each reel, or name a "FILE.csv"')
        known = [*given["pays"], *filter(None, [reels.wild, scatter.symbol if scatter else None])]
        with blaming(reels.at("strips")):
            given["strips"], weights = read_strips(folder / expanded(reels.strips), known)
        if weights and given.setdefault("weights", weights) is not weights:
            raise reels.fault("weights", "is in the file of strips too; remove one")
    return given | {"scatter": Scatter(**_given(scatter)) if scatter else None}


def lottery_arguments(draw: DrawSection, pays: dict[str, Any], stake: Amount) -> dict[str, Any]:
    """Those of `Lottery`. Keno may have a table of pays for each number of spots."""
    drum = Drum(**_given(draw, "bonus", "second"))
    second = Drum(**_given(draw.second)) if draw.second else None
    if all(isinstance(r, dict) and any(key[:1].isdecimal() for key in r) for r in pays.values()):
        tables = {spots: _catches(table, f"pays.{spots}", stake) for spots, table in pays.items()}
        if (catches := tables.get(str(drum.picked))) is None:
            raise InputError(
                f"pays has no table for {drum.picked} picked; "
                f"add one, or pick {', '.join(tables):.60}"
            )
    else:
        catches = _catches(pays, "pays", stake)
    return {"drum": drum, "second": second, "bonus": draw.bonus, **catches}


def _catch(row: object, key: str) -> Any:
    if isinstance(row, dict):
        return validate(row, CatchRow, key)
    return CatchRow(pays=values.read_number(row, key))


def _catches(table: object, key: str, stake: Amount) -> dict[str, Any]:
    rows = validate(table, dict[Name, Annotated[CatchRow, _catch]], key)
    for row in rows.values():
        if (row.pays is None) == (row.prize is None):
            raise InputError(
                f"{row.key} needs either pays (for 1) or prize (for a ticket); give it one"
            )
    pays = {
        n: row.pays if row.prize is None else Fraction(row.prize, stake) for n, row in rows.items()
    }
    values.common_denominator(key, "pays", pays.values())
    return {"pays": pays, "names": {catch: row.name for catch, row in rows.items() if row.name}}
