"""`odds`: the exact figures of each wager of a game."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

import attrs

from games.errors import InputError
from games.game import Game
from games.money import MOST_CHIPS, Amount, Number, plain, positive, to_credits
from games.settlement import winnings
from houseedge.decisions import Rounding, decisions
from houseedge.loading import GameLike, load_game
from houseedge.options import DEFAULT_GAME, read_chips, read_rules
from houseedge.report.notebook import Shown

_NO_LIMITS = {"bankroll": 0, "credit": "unlimited", "table_max": "unlimited"}


@attrs.frozen
class Prize:
    """A result that gives something back, if only part of the stake.

    `odds` are net. `returns` is what it adds to the return to player, and `share` is its part
    of that return.
    """

    odds: Fraction
    probability: Fraction
    returns: Fraction
    share: Fraction

    def to_dict(self) -> dict[str, Any]:
        return {
            "odds": str(self.odds),
            "probability": str(self.probability),
            "returns": float(self.returns),
            "share": float(self.share),
        }


@attrs.frozen(kw_only=True, repr=False)
class WagerOdds:
    """One bet, followed to its decision. Amounts are for each unit staked; prizes descend."""

    house_edge: Fraction
    edge_before_rounding: Fraction
    p_win: Fraction
    p_push: Fraction
    variance: Fraction
    prizes: tuple[Prize, ...]

    @property
    def return_to_player(self) -> Fraction:
        return 1 - self.house_edge

    @property
    def p_loss(self) -> Fraction:
        return 1 - self.p_win - self.p_push

    @property
    def sd(self) -> float:
        # The variance of a huge prize can be too large for a float when its root is not.
        context = Context(prec=30)
        top, bottom = map(Decimal, self.variance.as_integer_ratio())
        return float(context.sqrt(context.divide(top, bottom)))

    def to_dict(self) -> dict[str, Any]:
        return {
            "house_edge": str(self.house_edge),
            "edge_before_rounding": str(self.edge_before_rounding),
            "return_to_player": float(self.return_to_player),
            "p_win": float(self.p_win),
            "p_push": float(self.p_push),
            "p_loss": float(self.p_loss),
            "sd": self.sd,
            "prizes": [prize.to_dict() for prize in self.prizes],
        }

    def __repr__(self) -> str:
        return (
            f"<WagerOdds house_edge={self.house_edge}, p_win={float(self.p_win):.6g}, "
            f"sd={self.sd:.6g}>"
        )


@attrs.frozen(kw_only=True, repr=False)
class OddsSheet(Shown):
    """A game's wagers. `sheet["red"]` takes a name as `on` does.

    `stake` and `chip` are None unless payouts were rounded.
    """

    game: str
    settings: Mapping[str, Any]
    stake: Amount | None
    chip: Amount | None
    wagers: Mapping[str, WagerOdds]
    _rules: Game = attrs.field(eq=False)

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

    def to_dict(self) -> dict[str, Any]:
        """The sheet as JSON values. Edges, odds and prizes' chances are exact, as text."""
        return {
            "game": self.game,
            "settings": dict(self.settings),
            "stake": self.stake and plain(self.stake),
            "chip": self.chip and plain(self.chip),
            "wagers": {name: wager.to_dict() for name, wager in self.wagers.items()},
        }

    def show(self) -> None:
        from houseedge.report.odds import print_sheet

        print_sheet(self)

    def __repr__(self) -> str:
        return f"<OddsSheet {self.game}: {len(self.wagers)} wager{'s' * (len(self.wagers) != 1)}>"


def odds(
    game: GameLike = DEFAULT_GAME,
    *,
    rule: Mapping[str, Any] | None = None,
    on: str | int | Iterable[str | int] | None = None,
    stake: Number | None = None,
    chip: Number | None = None,
) -> OddsSheet:
    """The exact edge, chances, spread and prizes of every wager, or of those in `on`.

    With `stake` or `chip`, payouts are rounded down as the table rounds them.

    >>> odds("craps")["pass"].house_edge
    Fraction(7, 495)
    """
    game = load_game(game, rule)
    rounding: Rounding = Fraction
    staked = unit = None
    if stake is not None or chip is not None:
        size = read_rules(game, {"chip": chip, **_NO_LIMITS}).chip
        staked = game.usual_stake if stake is None else positive(stake, "the stake")
        chips, unit = read_chips(staked, "the stake", size), to_credits(1, size)

        def rounding(odds: Fraction) -> Fraction:
            return Fraction(winnings(chips, odds), chips)

    if on is None:
        names = wagers_to_bet_on(game)
    else:
        names = [game.wager(name) for name in ([on] if isinstance(on, str | int) else on)]
    wagers = {}
    for name in names:
        if figures := _figures(game, name, rounding):
            wagers[name] = figures
        elif on is not None:
            raise InputError(f"{name} never takes a bet: {game.closed(game.start, name)}")
    return OddsSheet(
        game=game.name, settings=game.settings, stake=staked, chip=unit, wagers=wagers, rules=game
    )


def wagers_to_bet_on(game: Game) -> list[str]:
    """The wagers, without the spots that a bet only reaches by staying."""
    return [w for w in game.wagers if game.origin(w) == w or not game.closed(game.start, w)]


def _figures(game: Game, wager: str, rounding: Rounding) -> WagerOdds | None:
    results = decisions(game, wager, rounding)
    if not results:
        return None
    chances: dict[Fraction, Fraction] = defaultdict(Fraction)
    for result, chance in results.items():
        chances[result.paid] += chance
    if max(chances) > MOST_CHIPS:
        raise InputError(
            f"a bet on {wager} can pay more than 1e300 times its stake; lower its odds"
        )
    mean = _total(net * chance for net, chance in chances.items())
    returns = {net: (1 + net) * chance for net, chance in chances.items() if net > -1}
    return WagerOdds(
        house_edge=-mean,
        edge_before_rounding=-_total(result.odds * chance for result, chance in results.items()),
        p_win=_total(chance for net, chance in chances.items() if net > 0),
        p_push=chances.get(Fraction(0), Fraction(0)),
        variance=_total(net**2 * chance for net, chance in chances.items()) - mean**2,
        prizes=tuple(
            Prize(net, chances[net], returns[net], returns[net] / (1 + mean))
            for net in sorted(returns, reverse=True)
        ),
    )


def _total(terms: Iterable[Fraction]) -> Fraction:
    return sum(terms, Fraction(0))
