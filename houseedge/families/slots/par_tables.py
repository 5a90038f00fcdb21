"""The tables of a slot machine's PAR sheet."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from games.money import Amount
from games.slots.design import Design
from games.slots.machine import SlotMachine
from houseedge.analysis.odds.chains import Rounding
from houseedge.analysis.odds.sheet import SheetWriter
from houseedge.analysis.odds.tables import (
    BANDS,
    COMBINATIONS,
    Section,
    band_table,
    combination_table,
    one_in,
    points,
    spread,
)
from houseedge.analysis.odds.wagers import SheetOdds
from houseedge.display.blocks import Block, TextTable
from houseedge.display.numbers import amount, counted
from houseedge.families.slots.par_sheet import MachineOdds, WinSize, machine_odds

SUMMARY, SIZES = "Return and volatility", "Wins by size"
FEATURES, FALLS = "Features", "Falls"
_FEATURES = {
    "wild_multipliers": "What wilds' multipliers add",
    "expanding_wilds": "Wins with a reel expanded",
    "from_the_right": "Wins from the right",
    "groups": "Mixed symbols",
    "later_falls": "Wins after the first fall",
    "fall_multipliers": "What falls' multipliers add",
}


class ParSheetWriter(SheetWriter[SlotMachine]):
    """Its figures are `MachineOdds`."""

    def figures(
        self, wagers: Sequence[str], rounding: Rounding, settings: Mapping[str, Any]
    ) -> SheetOdds:
        figures, caveats = machine_odds(self.game, rounding)
        return dict.fromkeys(wagers, figures), caveats

    def sections(self, wagers: Mapping[str, Any], stake: Amount | None) -> Iterator[Section]:
        design = self.game.mechanism.design
        for figures in wagers.values():
            yield SUMMARY, list(_summary(self.game, figures, stake))
            if figures.features:
                yield FEATURES, list(_features(design, figures))
            if figures.falls:
                yield FALLS, list(_falls(figures, len(self.game.mechanism.tables.multipliers)))
            if figures.combinations:
                combinations = combination_table(figures, "Combination")
                yield COMBINATIONS, [*combinations, _how_it_pays(design, figures)]
            yield SIZES, list(_sizes(figures))
            if figures.bands:
                yield BANDS, list(band_table(figures))
            yield "Symbols on each reel", [_symbols(design, figures)]

    def headlines(self, figures: MachineOdds) -> dict[str, str]:
        chance = figures.p_feature
        return {"Free spins start": f"1 in {one_in(chance)}"} if chance else {}

    def charts(self, figures: MachineOdds) -> Iterator[tuple[str, str, dict[str, Fraction]]]:
        design = self.game.mechanism.design
        parts = {_part_name(part, design): p for part, p in figures.parts.items() if p > 0}
        if len(parts) > 1:
            yield SUMMARY, "Return by part", parts
        if figures.falls:
            yield FALLS, "Return by fall", {str(each.fall): each.returns for each in figures.falls}
        sizes = {_size_name(size): size.returns for size in figures.win_sizes}
        yield SIZES, "Return by stakes won on a paid spin", sizes


def _part_name(part: str, design: Design) -> str:
    runs = "its own pay" if design.own_pay else "lines" if design.lines else "ways"
    names = {"lines": runs, "max_win": "the cap", "jackpot": "the jackpot"}
    return names.get(part, part.replace("_", " "))


def _size_name(size: WinSize) -> str:
    if size.high is None:
        return f"{size.low} or more"
    return f"{size.low} to under {size.high}" if size.low else f"under {size.high}"


def _summary(machine: SlotMachine, figures: MachineOdds, stake: Amount | None) -> Iterator[Block]:
    design, reels = machine.mechanism.design, len(machine.mechanism.reels)
    pays = counted(len(design.lines), "line") if design.lines else f"{design.rows**reels:,} ways"
    pays = "a pay of its own" if design.own_pay else pays
    how = "sampled where an interval is given" if figures.sampled else "all counted"
    yield (
        f"{reels} reels, {counted(design.rows, 'row')} and {pays}: "
        f"{amount(figures.windows)} windows, {how}."
    )
    yield ""

    def row(title: str, name: str, words: Callable[[float], str]) -> tuple[str, ...]:
        ends = figures.intervals.get(name, ())
        return title, words(float(getattr(figures, name))), " to ".join(map(words, ends))

    def once_in(title: str, name: str) -> tuple[str, ...]:
        ends = map(_rarity, reversed(figures.intervals.get(name, ())))
        return title, _rarity(getattr(figures, name)), " to ".join(ends)

    rows = [row("Return %", "return_to_player", _precisely)]
    parts = {_part_name(part, design): share for part, share in figures.parts.items()}
    parts["rounding"] = figures.edge_before_rounding - figures.house_edge
    if len(parts := {name: share for name, share in parts.items() if share}) > 1:
        rows += [(f"  from {name}", _precisely(float(share)), "") for name, share in parts.items()]
    rows += [
        row("House edge %", "house_edge", _precisely),
        row("Hit frequency %", "hit_frequency", _precisely),
        row("Wins more than the stake, %", "p_win", _precisely),
    ]
    if figures.p_feature:
        lasts = float(figures.mean_free_spins / figures.p_feature)
        rows += [once_in("Free spins start once in", "p_feature")]
        rows += [("Free spins each time, on average", f"{lasts:,.2f}", "")]
    if design.max_win:
        rows += [once_in(f"The cap of {amount(design.max_win)} is reached once in", "p_max_win")]
    if design.jackpot:
        rows += [once_in("The jackpot is hit once in", "p_jackpot")]
    if (meter := figures.break_even_meter) is not None:
        rows += [("Play breaks even at a meter of", f"{float(meter):,.2f}", "")]
    rows += [row("Standard deviation", "sd", spread)]
    rows += [row("Volatility index (90%)", "volatility_index", spread)]
    per = "For each unit staked" if stake else "For a stake of 1"
    if figures.sampled:
        yield TextTable([per, "", "Sampled: 95% interval"], rows)
    else:
        yield TextTable([per, "Exact"], [cells[:2] for cells in rows])


def _rarity(chance: float | Fraction) -> str:
    return one_in(Fraction(chance)) if chance else "never"


def _features(design: Design, figures: MachineOdds) -> Iterator[Block]:
    rows = [(_FEATURES[name], _precisely(float(p))) for name, p in figures.features.items()]
    yield TextTable(["Feature", "Return %"], rows)
    yield ""
    notes = ["These are within the parts above, and can overlap."]
    notes += ["Free spins are included."] * bool(figures.p_feature)
    yield " ".join(notes + ["They are before the cap."] * bool(design.max_win))


def _falls(figures: MachineOdds, deepest: int) -> Iterator[Block]:
    rows = [
        (
            f"{each.fall}{' and later' * (each.fall == deepest)}",
            amount(each.multiplier),
            amount(each.hits),
            one_in(each.rate),
            _precisely(float(each.returns)),
        )
        for each in figures.falls
    ]
    yield TextTable(["Fall of a paid spin", "Multiplier", "Hits", "Once in", "Return %"], rows)


def _precisely(share: float) -> str:
    return f"{100 * share:,.4f}"


def _how_it_pays(design: Design, figures: MachineOdds) -> str:
    kind = "line" if design.lines else "way"
    share = f"1/{design.coins} of the stake" if design.coins > 1 else "the whole stake"
    text = f"A {kind} pays on {share}"
    text += ", and scatters on all of it" * (design.coins > 1 and bool(figures.parts["scatters"]))
    text += f". All {kind}s count together." if len(design.lines or "ways") > 1 else "."
    text += " So do all falls, and a return has their multipliers." * bool(design.cascade)
    text += " Returns are before the cap, so the shares add to over 100%." * (
        figures.parts.get("max_win", 0) < 0
    )
    text += " The jackpot shows its mean." * bool(design.jackpot)
    return text + " Free spins show what they pay on average." * bool(figures.p_feature)


def _sizes(figures: MachineOdds) -> Iterator[Block]:
    rows = [
        (_size_name(size), one_in(size.probability), points(size.returns))
        for size in figures.win_sizes
    ]
    yield TextTable(["Stakes won on a paid spin", "Once in", "Return %"], rows)
    if (
        notes := ["Free spins come on top."] * bool(figures.p_feature)
        + ["The jackpot comes on top."] * bool(figures.p_jackpot)
        + ["Sampled."] * figures.sampled
    ):
        yield ""
        yield " ".join(notes)


def _symbols(design: Design, figures: MachineOdds) -> TextTable:
    weighted = figures.symbols != figures.symbol_weights
    counts = {
        name: (stops, figures.symbol_weights[name]) for name, stops in figures.symbols.items()
    }
    roles = {symbol: f" ({', '.join(each)})" for symbol, each in design.roles.items()}

    def row(title: str, stops: list[int], weights: list[int]) -> list[str]:
        pairs = zip(stops, weights, strict=True)
        return [title, *(f"{n:,} ({weight:,})" if weighted else f"{n:,}" for n, weight in pairs)]

    rows = [row(name + roles.get(name, ""), *each) for name, each in counts.items()]
    rows.append(row("All", list(map(len, design.strips)), list(map(sum, design.weights))))
    reels = [f"Reel {n}" for n in range(1, len(design.strips) + 1)]
    return TextTable(["Stops (and weight) of" if weighted else "Stops of", *reels], rows)
