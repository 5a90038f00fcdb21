"""What is a lottery ticket worth? Prizes times their chances, less the price.

python -m scenarios.lottery --rule jackpot=500e6
"""

from fractions import Fraction
from typing import Any

from games import Game
from houseedge import load_game, odds, studies as study
from houseedge.studies import amount, say


def main(game: str = "powerball", rule: dict[str, Any] | None = None, json: bool = False) -> None:
    """The expected value of one ticket. --game also takes a prize list of your own.

    Example: python -m scenarios.lottery --rule jackpot=500e6
    """
    lottery = load_game(game, rule)
    price, worth = lottery.usual_stake, value(lottery)
    prizes = [
        ((1 + prize.odds) * price, prize.probability, prize.returns * price)
        for prize in odds(lottery)[lottery.usual_wager].prizes
    ]
    figures = {"price": price, "returns": worth, "expected_value": worth - price}
    if "jackpot" in lottery.settings:
        # The value rises in a straight line with the jackpot, so two points fix it.
        without, with_one = (
            value(load_game(game, {**lottery.settings, "jackpot": size})) for size in (0, 1)
        )
        figures["returns_without_jackpot"] = without
        if without < min(price, with_one):
            figures["fair_jackpot"] = (price - without) / (with_one - without)

    if json:
        rows = [{"prize": float(p), "probability": str(c), "adds": float(a)} for p, c, a in prizes]
        numbers = {name: float(figure) for name, figure in figures.items()}
        study.print_json({"game": lottery.name, **numbers, "prizes": rows})
        return
    say(f"One ticket of {lottery.name}, at a price of {amount(price)}.")
    say()
    study.print_table(
        ["Prize", "Once in", "Prize times chance"],
        [
            (amount(prize), amount(1 / chance), f"{float(adds):,.6f}")
            for prize, chance, adds in prizes
        ],
        left=0,
    )
    say()
    verdict = "worth more than" if worth > price else "not worth" if worth < price else "just worth"
    say(f"A ticket returns {float(worth):,.6f} on average.")
    say(f"Expected value: {float(worth - price):+,.6f}. The ticket is {verdict} its price.")
    if "fair_jackpot" in figures:
        say(
            f"Without the jackpot it returns {float(without):,.6f}. It would be fair at a jackpot "
            f"of {amount(round(figures['fair_jackpot']))}, paid at once, untaxed and unshared."
        )


def value(lottery: Game) -> Fraction:
    """What one ticket returns on average."""
    return odds(lottery)[lottery.usual_wager].return_to_player * lottery.usual_stake


if __name__ == "__main__":
    study.command_line(main)
