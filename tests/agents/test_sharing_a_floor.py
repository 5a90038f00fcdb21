"""The agents with company: scripted visitors at tables whose coins fall as the test says."""

import math
from fractions import Fraction

import pytest

from agents import events
from agents.host import Host, Stay, Visitor
from agents.ledger import Ledger
from agents.player import Player, PlayerSpec, seat_of
from agents.rules import Ending
from agents.table import Pace
from houseedge import Bet, Leave, Strategy, load_game
from houseedge.casino.casino import EngineCasino
from houseedge.inputs.setups import read_setup
from tests.support.tables import imbalance, of_kind

COIN = load_game("coin")


class Thinker(Player):
    milliseconds = 0

    def thinking_seconds(self):
        return self.milliseconds / 1000


class Casino:
    """A chip is one credit. A round is 10 ms of betting and 10 of settling."""

    def __init__(self, *tables, reserve=None, credit=None, room=None, smallest=1):
        self.events, self.stories, self.visitors, self.room = [], {}, [], room
        self.bank = Ledger(reserve, credit, smallest)
        self.casino = EngineCasino(0, 0, Fraction(1), self.bank, self.events.append)
        self.tables = [self._table(number, **table) for number, table in enumerate(tables)]

    def _table(self, number, game=COIN, rolls=("tails",), each_player=0, seats=1, **hours):
        def roll(state, round, seat=0):
            name = rolls[min(round, len(rolls)) - 1]
            return next(outcome for outcome in game.outcomes(state) if outcome.name == name)

        pace = Pace(10, 10, each_player)
        table = self.casino.add_table(str(number), game, 0, pace=pace, capacity=seats, **hours)
        table.rolls = roll
        return table

    def expect(self, name, at=0, tables=(0,), patience=None, thinking=0, stay=math.inf, **options):
        strategy = options.pop("strategy", "flat")

        def sit(table):
            setup = read_setup(self.tables[table].game, strategy, {"chip": 1, **options})
            leaves = self.casino.env.now + stay
            spec = PlayerSpec(name, name, setup.strategy, setup.rules, 0, leaves)
            player = self.casino.add_player(self.tables[table], spec, Thinker)
            player.milliseconds = thinking
            return player

        self.visitors.append(Visitor(name, str(tables), at, patience, tables, sit))
        return self

    def run(self):
        def tell(story):
            assert self.stories.setdefault(story.visitor.name, story) is story

        casino = self.casino
        agents = casino.env, self.tables, casino.bank
        casino.play_until(Host(*agents, self.visitors, self.room, tell, self.events.append).done)
        assert imbalance(casino) == self.bank.on_tables == 0
        assert all(seat_of(player).account.closed for player in casino.players.values())
        return self

    def visit(self, name):
        return self.stories[name].fate.visit

    def fates(self):
        return {
            name: (story.until, story.fate.table if isinstance(story.fate, Stay) else story.fate)
            for name, story in self.stories.items()
        }

    def rounds_bet(self, name):
        return [e.round for e in of_kind(self.events, events.BetPlaced) if e.player == name]


def test_a_bet_after_the_close_of_betting_misses_the_round():
    casino = Casino({"seats": 2}).expect("just", thinking=10, rounds=3)
    casino.expect("late", thinking=11, rounds=3).run()
    assert casino.visit("just")[:3] == (-3, 3, 3)
    assert casino.visit("late")[:3] == (0, 0, 3)
    assert [story.fate.missed for story in casino.stories.values()] == [0, 3]
    refusals = [(e.player, e.round, e.reason) for e in of_kind(casino.events, events.Refusal)]
    assert refusals == [("late", n, "too late: betting has closed") for n in (1, 2, 3)]


def test_a_slow_player_who_wants_to_leave_still_leaves():
    class Quitter(Strategy):
        def bet(self, view):
            return Leave()

    casino = Casino({}).expect("slow", thinking=99, strategy=Quitter).run()
    assert casino.visit("slow") == (0, 0, 0, 0, Ending.LEFT)
    assert casino.stories["slow"].fate.missed == 0


@pytest.mark.parametrize(("at", "first"), [(0, 1), (5, 2), (11, 2), (15, 2), (25, 3)])
def test_someone_who_joins_mid_round_plays_from_the_next(at, first):
    casino = Casino({"seats": 2}).expect("early", rounds=5).expect("joins", at, rounds=2).run()
    assert casino.rounds_bet("joins") == [first, first + 1]


def test_a_table_that_empties_stands_still_and_takes_up_where_it_stopped():
    casino = Casino({"rolls": ("tails", "tails", "heads")})
    casino.expect("first", rounds=2).expect("second", 1000, rounds=1).run()
    rolls = [(e.time, e.round) for e in of_kind(casino.events, events.Roll)]
    assert rolls == [(11, 1), (31, 2), (1011, 3)]
    assert casino.visit("second").net == 1


def test_a_table_that_empties_in_betting_serves_the_player_waiting_at_it():
    class Quitter(Strategy):
        def bet(self, view):
            return Leave()

    casino = Casino({"seats": 2}).expect("quits", strategy=Quitter).expect("next", 5, rounds=1)
    assert casino.run().rounds_bet("next") == [1]


def test_a_round_slows_with_each_player():
    casino = Casino({"seats": 3, "each_player": 7})
    casino.expect("a", rounds=3).expect("b", rounds=1).expect("c", rounds=1).run()
    assert [e.time for e in of_kind(casino.events, events.Roll)] == [11, 11 + 41, 11 + 41 + 27]


def test_a_player_leaves_after_the_first_roll_past_their_time():
    assert Casino({}).expect("a", stay=32).run().visit("a")[2:] == (3, 3, Ending.TIME_UP)


def test_closing_plays_out_standing_bets_and_sends_the_queue_home():
    craps = load_game("craps")
    throws = {o.total: o.name for o in craps.outcomes()}
    casino = Casino({"game": craps, "rolls": [throws[n] for n in (4, 5, 6, 8, 4)], "closes": 30})
    casino.expect("shooter", on="pass").expect("waits", 1).expect("after", 30).run()
    assert casino.visit("shooter") == (1, 1, 5, 0, Ending.TABLE_CLOSED)
    assert casino.fates() == {
        "shooter": (0, 0),
        "waits": (30, "shut-out"),
        "after": (30, "shut-out"),
    }


def test_visitors_wait_for_a_table_to_open():
    casino = Casino({"opens": 100}).expect("hasty", patience=99).expect("patient", 1, rounds=1)
    assert casino.run().fates() == {"hasty": (99, "gave-up"), "patient": (100, 0)}


def test_the_queue_is_served_in_order_and_one_who_gave_up_takes_no_seat():
    casino = Casino({}, room=3).expect("a", rounds=2).expect("b", 1, patience=5)
    casino.expect("c", 2, rounds=1, patience=45).expect("d", 3, rounds=1).expect("e", 4)
    assert casino.expect("f", 7, rounds=1).run().fates() == {
        "a": (0, 0),
        "b": (6, "gave-up"),
        "c": (41, 0),
        "d": (62, 0),
        "e": (4, "turned-away"),
        "f": (83, 0),
    }
    assert [e.player for e in of_kind(casino.events, events.Queued)] == list("bcdf")
    lost = [(e.player, e.reason) for e in of_kind(casino.events, events.Lost)]
    assert lost == [("e", "turned-away"), ("b", "gave-up")]


def test_a_free_seat_goes_to_the_first_who_would_play_there():
    casino = Casino({}, {}).expect("a", rounds=5).expect("b", tables=(1,), rounds=1)
    casino.expect("picky", 1, rounds=1).expect("easy", 2, tables=(0, 1), rounds=1)
    fates = casino.expect("later", 3, tables=(1,), rounds=1).run().fates()
    assert [fates[name] for name in ("picky", "easy", "later")] == [(101, 0), (21, 1), (42, 1)]


def test_newcomers_go_to_the_emptiest_table():
    casino = Casino({"seats": 3}, {"seats": 3})
    for name in "abcd":
        casino.expect(name, tables=(0, 1), rounds=1)
    casino.run()
    assert [casino.fates()[name][1] for name in "abcd"] == [0, 1, 0, 1]


def test_the_bank_holds_for_every_table_at_once():
    casino = Casino({}, {}, reserve=15).expect("a", stake=10, rounds=1)
    casino.expect("b", tables=(1,), stake=10, rounds=2).run()
    [refusal] = of_kind(casino.events, events.Refusal)
    assert (refusal.player, refusal.round) == ("b", 1)
    assert (casino.bank.refusals, casino.bank.broke, casino.rounds_bet("b")) == (1, False, [2])


def test_an_unlimited_bank_learns_what_it_needed():
    casino = Casino({"seats": 2, "rolls": ("heads", "heads", "tails")})
    casino.expect("a", stake=10, rounds=4).expect("b", stake=3, rounds=1).run()
    assert (casino.bank.deepest_loss, casino.bank.needed) == (23, 33)


def test_a_broke_bank_closes_every_table_and_the_door():
    casino = Casino({"rolls": ("heads",)}, {}, reserve=20).expect("lucky", stake=10)
    casino.expect("idle", tables=(1,), thinking=99).expect("waits", 1).expect("after", 500).run()
    [broke] = of_kind(casino.events, events.BankBroke)
    assert (broke.time, broke.reserve) == (31, 0)
    assert casino.visit("lucky").ending == casino.visit("idle").ending == Ending.BANK_BROKE
    assert casino.stories["waits"].fate == casino.stories["after"].fate == "shut-out"


def test_a_bank_too_poor_for_one_table_is_not_broke_while_it_can_serve_another():
    casino = Casino({"rolls": ("heads",)}, {}, reserve=55, smallest=5)
    casino.expect("high", table_min=50, rounds=2).expect("low", 99, (1,), stake=5, rounds=2).run()
    assert not casino.bank.broke
    assert (casino.visit("high").net, casino.visit("low").net) == (50, -10)


@pytest.mark.parametrize(("asked", "granted"), [("unlimited", 7), (20, 7), (4, 4), (0, 0)])
def test_the_bank_lends_no_more_than_its_cap(asked, granted):
    casino = Casino({}, credit=7).expect("a", bankroll=10, credit=asked, stake=5).run()
    assert of_kind(casino.events, events.Arrival)[0].credit == granted
    assert (casino.visit("a").net, casino.visit("a").ending) == (-10 - granted, Ending.RUIN)


def test_a_winner_that_the_bank_could_not_pay_twice_is_handed_back():
    class Hard(Strategy):
        def bet(self, view):
            return Bet("hard-4", 10) if view.round == 1 else None

    craps = load_game("craps", {"winners_stay": True})
    twos = next(o.name for o in craps.outcomes() if tuple(o.faces) == (2, 2))
    casino = Casino({"game": craps, "rolls": (twos,)}, reserve=100)
    casino.expect("a", strategy=Hard, rounds=3).run()
    assert [e.stake for e in of_kind(casino.events, events.TakenDown)] == [10]
    assert (casino.visit("a").net, casino.bank.refusals) == (70, 1)
