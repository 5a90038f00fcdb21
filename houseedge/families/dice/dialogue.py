"""The dice experiment: many rolls, and an average that closes in on the expected value."""

import math
import unicodedata
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import attrs

from agents.rules import Rules
from agents.strategy import Bet, Decision, Result, View
from games.dice.threshold import MAX_SIDES, MIN_SIDES, DiceGame
from games.errors import InputError
from games.game import Game
from games.money import Amount, Number, show, whole
from games.spellings import spelling
from houseedge.analysis.odds.sheet import odds
from houseedge.display.blocks import printable
from houseedge.display.charts import (
    BLUE,
    GREY,
    ORANGE,
    Axes,
    axes_or_new,
    label_axes,
    new_figure,
    save_figure,
)
from houseedge.display.results import Record, as_json
from houseedge.display.terminal import warn, write
from houseedge.files.paths import check_outputs
from houseedge.inputs.games import load_game
from houseedge.inputs.options import UNLIMITED, LogTarget, TableOptions, Work, read_seed
from houseedge.inputs.rules import read_rules
from houseedge.play.console import Console, InputEnded, whole_number
from houseedge.play.person import Person

MAX_ROLLS = 10**9
_NAME_LENGTH = 5
_SPACING = 1.002
"""Each total kept for the chart comes this many times later than the last."""


@attrs.frozen(kw_only=True, repr=False)
class Experiment(Record):
    """What the rolls of `dice_experiment` came to. Amounts are credits.

    Attributes:
        settings: The dice game's settings, by name.
        seed: The seed, which gives the same figures again.
        rolls: How many rolls were made.
        total: The net win of all the rolls.
        expected_value: The exact mean net of one roll.
        sd: The standard deviation of one roll's net.
        totals: The total so far after some numbers of rolls, for the chart.
    """

    settings: Mapping[str, Any]
    seed: int
    rolls: int
    total: Amount
    expected_value: Fraction
    sd: float
    totals: Mapping[int, Amount]

    def to_dict(self) -> dict[str, Any]:
        """The experiment as JSON values, with the expected value a roll exact, as text."""
        totals = as_json(list(self.totals.items()))
        return dict(super().to_dict(), expected_value=str(self.expected_value), totals=totals)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the running average against the exact value, on your axes or on new ones."""
        if not self.rolls:
            raise InputError("there were no rolls to draw; answer both questions, or pass `name`")
        ax, exact, rolls = axes_or_new(ax), float(self.expected_value), list(self.totals)
        errors = [2 * self.sd / math.sqrt(n) for n in rolls]
        low, high = ([exact + sign * error for error in errors] for sign in (-1, 1))
        ax.fill_between(rolls, low, high, color=GREY, alpha=0.15, lw=0, label="Two standard errors")
        averages = [float(total / n) for n, total in self.totals.items()]
        ax.plot(rolls, averages, color=BLUE, linewidth=1.1, label="Average so far")
        ax.axhline(exact, color=ORANGE, linestyle="--", label=f"Exact: {self.expected_value}")
        if self.sd and self.rolls >= 1000:
            # The first few rolls swing so widely that they would flatten all the rest.
            ax.set(xlim=(10, self.rolls), ylim=(exact - 0.8 * self.sd, exact + 0.8 * self.sd))
        title = f"Dice of {self.settings['first_sides']} and {self.settings['sides']} sides"
        label_axes(ax, xscale="log", xlabel="Rolls", ylabel="Credits won a roll", title=title)
        ax.legend(frameon=False, loc="upper right")
        return ax

    def __repr__(self) -> str:
        return (
            f"<Experiment {self.rolls:,} rolls: total={show(self.total)}, "
            f"expected_value={self.expected_value}>"
        )


class Experimenter(Person):
    """Bets the same on every roll, and prints a line for a spreadsheet every so often."""

    own_options = ("every", "chart")

    @classmethod
    def play(cls, game: Game, options: Any) -> None:
        for name in ("bankroll", "credit", "table_min", "table_max", "stop_win", "stop_loss"):
            if name in options:
                flag = f"--{name.replace('_', '-')}"
                raise InputError(f"{flag} does not apply to playing {game.name}; leave it out")
        chart, overwrite = options.pop("chart", None), options.get("overwrite", False)
        check_outputs({"Chart": chart, "Log": options.get("log")}, overwrite)
        experiment = dice_experiment(**options)
        if chart is not None and not experiment.rolls:
            warn("there were no rolls, so there is no chart")
        elif chart is not None:
            figure = new_figure(8, 4.5)
            experiment.plot(figure.subplots())
            save_figure(figure, chart, overwrite)

    def __init__(self, console: Console, game: Game, rules: Rules, every: int) -> None:
        super().__init__(console, game, rules)
        self.totals: dict[int, Amount] = {}
        self._bet = Bet(game.usual_wager, game.usual_stake)
        self._every, self._rolls, self._keep_at = every, 0, 1.0
        self._total: Amount = 0

    def decide(self, view: View) -> Decision:
        return self._bet

    def update(self, result: Result) -> None:
        self._rolls += 1
        self._total += result.net
        if self._rolls >= self._keep_at:
            self.totals[self._rolls], self._keep_at = self._total, self._rolls * _SPACING
        if not self._rolls % self._every:
            self._report()

    def finish(self) -> None:
        if self._rolls:
            self.totals[self._rolls] = self._total
        if self._rolls % self._every:
            self._report()

    def _report(self) -> None:
        write(f"{self._rolls}\t{show(self._total)}\t{_decimal(Fraction(self._total, self._rolls))}")


def dice_experiment(
    *,
    rule: Mapping[str, Any] | None = None,
    name: str | None = None,
    rounds: int | str = 50_000,
    every: int | str = 5_000,
    chip: Number | None = None,
    seed: int | None = None,
    log: LogTarget | None = None,
    logger: Any = None,
    overwrite: bool = False,
) -> Experiment:
    """Roll the dice game many times at the console, printing the running average.

    It first asks for the second die's sides and for a name, unless they are given. `seed`, `chip`,
    `log`, `logger` and `overwrite` are as for `simulate`.

    Args:
        rule: The settings of `DiceGame`, such as `{"sides": 8}`.
        name: The player's name.
        rounds: How many rolls to make.
        every: How many rolls between printed lines.
    """
    game = load_game("dice", rule)
    rolls, interval = whole(rounds, "rounds", 1, MAX_ROLLS), whole(every, "every", 1)
    visit: TableOptions = {"bankroll": 0, "credit": UNLIMITED, "rounds": rolls}
    if chip is not None:
        visit["chip"] = chip
    rules, seed = read_rules(game, visit), read_seed(seed)
    odds(game, chip=rules.chip)  # A stake that is no whole number of chips fails before a question.
    work = Work(seed=seed, log=log, logger=logger, overwrite=overwrite)
    name = None if name is None else _read_name(name)
    check_outputs({"Log": log}, overwrite)

    with Console() as console:
        try:
            if "sides" not in map(spelling, rule or {}):
                game = DiceGame(**{**game.settings, "sides": _ask_sides(console)})
            name = name or console.ask(
                f"Your name ({_NAME_LENGTH} characters or more):", _read_name
            )
            write(f"\nExperiment by: {printable(name[:_NAME_LENGTH])}")
        except InputEnded:
            pass
        person = Experimenter(console, game, rules, interval)
        session = person.sit(work)
        person.finish()
        figures = odds(game, chip=rules.chip)[game.usual_wager]
        expected = -figures.house_edge * game.usual_stake
        console.say()
        if session.rounds:
            console.say(f"Exact expected value a roll: {expected} ({_decimal(expected)})")
            console.say(_verdict(expected))
        console.say(f"Thank you for playing. Seed: {seed}")
        console.say(f"Total: {show(session.net)}")
    return Experiment(
        settings=game.settings,
        seed=seed,
        rolls=session.rounds,
        total=session.net,
        expected_value=expected,
        sd=figures.sd * game.usual_stake,
        totals=person.totals,
    )


def _ask_sides(console: Console) -> int:
    read = whole_number(
        MIN_SIDES,
        MAX_SIDES,
        "That is not a whole number.",
        f"A die has at least {MIN_SIDES} sides, and here at most 10^18.",
    )
    return console.ask(f"Sides of the second die ({MIN_SIDES} or more):", read)


def _read_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed)
    if len(name) < _NAME_LENGTH:
        raise InputError(f"That is too short: a name needs at least {_NAME_LENGTH} characters.")
    return name


def _decimal(amount: Fraction) -> str:
    units, rest = divmod(abs(scaled := round(amount * 10_000)), 10_000)
    return f"{'-' if scaled < 0 else ''}{units}.{rest:04}"


def _verdict(expected: Fraction) -> str:
    if expected > 0:
        return "The game is worth playing: in the long run you win."
    if expected < 0:
        return "The game is not worth playing: in the long run you lose."
    return "The game is fair: in the long run neither side gains."
