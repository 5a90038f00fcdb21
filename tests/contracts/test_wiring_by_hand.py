"""The agents can be wired together by hand, exactly as in the first release."""

from fractions import Fraction

import simpy

from agents import events
from agents.bank import Bank
from agents.croupier import Croupier
from agents.player import Player
from agents.rules import Ending, Rules
from agents.streams import seeded_rolls
from agents.table import Pace, Table
from games import EuropeanRoulette
from houseedge import Flat, Martingale, simulate

GAME = EuropeanRoulette()
RULES = Rules(
    chip=Fraction(1),
    table_min=1,
    table_max=None,
    bankroll=100,
    credit=0,
    rounds=30,
    when_short="all-in",
    when_capped="cap",
    stop_win=None,
    stop_loss=None,
)


def test_arguments_by_position():
    env, heard = simpy.Environment(), []
    bank = Bank(env, 10_000, 0, heard.append)
    croupier = Croupier(env, Table(GAME, seeded_rolls(GAME, 7, 3), 3), bank, heard.append)
    process = env.process(Player(env, "ann", Martingale("red"), RULES).visit(croupier, bank))
    env.run(until=process)

    net, staked, rounds, drawdown, ending = process.value
    session = simulate(GAME, Martingale("red"), chip=1, rounds=30, sessions=4, seed=7).session(3)
    assert (net, staked, rounds, drawdown) == (session.net, session.staked, 30, session.drawdown)
    assert (ending, ending.label) == (Ending.ROUNDS, "rounds")
    assert (bank.ledger.house.balance, bank.ledger.imbalance()) == (-net, 0)
    assert (bank.broke, bank.refusals, croupier.round) == (False, 0, 30)
    assert sum(type(event) is events.Roll for event in heard) == 30


def test_arguments_by_name():
    env = simpy.Environment()
    bank = Bank(env=env, reserve=None, most_credit=None, record=None, smallest_bet=None)
    table = Table(
        game=GAME,
        rolls=seeded_rolls(game=GAME, seed=7, session=0, table=0),
        session=0,
        number=0,
        pace=Pace(betting=10, settling=5, each_player=0),
        last_round=4,
        opens=0,
        closes=None,
        seats=1,
    )
    croupier = Croupier(env=env, table=table, bank=bank, record=None)
    extras = {"kind": "guest", "rng_key": 1, "thinking": lambda: 3, "leaves_at": None}
    players = [Player(env=env, name=n, strategy=Flat(n), rules=RULES, **extras) for n in "07"]
    visits = [env.process(player.visit(croupier=croupier, bank=bank)) for player in players]
    env.run()
    assert [(v.value.rounds, v.value.staked) for v in visits] == [(4, 4), (4, 4)]
    assert {v.value.ending for v in visits} == {Ending.TABLE_CLOSED}
    assert [player.missed for player in players] == [0, 0]


def test_the_rules_say_when_a_session_ends():
    assert RULES.spendable(40) == 40
    assert (RULES.ruined(-99), RULES.ruined(-100)) == (False, True)
    assert [RULES.ending(*now) for now in [(0, False, 29), (0, False, 30), (-100, False, 30)]] == [
        None,
        Ending.ROUNDS,
        Ending.RUIN,
    ]
    assert (RULES.final(Ending.LEFT, 5), RULES.final(Ending.LEFT, -100)) == (
        Ending.LEFT,
        Ending.RUIN,
    )
