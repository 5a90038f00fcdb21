"""A game file's pool: a take, and runners with weights."""

from pathlib import Path
from typing import Annotated

from games.errors import InputError, quote
from games.money import Amount
from games.pool import Pool, read_take
from games.spellings import spelling
from houseedge.inputs.game_files import values
from houseedge.inputs.game_files.paytables import refuse_separators, refuse_stray_probabilities
from houseedge.inputs.game_files.values import FileGame, GameFile, GameSection, Name, Positive
from houseedge.inputs.validation import validate


class FilePool(FileGame, Pool):
    """A pool from a file."""


def _read_take(take: object, key: str) -> Amount:
    is_percentage = isinstance(take, str) and take.strip().endswith("%")
    return read_take(take if is_percentage else values.read_number(take, key), key)


def _read_runners(runners: object, key: str) -> dict[str, int]:
    for name in map(spelling, runners if isinstance(runners, dict) else ()):
        if name in ("take", *values.TOP_KEYS):
            fix = "move it up, under [pool]" if name == "take" else values.MISPLACED
            raise InputError(f"{key}.{name} is out of place; {fix}")
    weights = validate(runners, dict[Name, Positive], key)
    if len(weights) < 2:
        found = f"only {quote(*weights)}" if weights else "nobody"
        raise InputError(f"{key} has {found}; give two or more their weights, as a = 3")
    refuse_separators(key, weights)
    refuse_stray_probabilities(key, weights)
    return values.whole_weights(key, weights)


class PoolSection(GameSection, kw_only=True):
    runners: Annotated[dict[str, int], _read_runners]
    take: Annotated[Amount, _read_take]


class PoolFile(GameFile, kw_only=True):
    pool: PoolSection

    def game(self, name: str, folder: Path) -> FileGame:
        return FilePool(self.pool.runners, self.pool.take, name=name, usual_stake=self.stake)


SCHEMAS = {"pool": PoolFile}
