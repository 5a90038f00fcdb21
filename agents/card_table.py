"""A round of cards at a Croupier's table: who has a spot, each player's turn, and the log of it."""

from collections.abc import Callable, Sequence

from agents import events
from agents.dealing import PlayerRound, Spot, play_round
from agents.messages import RefusedBet
from agents.shoe import Shoe
from agents.table import Seat, TableState
from games.cards.deck import Card
from games.cards.game import NO_SPOT, CardGame, Decide, Draw
from games.game import Outcome


def within_free_spots(
    game: CardGame, seats: Sequence[Seat], seat: Seat, moves: list[tuple[str, int]]
) -> tuple[list[tuple[str, int]], list[RefusedBet]]:
    """The bets that have a spot, and those that have none. Each of the other players keeps one."""
    if len(moves) <= 1:
        return moves, []
    spots, own = {*game.spot_wagers}, set[str]()
    held = (max(1, len(spots & {*each.account.bets})) for each in seats if each is not seat)
    free = game.max_spots - game.other_players - sum(held)
    for wager, _ in moves:
        if wager in spots and len(own) < free:
            own.add(wager)
    refused = [RefusedBet(wager, chips, NO_SPOT) for wager, chips in moves if wager in spots - own]
    return [(wager, chips) for wager, chips in moves if wager not in spots - own], refused


def deal_round(
    table: TableState, shoe: Shoe, add_to_bet: Callable[[Seat, str, int], object]
) -> tuple[Outcome, list[PlayerRound]]:
    """The table's outcome, and each seat's. `add_to_bet` takes the chips for a double, say."""

    def decide(spot: Spot, step: Decide) -> str:
        assert spot.player is not None
        assert spot.wager is not None
        seat = table.seats[spot.player]
        action, chips = seat.player._play_hand(step, spot.wager, spot.stake)
        name = seat.account.name
        table.record(events.Action, name, spot.wager, step.spot, step.hand, action, chips)
        if chips:
            add_to_bet(seat, spot.wager, chips)
        return action

    def record(spot: Spot, step: Draw | Decide, answer: Card | str) -> None:
        owner = None if spot.player is None else table.seats[spot.player].account.name, spot.wager
        if isinstance(step, Decide):
            table.record(events.Action, *owner, step.spot, step.hand, str(answer), 0)
        else:
            to, number = (step.to, None) if isinstance(step.to, str) else ("spot", step.to)
            card = str(answer), step.face_down
            table.record(events.CardDealt, *owner, number, step.hand, to, *card)

    shoe.on_refill = lambda: table.record(events.Shuffle, shoe.number, True)
    bets = [seat.account.bets for seat in table.seats]
    return play_round(shoe.game, shoe, bets, decide, record if table.recorder else None)
