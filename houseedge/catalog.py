"""The families of games. A new one is its own folders, and one entry in `FAMILIES`.

Classes are given by name, so that `houseedge --help` can read this without loading a game.
"""

from collections.abc import Mapping
from typing import NamedTuple


class Registration(NamedTuple):
    """What a family brings. Its folder is `houseedge/families/NAME/`."""

    base: str | None = None
    """A game belongs to the family of its nearest such base class. The folder has a `FAMILY`."""
    games: Mapping[str, str] = {}
    """Its classes in `games`, by the name that `--game` takes."""
    outcome: str | None = None
    """The class of its outcomes, if other games have them too. `notation.py` has a `NOTATION`."""
    sections: tuple[str, ...] = ()
    """The tables that make a game file one of its own. `game_file.py` has their `SCHEMAS`."""
    commands: Mapping[str, str] = {}
    """Each command's line of help. `commands.py` has a function `NAME_command` for each."""
    referee: str | None = None
    """What a log's header calls its rules. `journal/audit/referees/NAME.py` has a `REFEREE`.

    If it is a key of the game's description, `base._from_description` builds the game again,
    unless the family has `games`.
    """
    rebuild: str | None = None
    """What builds the game again instead, if that takes code from above `games`."""


FAMILIES = {
    "roulette": Registration(
        base="games.roulette:Roulette",
        games={
            "american-roulette": "AmericanRoulette",
            "european-roulette": "EuropeanRoulette",
            "french-roulette": "FrenchRoulette",
        },
        outcome="games:Pocket",
        sections=("wheel",),
    ),
    "merry_seven": Registration(base="games:MerrySeven", games={"merry-seven": "MerrySeven"}),
    "dice": Registration(
        base="games:DiceGame", games={"dice": "DiceGame"}, outcome="games:Throw", sections=("dice",)
    ),
    "coin": Registration(games={"coin": "Coin"}),
    "craps": Registration(base="games:Craps", games={"craps": "Craps"}, referee="bonus_bets"),
    "targets": Registration(
        base="games.targets:TargetGame",
        games={"crash": "Crash", "crypto-dice": "CryptoDice"},
        outcome="games.targets:Point",
        referee="targets",
    ),
    "cards": Registration(base="games:CardGame"),
    "blackjack": Registration(
        base="games:Blackjack",
        games={"blackjack": "Blackjack"},
        commands={
            "count": "Find what a game is worth to a card counter, and how to bet it.",
            "indices": "Work out a counting system's index plays.",
        },
        referee="blackjack",
    ),
    "baccarat": Registration(
        base="games:Baccarat",
        games={"baccarat": "Baccarat"},
        outcome="games.baccarat:Coup",
        referee="baccarat",
    ),
    "casino_war": Registration(games={"casino-war": "CasinoWar"}, referee="casino-war"),
    "red_dog": Registration(games={"red-dog": "RedDog"}, referee="red-dog"),
    "poker": Registration(
        base="games.poker.game:Poker",
        sections=("stud", "draw_poker"),
        referee="poker",
        rebuild="houseedge.families.poker.logged:logged_game",
    ),
    "slots": Registration(base="games:SlotMachine", sections=("reels",), referee="machine"),
    "draws": Registration(base="games:Lottery", sections=("prizes", "draw")),
    "pool": Registration(base="games:Pool", sections=("pool",), referee="pool"),
}

SOLVING = ("houseedge.families.poker.cache",)
"""The modules inside which a game is solved once, and the solution kept on disk."""
