"""A replay in the terminal."""

from fractions import Fraction

import attrs

from agents.rules import Rules
from agents.strategy import BetResult
from games.money import Amount, positive, show
from houseedge.journal.story import Round, Story, Turn
from houseedge.replaying import Replay
from houseedge.report.console import printable, say, warn, write
from houseedge.report.terminal import print_side_by_side, print_summary, print_warnings
from houseedge.report.words import amount, counted, rules_in_words
from houseedge.summary import Summary


def _signed(credits: Amount) -> str:
    return f"{'+' * (credits > 0)}{show(credits)}"


def print_replay(found: Replay, other: Summary | None = None) -> None:
    """The verdict and the figures, with another strategy's beside them if one has played."""
    verdict = "passed" if found.ok else "passed so far" if found.incomplete else "FAILED"
    events = counted(found.events, "event") + ("" if found.ok else f" before line {found.line}")
    sessions = counted(sum(1 for _ in found.session_numbers), "whole session")
    say(f"Audit {verdict}: {events}, {sessions}.")
    if found.header is None:
        return
    header, summaries = found.header, list(found.players.values())
    games = ", ".join(dict.fromkeys(table.game["name"] for table in header.tables))
    rolls = "recorded rolls" if header.seed is None else f"seed {header.seed}"
    say(f"{games}, {rolls}. The house's net: {amount(found.house_net, signed=True)}.")
    for player, balance in found.unfinished.items():
        say(f"Still seated: {player}, with {show(balance)} in hand.")
    if other:
        logged = [attrs.evolve(s, strategy=f"{s.strategy} (logged)") for s in summaries]
        summaries = [other, *logged]
    else:
        chip = Fraction(positive(header.chip, "the chip"))
        alike: dict[Rules, list[str]] = {}
        for kind, terms in header.players.items():
            alike.setdefault(terms.rules(chip), []).append(kind)
        for rules, kinds in alike.items():
            say(f"{', '.join(kinds)}: {rules_in_words(rules, header.bank)}")
    if summaries:
        say()
        if len(summaries) == 1:
            print_summary(summaries[0])
        else:
            print_side_by_side(summaries)
        if other:
            say(f"{other.strategy}: {other.engine_reason}.")
        print_warnings(summaries)


def print_problems(found: Replay) -> None:
    for warning in found.warnings:
        warn(warning)
    if found.problem:
        warn(found.problem, "audit")


def print_story(story: Story) -> None:
    say(f"Session {story.number}. Amounts are credits; a balance leaves out standing bets.")
    several_tables = len({round.table for round in story.rounds}) > 1
    for round in story.rounds:
        say(_heading(round, several_tables))
        for turn in round.turns:
            for note in turn.notes:
                write(printable(f"  {turn.player}: {note}"))
            if round.outcome is not None or turn.placed:
                write(printable(f"  {turn.player}: {_play(turn)}"))
    for player, visit in story.players.items():
        say(
            f"{player} went from {show(visit.balances[0])} to {show(visit.final_balance)} "
            f"({_signed(visit.net)}) in {counted(visit.rounds, 'round')}. Ending: {visit.ending}."
        )


def _heading(round: Round, with_table: bool) -> str:
    minutes, seconds = divmod(round.time // 1000, 60)
    where = f" at {round.table}, {minutes // 60}:{minutes % 60:02}:{seconds:02}" * with_table
    state = "" if round.state is None else f" (on {round.state})"
    return f"Round {round.number}{where}{state}: {round.outcome or 'not rolled'}"


def _play(turn: Turn) -> str:
    results = {result.wager: result for result in turn.results}
    bets = [
        f"{show(stake)} on {wager} {_fate(results.get(wager))}"
        for wager, stake in (turn.bets or turn.placed).items()
    ]
    return f"{', '.join(bets) or 'no bet'}; balance {show(turn.balance)}"


def _fate(result: BetResult | None) -> str:
    if result is None:
        return "stands"
    if result.stays is not None and not result.net:
        return f"moves to {result.stays}"
    if result.net < 0:
        return "loses" if result.net == -result.stake else f"loses {show(-result.net)}"
    return f"wins {show(result.net)}{' and stays' * bool(result.stays)}" if result.net else "pushes"
