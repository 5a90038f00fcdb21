"""A session, round by round, in the terminal."""

from collections.abc import Iterator, Mapping

from agents.strategy import BetResult
from games.money import show
from houseedge.casino.excerpts import Painter
from houseedge.casino.story import Round, Story, Turn
from houseedge.display.blocks import printable
from houseedge.display.numbers import counted, signed
from houseedge.display.terminal import say, write
from houseedge.family import Picture


def print_story(story: Story, painters: Mapping[str, Painter] = {}) -> None:
    """With its table's painter, a round shows the windows of each player's outcome."""
    say(f"Session {story.number}. Amounts are credits; a balance leaves out standing bets.")
    several_tables = len({round.table for round in story.rounds}) > 1
    for round in story.rounds:
        say(_heading(round, several_tables))
        for note in round.notes:
            write(printable(f"  {note}"))
        for hand in round.hands:
            write(printable(f"  {hand}"))
        for turn in round.turns:
            for note in turn.notes:
                write(printable(f"  {turn.player}: {note}"))
            if turn.played or turn.placed:
                own = f"{turn.outcome}; " if turn.outcome not in (None, round._came_up()) else ""
                write(printable(f"  {turn.player}: {own}{_play(turn)}"))
            if turn.played and (paint := painters.get(round.table)):
                for line in _windows(paint(round._came_up(turn.player))):
                    write(printable(f"    {line}"))
        for fault in round.faults:
            write(printable(f"  FAILS THE AUDIT: {fault}"))
    for player, visit in story.players.items():
        say(
            f"{player} went from {show(visit.balances[0])} to {show(visit.final_balance)} "
            f"({signed(visit.net)}) in {counted(visit.rounds, 'round')}. Ending: {visit.ending}."
        )


def _heading(round: Round, with_table: bool) -> str:
    if not round.number:
        return "Before the first round"
    minutes, seconds = divmod(round.time // 1000, 60)
    where = f" at {round.table}, {minutes // 60}:{minutes % 60:02}:{seconds:02}" * with_table
    state = "" if round.state is None else f" (on {round.state})"
    return f"Round {round.number}{where}{state}: {round._came_up()}"


def _windows(picture: Picture) -> Iterator[str]:
    for caption, rows in picture.windows.items():
        width = max(len(symbol) for row in rows for symbol in row)
        yield caption
        yield from ("  " + " ".join(s.ljust(width) for s in row).rstrip() for row in rows)
    if len(picture.windows) > 1:  # the words say if some are left out
        yield f"In all: {picture.words}"


def _play(turn: Turn) -> str:
    results = {result.wager: result for result in turn.results}
    bets = [
        f"{show(stake)} on {wager} {fate(results.get(wager))}"
        for wager, stake in (turn.bets or turn.placed).items()
    ]
    return f"{', '.join(bets) or 'no bet'}; balance {show(turn.balance)}"


def fate(result: BetResult | None) -> str:
    if result is None:
        return "stands"
    if result.stays is not None and not result.net:
        return f"moves to {result.stays}"
    if result.net < 0:
        return "loses" if result.net == -result.stake else f"loses {show(-result.net)}"
    return f"wins {show(result.net)}{' and stays' * bool(result.stays)}" if result.net else "pushes"
