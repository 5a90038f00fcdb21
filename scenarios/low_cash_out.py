"""Cashing out early at crash wins nearly every round. Why does it still lose?

python -m scenarios.low_cash_out --goal 110
"""

from collections.abc import Callable
from typing import Annotated, Any

from houseedge import exact, load_game, odds, studies as study
from houseedge.studies import amount, percent, say

MULTIPLIERS = ("x1.01", "x1.1", "x1.5", "x2", "x5")
FORMS: tuple[Callable[[Any], str], ...] = (
    str,
    percent,
    "{:g}".format,
    percent,
    "{:,.0f}".format,
    "{:+,.2f}".format,
)


def main(
    rule: dict[str, Any] | None = None,
    bankroll: float = 100,
    stake: float = 10,
    goal: Annotated[float, study.flag("The balance at which to stop.")] = 150,
    json: bool = False,
) -> None:
    """The same stake at each cash-out, until the goal is reached or no stake is left. It is exact.

    Example: python -m scenarios.low_cash_out --bankroll 20 --goal 25
    """
    game = load_game("crash", rule)
    terms: Any = {"bankroll": bankroll, "stop_win": goal - bankroll, "table_min": stake}
    rows = []
    for wager in MULTIPLIERS:
        answer = exact(game, "flat", on=wager, stake=stake, rounds="unlimited", **terms)
        rows.append(
            {
                "cash_out": wager,
                "p_win": float(odds(game, on=wager)[wager].p_win),
                "wins_for_a_loss": float(1 / (game.number_in(wager) - 1)),
                "p_goal": answer.p_goal,
                "mean_staked": answer.mean_staked,
                "mean_net": answer.mean_net,
            }
        )
    if json:
        study.print_json({"edge": game.settings["edge"], "cash_outs": rows})
        return
    say(f"From {amount(bankroll)} to {amount(goal)} at crash, staking {amount(stake)} a round.")
    say()
    study.print_table(
        ["Cash out", "Rounds won", "Wins to undo a loss", "Reach the goal", "Staked", "Net"],
        [[form(figure) for form, figure in zip(FORMS, row.values(), strict=True)] for row in rows],
    )
    say()
    say(
        f"Every cash-out loses {float(odds(game)['x2'].house_edge):.2%} of what is staked. A low "
        "one wins so little in a round that far more must be staked on the way to the goal, and "
        "the house takes its share of it all."
    )


if __name__ == "__main__":
    study.command_line(main)
