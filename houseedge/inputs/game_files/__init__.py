"""Games as data: TOML files, whose sections are each read by a family of games."""

from pathlib import Path

SHIPPED = {path.stem: path for path in sorted(Path(__file__).with_name("shipped").glob("*.toml"))}
"""The game files that come with the package, by the name that `--game` takes."""
