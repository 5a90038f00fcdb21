"""`count`: what a game of blackjack is worth to a card counter, and how to bet it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Unpack, cast

import numpy as np

from agents.strategies import CardCounter
from agents.strategies.card_counter import USUAL_RAMP
from agents.strategies.wrapper import Wrapper
from agents.strategy import Bet, Decision, View
from games.blackjack.basic_strategy import house_edge
from games.blackjack.side_bets import SIDE_BETS
from games.cards.counts import CountLike
from games.errors import InputError
from games.money import Amount, Number, positive, show, whole
from houseedge.display.blocks import Message
from houseedge.families.blackjack.caveats import BlackjackCaveat, counter_caveats
from houseedge.families.blackjack.charted_play import charted, load_chart
from houseedge.families.blackjack.count_runs import CountRun, RampSearch
from houseedge.families.blackjack.count_sums import COUNTS, PLAYED, ROUNDS, play_counts
from houseedge.families.blackjack.index_files import Indices, with_files_read
from houseedge.families.blackjack.ramps import (
    Outlook,
    Ramp,
    RampFigures,
    best_ramp,
    ramp_for_risk,
    rows_by_count,
)
from houseedge.families.blackjack.shoes import (
    betting_correlation,
    load_blackjack,
    read_system,
    refuse_uncountable,
)
from houseedge.files.paths import FilePath
from houseedge.inputs.games import GameLike
from houseedge.inputs.options import (
    UnloggedOptions,
    WorkOptions,
    given,
    read_share,
    read_work,
)
from houseedge.stats.caveats import in_words
from houseedge.stats.columns import Array

USUAL_ROUNDS = 100_000_000
MAX_ROUNDS = 10**13
_MOST = 10**15
_FEWEST_TOP_BETS = 10
_FEWEST_PLAYED, _FEWEST_TO_SEARCH = 10_000, 10_000_000


def count(
    ramp: str | Iterable[Number] | None = None,
    *,
    count: CountLike | None = None,
    estimate: str | None = None,
    indices: Indices | None = None,
    play: FilePath | None = None,
    on: str | None = None,
    spots: str | int | Iterable[int] = 1,
    ramp_from: int | None = None,
    sit_out_below: int | None = None,
    enter_at: int | None = None,
    spread: int | None = None,
    kelly: Number | None = None,
    stake: Number | None = None,
    bankroll: Number | None = None,
    risk: Number | str | None = None,
    pace: Number = 100,
    hours: Number | None = None,
    rounds: int = USUAL_ROUNDS,
    rule: Mapping[str, Any] | None = None,
    game: GameLike = "blackjack",
    system: CountLike | None = None,
    **options: Unpack[UnloggedOptions],
) -> CountRun:
    """Simulate a blackjack card counter who can cover every bet.

    Args:
        ramp: The bets in units, at a true count of `ramp_from` or less, one more, and so on. The
            last is for all higher counts. By default it is 1, 2, 4, 8, 12.
        count: The counting system: a name or ten tags. By default it is `"hi-lo"`.
        system: Another name for `count`.
        estimate: How the unseen decks are judged: `"exact"`, `"half"`, `"whole"` or `"none"`.
        indices: Index plays, such as `"illustrious-18"`, or a file of them. Without them, basic
            strategy and no insurance.
        play: The CSV file of a chart, to play in place of basic strategy.
        on: A side bet, whose edge at each count is added to `by_count`. No other figure has it.
        spots: How many spots get the ramp's bet, listed by count as the ramp is.
        ramp_from: The true count of the ramp's first bet. By default it is 0.
        sit_out_below: No bet is made below this true count.
        enter_at: After sitting out, or a shuffle, no bet is made until the count reaches this.
        spread: With a `bankroll` and no ramp, find the best ramp with bets from 1 to this many
            units. The figures then come from as many fresh rounds.
        kelly: The fraction of the Kelly bet that the best ramp aims at. By default it is 1.
        stake: The credits in one unit. By default it is 1 or, with a `spread`, the best.
        bankroll: The credits for which to work out the risks of ruin.
        risk: The risk of ruin for which to work out a bankroll: by default 0.05. With a `spread`,
            the ramp is the one that wins most within this risk, in place of a Kelly bettor's.
        pace: Rounds an hour.
        hours: The length of a trip, for a `bankroll`. By default it is 20.
        rounds: How many rounds to deal. Every shoe is played out, so a few more are.
        rule: The house rules, by name, as `Blackjack` takes them.
        game: Blackjack, by name or as a `Blackjack`.

    >>> round(count([1, 2, 4, 8, 12], rounds=1_000_000, seed=1).mean_bet, 1)
    2.1
    """
    work = read_work(cast(WorkOptions, given(options, UnloggedOptions)))
    table, tags = load_blackjack(game, rule), read_system(count, system, estimate)
    rounds = whole(rounds, "rounds", 1, MAX_ROUNDS)
    money = None if bankroll is None else _amount(bankroll, "the bankroll")
    size = None if stake is None else _amount(stake, "the stake")
    _refuse_contradictions(ramp is not None or ramp_from is not None, spread, kelly, risk, money)
    if hours is not None and money is None:
        raise InputError("hours are for the risk of ruin on a trip; give a bankroll with them")
    pace, hours = _amount(pace, "the pace"), _amount(20 if hours is None else hours, "hours")
    level = read_share(0.05 if risk is None else risk, "the risk", "0.05 or 5%")
    if ramp is None:
        ramp = USUAL_RAMP if spread is None else [1]
    plays, chart = with_files_read(indices, tags), None if play is None else load_chart(play)
    counter = CardCounter(ramp, plays, sit_out_below, ramp_from or 0, size or 1, spots, enter_at)
    refuse_uncountable(table)
    if (side_bet := None if on is None else table.wager(on)) not in (None, *SIDE_BETS):
        raise InputError(f"count always plays {on}; on is for a side bet: {', '.join(SIDE_BETS)}")
    search = None
    if spread is not None and money is not None:
        most = whole(spread, "the spread", 1, 10**6)
        share = float(_amount(1 if kelly is None else kelly, "the Kelly fraction"))
        trial = play_counts(table, tags, charted(counter, chart), rounds, work, run=1)
        if risk is None:
            best = best_ramp(trial, money, share, most, size)
        else:
            best = ramp_for_risk(trial, money, level, most, size)
        counter = _with_ramp(counter, best)
        search = RampSearch(
            most, best.kelly, int(trial[:, ROUNDS].sum()), best.worth, risk is not None
        )
    player = counter if side_bet is None else _WithSideBet(counter, side_bet)
    batches = play_counts(table, tags, charted(player, chart), rounds, work)
    bets = np.array([float(counter.units(each)) for each in COUNTS.tolist()])
    in_units = None if money is None else float(money / counter.stake)
    top = (bets * [counter.spots_at(each) for each in COUNTS.tolist()]).max()
    too_few_bets = in_units is not None and in_units < _FEWEST_TOP_BETS * top
    if too_few_bets and search and search.for_risk:
        raise InputError(
            "a ramp for that risk would leave a bankroll of under ten top bets, too few to work "
            "out its risk of ruin; lower the risk or the spread, or raise the bankroll"
        )
    outlook = Outlook(float(pace), float(pace * hours), None if too_few_bets else in_units, level)
    figures = RampFigures(batches, bets, outlook)
    _in_credits(figures, "bankroll_for_risk", float(counter.stake))
    caveats = [*counter_caveats(table, tags, counter), *_about_figures(figures, batches, search)]
    caveats += [BlackjackCaveat.BANKROLL_OF_FEW_BETS()] * bool(too_few_bets)
    values: dict[str, Any] = figures.values
    return CountRun(
        **values,
        settings=table.settings,
        system=tags.name,
        tags=tags.tags,
        estimate=tags.estimate,
        ramp=counter.ramp,
        ramp_from=counter.ramp_from,
        indices=counter.indices,
        chart=None if chart is None else str(chart),
        spots=counter.spots,
        sit_out_below=counter.sit_out_below,
        enter_at=counter.enter_at,
        unit=counter.stake,
        pace=pace,
        hours=hours,
        bankroll=money,
        risk=level,
        seed=work.seed,
        rounds=int(batches[:, ROUNDS].sum()),
        house_edge=house_edge(table.rules),
        betting_correlation=betting_correlation(tags, table.rules),
        by_count=rows_by_count(batches, bets, side_bet is not None),
        side_bet=side_bet,
        search=search,
        intervals=figures.intervals,
        warnings=in_words(caveats),
    )


class _WithSideBet(Wrapper):
    """`Combined` would read each round's amounts, which keeps a kernel from its short loop."""

    def __init__(self, counter: CardCounter, wager: str) -> None:
        super().__init__(counter)
        self.wager = wager

    def bet(self, view: View) -> Decision:
        spots: Any = self.parts[0].bet(view) or []
        return [*([spots] if isinstance(spots, Bet) else spots), Bet(self.wager, 1)]


def _with_ramp(counter: CardCounter, ramp: Ramp) -> CardCounter:
    """The ramp may start at another count, and the spots are listed from the same one."""
    start = min(ramp.start, 0) if len(counter.spots) > 1 else ramp.start
    bets = ramp.bets[:1] * (ramp.start - start) + ramp.bets
    spots = counter.spots[:1] * -start * (len(counter.spots) > 1) + counter.spots
    return CardCounter(
        bets, counter.indices, counter.sit_out_below, start, ramp.unit, spots, counter.enter_at
    )


def _amount(value: object, what: str) -> Amount:
    amount = positive(value, what)
    if not amount * _MOST >= 1 or amount > _MOST:
        raise InputError(f"{what} must be between 1e-15 and 1e15, not {show(amount)}")
    return amount


def _refuse_contradictions(
    ramp: bool, spread: object, kelly: object, risk: object, bankroll: object
) -> None:
    if spread is not None and ramp:
        raise InputError("a spread asks for the best ramp, so it takes no ramp; give one of them")
    if spread is not None and bankroll is None:
        raise InputError("the best ramp depends on the bankroll; give that with the spread")
    if kelly is not None and risk is not None:
        raise InputError("a Kelly fraction and a risk each size the best ramp; give one of them")
    if spread is None and kelly is not None:
        raise InputError("a Kelly fraction is for finding the best ramp; give a spread with it")


def _in_credits(figures: RampFigures, name: str, unit: float) -> None:
    if (value := figures.values[name]) is not None:
        figures.values[name] = value * unit
    if name in figures.intervals:
        low, high = figures.intervals[name]
        figures.intervals[name] = low * unit, high and high * unit


def _about_figures(
    figures: RampFigures, batches: Array, search: RampSearch | None
) -> Iterator[Message[BlackjackCaveat]]:
    if (played := int(batches[:, PLAYED].sum())) < _FEWEST_PLAYED:
        yield BlackjackCaveat.FEW_ROUNDS_PLAYED(played=played)
    low, high = figures.intervals["mean"]
    if low <= 0 <= (high or 0):
        yield BlackjackCaveat.ADVANTAGE_IN_DOUBT()
    if search and search.rounds < _FEWEST_TO_SEARCH:
        yield BlackjackCaveat.RAMP_FROM_FEW_ROUNDS(needed=_FEWEST_TO_SEARCH)
    if search and not search.for_risk and search.certainty_equivalent <= 0 < low:
        yield BlackjackCaveat.BANKROLL_TOO_SMALL()
