"""Crowded, ill-funded floors, whose tables keep the same beat so that events coincide."""

import random

from houseedge import Bet, Leave, Strategy, TakeDown

GAMES = [
    ("coin", {"p": 0.7}),
    ("european-roulette", {}),
    ("french-roulette", {"en_prison": True}),
    ("craps", {}),
    ("craps", {"winners_stay": True}),
]


class Whimsical(Strategy):
    def bet(self, view):
        rng, wagers = view.rng, view.game.wagers
        if rng.random() < 0.03:
            return Leave()
        orders = [TakeDown(wager) for wager in view.bets if rng.random() < 0.2]
        picks = [view.game.usual_wager, *rng.choices(wagers, k=3)]
        return orders + [Bet(wager, rng.randint(0, 9)) for wager in picks if rng.random() < 0.5]


def random_floor(seed):
    pick = random.Random(seed).choice
    tables = {}
    for name in "abc"[: pick([1, 2, 3])]:
        game, rule = pick(GAMES)
        tables[name] = {
            "game": game,
            "rule": rule,
            "count": pick([1, 2]),
            "seats": pick([1, 2, 4]),
            "table_min": pick([1, 5]),
            "table_max": pick([8, "unlimited"]),
            "opens": pick([None, "0:10", "0:10"]),
            "closes": pick([None, "0:20"]),
            "betting_seconds": 30,
            "settling_seconds": pick([0, 30]),
            "seconds_per_player": pick([0, 30]),
        }
    players = {
        name: {
            "arrivals": pick([10, 60]),
            "tables": pick([None, [pick(list(tables))]]),
            "strategy": pick(["martingale", Whimsical, Whimsical]),
            "bankroll": pick([5, 40]),
            "credit": pick([0, 30, "unlimited"]),
            "rounds": pick([None, 4]),
            "stop_win": pick([None, 10]),
            "when_short": pick(["all-in", "restart", "stop"]),
            "when_capped": pick(["cap", "restart", "stop"]),
            "patience_minutes": pick([0, 2, "unlimited"]),
            "stay_minutes": pick([0, 5, "unlimited"]),
            "thinking_seconds": pick([0, 30]),
        }
        for name in "xy"
    }
    bank = {"reserve": pick([5, 12, 60, 300, None]), "credit": pick([10, None])}
    top = {"hours": 0.5, "chip": 1, "queue": pick([0, 2, None])}
    return top | {"bank": bank, "tables": tables, "players": players}


def scheduled_floor(seed):
    """Slow tables for three hours, whose counts and minimums change."""
    floor, pick = random_floor(seed) | {"hours": 3}, random.Random(-seed).choice
    game = dict(zip(("game", "rule"), pick(GAMES), strict=True))
    for table in floor["tables"].values():
        table |= pick([game, game, {}]) | {
            "count": [pick([2, 3]), pick([0, 1, 2]), pick([0, 1, 3])],
            "table_min": [pick([1, 3, 8]) for _ in range(3)],
            "cost_per_hour": 7,
            "closes": pick([None, "1:10", "2:00"]),
            "betting_seconds": pick([150, 300]),
        }
    for player in floor["players"].values():
        player |= {
            "arrivals": pick([6, 15]),
            "bankroll": pick([40, [2, 60]]),
            "highest_minimum": pick([None, 3, [1, 9]]),
            "stay_minutes": pick([40, "unlimited"]),
        }
    return floor | {"bank": floor["bank"] | {"reserve": pick([60, None, None])}}
