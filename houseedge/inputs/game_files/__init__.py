"""Games as data: TOML files, whose sections are each read by a family of games."""

from pathlib import Path

_FOLDER = Path(__file__).with_name("shipped")

VARIANTS = {
    folder.name: {path.stem.partition("-")[2]: path for path in sorted(folder.glob("*.toml"))}
    for folder in _FOLDER.glob("*/")
}
"""A game with variants is a folder of numbered files. The first is the usual one."""
SHIPPED = {path.stem: path for path in sorted(_FOLDER.glob("*.toml"))} | {
    name: next(iter(files.values())) for name, files in VARIANTS.items()
}
"""The game files that come with the package, by the name that `--game` takes."""
