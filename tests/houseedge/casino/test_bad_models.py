"""A model that goes wrong gets one line, and its log so far still replays."""

import pytest

from houseedge import Bank, Croupier, HouseEdgeError, Player, Strategy, replay, simulate_casino
from tests.support.tables import assert_refused


def in_session_2(action):
    """A sound model, in whose third session a process does this after three minutes."""

    def model(casino):
        table = casino.open_table("coin")
        ann = table.seat(name="ann", rounds=10, bankroll=20)

        def process():
            yield casino.wait(minutes=3)
            yield from action(casino, table, ann) or ()

        if casino.session == 2:
            casino.env.process(process())

    return model


def spin(casino, table, ann):
    while True:
        yield casino.wait()


def crowd(casino, table, ann):
    while True:
        yield table.seat(name=f"guest {len(casino.players)}", kind="guest", rounds=1).left


FAULTS = {
    "exception": (lambda *_: 1 / 0, "ZeroDivisionError.*test_bad_models.py, line"),
    "name": (lambda c, table, a: table.seat(name="ann"), "two players are named 'ann'"),
    "transfer": (lambda c, t, ann: c.bank.transfer(ann, -500), "ann cannot pay a transfer of 500"),
    "amount": (lambda c, t, ann: c.bank.transfer(ann, "lots"), "transfer must be a number"),
    "no player": (lambda c, t, a: c.bank.transfer("ann", 1), "not a player"),
    "no event": (lambda *_: [5], "yield"),
    "wait": (lambda c, t, a: c.wait(minutes=-1), "minutes must be"),
    "limits": (lambda c, table, a: table.set_limits(9, 3), "m..imum"),
    "late table": (lambda c, t, a: c.open_table("coin"), "open every table"),
    "spins": (spin, "time stands still"),
    "crowd": (crowd, "may never end"),
}


@pytest.mark.parametrize(("fault", "workers"), [*((f, 1) for f in FAULTS), ("exception", 2)])
def test_a_fault_names_its_session_and_keeps_the_log(tmp_path, fault, workers):
    (action, words), log = FAULTS[fault], tmp_path / "a.jsonl"
    with pytest.raises(HouseEdgeError, match=f"in session 2, at minute .*{words}") as raised:
        simulate_casino(in_session_2(action), sessions=4, seed=1, log=log, workers=workers)
    assert "\n" not in str(raised.value)
    found = replay(log)
    assert found.incomplete
    assert found.players["ann"].sessions >= 2


@pytest.mark.parametrize(
    ("base", "method", "where"),
    [
        (Bank, "credit_for", 0),
        (Bank, "accepts", 0.5),
        (Bank, "on_departure", 3),
        (Croupier, "roll", 0.5),
        (Croupier, "payout", 0.5),
        (Player, "wants_to_leave", 0.5),
        (Player, "thinking_seconds", 0),
    ],
)
def test_an_exception_in_an_agent_names_the_time_and_the_line(base, method, where):
    def broken(*_):
        raise KeyError("oops")

    agents = {kind: kind for kind in (Bank, Croupier, Player)}
    agents[base] = type("Mine", (base,), {method: broken})

    def model(casino):
        casino.open_bank(agents[Bank])
        casino.open_table(croupier=agents[Croupier]).seat(player=agents[Player], rounds=3)

    line = broken.__code__.co_firstlineno + 1
    words = f"in session 0, at minute {where:g}0?: KeyError.*oops.*line {line}"
    with pytest.raises(HouseEdgeError, match=words):
        simulate_casino(model, sessions=2)


def deadlocked(casino):
    table = casino.open_table()

    def door():
        yield casino.env.event()
        table.seat()

    casino.env.process(door())


def yields(casino):
    yield casino.wait(minutes=1)


class Forgetful(Croupier):
    def accepts(self, player, wager, stake):
        pass


class Idle(Strategy):
    def bet(self, view):
        return None


class Wild(Croupier):
    def roll(self):
        return 99


def poor(casino):
    casino.open_bank(reserve=10)
    casino.bank.transfer(casino.open_table().seat(), 11)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (lambda c: None, "nobody was seated"),
        (deadlocked, "deadlock"),
        (yields, "casino.env.process"),
        (lambda c: c.open_table().seat(Idle(), rounds="unlimited"), "end"),
        (lambda c: c.open_table(croupier=Forgetful).seat(), "return True or False"),
        (lambda c: c.open_table(croupier=Wild).seat(), "99, which cannot come up"),
        (lambda c: c.open_table(croupier=Bank), "Croupier"),
        (lambda c: c.open_table().seat(bankrol=5), "bankroll"),
        (lambda c: [c.open_table(name="a") for _ in range(2)], "two tables"),
        (poor, "the bank cannot pay a transfer of 11, with only 10 free"),
        (5, "function"),
    ],
)
def test_other_mistakes(model, words):
    with pytest.raises(HouseEdgeError, match=words) as raised:
        simulate_casino(model, sessions=2)
    assert "\n" not in str(raised.value)


def test_the_command_line_refuses_in_one_line(cli, tmp_path):
    (tmp_path / "mine.py").write_text("def evening(casino):\n    casino.open_tabel()\n")
    assert_refused(cli("casino", "mine.py:evening"), "open_tabel", "mine.py, line 2")
    assert_refused(cli("casino", "mine.py:evenin"), "evening")
    assert_refused(cli("casino", "nowhere.py:evening"), "nowhere.py")
    assert_refused(cli("casino", "mine.py:evening", "--hours", "soon"), "hours")


class Moody(Croupier):
    def roll(self):
        self._drawn = "calm"
        return super().roll()


class Tidy(Player):
    def __init__(self, *arguments, **named):
        super().__init__(*arguments, **named)
        self.mine, self.kind = 1, {}


class Paying(Bank):
    def _pay(self, player):
        self.transfer(player, 1)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (lambda c: c.open_table(croupier=Moody), "Moody._drawn hides"),
        (lambda c: c.open_table().seat(player=Tidy), "Tidy.kind hides"),
        (lambda c: c.open_bank(Paying), "Paying._pay hides"),
        (lambda c: c.env.run(), "drop env.run"),
    ],
)
def test_slips_that_would_give_wrong_figures_in_silence(model, words):
    with pytest.raises(HouseEdgeError, match=words):
        simulate_casino(model, sessions=1)
