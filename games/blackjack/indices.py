"""Index plays: departures from basic strategy that are made at or above a true count."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from games.blackjack.rules import ACTIONS, HIT, INSURE, SPLIT, hand_of
from games.cards.deck import read_card
from games.errors import InputError, quote, suggest

LISTS = {
    "illustrious-18": (
        "insure 3, 16vT stand 0, 15vT stand 4, 16v9 stand 5, 13v2 stand -1, 13v3 stand -2, "
        "12v2 stand 3, 12v3 stand 2, 12v4 stand 0, 12v5 stand -2, 12v6 stand -1, 11vA double 1, "
        "10vT double 4, 10vA double 4, 9v2 double 1, 9v7 double 3, TTv5 split 5, TTv6 split 4"
    ),
    "fab-4": "14vT surrender 3, 15vT surrender 0, 15v9 surrender 2, 15vA surrender 1",
}
"""Schlesinger's, for Hi-Lo in a shoe game whose dealer stands on soft 17."""
_WHEN_SOFT_17_IS_HIT = ("11vA double -1", "10vA double 3", "12v6 stand -3", "15vA surrender -1")
MAX_CHARACTERS = 50_000

_CARD = r"(?:10|[2-9tjqka])"
_INDEX = r"\s*(?:[:=@]|>=|at\b)?\s*(?P<index>[+-]?\d{1,4})(?![\w.-])"
_ITEM = re.compile(
    r"[\s,;+]*(?:(?P<list>illustrious[\s_-]?18|i18|fab[\s_-]?(?:4|four))\b|"
    r"(?:insur(?:e|ance)|(?P<hand>(?:(?:soft|hard)\s*)?\d\d?|"
    rf"{_CARD}\s*[,-]?\s*{_CARD})\s*vs?\.?\s*(?P<up>11|{_CARD})[\s:]*(?P<action>[a-z]+))"
    rf"{_INDEX})"
)


class ChartCell(NamedTuple):
    """A place in the strategy chart. A pair has its cards' value, and no total."""

    total: int = 0
    soft: bool = False
    pair: int = 0
    up: int = 0


INSURANCE = ChartCell()
Plays = Mapping[ChartCell, Mapping[str, int]]
"""For each cell, the index of each action that has one."""


def as_text(indices: str | Iterable[str] | None) -> str:
    """Index plays, checked, as the one piece of text that `index_plays` reads."""
    listed = [indices] if isinstance(indices, str) or not isinstance(indices, Iterable) else indices
    if isinstance(indices, Mapping):
        listed = [f"{play} {index}" for play, index in indices.items()]
    text = ", ".join(str(each).strip() for each in listed if each is not None)
    text = "" if text.lower() == "none" else text
    index_plays(text)
    return text


def lists_in(text: str) -> set[str]:
    """The names of the `LISTS` that the text calls for."""
    return {_list_name(item["list"]) for item in _items(text) if item["list"]}


def changes_for_hitting_soft_17(text: str) -> list[str]:
    """What to add to the text, for each play of its `LISTS` that it leaves at the wrong index."""
    plays, listed = index_plays(text), index_plays(", ".join(sorted(lists_in(text))))
    changes = {change: _read_play(_items(change)[0]) for change in _WHEN_SOFT_17_IS_HIT}
    return [
        change
        for change, (cell, action) in changes.items()
        if action in listed.get(cell, {}) and plays[cell][action] == listed[cell][action]
    ]


@lru_cache(maxsize=64)
def index_plays(text: str) -> Plays:
    """Read names of `LISTS`, and plays. A later index for the same play replaces an earlier one.

    >>> index_plays("fab-4, 15 v T surrender -1, 15vT stand +4")[ChartCell(total=15, up=10)]
    {'surrender': -1, 'stand': 4}
    """
    plays: dict[ChartCell, dict[str, int]] = {}
    for item in _items(text):
        for play in _items(LISTS[_list_name(item["list"])]) if item["list"] else [item]:
            cell, action = _read_play(play) if play["hand"] else (INSURANCE, INSURE)
            plays.setdefault(cell, {})[action] = int(play["index"])
    return plays


def _list_name(typed: str) -> str:
    return "fab-4" if typed.startswith("f") else "illustrious-18"


def _items(text: str) -> list[re.Match[str]]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the indices are over {MAX_CHARACTERS:,} characters; list fewer")
    text = " ".join(text.lower().replace("\N{MINUS SIGN}", "-").split()).rstrip(" ,;+")
    items, place = [], 0
    while place < len(text):
        if not (item := _ITEM.match(text, place)):
            rest = re.split("[;,] ", text[place:].lstrip(" ,;"))[0]
            raise InputError(f"{quote(rest)} is not an index play; {_remedy(rest)}")
        items.append(item)
        place = item.end()
    return items


def _remedy(play: str) -> str:
    if re.search(r"<|\d-(?![\w])|\b(below|under|less)\b", play):
        return (
            "a play is made at or above its index, so give the one for the higher counts: "
            "'12v4 stand 0' hits below 0"
        )
    if re.search(r"\d\.\d", play):
        return "the true count is rounded down, so an index is a whole number"
    return (
        "write one as '16vT stand 0', 'A8v6 double 1', 'TTv5 split 5' or 'insure 3', "
        f"or name {' or '.join(LISTS)}"
    )


def _read_play(play: re.Match[str]) -> tuple[ChartCell, str]:
    hand, action, up = play["hand"], play["action"], read_card(play["up"]).value
    written = quote(play[0].lstrip(" ,;+"))
    if action not in ACTIONS:
        raise InputError(f"{written} has no action; {suggest(action, ACTIONS)}")
    total = re.fullmatch(r"(soft|hard)? ?(\d\d?)", hand)
    if total and (total[1] or int(total[2]) <= 21):  # a larger number is two cards, such as 88
        cell = ChartCell(int(total[2]), total[1] == "soft", up=up)
    elif len(cards := re.findall(_CARD, hand)) == 2:
        state = hand_of(read_card(card).value for card in cards)
        cell = ChartCell(pair=state.pair, up=up) if state.pair else ChartCell(*state[:2], up=up)
    else:
        cell = ChartCell()
    if not cell.pair and not (12 if cell.soft else 4) <= cell.total <= 20:
        raise InputError(f"{written} has no hand to play; use 4 to 20, soft 12 to 20, or two cards")
    if action == SPLIT and not cell.pair:
        raise InputError(f"{written} splits what is not a pair; give both cards, as in 88vT")
    if action == HIT and cell.total > 11 and not cell.soft:
        # Published lists mean "hit below the index" by this, the opposite of every other play.
        raise InputError(f"{written} would hit at high counts; {_remedy('below')}")
    return cell, action
