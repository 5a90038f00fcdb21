"""A game file's `[reels]`, `[pays]` and `[scatter]`. The machine itself checks how they fit."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from games.errors import InputError
from games.money import Amount
from games.slots.design import Scatter
from games.slots.machine import SlotMachine
from houseedge.files.paths import expanded
from houseedge.inputs.game_files.entries import Entry
from houseedge.inputs.game_files.strips import read_strips

Kind = TypeVar("Kind", bound=SlotMachine)
_REELS = ("strips", "weights", "rows", "lines", "wild", "coins")
_SCATTER = ("symbol", "pays", "free-spins", "multiplier", "retrigger")
_SHEETS = (".csv", ".tsv", ".txt")


def read_machine(
    kind: type[Kind], name: str, fields: Mapping[str, Entry], stake: Amount, folder: Path
) -> Kind:
    reels = fields["reels"].fields(_REELS, needed=["strips"])
    pays = {}
    for symbol, table in fields["pays"].named().items():
        table.refuse_if_misplaced(symbol)
        pays[symbol] = _by_count(table)
    scatter = _scatter(fields["scatter"]) if "scatter" in fields else None
    given: dict[str, Any] = {key: entry.value for key, entry in reels.items()}
    given |= {key: reels[key].whole(1) for key in ("rows", "coins") if key in reels}
    if "wild" in reels:
        given["wild"] = reels["wild"].name()
    if isinstance(given.get("weights"), list):
        given["weights"] = [_weights(reel) for reel in reels["weights"].items()]
    if isinstance(sheet := given["strips"], str):
        if not sheet.lower().endswith(_SHEETS):
            raise reels["strips"].fault('must list a strip for each reel, or name a "FILE.csv"')
        known = [*pays, *filter(None, [given.get("wild"), scatter.symbol if scatter else None])]
        try:
            given["strips"], weights = read_strips(folder / expanded(sheet), known)
        except InputError as error:
            raise InputError(f"{reels['strips'].key}: {error}") from None
        if weights and given.setdefault("weights", weights) is not weights:
            raise reels["weights"].fault("is in the file of strips too; remove one")
    try:
        return kind(name, pays=pays, scatter=scatter, usual_stake=stake, **given)
    except InputError as error:
        text = str(error)
        raise InputError(f"reels.{text}" if text.startswith(_REELS) else text) from None


def _weights(reel: Entry) -> object:
    return [item.whole(0) for item in reel.items()] if isinstance(reel.value, list) else reel.value


def _by_count(table: Entry) -> dict[str, Amount]:
    if not isinstance(table.value, dict):
        raise table.fault("must give a number for each count, as in { 3 = 25, 4 = 100 }")
    return {count: entry.number() for count, entry in table.named(may_be_empty=True).items()}


def _scatter(table: Entry) -> Scatter:
    fields = table.fields(_SCATTER, needed=["symbol"])
    retrigger: Any = fields["retrigger"].value if "retrigger" in fields else False
    return Scatter(
        fields["symbol"].name(),
        _by_count(fields["pays"]) if "pays" in fields else {},
        _by_count(fields["free-spins"]) if "free-spins" in fields else {},
        fields["multiplier"].whole(1) if "multiplier" in fields else 1,
        retrigger,
    )
