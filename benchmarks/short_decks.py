"""Poker games that solve in an instant."""

import re
import tempfile
from functools import cache
from pathlib import Path

from houseedge import load_game
from houseedge.inputs.game_files import SHIPPED, VARIANTS

FILES = SHIPPED | VARIANTS["video-poker"]
STUD = "three-card-poker let-it-ride mississippi-stud caribbean-stud casino-holdem ultimate-holdem"
STUD, DRAW = STUD.split(), list(VARIANTS["video-poker"])
_FOLDER = tempfile.TemporaryDirectory()


@cache
def game_file(text):
    path = Path(tempfile.mkdtemp(dir=_FOLDER.name), "game.toml")
    path.write_text(text, "utf-8")
    return path


def small_file(name, ranks=6, suits=2):
    """A shipped game or variant with a short deck. Tens are wild in place of twos."""
    text = FILES[name].read_text("utf-8").replace('wild = "2"', 'wild = "T"')
    text += "" if "[deck]" in text else "\n[deck]\n"
    return game_file(re.sub(r"\[deck\]\n", f"[deck]\nranks = {ranks}\nsuits = {suits}\n", text))


def small(name, ranks=6, suits=2, rule=None):
    return load_game(small_file(name, ranks, suits), rule)
