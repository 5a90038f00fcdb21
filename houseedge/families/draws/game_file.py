"""A game file's draw of numbered balls, or its list of prizes."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

from games.draws import BLANK, TICKET, Drum, Lottery
from games.errors import InputError
from games.money import Amount, show
from games.spellings import spelling
from houseedge.inputs.game_files import values
from houseedge.inputs.game_files.paytables import (
    NamedOutcomes,
    OutcomeLine,
    PaytableFile,
    refuse_stray_probabilities,
)
from houseedge.inputs.game_files.values import (
    Count,
    FileGame,
    GameFile,
    GameSection,
    Name,
    Number,
    Pays,
    Positive,
    Whole,
)
from houseedge.inputs.validation import validate


def _bonus_balls(value: object, key: str) -> Any:
    return validate(int(value) if isinstance(value, bool) else value, Whole, key)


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


class FileLottery(FileGame, Lottery):
    """A draw of numbered balls."""


class DrawFile(GameFile, kw_only=True):
    draw: DrawSection
    pays: Pays
    named_tables = ("pays",)

    def game(self, name: str, folder: Path) -> FileGame:
        """Keno may have a table of pays for each number of spots."""
        draw, pays = self.draw, self.pays
        drum = Drum(**draw.given("bonus", "second"))
        second = Drum(**draw.second.given()) if draw.second else None
        if all(isinstance(r, dict) and any(k[:1].isdecimal() for k in r) for r in pays.values()):
            tables = {n: _catches(table, f"pays.{n}", self.stake) for n, table in pays.items()}
            if (catches := tables.get(str(drum.picked))) is None:
                raise InputError(
                    f"pays has no table for {drum.picked} picked; "
                    f"add one, or pick {', '.join(tables):.60}"
                )
        else:
            catches = _catches(pays, "pays", self.stake)
        return FileLottery(
            name, drum=drum, second=second, bonus=draw.bonus, usual_stake=self.stake, **catches
        )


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


class PrizeRow(GameSection, kw_only=True):
    weight: Positive
    prize: Number


class PrizeFile(PaytableFile, kw_only=True):
    prizes: dict[Name, PrizeRow]
    tickets: Positive | None = None
    wagers: dict[Name, Any] = {}
    named_tables = ("prizes", "wagers")

    def game(self, name: str, folder: Path) -> FileGame:
        lines = self.lines(OutcomeLine)
        outcomes, odds = _read_prizes(self.prizes, self.tickets, self.stake)
        if TICKET in map(spelling, lines):
            raise InputError(f"wagers.{TICKET} is the prize list's own wager; rename it")
        game = self.paytable(name, outcomes, lines, {TICKET: odds})
        game.own_rolls = True  # each player has a ticket of their own
        return game


def _read_prizes(
    rows: Mapping[str, PrizeRow], tickets: Amount | None, price: Amount
) -> tuple[NamedOutcomes, dict[str, Amount]]:
    """The outcomes of a prize list, and the net odds of a ticket on each."""
    for row in rows.values():
        if row.prize < 0:
            raise row.fault("prize", "is below zero; give what the ticket is paid, 0 or more")
    weights = {name: row.weight for name, row in rows.items()}
    odds: dict[str, Amount] = {name: Fraction(row.prize, price) - 1 for name, row in rows.items()}
    values.common_denominator("prizes", "prizes", odds.values())
    values.common_denominator("prizes", "weights", weights.values())
    if tickets is None:
        refuse_stray_probabilities("prizes", weights)
    elif (blanks := tickets - (listed := sum(weights.values()))) < 0:
        raise InputError(f"tickets is less than the prizes' weights; give {show(listed)} or more")
    elif blanks and BLANK in map(spelling, weights):
        raise InputError(f"tickets leaves {show(blanks)} over beside prizes.{BLANK}; remove one")
    elif blanks:
        weights[BLANK] = blanks
    return NamedOutcomes("prizes", weights), odds


SCHEMAS = {"prizes": PrizeFile, "draw": DrawFile}
