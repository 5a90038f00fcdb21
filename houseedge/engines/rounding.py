"""Notices when the chip or the table's minimum, and not the strategy, decides the result."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

import attrs

from agents import events
from agents.dealing import trial_chances
from agents.ruling import RAISED, ROUNDED
from agents.streams import Chances, chances_of, seeded_rolls
from games.card_game import CardGame, TooManyDeals
from games.errors import HouseEdgeError
from games.game import Game, State
from games.money import show
from games.settlement import settle, winnings
from games.slots.machine import SPIN, SlotMachine
from houseedge.casino.one_table import play_table
from houseedge.display.blocks import Message
from houseedge.inputs.setups import Setup
from houseedge.stats.caveats import Caveat

_ROUNDS, _SESSIONS, _MAX_PAYOFFS, _SPINS = 15, 2, 5000, 500
_NOTABLE_CHANGE, _NOTABLE_SHARE, _NOTABLE_COST = Fraction(1, 20), Fraction(1, 3), Fraction(1, 200)


def rounding_caveats(setup: Setup) -> Iterator[Message[Caveat]]:
    """From a short trial on rolls of its own, so every engine and seed gets the same warnings."""
    rules, heard = setup.rules, list[events.Event]()
    short = attrs.evolve(
        setup, rules=attrs.evolve(rules, rounds=min(rules.rounds or _ROUNDS, _ROUNDS))
    )
    for session in range(_SESSIONS):
        with suppress(HouseEdgeError):  # the run itself reports what it meets
            play_table([short], 0, session, heard.append)
    bets = [event for event in heard if isinstance(event, events.BetPlaced)]
    changed = [
        event
        for event in heard
        if isinstance(event, events.Adjustment)
        and event.reason in (RAISED, ROUNDED)
        and abs(event.stake * rules.chip - Fraction(event.asked))
        > _NOTABLE_CHANGE * Fraction(event.asked)
    ]
    if len(changed) > _NOTABLE_SHARE * len(bets) > 0:
        first = changed[0]
        change = {"asked": first.asked, "stake": show(first.stake * rules.chip)}
        if first.reason == RAISED and rules.table_min > 1:
            also = " and the chip" if Fraction(first.asked) < rules.chip else ""
            yield Caveat.STAKES_UNDER_MINIMUM(**change, also=also)
        else:
            yield Caveat.STAKES_CHANGED(**change)
    if (cost := _rounded_away(setup.game, heard)) >= _NOTABLE_COST:
        yield Caveat.PAYOUTS_ROUNDED(chip=show(rules.chip), cost=float(cost))


def _rounded_away(game: Game, heard: list[events.Event]) -> Fraction:
    """What rounding takes from these bets' payouts, as a share of the stakes that are decided."""
    if isinstance(game, SlotMachine):
        return _rounded_at_a_machine(game, heard)
    if not isinstance(game, CardGame):
        return _share_lost(game, heard, chances_of(game))
    # The exact chances of cards are slow to find, so trial rounds say whether they are needed.
    if (share := _share_lost(game, heard, {None: trial_chances(game)})) > _NOTABLE_COST / 2:
        with suppress(TooManyDeals):
            return _share_lost(game, heard, chances_of(game))
    return share


def _share_lost(
    game: Game, heard: list[events.Event], chances: Mapping[State, Chances]
) -> Fraction:
    decided, lost, payoffs = 0, Fraction(0), 0
    for (state, wager, stake), count in _bets_at_each_roll(game, heard).most_common():
        for outcome, weight in zip(chances[state].outcomes, chances[state].weights, strict=True):
            payoff = game.payoff(state, wager, outcome)
            if payoff.odds or payoff.stays is None:
                decided += count * weight * stake
            if payoff.odds.denominator > 1:
                lost += count * weight * (stake * payoff.odds - winnings(stake, payoff.odds))
        if (payoffs := payoffs + len(chances[state].outcomes)) > _MAX_PAYOFFS:
            break
    return lost / (decided or 1)


def _rounded_at_a_machine(machine: SlotMachine, heard: list[events.Event]) -> Fraction:
    """From trial spins, as its wins may be too many to list."""
    stakes = Counter(event.stake for event in heard if isinstance(event, events.BetPlaced))
    if all((stake * machine.mechanism.step).denominator == 1 for stake in stakes):
        return Fraction(0)
    roll = seeded_rolls(machine, 0, 0)
    odds = Counter(machine.payoff(None, SPIN, roll(None, n + 1)).odds for n in range(_SPINS))
    lost = sum(
        bets * spins * (stake * each - winnings(stake, each))
        for stake, bets in stakes.items()
        for each, spins in odds.items()
    )
    return Fraction(lost, _SPINS * sum(stake * bets for stake, bets in stakes.items()))


def _bets_at_each_roll(game: Game, heard: list[events.Event]) -> Counter[tuple[State, str, int]]:
    if isinstance(game, CardGame):
        placed = (event for event in heard if isinstance(event, events.BetPlaced))
        return Counter((None, bet.wager, bet.stake) for bet in placed)
    state, bets, found = game.start, Counter[str](), Counter[tuple[State, str, int]]()
    for event in heard:
        if isinstance(event, events.Arrival):
            state, bets = game.start, Counter()
        elif isinstance(event, events.BetPlaced):
            bets[event.wager] += event.stake
        elif isinstance(event, events.TakenDown):
            bets[event.wager] -= event.stake
        elif isinstance(event, events.Roll):
            found.update((state, wager, stake) for wager, stake in bets.items() if stake)
            outcome = chances_of(game)[state].by_name[event.outcome]
            bets = Counter(settle(game, state, +bets, outcome)[2])
            state = game.next_state(state, outcome)
    return found
