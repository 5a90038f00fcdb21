"""A pool in every way of playing, against values worked by hand or by brute force."""

from fractions import Fraction
from itertools import product

import pytest

from games import Pool
from houseedge import (
    Bet,
    Casino,
    Combined,
    InputError,
    Strategy,
    backtest,
    compare,
    exact,
    load_game,
    odds,
    replay,
    simulate,
    simulate_casino,
    simulate_floor,
    solve,
)
from tests.support.logs import altered, assert_bad_line, find, forge, read

WEIGHTS = {"a": 3, "b": 1, "c": 1}
RACE = Pool(WEIGHTS, take=0.15)
FILE = "[pool]\ntake = 0.15\n[pool.runners]\na = 3\nb = 1\nc = 1\n"


def saved(folder, text=FILE):
    (path := folder / "race.toml").write_text(text)
    return path


class Spread(Strategy):
    """It goes by each bet's own result, which could be wrong even if the sum is right."""

    extra = 0

    def bet(self, view):
        return [Bet("a", 3 + self.extra), Bet("b", 7)]

    def update(self, result):
        self.extra = 5 if result.bets[0].net > 0 else result.pool["b"] - 7


def by_brute_force(take, rounds):
    """The mean net of `Spread`, with chips of 1."""
    mean = 0
    for winners in product(WEIGHTS, repeat=rounds):
        chance, net, extra = Fraction(1), 0, 0
        for winner in winners:
            pool = 10 + extra
            back = pool if winner == "c" else pool * (1 - take) // 1
            net += back - pool
            extra = 5 * (winner == "a" and back > 3 + extra)
            chance *= Fraction(WEIGHTS[winner], 5)
        mean += chance * net
    return mean


@pytest.mark.parametrize("take", [Fraction(0), Fraction(3, 20), Fraction(1)])
def test_exact_answers_for_a_lone_player(take):
    answer = exact(Pool(WEIGHTS, take), Spread(), rounds=4, chip=1)
    assert answer.mean_net == pytest.approx(float(by_brute_force(take, 4)))
    if not take:
        assert answer.mean_staked == pytest.approx(40 + 3 * 5 * 3 / 5)


class Rising(Strategy):
    def bet(self, view):
        return [Bet("a", view.balance / 7), Bet("c", view.round)]


@pytest.mark.parametrize(
    ("strategy", "engine"),
    [(Spread(), "table"), (Rising(), "table"), (Combined(Spread(), Rising()), "loop")],
)
def test_the_engines_agree(strategy, engine):
    options = {"rounds": 8, "sessions": 20, "seed": 1}
    runs = [simulate(RACE, strategy, engine=e, **options) for e in ("agents", "loop", engine)]
    assert len({(run.mean_net, run.mean_staked) for run in runs}) == 1


def test_compared_strategies_do_not_share_a_pool(tmp_path):
    options = {"rounds": 8, "sessions": 5, "seed": 1}
    both = compare(RACE, [Spread(), "flat"], log=tmp_path / "a.jsonl", **options)
    found = replay(tmp_path / "a.jsonl")
    assert (found.ok, found.fully_audited) == (True, True)
    for name, strategy in (("Spread", Spread()), ("flat", "flat")):
        alone = simulate(RACE, strategy, engine="loop", **options).mean_net
        assert both[name].mean_net == alone == found.play(strategy).mean_net


def test_a_backtest_is_of_a_lone_player():
    run = backtest(["a", "b", "c", "a"], RACE, "flat", on="a", stake=20, sessions=0)
    assert run.net == -6
    assert "alone in the pool" in run.rules


def test_the_odds_say_whose_they_are(capsys):
    sheet = odds(RACE)
    assert sheet["a"].house_edge == Fraction(3, 5) * Fraction(15, 100)
    sheet.show()
    shown = " ".join(capsys.readouterr().out.split())
    assert "a bet that is alone" in shown
    assert "b 20.000 4.25 85.000" in shown


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: solve(RACE, goal=200), "could only win from others"),
        (lambda: simulate(RACE, "kelly"), "only once betting closes"),
        (lambda: Casino().open_table(RACE).seat("bold-play"), "only once betting closes"),
        (lambda: simulate(RACE, "triggered"), "would have won"),
        (lambda: simulate("coin", Reads(), engine="loop"), "needs a pool game"),
    ],
)
def test_what_has_no_answer_is_refused(ask, words):
    with pytest.raises(Exception, match=words):
        ask()


class Reads(Strategy):
    def bet(self, view):
        return None

    def update(self, result):
        result.log.info("pool", a=result.pool["A"], c=result.pool["c"])


def races(casino):
    """The house's one chip could not pay any fixed odds, nor even money on the minimum."""
    casino.open_bank(reserve=0.01)
    table = casino.open_table(RACE, rolls=["c", "a", "b"], table_min=1)
    table.seat("flat", name="ann", on="a", stake=7)
    table.seat(Spread(), name="bob")
    table.seat(Reads(), name="cy")


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    path = tmp_path_factory.mktemp("pool") / "a.jsonl"
    simulate_casino(races, sessions=1, seed=1, log=path)
    return path


def test_a_table_shares_one_pool(log):
    # Round 2 shares 14.45 as 10.11 and 4.33. Round 3 gives all of its 18.70 to Bob.
    found = replay(log)
    assert (found.ok, found.house_net) == (True, Fraction("5.86"))
    story = found.session(0)
    assert [[str(turn.net) for turn in each.turns] for each in story.rounds[1:4]] == [
        ["0", "0", "0"],
        ["311/100", "-567/100", "0"],
        ["-7", "37/10", "0"],
    ]
    assert story.rounds[3].turns[2].notes == ("note: pool (a=15, c=0)",)


def test_a_tampered_payout_or_take_fails_the_audit(log, tmp_path):
    records = read(log)
    at = find(records, "settlement", player="ann", round=2)
    forged = forge(tmp_path / "b.jsonl", altered(records, at, net=312))
    assert_bad_line(forged, at + 1, "net 311 for a stake of 700")
    for take, line in (("1/10", at + 1), ("2", 1), (0.15, 1)):
        records[0]["tables"][0]["game"]["pool"]["take"] = take
        found = replay(forge(tmp_path / "b.jsonl", records))
        assert (found.ok, found.line) == (False, line)


def test_a_what_if_in_a_shared_pool_is_refused(log):
    with pytest.raises(InputError, match="other players were in the pool"):
        replay(log).play("flat")


def test_a_what_if_that_could_meet_another_player_is_refused(tmp_path):
    def in_turn(casino):
        one, other = casino.open_table(RACE, name="one"), casino.open_table(RACE, name="other")
        ann = one.seat("flat", name="ann", rounds=2)
        ann.left.callbacks.append(lambda _: one.seat("flat", name="bob", rounds=2))
        other.seat("flat", name="cy", rounds=2)

    run = simulate_casino(in_turn, sessions=1, seed=1, log=tmp_path / "a.jsonl")
    found = replay(tmp_path / "a.jsonl")
    assert found.play(player="cy").mean_net == run["cy"].mean_net
    for place in ({"player": "ann"}, {"player": "ann", "table": "other"}):
        with pytest.raises(InputError, match="other players were in the pool"):
            found.play(rounds=9, **place)


def test_a_floors_theoretical_win_is_the_mean_over_the_winners(tmp_path):
    players = {
        runner: {"arrivals": 9, "stay_minutes": 20, "on": runner, "stake": stake}
        for runner, stake in (("a", 1), ("b", 2.33))
    }
    tables = {"race": {"game": str(saved(tmp_path)), "seats": 9}}
    floor = {"hours": 1, "tables": tables, "players": players}
    run = simulate_floor(floor, sessions=1, seed=1, log=tmp_path / "a.jsonl")
    assert replay(tmp_path / "a.jsonl").ok
    rounds = {}
    for line in read(tmp_path / "a.jsonl"):
        if line["event"] == "bet":
            rounds.setdefault(line["round"], []).append((line["wager"], line["stake"]))
    expected = 0
    for bets, winner in product(rounds.values(), WEIGHTS):
        pool, winning = sum(stake for _, stake in bets), [s for w, s in bets if w == winner]
        paid = sum(stake * pool * 85 // (100 * sum(winning)) for stake in winning)
        expected += (pool - paid) * WEIGHTS[winner] / 5 if winning else 0
    assert max(map(len, rounds.values())) > 2
    assert run.mean_theoretical_win == pytest.approx(expected / 100)


def test_a_file_gives_the_same_game(tmp_path):
    game = load_game(saved(tmp_path, FILE.replace("0.15", '"15%"')))
    assert (game.name, game.take, game.outcomes()) == ("race", RACE.take, RACE.outcomes())
    tuned = saved(tmp_path, "[settings]\ncut = 0.2\n" + FILE.replace("0.15", '"cut"'))
    assert load_game(tuned, {"cut": 0.25}).take == Fraction(1, 4)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (FILE.replace("0.15", "15"), "pool.take must be from 0 to 1"),
        (FILE.replace("0.15", "-0.1"), "pool.take must be from 0 to 1"),
        (FILE.replace("take = 0.15", ""), "take"),
        (FILE + "take = 0.1", "pool.runners.take is out of place"),
        (FILE + "stake = 2", "pool.runners.stake is out of place"),
        (FILE + "d = 0", "pool.runners.d must be above zero"),
        (FILE + '"d, e" = 1', "has a comma"),
        (FILE.replace("b = 1\nc = 1\n", ""), "has only 'a'"),
        (FILE + "[wagers]\nx = [{odds = 1}]", "wagers goes with"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        load_game(saved(tmp_path, text))
