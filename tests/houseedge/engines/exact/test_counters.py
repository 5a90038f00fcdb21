"""What never influences a bet is left out. What does, however slightly, is kept."""

import pytest

from houseedge import InputError, StrategyError, exact, simulate
from tests.support.ordinary_classes import PRELUDE, load

MARTINGALE = """
class S(Strategy):
    def __init__(self):
        self.stake, self.x, self.y = 1, {start}, 0
    def bet(self, view):
        return Bet("red", self.stake + {extra})
    def update(self, result):
        self.stake = 1 if result.won else 2 * self.stake
        {change}
"""


def martingale(start, change, extra="0"):
    return load(PRELUDE + MARTINGALE.format(start=start, change=change, extra=extra))


@pytest.mark.parametrize(
    ("start", "change"),
    [
        ("0.0", "self.x += result.net; self.y = max(self.y, self.x)"),
        ("0", "self.x += result.won; self.y += 1; self.rate = self.x / self.y"),
        ("100", "if result.balance < self.x: self.x, self.y = result.balance, self.y + 1"),
        ("[]", "self.x.append({'net': result.net, 'pocket': result.outcome})"),
        ("[]", "self.x += [Note(result.net, result.won)]; self.y = len(self.x)"),
        ("deque(maxlen=50)", "self.x.append(result)"),
        ("Counter()", "self.x[result.outcome.colour] += 1"),
        ("{}", "self.x[self.stake] = self.x.get(self.stake, 0) + result.net"),
        ("defaultdict(list)", "self.x[result.won].append(result.net)"),
        ("dict.fromkeys(['red', 'black', 'green'], 0)", "self.x[result.outcome.colour] += 1"),
        ("{}", "self.x.setdefault(result.won, 0); self.x[result.won] += result.net"),
        ("{}", "self.x[self.stake] = self.x[self.stake] + 1 if self.stake in self.x else 1"),
        ("{True: [], False: []}", "self.x[result.won].append(result.balance)"),
        ("Counter()", "self.x.update([result.outcome.number])"),
        ("[0] * 37", "self.x[result.outcome.number] += 1"),
        ("[0]", "self.x.append(self.x[-1] + result.net)"),
        ("[]", "self.x = self.x[-20:] + [result.outcome]"),
        ("-math.inf", "self.y += result.net; self.x = max(self.x, self.y)"),
        ("0.0", "self.x = round(0.9 * self.x + result.net / 10, 2)"),
        ("''", "self.x += 'W' if result.won else 'L'; self.y = result.outcome"),
        ("0", "try: self.x += result.net\n        except KeyError: pass"),
        ("set()", "self.x.add(result.outcome.number)"),
        ("None", "self.x = result.net + (0 if self.x is None else self.x)"),
        ("0", "self.x += result.net; log.debug(f'{self.x:.2f} of {result.balance}')"),
    ],
)
def test_a_counter_does_not_stop_exact(start, change):
    answer = exact("american-roulette", martingale(start, change))
    assert answer.is_exact
    assert answer.p_ahead == pytest.approx(0.568808, abs=1e-6)
    assert answer.mean_net == pytest.approx(-15.739834, abs=1e-6)


@pytest.mark.parametrize(
    ("start", "change", "extra"),
    [
        ("0", "self.x += 1", "(self.x == 7)"),
        ("0", "self.x += 1; self.y = self.x // 4", "self.y"),
        ("0", "self.x += result.lost\n        if self.x > 4: self.stake = 1", "0"),
        ("0", "self.x += 1\n        if self.stake == 32 and self.x % 2: self.stake = 1", "0"),
        ("[]", "self.x.append(result.won or None)", "(len(self.x) > 1 and self.x[-2] is None)"),
        ("{}", "self.x[result.won] = 1", "(self.x.get(False) is None)"),
        ("[]", "self.y = [0]; self.x.append(self.y); self.x[-1].append(1)", "len(self.y or '')"),
        ("[]", "self.x = self.y = self.y or [1]; self.x.append(1)", "len(self.y or '')"),
    ],
)
def test_what_influences_a_bet_is_kept(start, change, extra):
    options = {"rounds": 8, "bankroll": 1000}
    answer = exact("american-roulette", martingale(start, change, extra), **options)
    # `type` rules out every stand-in, and so all that is tested here.
    plain = martingale(start, f"type(result); {change}", extra)
    assert answer.distribution == pytest.approx(
        exact("american-roulette", plain, **options).distribution
    )
    assert answer.distribution != exact("american-roulette", "martingale", **options).distribution


@pytest.mark.parametrize(
    ("start", "change", "error"),
    [
        ("{'red': 0, 'black': 0}", "self.x[result.outcome.colour] += 1", "KeyError"),
        ("0", "self.x += result.lost; self.y = 1 / (self.x - 68)", "ZeroDivisionError"),
    ],
)
def test_an_error_in_a_counter_is_still_raised(start, change, error):
    with pytest.raises(StrategyError, match=error):
        simulate(strategy=martingale(start, change), seed=1, table_max=1)


@pytest.mark.parametrize(
    ("start", "change", "error"),
    [
        (
            "0",
            "self.x += result.lost and self.stake == 2; self.y = 1 / (self.x - 23)",
            "ZeroDivisionError",
        ),
        (
            "0",
            "self.x += result.lost and self.stake == 2; self.y = math.sqrt(22 - self.x)",
            "ValueError",
        ),
        ("[0] * 23", "self.y += result.lost and self.stake == 2; self.x[self.y] = 1", "IndexError"),
        (
            "dict.fromkeys(range(23), 0)",
            "self.y += result.lost and self.stake == 2; self.x[self.y] *= 1",
            "Key",
        ),
    ],
)
def test_exact_meets_an_error_that_few_sessions_reach(start, change, error):
    """Only wins and losses by turns give 23 lost first bets in 45 rounds."""
    assert exact(strategy=martingale(start, change), rounds=44, bankroll=15).is_exact
    with pytest.raises(StrategyError, match=f"can fail in round 45.*{error}"):
        exact(strategy=martingale(start, change), rounds=45, bankroll=15)


def test_text_of_the_games_is_told_from_the_same_text_of_the_strategys(monkeypatch):
    """Only the game's own `red` refuses to be compared with `Red`."""
    monkeypatch.setattr("houseedge.analysis.simulate.exact.check_table", lambda _: None)
    change = "self.y += 1; self.x = result.outcome.colour if result.won else 'black'"
    with pytest.raises(StrategyError, match="never equals 'Red'"):
        exact(strategy=martingale("'red'", change, "(self.x == 'Red')"), rounds=3)


def test_a_refusal_names_the_attribute_and_how_to_bound_it():
    kind = martingale("[]", "self.x.append(result.won)", "sum(self.x[-2:])")
    cure = r"S has too many states, as its attribute 'x' takes too many values \(keep only its last"
    with pytest.raises(InputError, match=cure):
        exact(strategy=kind, budget=1_000_000)
    bounded = martingale("[]", "self.x = self.x[-1:] + [result.won]", "sum(self.x[-2:])")
    assert exact(strategy=bounded).is_exact


OWN_STOPS = """
from houseedge import Leave
class S(Strategy):
    def __init__(self):
        self.profit = 0
    def bet(self, view):
        return Leave() if {stop} else [Bet("dozen-1", 1), Bet("red", 1.01), Bet(0, 0.13)]
    def update(self, result):
        self.profit += result.net
"""


def test_a_class_with_its_own_stops_is_pointed_to_the_options_which_do_solve_it():
    def stopping(test):
        return load(PRELUDE + OWN_STOPS.format(stop=test))

    options = {"rounds": 30, "budget": 4_000_000}
    with pytest.raises(InputError, match=r"'profit' .* give --stop-win and --stop-loss"):
        exact("european-roulette", stopping("not -50 < self.profit < 9"), **options)
    assert exact(
        "european-roulette", stopping("False"), stop_win=9, stop_loss=50, **options
    ).is_exact
