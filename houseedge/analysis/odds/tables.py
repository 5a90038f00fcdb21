"""The tables of an odds sheet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction

from games.game import Game
from games.money import MAX_CHIPS, Amount, show
from houseedge.analysis.odds.wagers import PLAYS, WagerOdds
from houseedge.display.blocks import Block, TextTable, listed, wrapped
from houseedge.display.numbers import Interval, amount

_NAMES_WIDTH, _MAX_NAMES, _WIDEST_FRACTION = 22, 6, 11
_MAX_PRIZES = 500
"""Rows for all wagers together: a table of thousands takes many seconds to lay out."""
EDGES, PRIZES, BANDS = "Edge and return", "Prizes", "Volatility and confidence bands"
COMBINATIONS = "Combinations"

Section = tuple[str, list[Block]]
"""A heading, which only a page shows, and what stands under it."""
Alike = dict[WagerOdds, list[str]]


def odds_sections(
    game: Game, wagers: Mapping[str, WagerOdds], stake: Amount | None
) -> Iterator[Section]:
    """Wagers with the same figures share a row."""
    alike: Alike = defaultdict(list)
    for name, figures in wagers.items():
        alike[figures].append(name)
    yield EDGES, list(_edges(game, wagers, alike, stake))
    yield PRIZES, list(_prize_tables(alike, stake or game.usual_stake))
    alike = {figures: names for figures, names in alike.items() if figures.bands}
    if len(alike) == 1 and len(wagers) == sum(map(len, alike.values())):
        [figures] = alike
        yield band_section(figures)
    elif alike:
        yield BANDS, list(_bands_side_by_side(alike))


def _edges(
    game: Game, wagers: Mapping[str, WagerOdds], alike: Alike, stake: Amount | None
) -> Iterator[Block]:
    labels = {
        figures: _label(names) + ("  (first bet only)",) * figures.first_bet_only
        for figures, names in alike.items()
    }
    before = ["Unrounded"] if stake else []
    yield TextTable(
        ["Wager", "Edge", "Edge %", *before, "Return %", "Wins %", "SD"],
        [
            (
                label,
                figures.house_edge if _fits(figures.house_edge) else "see below",
                points(figures.house_edge),
                *[points(figures.edge_before_rounding) for _ in before],
                points(figures.return_to_player),
                points(figures.p_win),
                spread(figures.sd),
            )
            for figures, label in labels.items()
        ],
    )
    yield ""
    for figures, names in alike.items():
        if not _fits(figures.house_edge):
            edge = str(figures.house_edge)
            edge = edge.replace("/", " / ") if len(edge) > 70 else edge  # so that it can wrap
            yield f"Exact edge of {', '.join(names)}: {edge}"
    yield "For each unit staked, over a bet's whole life. The return includes the stake."
    if not stake and (rounded := _rounded_at_the_usual_stake(game, wagers)):
        usual = show(game.usual_stake)
        yield (
            f"At the usual stake of {usual}, payouts on {listed(rounded)} round down to "
            f"the chip, so the table returns less than this; see --stake {usual}."
        )


def _prize_tables(alike: Alike, stake: Amount) -> Iterator[Block]:
    """A ticket's prizes go by name, so that two of one size stay apart."""
    for figures in alike:
        if figures.combinations:
            yield from combination_table(figures, "Prize", stake)
    if not (alike := {figures: n for figures, n in alike.items() if not figures.combinations}):
        return
    most = max(1, _MAX_PRIZES // max(1, len(alike)))
    if sum(len(figures.prizes) for figures in alike) <= _MAX_PRIZES:
        most = _MAX_PRIZES
    yield _prizes(alike, stake, most)
    if any(len(figures.prizes) > most for figures in alike):
        yield f"Only each wager's top {most} are shown; --json lists every prize."
    for figures, names in alike.items():
        if (over := sum(p.returns for p in figures.prizes) - figures.return_to_player) > 0:
            yield (
                f"A bet on {listed(names)} can lose more than its first stake, which takes "
                f"{points(over)} off these returns."
            )


def combination_table(figures: WagerOdds, heading: str, stake: Amount = 1) -> Iterator[Block]:
    back = [] if stake == 1 else [f"Back on {show(stake)}"]
    yield TextTable(
        [heading, "Pays", *back, "Hits", "Once in", "Return %", "Share %"],
        [
            (
                each.name,
                amount(each.pays),
                *[amount(each.pays * stake) for _ in back],
                amount(each.hits),
                one_in(each.rate) if each.rate else "never",
                *map(points, (each.returns, each.share)),
            )
            for each in figures.combinations[:_MAX_PRIZES]
        ],
    )
    yield ""
    yield f"Pays are for 1. Hits are in a cycle of {amount(figures.cycle or 0)}."
    if len(figures.combinations) > _MAX_PRIZES:
        yield f"Only the top {_MAX_PRIZES} are shown; --json lists every prize."


def band_section(figures: WagerOdds) -> Section:
    hits, index = points(figures.hit_frequency), spread(figures.volatility_index)
    about = f"Hit frequency, the chance that anything comes back: {hits}%."
    return BANDS, [f"{about} Volatility index: {index}.", "", *band_table(figures)]


def band_table(figures: WagerOdds) -> Iterator[Block]:
    rows = [
        (f"{plays:,}{_mark(figures, plays)}", *map(_band, (ends, figures.bands_95[plays])))
        for plays, ends in figures.bands.items()
    ]
    yield TextTable(["Plays", "Return % in 90% of runs", "In 95% of runs"], rows)
    if _mark(figures, PLAYS[0]):
        yield ""
        yield (
            f"* Rough: under {amount(figures.bands_hold_from or 0)} plays, results are too "
            "lopsided for a normal band."
        )


def _bands_side_by_side(alike: Alike) -> Iterator[Block]:
    counts = PLAYS[::3]
    rows = [
        (
            _label(names),
            points(figures.hit_frequency),
            spread(figures.volatility_index),
            *(_band(figures.band(plays)) + _mark(figures, plays) for plays in counts),
        )
        for figures, names in alike.items()
    ]
    yield TextTable(["Wager", "Hits %", "Volatility", *(f"{n:,} plays" for n in counts)], rows)
    yield ""
    rough = any(_mark(figures, counts[0]) for figures in alike)
    yield (
        "A hit gives anything back. Under the plays is the return % of 90% of runs; --on WAGER "
        f"shows more.{' * Rough: results are too lopsided for a normal band.' * rough}"
    )


def _band(ends: Interval) -> str:
    return " to ".join(f"{100 * end:.2f}" if end < 1e4 else f"{100 * end:.2e}" for end in ends)


def _mark(figures: WagerOdds, plays: int) -> str:
    return "*" * (plays < (figures.bands_hold_from or 0))


def _rounded_at_the_usual_stake(game: Game, wagers: Mapping[str, WagerOdds]) -> list[str]:
    if "chip" not in game.usual_limits:
        return []  # a run chooses a chip that is fine enough
    chips = game.usual_stake / Fraction(game.usual_limits["chip"])
    return [
        name
        for name, figures in wagers.items()
        if any((prize.odds * chips).denominator > 1 for prize in figures.prizes)
    ]


def _prizes(alike: Alike, stake: Amount, most: int) -> TextTable:
    back = [] if stake == 1 else [f"Back on {show(stake)}"]
    rows = []
    for figures, names in alike.items():
        label = _label(names, 2)
        for prize in figures.prizes[:most]:
            amounts = [amount((1 + prize.odds) * stake) for _ in back]
            shares = map(points, (prize.returns, prize.share))
            rows.append((label, _odds(prize.odds), *amounts, one_in(prize.probability), *shares))
            label = ()
    return TextTable(["Prizes of", "Net odds", *back, "Once in", "Return %", "Share %"], rows)


def _label(names: list[str], most: int = _MAX_NAMES) -> tuple[str, ...]:
    return wrapped(
        listed(names, most), _NAMES_WIDTH, subsequent_indent="  ", break_on_hyphens=False
    )


def _fits(fraction: Fraction) -> bool:
    return len(str(fraction)) <= _WIDEST_FRACTION


def points(share: Fraction | float) -> str:
    """A share as a percentage, without its sign."""
    value = float(100 * share)
    return f"{value:.3f}" if not value or 0.01 <= abs(value) < 1e6 else f"{value:.2e}"


def spread(value: float) -> str:
    return f"{value:,.4f}" if value < 1e6 else f"{value:.4e}"


def one_in(chance: Fraction) -> str:
    times = float(min(1 / chance, Fraction(MAX_CHIPS)))
    return f"{times:.3e}" if times >= 1e10 else f"{times:,.{2 if times < 1000 else 0}f}"


def _odds(odds: Fraction) -> str:
    """As at a table, such as 7:6, where that is short."""
    if odds.denominator == 1:
        return f"{odds.numerator:,}" if odds < 10**10 else f"{float(odds):.3e}"
    if odds > 0 and max(odds.as_integer_ratio()) < 50:
        return f"{odds.numerator}:{odds.denominator}"
    return show(odds)
