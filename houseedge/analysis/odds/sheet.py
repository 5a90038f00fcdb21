"""`odds`: the exact figures of each wager of a game."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from pkgutil import resolve_name
from typing import Any, Generic

import attrs

from agents.strategy import Strategy
from games.errors import InputError
from games.game import Game
from games.money import Amount, Number, positive, show, to_credits
from games.settings import settings_in_words, written
from games.settlement import winnings
from houseedge.analysis.odds.chains import Rounding
from houseedge.analysis.odds.page import sheet_page
from houseedge.analysis.odds.tables import Section, odds_sections
from houseedge.analysis.odds.tuning import Tuning, tune
from houseedge.analysis.odds.wagers import SheetOdds, WagerOdds, wager_odds, wagers_to_bet_on
from houseedge.display.blocks import Block, Notice
from houseedge.display.pages import Page
from houseedge.display.results import Displayable, Reportable, Tabular
from houseedge.family import AnyGame, family_of
from houseedge.files.paths import FilePath
from houseedge.files.tabular import Row
from houseedge.inputs.chips import finer_chip, is_chosen
from houseedge.inputs.games import GameLike, load_game
from houseedge.inputs.options import DEFAULT_GAME, TableOptions
from houseedge.inputs.rules import read_chips, read_rules
from houseedge.inputs.strategies import StrategyLike, read_recipe
from houseedge.stats.caveats import in_words

_NO_LIMITS: TableOptions = {"bankroll": 0, "credit": "unlimited", "table_max": "unlimited"}
_LISTS = ("win_sizes", "falls", "departures", "results", "mistakes")
_FRACTIONS = ("house_edge", "edge_before_rounding", "odds", "probability")


class SheetWriter(Generic[AnyGame]):
    """Works out a game's odds from its outcomes, and lays them out. A family may subclass it."""

    prices_charts = prices_strategies = False
    strategy: Strategy | None = None
    """Whose `act` plays the hands, if it `prices_strategies`."""

    def __init__(self, game: AnyGame, chart: Any = None) -> None:
        if chart is not None and not self.prices_charts:
            raise InputError(f"a chart cannot be priced at {type(game).__name__}; simulate it")
        self.game, self.chart = game, chart

    def settings(self, rule: Mapping[str, Any]) -> dict[str, Any]:
        """The settings that the odds allow for. One in `rule` that they cannot is refused."""
        return dict(self.game.settings)

    def figures(
        self, wagers: Sequence[str], rounding: Rounding, settings: Mapping[str, Any]
    ) -> SheetOdds:
        return wager_odds(self.game, wagers, rounding)

    def terms(self, settings: Mapping[str, Any]) -> list[str]:
        """Sentences on what the figures assume, given the `settings` that they allow for."""
        return []

    def sections(self, wagers: Mapping[str, Any], stake: Amount | None) -> Iterator[Section]:
        return odds_sections(self.game, wagers, stake)

    def headlines(self, figures: Any) -> dict[str, str]:
        """More of them, for the page of a sheet with one wager."""
        return {}

    def charts(self, figures: Any) -> Iterator[tuple[str, str, dict[str, Fraction]]]:
        """More charts for that page, each as its section, its caption and parts of the return."""
        return iter(())


def sheet_writer(game: Game, play: FilePath | None = None) -> SheetWriter[Any]:
    family = family_of(game)
    writer: type[SheetWriter[Any]] = resolve_name(family.odds)
    return writer(game, None if play is None else family.read_chart(play))


@attrs.frozen(kw_only=True, repr=False)
class OddsSheet(Displayable, Tabular, Reportable):
    """The odds of a game's wagers, from `odds`. `sheet["red"]` picks one, in any spelling.

    Attributes:
        game: The game's name.
        settings: The game's settings, by name.
        stake: The stake for which payouts were rounded, in credits, or None if they were not.
        chip: The chip that they were rounded down to, in credits, or None.
        wagers: The `WagerOdds` of each wager, by name. A slot machine has `MachineOdds`, blackjack
            `HandOdds`, poker `PokerOdds`, and a small card game with decisions `CardOdds`.
        warnings: Reasons to doubt a figure, in words.
        tuned: The `Tuning`, if a `target` was set.
    """

    game: str
    settings: Mapping[str, Any]
    stake: Amount | None
    chip: Amount | None
    wagers: Mapping[str, WagerOdds]
    warnings: tuple[str, ...]
    tuned: Tuning | None = None
    _rules: Game = attrs.field(eq=False)

    _json_optional = ("tuned",)

    @property
    def usual_stake(self) -> Amount:
        """The game's own stake, such as the price of a ticket."""
        return self._rules.usual_stake

    def __getitem__(self, wager: str | int) -> WagerOdds:
        name = self._rules.wager(wager)
        if name not in self.wagers:
            raise InputError(f"{name} is not on this sheet; see its wagers")
        return self.wagers[name]

    __iter__ = None  # Without this, Python would iterate by trying the wagers 0, 1, 2 and on.

    def _rows(self) -> list[Row]:
        return list(_sheet_rows(self.to_dict()))

    def _page(self) -> Page:
        return sheet_page(self, sheet_writer(self._rules))

    def _describe(self) -> Iterator[Block]:
        yield f"{self.game} ({self._settings_in_words()})" if self.settings else self.game
        yield from self._terms()
        for _, blocks in self._sections():
            yield from ["", *blocks]
        yield from map(Notice, self.warnings)

    def _settings_in_words(self) -> str:
        settings = dict(self.settings)
        if self.tuned:
            settings[self.tuned.setting] = show(self.tuned.value)
        return settings_in_words(settings)

    def _terms(self) -> Iterator[str]:
        if self.tuned:
            yield str(self.tuned)
        yield from sheet_writer(self._rules).terms(self.settings)
        if self.stake and self.chip:
            stake, chip = show(self.stake), written(self.chip)
            yield f"A stake of {stake}; payouts round down to a chip of {chip}."

    def _sections(self) -> Iterator[Section]:
        return sheet_writer(self._rules).sections(self.wagers, self.stake)

    def __repr__(self) -> str:
        return f"<OddsSheet {self.game}: {len(self.wagers)} wager{'s' * (len(self.wagers) != 1)}>"


def odds(
    game: GameLike = DEFAULT_GAME,
    *,
    rule: Mapping[str, Any] | None = None,
    on: str | int | Iterable[str | int] | None = None,
    stake: Number | None = None,
    chip: Number | None = None,
    target: Number | str | None = None,
    vary: str | None = None,
    play: FilePath | None = None,
    strategy: StrategyLike | None = None,
) -> OddsSheet:
    """The exact edge, chances, spread and prizes of a game's wagers.

    Where a game's state outlasts a bet, the figures are those of the long run. For a slot machine
    this is its PAR sheet. Cards come from a fresh shoe; blackjack with a given `penetration` also
    has the edge with that cut card.

    Args:
        game: As for `simulate`.
        rule: The game's settings, by name.
        on: The wager or wagers to list. Left out, all of them.
        stake: With this or `chip`, in credits, payouts are rounded down as the table rounds them.
        chip: The smallest amount, in credits.
        target: A return to player, such as `"96%"`, that the game is first tuned to.
        vary: The setting that is changed to reach the `target`.
        play: At blackjack, the CSV file of a chart. The figures are then for play by it, with the
            cost of each departure from basic strategy.
        strategy: At poker, a strategy as for `simulate`. The figures are then for play by its
            `act`, with where that loses most.

    >>> odds("craps")["pass"].house_edge
    Fraction(7, 495)
    """
    asked, tuned = None if on is None else [on] if isinstance(on, str | int) else list(on), None
    if target is None and vary is None:
        game = load_game(game, rule)
    elif play is not None or strategy is not None:
        option = "strategy" if play is None else "play"
        raise InputError(f"a game is tuned for its usual play; leave out {option}, or the target")
    else:
        game, tuned = tune(game, rule, asked, target, vary)
    rounding: Rounding = Fraction
    staked = unit = None
    names = wagers_to_bet_on(game) if asked is None else [game.wager(name) for name in asked]
    if stake is not None or chip is not None:
        staked = game.usual_stake if stake is None else positive(stake, "the stake")
        if not is_chosen(game, chip):
            chip = finer_chip(game, [staked], {(name, staked): 1 for name in names})
        size = read_rules(game, _NO_LIMITS if chip is None else {**_NO_LIMITS, "chip": chip}).chip
        chips, unit = read_chips(staked, "the stake", size), to_credits(1, size)

        def rounding(odds: Fraction) -> Fraction:
            return Fraction(winnings(chips, odds), chips)

    writer = sheet_writer(game, play)
    if strategy is not None:
        if not writer.prices_strategies:
            raise InputError(
                f"a strategy's play cannot be priced at {game.name}; use exact or simulate"
            )
        writer.strategy = read_recipe(strategy, {})[0].build({})
    settings = writer.settings(rule or {})
    wagers, caveats = writer.figures(names, rounding, settings)
    for name in names:
        if on is not None and name not in wagers:
            raise InputError(f"{name} never takes a bet: {game.closed(game.start, name)}")
    return OddsSheet(
        game=game.name,
        settings=settings,
        stake=staked,
        chip=unit,
        wagers=wagers,
        warnings=in_words(caveats),
        tuned=tuned,
        rules=game,
    )


def _sheet_rows(sheet: Mapping[str, Any]) -> Iterator[Row]:
    """For a spreadsheet: the figures of the sheet's JSON, a `section` at a time."""
    for wager, figures in sheet["wagers"].items():
        for section, row in _of_wager(figures):
            yield {"wager": wager, "section": section} | row
    for name, value in sheet["settings"].items():
        yield {"section": "settings", "name": name, "value": _number(value)}
    for warning in sheet["warnings"]:
        yield {"section": "warnings", "name": warning}


def _of_wager(figures: Mapping[str, Any]) -> Iterator[tuple[str, Row]]:
    for name, value in figures.items():
        if not isinstance(value, dict | list | None):
            low, high = figures.get("intervals", {}).get(name, (None, None))
            yield "summary", {"name": name, "value": _number(value), "low": low, "high": high}
    for section in ("parts", "features", "dealer"):
        for name, value in figures.get(section, {}).items():
            yield section, {"name": name, "value": value}
    for section in ("bands", "bands_95"):
        for plays, (low, high) in figures.get(section, {}).items():
            yield section, {"name": plays, "low": low, "high": high}
    for section in ("combinations" if figures.get("combinations") else "prizes", *_LISTS):
        for each in figures.get(section) or []:
            yield section, {k: _number(v) if k in _FRACTIONS else v for k, v in each.items()}
    for section in ("symbols", "symbol_weights"):
        for name, counts in figures.get(section, {}).items():
            yield section, {"name": name} | {f"reel_{n}": c for n, c in enumerate(counts, 1)}


def _number(value: object) -> object:
    """A spreadsheet would take a fraction such as 1/19 for a date."""
    try:
        return float(Fraction(value)) if isinstance(value, str) else value
    except (ValueError, ZeroDivisionError, OverflowError):
        return value
