"""The `loop` engine's session at a card table. No bet stands there from one round to the next."""

import random
from collections.abc import Callable

from agents.dealing import HandView, Spot, ask_to_decide, play_round
from agents.notes import NO_NOTES
from agents.rules import Rules, ending_after, endless
from agents.ruling import Ruling, rule_on
from agents.shoe import Shoe
from agents.strategy import Result, Strategy, View
from agents.strategy_calls import ask, blame, tell
from agents.streams import chances_of
from agents.view import TableContext
from agents.visit import Ending, Visit
from games.cards.game import CardGame, Decide, most_added, shuffles_every_round
from games.names import wager_name
from games.settlement import Bets, settle


def card_session(
    game: CardGame,
    rules: Rules,
    number: int,
    key: int,
    rng: Callable[[], random.Random],
    fresh: Callable[[], Strategy],
    bits: Callable[[int, int], int] | None = None,
) -> tuple[Visit, Strategy]:
    """`key` is the session's for outcomes, and `fresh` gives a new copy of the strategy.

    With `bits`, no cards are dealt: each round's bits pick among the game's `outcomes`.
    """
    shoe, strategy, chip = Shoe(game, key), fresh(), rules.chip
    context = TableContext(rules.table_min, rules.table_max, number, shoe=shoe.count(rules.count))
    balance, bets = rules.bankroll, dict[str, int]()
    net = staked = played = peak = drawdown = shoes = 0

    def take_bets(may_restart: bool) -> Ruling:
        order = ask(strategy, View(game, None, {}, balance, played, chip, rng, context))
        return rule_on(order, game, None, {}, rules.spendable(balance), rules, may_restart)

    def decide(spot: Spot, step: Decide) -> str:
        nonlocal balance, bets
        assert spot.wager is not None
        view = HandView(game, None, bets, balance, played, chip, rng, context)
        view.spot = wager_name(game, spot.wager)
        action, chips = ask_to_decide(strategy, view, step, spot.stake, rules.spendable(balance))
        if chips:
            balance, bets = balance - chips, {**bets, spot.wager: bets[spot.wager] + chips}
        return action

    ending = rules.ending(0, False, 0)
    while not ending:
        played += 1
        shoe.shuffle_if_due()
        try:
            ruling = take_bets(may_restart=True)
            if ruling.restart:
                strategy = fresh()
                ruling = take_bets(may_restart=False)
            if ending := ruling.ending:
                played -= 1
                break
            balance, bets, staked = balance - ruling.staked, ruling.bets, staked + ruling.staked
            if bits is None:
                _, [(won, settled, outcome)] = play_round(game, shoe, [bets], decide)
            else:
                spare = _spare(game, bets, rules.spendable(balance))
                outcome = chances_of(game)[game._state_for(spare, bets)].pick(bits(key, played))
                won, settled, _ = settle(game, None, bets, outcome)
                outcome = game._as_shown(outcome)
            net += won
            balance = rules.bankroll + net
            last = shoe.due if bits is None else shuffles_every_round(game)
            tell(strategy, Result(won, settled, outcome, chip, balance, NO_NOTES, game, None, last))
        except Exception as error:
            raise blame(strategy, error, number, played) from error
        peak = max(peak, net)
        drawdown = max(drawdown, peak - net)
        ending, shoes = ending_after(rules.limits, None, net, False, played), shoes + last
        if shoes == rules.shoes:
            ending = ending or Ending.ROUNDS
        if played >= rules.endless_after:
            raise endless(number)
    return Visit(net, staked, played, drawdown, rules.final(ending, net)), strategy


def _spare(game: CardGame, bets: Bets, spendable: int | None) -> int | None:
    stake = sum(bets.get(wager, 0) for wager in game.spot_wagers)
    return min(spendable // stake, most_added(game)) if stake and spendable is not None else None
