"""A game file's `[draw]` and its `[pays]`."""

from collections.abc import Mapping
from fractions import Fraction
from typing import TypeVar

from games.draws import Drum, Lottery
from games.money import Amount
from houseedge.inputs.game_files.entries import Entry, common_denominator

Kind = TypeVar("Kind", bound=Lottery)
_DRUM = ("balls", "drawn", "picked")


def read_draw(kind: type[Kind], name: str, fields: Mapping[str, Entry], stake: Amount) -> Kind:
    draw = fields["draw"].fields((*_DRUM, "bonus", "second"), needed=("balls", "drawn"))
    drum, second, bonus = _drum(draw), None, 0
    if "second" in draw:
        second = _drum(draw["second"].fields(_DRUM, needed=["balls"]))
    if "bonus" in draw:
        bonus = (
            int(draw["bonus"].value)
            if type(draw["bonus"].value) is bool
            else draw["bonus"].whole(0)
        )
    pays, names = _for_picked(fields["pays"], drum.picked, stake)
    return kind(name, drum, pays, bonus=bonus, second=second, names=names, usual_stake=stake)


def _drum(fields: Mapping[str, Entry]) -> Drum:
    return Drum(**{key: fields[key].whole(1) for key in _DRUM if key in fields})


def _for_picked(
    table: Entry, picked: int, stake: Amount
) -> tuple[dict[str, Amount], dict[str, str]]:
    """Keno may have a table for each number of spots."""
    rows = table.named()
    if not all(
        isinstance(row.value, dict) and any(key[:1].isdecimal() for key in row.value)
        for row in rows.values()
    ):
        return _pays(table, stake)
    tables = {spots: _pays(row, stake) for spots, row in rows.items()}
    if str(picked) not in tables:
        raise table.fault(
            f"has no table for {picked} picked; add one, or pick {', '.join(tables):.60}"
        )
    return tables[str(picked)]


def _pays(table: Entry, stake: Amount) -> tuple[dict[str, Amount], dict[str, str]]:
    pays: dict[str, Amount] = {}
    names = {}
    for catch, row in table.named().items():
        row.refuse_if_misplaced(catch)
        fields = (
            row.fields(("name", "pays", "prize")) if isinstance(row.value, dict) else {"pays": row}
        )
        if ("pays" in fields) == ("prize" in fields):
            raise row.fault("needs either pays (for 1) or prize (for a ticket); give it one")
        if "pays" in fields:
            pays[catch] = fields["pays"].number()
        else:
            pays[catch] = Fraction(fields["prize"].number(), stake)
        if "name" in fields:
            names[catch] = fields["name"].name()
    common_denominator(table, "pays", pays.values())
    return pays, names
