"""Backtests and tests of fairness in the terminal."""

import math
from typing import TYPE_CHECKING

from houseedge.report.console import print_table, say
from houseedge.report.words import amount, percent, percent_range

if TYPE_CHECKING:
    from houseedge.backtesting import Backtest
    from houseedge.history.fairness import Fairness

_DOUBTFUL, _UNLIKELY = 0.05, 0.001
_EXTREMES = 3


def print_backtest(result: "Backtest") -> None:
    say(f"{result.strategy} at {result.game}. {result.reading}")
    say(result.rules)
    say()
    whole = result.ending == "rounds" and result.rounds == result.n
    rows = [
        ("Rounds played", amount(result.rounds)),
        ("Ended by", "the end of the history" if whole else result.ending),
        ("Net", amount(result.net, signed=True)),
        ("Final balance", amount(result.final_balance)),
        ("Staked", amount(result.staked)),
        ("Worst drawdown", amount(result.drawdown)),
    ]
    print_table(["On this history", ""], rows)
    rank, simulated = result.rank, result.simulated
    if rank is None or simulated is None:
        return
    say()
    say(
        f"Of {simulated.sessions:,} simulated sessions under the same rules (seed {result.seed}), "
        f"{percent(rank.p_worse)} did worse (95% interval {percent_range(rank.interval)}), "
        f"{percent(rank.p_same)} the same and {percent(rank.p_better)} better."
    )
    low, median, high = (amount(simulated.quantiles[level]) for level in ("0.05", "0.5", "0.95"))
    say(f"Their median net was {median}, and nine in ten ended between {low} and {high}.")


def print_fairness(result: "Fairness") -> None:
    say(f"Tested against {result.game}. {result.reading}")
    say()
    simulated = result.simulated_p_value
    p_value = result.p_value if simulated is None else simulated
    how = "" if simulated is None else " by simulation"
    say(
        f"Counts: chi-square {result.chi_square:,.3f} on {result.degrees_of_freedom} degrees of "
        f"freedom, {_p(p_value)}{how}. {_verdict(p_value)}"
    )
    if runs := result.runs:
        say(
            f"Order: {runs.runs:,} runs of {runs.of}, against {runs.expected:,.1f} expected, "
            f"{_p(runs.p_value)}. {_verdict(runs.p_value)}"
        )
    else:
        say("Order: not tested, as the results are too few or too alike.")
    say()
    _print_extremes(result)
    say()
    say("Likely recording faults:" if result.faults else "No likely recording faults.")
    for fault in result.faults:
        say(f"- {fault.message}")


def _p(p_value: float) -> str:
    return "p < 1e-12" if p_value < 1e-12 else f"p = {p_value:.3g}"


def _verdict(p_value: float) -> str:
    if p_value < _UNLIKELY:
        return "Strong evidence against a fair game, or against the record."
    if p_value < _DOUBTFUL:
        return f"Unusual, though a fair game does this once in {1 / p_value:,.0f} histories."
    return "No sign of bias."


def _print_extremes(result: "Fairness") -> None:
    errors = {
        name: (result.counts[name] - mean) / math.sqrt(mean * (1 - mean / result.n) or 1)
        for name, mean in result.expected.items()
    }
    names = sorted(errors, key=errors.__getitem__, reverse=True)
    if cut := len(names) > 2 * _EXTREMES:
        names = names[:_EXTREMES] + names[-_EXTREMES:]
    rows = [
        (name, f"{result.counts[name]:,}", f"{result.expected[name]:,.1f}", f"{errors[name]:+.1f}")
        for name in names
    ]
    print_table(["Outcome", "Seen", "Expected", "Standard errors"], rows)
    if cut:
        say(f"These are the extremes of {len(errors):,} outcomes; a fair game has them too.")
