"""Blanks on a machine's strips that look like slips of the pen."""

import difflib
import re
import unicodedata
from collections import Counter
from functools import partial

from games.errors import InputError, quote
from games.slots.design import BLANKS, Design, symbol_key

_NUMBERS = "zero one two three four five six seven eight nine ten".split()
_SHORT = {word: str(n) for n, word in enumerate(_NUMBERS)}
_SHORT |= {rank: rank[0] for rank in ("ace", "king", "queen", "jack")}
_LONG = re.compile(rf"(?<![a-z])({'|'.join(_SHORT)})s?(?![a-z])")


def refuse_misspellings(design: Design) -> None:
    """A symbol with no pay is a blank, so a misnamed one would quietly lower the return."""
    _refuse_misspellings(design, design.strips, "strips")
    if design.has_free_strips:
        _refuse_misspellings(design, design.free_strips, "free_spins.strips")


def _refuse_misspellings(design: Design, strips: list[list[str]], key: str) -> None:
    listed = design.named
    paying = [symbol for symbol in listed if design.pays.get(symbol, True)]
    stops = Counter(symbol for strip in strips for symbol in strip)
    reels = {s: {n for n, strip in enumerate(strips, 1) if s in strip} for s in (*stops, *listed)}
    every = set(range(1, len(strips) + 1))

    def is_like(symbol: str, name: str) -> bool:
        """The rarer a blank is, the less like a paying symbol it may be."""
        least = 0.82 if reels[symbol] == every else 0.75 if stops[symbol] > 1 else 0.6
        return _likeness(symbol, name) >= least

    def replaces(symbol: str, name: str) -> bool:
        """Whether it is on just the reels that lack the other, or on all that block its pay."""
        if name in design.roles or name not in design.pays or reels[symbol] == every:
            return False
        lacking = set(range(1, max(design.pays[name]) + 1)) - reels[name]
        blocking = lacking.difference(*(reels[wild.symbol] for wild in design.wilds))
        return lacking == reels[symbol] or set() < blocking <= reels[symbol]

    for symbol in (s for s in stops if s not in listed and symbol_key(s) not in (*BLANKS, "-")):
        for test, why in ((is_like, "is very like"), (replaces, "is on the reels that lack")):
            if found := [name for name in paying if test(symbol, name)]:
                meant = max(found, key=partial(_likeness, symbol))
                raise InputError(
                    f"{key}[{min(reels[symbol])}] has {quote(symbol)}, which pays nothing but "
                    f"{why} {quote(meant)}; correct it, or list it under pays with = {{}} if it "
                    "is a blank"
                )


def _likeness(first: str, second: str) -> float:
    """From 0 to 1. `7` is `Seven`, and `Ch` is near `Cherry`, but H1 is unlike H2."""
    a, b = (unicodedata.normalize("NFKC", symbol_key(name)) for name in (first, second))
    short = (_LONG.sub(lambda word: _SHORT[word[1]], name) for name in (a, b))
    a, b, *others = (re.sub(r"[\s_.-]", "", name).replace("ies", "y") for name in (a, b, *short))
    if others[0] == others[1]:
        return 1
    if re.sub(r"\d", "", a) == re.sub(r"\d", "", b):
        return 0
    letters = iter(b)
    abbreviates = a.isalpha() and a[0] == b[:1] and all(letter in letters for letter in a)
    return max(difflib.SequenceMatcher(None, a, b).ratio(), 0.75 * abbreviates)
