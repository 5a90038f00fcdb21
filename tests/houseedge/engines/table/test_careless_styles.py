"""Classes as people first write them: each is traced truly, or is told truly why it is not."""

import pytest

from agents.streams import chances_of
from houseedge import Bet, Strategy, Triggered
from houseedge.engines.compiled import Compiled
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.inputs.setups import read_setup
from tests.support.compiled_ways import by_loop, by_rows, by_traces, no_second_check  # noqa: F401
from tests.support.ordinary_classes import PRELUDE, load

CLASS = """
class S(Strategy):
    def __init__(self):
        self.profit, self.n, self.last, self.h, self.c = 0.0, 0, None, [], {{}}
    def bet(self, view):
        self.rng = view.rng if {keeps_rng} else None
        return Bet({wager!r}, 1 + abs(self.profit) / 9 + self.n)
    def update(self, result):
        self.profit += result.net
        {body}
    def say(self, text, other=""):
        log.debug(text)
        self.n += other.startswith("-")
"""


def styled(body, wager="red"):
    lines = body.replace("\n", "\n        ")
    return load(PRELUDE + CLASS.format(body=lines, wager=wager, keeps_rng="rng" in body))


def on_auto(setup, sessions=100):
    columns, measures = Compiled(setup, 1, 10_000, False, ()).play(0, sessions)
    return columns.tolist(), measures


@pytest.mark.parametrize(
    "body",
    [
        "self.n = self.rng.randint(0, 3) if result.lost else 0",
        "self.n += result.outcome == self.last; self.last = result.outcome",
        "self.h += [result.lost]; self.n = sum(self.h[-3:])",
        "self.n += all(bet.wager == 'red' for bet in result.bets) and result.lost",
        "self.n = 0 if result.won is True else self.n + 1",
        "self.n += self.last is False; self.last = self.profit > -5",
        "self.h.append(result.net > 0); self.n = len(self.h) > 1 and self.h[-2] is True",
        "try: self.n = [1, 2, 5][self.n] if result.lost else 0\nexcept IndexError: self.n = 0",
        "self.h.append(result.won)\ntry: self.n = self.h[-4]\nexcept (IndexError, KeyError): pass",
        "try: self.c[result.won] += 1\nexcept KeyError: self.c[result.won] = 0; self.n += 1",
        "self.c[0] = self.c.get(0, 0) + 1\n"
        "try: 1 / (self.c[0] - 40)\nexcept ZeroDivisionError: self.n += 1",
        "self.n += isinstance(Bet('red', self.n) if result.won else self.n, (Bet, Leave))",
        "log.debug('up ' + str(self.profit))",
        "text = f'{self.profit:.2f}'; text += f' of {result.balance}'; log.debug(text)",
        "self.say(f'{self.profit}')",
        "log.debug(f'{result} after {result.outcome}')",
        "log.log(logging.DEBUG, '%s', self.profit)",
    ],
)
def test_it_stays_compiled(body):
    setup = read_setup("american-roulette", styled(body), {})
    assert on_auto(setup) == by_loop(setup, 100)


@pytest.mark.parametrize(
    "body",
    [
        "text = 'up ' + str(self.profit); log.debug(text); self.n += text.startswith('up -')",
        "self.say('up', str(self.profit))",
        "self.say(other=str(self.profit), text='up')",
        "self.n += '-' in f'{result}'.partition('balance')[0]",
    ],
)
def test_text_that_is_not_only_logged_is_followed(body):
    setup = read_setup("american-roulette", styled(body), {"rounds": 5})
    assert by_traces(setup, 60) == by_loop(setup, 60)


@pytest.mark.parametrize(
    "body",
    [
        "try: self.n = 1\nexcept: pass",
        "try: self.n = 1\nexcept Exception: pass",
        "try: self.n = 1\nexcept (KeyError, TypeError): pass",
        "try: self.n = 1\nexcept KeyError: pass\nexcept ValueError: pass",
        "try: self.n = 1\nexcept KeyError: pass\nexcept: pass",
        "try: self.n = 1\nexcept KeyError as error: self.n = len(str(error))",
        "try: self.n = 1\nfinally: return",
        "isinstance(self.n, (Bet, int))",
        "isinstance(self.h, list)",
        "test = isinstance; test(self.n, int)",
        "locals()",
    ],
)
def test_what_could_still_tell_a_stand_in_is_given_none(body):
    assert Assumptions(read_setup("american-roulette", styled(body), {})).untraceable


@pytest.mark.parametrize(
    ("game", "wager", "after"),
    [
        ("american-roulette", "red", "black"),
        ("american-roulette", "red", lambda pocket: pocket.number > 18),
        ("craps", "field", "pass"),
    ],
)
def test_a_trigger_needs_no_trace_for_each_outcome(game, wager, after):
    kind = styled("self.h.append(result.net); self.n = sum(self.h[-10:]) < 0", wager)
    setup = read_setup(game, Triggered(kind, after, times=2), {})
    if game == "craps":
        assert by_traces(setup, 10) == by_loop(setup, 10)
    else:
        assert on_auto(setup) == by_loop(setup, 100)


def test_a_method_that_strategy_hides_is_not_called():
    class Learner:
        def update(self, result):
            self.best = max(self.best, result.balance)

    class Deaf(Strategy, Learner):
        best = 0

        def bet(self, view):
            self.best = max(self.best, view.balance - 3)
            return Bet("red", 1 + self.best / 70)

    setup = read_setup("american-roulette", Deaf, {})
    assert by_traces(setup, 20) == by_loop(setup, 20)


def test_a_real_outcome_equals_traced_text_as_it_equals_the_text():
    kind = styled("self.n += self.tie == result.outcome.winner", "banker")
    outcomes = chances_of(game := read_setup("baccarat", kind, {}).game)[game.start].outcomes
    kind.tie = next(coup for coup in outcomes if coup.winner == "tie" and coup.name != "tie")
    setup = read_setup("baccarat", kind, {"rounds": 20})
    assert by_traces(setup, 20) == by_loop(setup, 20)


def test_a_default_that_is_changed_through_a_tally_matters():
    class Spills(Strategy):
        def __init__(self):
            self.nets = {"all": []}

        def bet(self, view):
            spare = []
            self.nets.get("all", spare).append(1)
            return Bet("red", 1 + len(spare))

        def update(self, result):
            if result.lost:
                self.nets.clear()

    setup = read_setup("american-roulette", Spills, {"rounds": 5})
    assert by_rows(setup, 60) == by_loop(setup, 60)


def test_a_fallback_names_the_line_that_needs_an_exact_value():
    kind = styled("self.n = math.log(1 + abs(self.profit))")
    line = kind.update.__code__.co_firstlineno + 2
    with pytest.raises(Untabulable, match=rf"line {line}, in update\(\), needs the exact value"):
        on_auto(read_setup("american-roulette", kind, {}))


def test_a_total_in_a_register_is_not_diagnosis_for_the_bets_that_stand(monkeypatch):
    monkeypatch.setattr("houseedge.engines.table.traced.MAX_TRACES", 100)

    class Comes(Strategy):
        profit = 0

        def bet(self, view):
            stake = 1 + (self.profit < 0) + len(" ".join(map(str, view.bets))) // 20
            return Bet("come" if view.state else "pass", stake)

        def update(self, result):
            self.profit += result.net

    with pytest.raises(Untabulable, match="its standing bets come in too many combinations"):
        on_auto(read_setup("craps", Comes, {}))


def test_a_fallback_says_why_tracing_failed_too():
    with pytest.raises(Untabulable, match="and cannot be traced, as it keeps a function"):
        on_auto(read_setup("american-roulette", styled("self.last = self.rng.random"), {}))
