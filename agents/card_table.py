"""The Croupier's work at a card table: the shoe, the spots, and each player's turn."""

from collections.abc import Callable, Sequence

from agents import events
from agents.cashier import Cashier, Payout, Refused
from agents.choices import chosen_payout
from agents.dealing import Fate, Spot, play_round
from agents.events import Recorder, Stamp
from agents.player import Player, Seat
from agents.shoe import Shoe
from agents.strategy import BetResult
from agents.table import RoundOver
from games.card_game import NO_SPOT, CardGame, Decide, Draw
from games.cards import Card
from games.game import Outcome
from games.money import Number
from games.settlement import Settled


def shuffle_if_due(shoe: Shoe, at: Stamp, record: Recorder | None) -> None:
    if shoe.shuffle_if_due() and record:
        record(events.Shuffle(*at, shoe.number, False))


def within_free_spots(
    game: CardGame, seats: Sequence[Seat], seat: Seat, moves: list[tuple[str, int]]
) -> tuple[list[tuple[str, int]], Refused]:
    """The bets that have a spot, and those that have none. Each of the other players keeps one."""
    spots, own = {*game.spot_wagers}, set[str]()
    held = (max(1, len(spots & {*each.account.bets})) for each in seats if each is not seat)
    free = game.max_spots - game.other_players - sum(held)
    for wager, _ in moves:
        if wager in spots and len(own) < free:
            own.add(wager)
    refused = [(wager, chips, NO_SPOT) for wager, chips in moves if wager in spots - own]
    return [move for move in moves if move[0] not in spots - own], refused


def deal(
    shoe: Shoe, seats: Sequence[Seat], cashier: Cashier, at: Stamp, record: Recorder | None
) -> tuple[Outcome, list[Fate]]:
    """Play a round. It takes no simulated time, so nothing can come between its steps."""

    def decide(spot: Spot, step: Decide) -> str:
        assert spot.player is not None
        assert spot.wager is not None
        seat = seats[spot.player]
        action, chips = seat.player.take_turn(step, spot.wager, spot.stake)
        if record:
            name = seat.account.name
            record(events.Action(*at, name, spot.wager, step.spot, step.hand, action, chips))
        if chips:
            cashier.add_to_bet(at, seat.account, spot.wager, chips)
        return action

    def witness(spot: Spot, step: Draw | Decide, answer: Card | str) -> None:
        assert record
        owner = None if spot.player is None else seats[spot.player].account.name, spot.wager
        if isinstance(step, Decide):
            record(events.Action(*at, *owner, step.spot, step.hand, str(answer), 0))
        else:
            to, number = (step.to, None) if isinstance(step.to, str) else ("spot", step.to)
            record(
                events.CardDealt(*at, *owner, number, step.hand, to, str(answer), step.face_down)
            )

    if record:
        shoe.on_refill = lambda: record(events.Shuffle(*at, shoe.number, True))
    for seat in seats:
        seat.last_bets = seat.account.bets
    return play_round(
        shoe.game, shoe, [seat.last_bets for seat in seats], decide, witness if record else None
    )


def settle_cards(
    seats: Sequence[Seat],
    fates: Sequence[Fate],
    payout: Callable[[Player, BetResult], Number] | None,
) -> tuple[list[Payout], list[tuple[Seat, RoundOver]]]:
    """For the Bank, each bet with all that is on it; for the player, with its first stake."""
    payouts: list[Payout] = []
    news = []
    for seat, (_, settled, outcome) in zip(seats, fates, strict=True):
        account = seat.account
        whole: list[Settled] = [(w, account.bets[w], net, None) for w, _, net, _ in settled]
        if payout:
            whole = [chosen_payout(payout, seat.player, bet) for bet in whole]
            settled = [(w, seat.last_bets[w], net, None) for w, _, net, _ in whole]
        if whole:
            payouts.append((account, whole, {}))
        news.append((seat, RoundOver(sum(bet[2] for bet in whole), settled, outcome)))
    return payouts, news
