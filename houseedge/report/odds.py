"""The odds sheet in the terminal."""

import textwrap
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from games.money import MOST_CHIPS, Amount, show
from houseedge.odds_sheet import OddsSheet, WagerOdds
from houseedge.options import USUAL_CHIP
from houseedge.report.console import print_table, printable, say
from houseedge.report.words import amount

_NAMES_WIDTH, _MOST_NAMES, _WIDEST_FRACTION = 22, 6, 11


def settings_in_words(settings: Mapping[str, Any]) -> str:
    """Settings as `--rule` takes them."""
    return ", ".join(
        f"{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in settings.items()
    )


def print_sheet(sheet: OddsSheet) -> None:
    """A row for each set of wagers with the same figures, and then their prizes."""
    alike: dict[WagerOdds, list[str]] = defaultdict(list)
    for name, figures in sheet.wagers.items():
        alike[figures].append(name)
    labels = {figures: _label(names) for figures, names in alike.items()}

    say(f"{sheet.game} ({settings_in_words(sheet.settings)})" if sheet.settings else sheet.game)
    if sheet.stake and sheet.chip:
        say(f"A stake of {show(sheet.stake)}; payouts round down to a chip of {show(sheet.chip)}.")
    say()
    before = ["Unrounded"] if sheet.stake else []
    print_table(
        ["Wager", "Edge", "Edge %", *before, "Return %", "Wins %", "SD"],
        [
            (
                label,
                figures.house_edge if _fits(figures.house_edge) else "see below",
                _percent(figures.house_edge),
                *[_percent(figures.edge_before_rounding) for _ in before],
                _percent(figures.return_to_player),
                _percent(figures.p_win),
                f"{figures.sd:,.4f}" if figures.sd < 1e6 else f"{figures.sd:.4e}",
            )
            for figures, label in labels.items()
        ],
    )
    say()
    for figures, names in alike.items():
        if not _fits(figures.house_edge):
            say(f"Exact edge of {', '.join(names)}: {figures.house_edge}")
    say("For each unit staked, over a bet's whole life. The return includes the stake.")
    if not sheet.stake and (rounded := _rounded_at_the_usual_stake(sheet)):
        stake = show(sheet.usual_stake)
        say(
            f"At the usual stake of {stake}, payouts on {', '.join(_label(rounded))} round down to "
            f"the chip, so the table returns less than this; see --stake {stake}."
        )
    say()
    _print_prizes(alike, sheet.stake or sheet.usual_stake)


def _rounded_at_the_usual_stake(sheet: OddsSheet) -> list[str]:
    chips = sheet.usual_stake / Fraction(sheet._rules.usual_limits.get("chip", USUAL_CHIP))
    return [
        name
        for name, figures in sheet.wagers.items()
        if any((prize.odds * chips).denominator > 1 for prize in figures.prizes)
    ]


def _print_prizes(alike: Mapping[WagerOdds, list[str]], stake: Amount) -> None:
    back = [] if stake == 1 else [f"Back on {show(stake)}"]
    rows = []
    for figures, names in alike.items():
        label = _label(names, 2)
        for prize in figures.prizes:
            amounts = [amount((1 + prize.odds) * stake) for _ in back]
            shares = map(_percent, (prize.returns, prize.share))
            rows.append((label, _odds(prize.odds), *amounts, _one_in(prize.probability), *shares))
            label = ()
    print_table(["Prizes of", "Net odds", *back, "Once in", "Return %", "Share %"], rows)


def _label(names: list[str], most: int = _MOST_NAMES) -> tuple[str, ...]:
    return _wrapped(
        ", ".join(names) if len(names) <= most else f"{names[0]} and {len(names) - 1} more"
    )


def _wrapped(text: str) -> tuple[str, ...]:
    lines = textwrap.wrap(
        printable(text), _NAMES_WIDTH, subsequent_indent="  ", break_on_hyphens=False
    )
    return tuple(lines)


def _fits(fraction: Fraction) -> bool:
    return len(str(fraction)) <= _WIDEST_FRACTION


def _percent(share: Fraction) -> str:
    points = float(100 * share)
    return f"{points:.3f}" if not points or 0.01 <= abs(points) < 1e6 else f"{points:.2e}"


def _one_in(chance: Fraction) -> str:
    times = float(min(1 / chance, Fraction(MOST_CHIPS)))
    return f"{times:.3e}" if times >= 1e10 else f"{times:,.{2 if times < 1000 else 0}f}"


def _odds(odds: Fraction) -> str:
    """As at a table, such as 7:6, where that is short."""
    if odds.denominator == 1:
        return f"{odds.numerator:,}" if odds < 10**10 else f"{float(odds):.3e}"
    if odds > 0 and max(odds.as_integer_ratio()) < 50:
        return f"{odds.numerator}:{odds.denominator}"
    return show(odds)
