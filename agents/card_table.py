"""The Croupier's work at a card table: the shoe, the spots, and each player's turn."""

from collections.abc import Sequence

from agents import events
from agents.bank import Bank
from agents.dealing import Fate, Spot, play_round
from agents.events import Recorder, Stamp
from agents.player import Seat
from agents.shoe import Shoe
from games.card_game import CardGame, Decide, Draw
from games.cards import Card
from games.game import Outcome


def shuffle_if_due(shoe: Shoe, at: Stamp, record: Recorder | None) -> None:
    if shoe.shuffle_if_due() and record:
        record(events.Shuffle(*at, shoe.number, False))


def has_spot(game: CardGame, seats: Sequence[Seat], seat: Seat, wagers: Sequence[str]) -> bool:
    """Whether a player may have the spots among these wagers. Each of the others keeps one."""

    def spots(bets: Sequence[str]) -> int:
        return max(1, len({*bets} & {*game.spot_wagers}))

    others = sum(spots([*each.account.bets]) for each in seats if each is not seat)
    return not game.spot_wagers or game.other_players + others + spots(wagers) <= game.max_spots


def deal(
    game: CardGame,
    shoe: Shoe,
    seats: Sequence[Seat],
    bank: Bank,
    at: Stamp,
    record: Recorder | None,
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
            bank.add_to_bet(at, seat.account, spot.wager, chips)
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
    bets = [seat.account.bets for seat in seats]
    return play_round(game, shoe, bets, decide, witness if record else None)
