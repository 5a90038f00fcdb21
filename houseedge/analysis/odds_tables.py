"""The tables of an odds sheet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from games.game import Game
from games.money import MAX_CHIPS, Amount, show
from houseedge.analysis.wager_odds import WagerOdds, listed
from houseedge.display.blocks import Block, Table, wrapped
from houseedge.display.numbers import amount
from houseedge.inputs.rules import USUAL_CHIP

_NAMES_WIDTH, _MAX_NAMES, _WIDEST_FRACTION = 22, 6, 11
_MAX_PRIZES = 500
"""Rows for all wagers together: a table of thousands takes many seconds to lay out."""


def settings_in_words(settings: Mapping[str, Any]) -> str:
    """Settings as `--rule` takes them."""
    return ", ".join(
        f"{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in settings.items()
    )


def odds_tables(
    game: Game, wagers: Mapping[str, WagerOdds], stake: Amount | None
) -> Iterator[Block]:
    """A row for each set of wagers with the same figures, and then their prizes."""
    alike: dict[WagerOdds, list[str]] = defaultdict(list)
    for name, figures in wagers.items():
        alike[figures].append(name)
    labels = {figures: _label(names) for figures, names in alike.items()}
    before = ["Unrounded"] if stake else []
    yield Table(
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
    yield ""
    for figures, names in alike.items():
        if not _fits(figures.house_edge):
            yield f"Exact edge of {', '.join(names)}: {figures.house_edge}"
    yield "For each unit staked, over a bet's whole life. The return includes the stake."
    if not stake and (rounded := _rounded_at_the_usual_stake(game, wagers)):
        usual = show(game.usual_stake)
        yield (
            f"At the usual stake of {usual}, payouts on {listed(rounded)} round down to "
            f"the chip, so the table returns less than this; see --stake {usual}."
        )
    yield ""
    most = max(1, _MAX_PRIZES // max(1, len(alike)))
    if sum(len(figures.prizes) for figures in alike) <= _MAX_PRIZES:
        most = _MAX_PRIZES
    yield _prizes(alike, stake or game.usual_stake, most)
    if any(len(figures.prizes) > most for figures in alike):
        yield f"Only each wager's top {most} are shown; --json lists every prize."


def _rounded_at_the_usual_stake(game: Game, wagers: Mapping[str, WagerOdds]) -> list[str]:
    chips = game.usual_stake / Fraction(game.usual_limits.get("chip", USUAL_CHIP))
    return [
        name
        for name, figures in wagers.items()
        if any((prize.odds * chips).denominator > 1 for prize in figures.prizes)
    ]


def _prizes(alike: Mapping[WagerOdds, list[str]], stake: Amount, most: int) -> Table:
    back = [] if stake == 1 else [f"Back on {show(stake)}"]
    rows = []
    for figures, names in alike.items():
        label = _label(names, 2)
        for prize in figures.prizes[:most]:
            amounts = [amount((1 + prize.odds) * stake) for _ in back]
            shares = map(_percent, (prize.returns, prize.share))
            rows.append((label, _odds(prize.odds), *amounts, _one_in(prize.probability), *shares))
            label = ()
    return Table(["Prizes of", "Net odds", *back, "Once in", "Return %", "Share %"], rows)


def _label(names: list[str], most: int = _MAX_NAMES) -> tuple[str, ...]:
    return wrapped(
        listed(names, most), _NAMES_WIDTH, subsequent_indent="  ", break_on_hyphens=False
    )


def _fits(fraction: Fraction) -> bool:
    return len(str(fraction)) <= _WIDEST_FRACTION


def _percent(share: Fraction) -> str:
    points = float(100 * share)
    return f"{points:.3f}" if not points or 0.01 <= abs(points) < 1e6 else f"{points:.2e}"


def _one_in(chance: Fraction) -> str:
    times = float(min(1 / chance, Fraction(MAX_CHIPS)))
    return f"{times:.3e}" if times >= 1e10 else f"{times:,.{2 if times < 1000 else 0}f}"


def _odds(odds: Fraction) -> str:
    """As at a table, such as 7:6, where that is short."""
    if odds.denominator == 1:
        return f"{odds.numerator:,}" if odds < 10**10 else f"{float(odds):.3e}"
    if odds > 0 and max(odds.as_integer_ratio()) < 50:
        return f"{odds.numerator}:{odds.denominator}"
    return show(odds)
