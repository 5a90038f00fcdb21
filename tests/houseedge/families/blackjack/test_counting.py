import itertools
import json
import math
import re
import statistics
from contextlib import nullcontext

import numpy as np
import pytest

from houseedge import Capped, CardCounter, InputError, count, odds, rehearse, simulate
from houseedge.engines.loop import Loop
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.engines.tabulator.budget import Budget
from houseedge.families.blackjack.count_sums import COUNTS, SHAPE
from houseedge.families.blackjack.kernel.engine import BlackjackEngine
from houseedge.families.blackjack.kernel.rules import rule_tables
from houseedge.families.blackjack.ramps import best_ramp
from houseedge.inputs.setups import read_setup
from houseedge.stats.intervals import Z

RAMP = (1, 2, 4, 8, 12)


def error(run, name):
    low, high = run.intervals[name]
    return (high - low) / (2 * Z)


@pytest.mark.slow
# A billion rounds each of an independent C program: the mean, its error, the SD and the mean bet.
@pytest.mark.parametrize(
    ("ramp", "indices", "mean", "its_error", "sd", "mean_bet"),
    [
        ([1], None, -0.00428, 0.00004, 1.154, 1),
        (RAMP, None, 0.01219, 0.00012, 3.798, 2.080),
        (RAMP, "illustrious-18", 0.01708, 0.00012, 3.907, 2.084),
    ],
)
def test_reference_rows(ramp, indices, mean, its_error, sd, mean_bet):
    run = count(ramp, indices=indices, rounds=40_000_000, seed=1)
    assert run.mean == pytest.approx(mean, abs=3 * math.hypot(error(run, "mean"), its_error))
    assert run.sd == pytest.approx(sd, abs=3.5 * error(run, "sd") + 0.0005)
    assert run.mean_bet == pytest.approx(mean_bet, abs=3.5 * error(run, "mean_bet") + 0.0005)


@pytest.fixture(scope="module")
def run():
    options = {"bankroll": 5000, "stake": 10, "pace": 80, "hours": 50, "risk": "1%"}
    return count(RAMP, indices="illustrious-18", rounds=10_000_000, seed=2, **options)


def test_the_figures_follow_from_the_mean_and_the_sd(run):
    mean, sd = run.mean, run.sd
    assert (run.score, run.n0) == pytest.approx((1e6 * (mean / sd) ** 2, (sd / mean) ** 2))
    assert run.advantage == pytest.approx(mean / run.mean_bet)
    assert (run.mean_per_100, run.sd_per_100) == pytest.approx((100 * mean, 10 * sd))
    assert (run.mean_per_hour, run.sd_per_hour) == pytest.approx((80 * mean, math.sqrt(80) * sd))
    assert run.risk_of_ruin == pytest.approx(math.exp(-2 * mean * 500 / sd**2))
    assert run.bankroll_for_risk == pytest.approx(10 * math.log(100) * sd**2 / (2 * mean))
    assert 0 < run.trip_risk_of_ruin < run.risk_of_ruin
    for name, (low, high) in run.intervals.items():
        assert low <= getattr(run, name) <= high
    assert len(run.intervals) == 15


def test_the_rows_by_count_add_up(run):
    rows = run.by_count
    assert sum(row.frequency for row in rows) == pytest.approx(1)
    assert sum(row.frequency * row.bet * row.edge for row in rows) == pytest.approx(run.mean)
    assert sum(row.frequency * row.edge for row in rows) == pytest.approx(run.flat_advantage)
    edges = {row.true_count: row.edge for row in rows}
    assert (edges[2] - edges[-2]) / 4 == pytest.approx(0.005, abs=0.001), "half a point a count"


def test_the_risk_of_ruin_on_a_trip_is_what_simulated_trips_show():
    run = count(RAMP, bankroll=150, hours=20, rounds=10_000_000, seed=3)
    trips = simulate("blackjack", run.strategy, bankroll=150, rounds=2000, sessions=4000, seed=4)
    # The formula lets the bankroll fall smoothly, which overstates the risk a little.
    assert run.trip_risk_of_ruin == pytest.approx(trips.p_ruin, abs=0.035)


@pytest.mark.slow
def test_intervals_allow_for_the_rounds_of_a_shoe_being_alike():
    runs = [count(RAMP, rounds=100_000, seed=seed, workers=1) for seed in range(40)]
    for name in ("mean", "mean_bet", "sd"):
        scatter = statistics.stdev(getattr(each, name) for each in runs)
        stated = statistics.mean(error(each, name) for each in runs)
        assert stated == pytest.approx(scatter, rel=0.35)
    first = runs[0]
    spread = sum(row.frequency * (row.bet - first.mean_bet) ** 2 for row in first.by_count)
    assert error(first, "mean_bet") > 2.5 * math.sqrt(spread / first.rounds)


def test_its_rounds_are_those_that_loop_plays():

    counter = CardCounter(RAMP, "i18", sit_out_below=-1)
    options = {"credit": "unlimited", "rule": {"other_players": 1}}
    setup = read_setup("blackjack", counter, options | {"rounds": 10**6})
    tally = BlackjackEngine(Assumptions(setup), 7, Budget(1, None, forced=True)).tally(3, 500)
    visit = Loop(read_setup("blackjack", counter, options | {"rounds": tally.sum()}), 7).session(3)
    nets = [setup.game.net("hand", 100, result) for result in rule_tables(setup.game.rules).results]
    bets = np.array([counter.units(each) for each in COUNTS])
    assert 500 <= tally.sum() < 540
    assert (bets @ tally[1] @ nets, 100 * bets @ tally[1].sum(axis=1)) == (visit.net, visit.staked)
    assert tally[0].any()
    assert not (bets @ tally[0]).any()


def test_workers_and_a_cluster_change_nothing():
    from distributed import Client

    options = {"indices": "i18", "rounds": 300_000, "seed": 5}
    alone = count(workers=1, **options).to_dict()
    assert count(workers=3, **options).to_dict() == alone
    with Client(processes=False, n_workers=1, dashboard_address="127.0.0.1:0") as client:
        assert count(scheduler=client, **options).to_dict() == alone


def test_sitting_out():
    run = count(sit_out_below=1, rounds=2_000_000, seed=1)
    assert all((row.edge is None) == (row.true_count < 1) for row in run.by_count)
    assert run.p_played == pytest.approx(sum(row.frequency for row in run.by_count if row.bet))
    assert run.mean == count([0, 2, 4, 8, 12], rounds=2_000_000, seed=1).mean


def test_no_advantage_is_said_in_words(cli):
    arguments = "count --rule pays=6:5 --rounds 3e6 --seed 1 --bankroll 1000".split()
    found = json.loads(cli(*arguments, "--json").stdout)
    assert found["intervals"]["mean"][1] < 0
    assert [found[name] for name in ("score", "n0", "bankroll_for_risk")] == [None] * 3
    assert found["risk_of_ruin"] == 1
    assert "no SCORE, no N0 and no safe bankroll" in cli(*arguments).stdout


def test_an_advantage_in_doubt_has_no_upper_bound_on_n0():
    run = next(run for seed in itertools.count() if (run := count(rounds=20_000, seed=seed)).n0)
    assert run.intervals["n0"][1] is run.intervals["bankroll_for_risk"][1] is None
    assert (run.intervals["score"][0], "includes 0" in run.warnings[0]) == (0, True)


def test_the_best_ramp_beats_every_other():
    sums = np.zeros((1, *SHAPE))
    rounds, edges = np.array([50, 25, 12, 8, 5]) * 1e6, np.array([-10, -1, 3, 9, 8]) / 1000
    place = np.searchsorted(COUNTS, -1)
    sums[0, :5, place : place + 5] = [rounds, rounds, rounds * edges, rounds * 1.3, rounds]

    def worth(bets, unit=10):
        stakes = unit * np.array(bets)
        return rounds @ (stakes * edges - 1.3 * stakes**2 / (2 * 9000)) / rounds.sum()

    rising = list(itertools.combinations_with_replacement(range(1, 9), 5))
    best = best_ramp(sums, 9000, 1, 8, 10)
    assert (best.bets, best.start) == ((1, 2, 6), 0)
    assert best.worth == pytest.approx(max(map(worth, rising)))
    any_unit = max(worth(bets, unit) for bets in rising for unit in range(1, 21))
    assert best_ramp(sums, 9000, 1, 8, None).worth == pytest.approx(any_unit)


@pytest.mark.slow
def test_the_best_ramp_is_confirmed_on_fresh_shoes():
    options = {"bankroll": 10_000, "stake": 10, "rounds": 10_000_000, "seed": 1, "indices": "i18"}
    best = count(spread=12, **options)
    assert (best.ramp[0], best.ramp[-1], best.warnings) == (1, 12, ())
    again = count(best.ramp, ramp_from=best.ramp_from, **options)
    assert again.mean == best.mean
    fresh = 10 * best.mean - (10 * best.sd) ** 2 / (2 * 10_000)
    assert fresh != best.search.certainty_equivalent
    assert fresh == pytest.approx(best.search.certainty_equivalent, abs=50 * error(best, "mean"))


@pytest.mark.parametrize("stake", [None, 7])
def test_a_risk_sizes_the_ramp(stake):
    rule = {"decks": 2, "soft17": "hit", "penetration": 0.65}
    options = {"spread": 8, "bankroll": 10_000, "rounds": 10_000_000, "seed": 1}
    run = count(rule=rule, risk=0.02, stake=stake, **options)
    # The search and the run each have this error, and whole units leave some risk unused.
    needed = run.bankroll_for_risk
    assert needed == pytest.approx(10_000, abs=500 + 3 * 2**0.5 * error(run, "bankroll_for_risk"))
    assert run.search.for_risk


def test_a_bankroll_of_a_few_bets_gets_no_risk_of_ruin():
    run = count(bankroll=20, rounds=50_000, seed=1)
    assert run.risk_of_ruin is run.trip_risk_of_ruin is None
    with pytest.raises(InputError, match="under ten top bets"):
        count(spread=8, bankroll=1000, risk=0.95, rounds=10_000_000, seed=1)


def test_the_odds_with_a_cut_card(monkeypatch):
    monkeypatch.setattr("houseedge.families.blackjack.odds.CUT_CARD_ROUNDS", 40_000_000)
    sheet = odds("blackjack", rule={"decks": 1, "penetration": 0.5})
    hand = sheet["hand"]
    low, high = hand.intervals["house_edge_cut_card"]
    # Hoppe's figures are -0.144% for a fresh deck, and -0.019% with 26 cards dealt.
    assert hand.house_edge_cut_card == pytest.approx(-0.00019, abs=0.8 * (high - low))
    assert hand.house_edge < low
    assert statistics.mean(hand.bands[10**7]) == pytest.approx(1 - hand.house_edge_cut_card)
    assert "penetration" in sheet.settings


def test_a_cut_card_that_is_not_allowed_for_is_not_shown():
    assert "penetration" not in {**odds("blackjack").settings, **odds("baccarat").settings}
    with pytest.raises(InputError, match="fresh shoe"):
        odds("baccarat", rule={"penetration": 0.9})


def test_ko_is_bet_by_its_running_count():
    run = count(count="ko", spread=10, bankroll=10_000, rounds=5_000_000, seed=1)
    assert -8 <= run.ramp_from <= -2, "its key count for six decks is -4"
    assert run.intervals["mean"][0] > 0


def test_the_command_prints_and_draws(cli, tmp_path):
    done = cli(
        *"count --system zen --ramp 1,4 --estimate half --rounds 1e6 --chart c.png --seed 1".split()
    )
    assert done.returncode == 0
    assert "from half decks" in " ".join(done.stdout.split())
    assert (tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"bankroll": 20}, "under ten top bets"),
        ({"spread": 4, "bankroll": 1000}, "follows their luck"),
    ],
)
def test_warnings(options, words):
    assert words in " ".join(count(rounds=50_000, seed=1, **options).warnings)


@pytest.mark.parametrize(
    ("indices", "system", "words"),
    [
        ("i18", "wong-halves", "with another count"),
        ("fab-4", "hi-lo", "no surrender"),
        ("i18", "hi-lo", None),
    ],
)
def test_every_way_of_playing_warns_alike_of_indices(indices, system, words):
    counter, few = CardCounter(indices=indices), {"count": system, "rounds": 2, "seed": 1}
    results = [
        count(indices=indices, **few | {"rounds": 2000}),
        simulate("blackjack", counter, sessions=2, engine="loop", **few),
        simulate("blackjack", Capped(counter, at=5), sessions=2, engine="agents", **few),
        rehearse(counter, "T 7 9 T", "blackjack", **few),
    ]
    told = [[w for w in result.warnings if "index" in w or "indices" in w] for result in results]
    assert told == [told[0]] * 4
    assert [words in each for each in told[0]] == ([True] if words else [])


def warned(counter, **options):
    return " ".join(rehearse(counter, "T 7 9 T", "blackjack", **options).warnings)


@pytest.mark.parametrize(
    ("indices", "missing"),
    [
        ("i18", "11vA double -1, 10vA double 3, 12v6 stand -3"),
        ("i18, fab-4, 11vA double 0, 12v6 stand -3", "10vA double 3, 15vA surrender -1"),
        ("i18, 11vA double -1, 10vA double 3, 12v6 stand -3", None),
        ("11vA double 1", None),
    ],
)
def test_a_dealer_who_hits_soft_17_changes_a_few_of_the_listed_indices(indices, missing):
    told = warned(CardCounter(indices=indices), rule={"soft17": "hit", "surrender": "late"})
    assert f"add '{missing}'" in told if missing else not told


@pytest.mark.parametrize(
    ("system", "ramp_from", "suits"),
    [
        ("ko", 0, False),
        ("zen", 0, False),
        ("hi-lo:none", 0, False),
        ("ko", -5, True),
        ("ko:exact", 0, True),
        ("wong-halves", 0, True),
    ],
)
def test_the_usual_ramp_is_for_counts_on_the_scale_of_hi_lo(system, ramp_from, suits):
    with nullcontext() if suits else pytest.raises(InputError, match="the default ramp"):
        warned(CardCounter(ramp_from=ramp_from), count=system)
    assert not warned(CardCounter([1, 2, 4, 8, 12], ramp_from=ramp_from), count=system)


def test_a_counter_that_plays_its_own_way_may_keep_its_own_indices():
    class Own(CardCounter):
        def __init__(self):
            super().__init__()
            self.indices = {(16, 10): 0}

        def act(self, hand, view):
            return "stand"

    assert rehearse(Own(), "T 7 9 T", "blackjack").warnings == ()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--ramp", ""], "the ramp has no bets"),
        ("--ramp 0,0", "the ramp has no bets"),
        ("--ramp 1,-2", "cannot bet -2"),
        ("--ramp 1,,2", "each bet of a ramp"),
        ("--ramp 100,1,000", "write 1,000 as 1000"),
        ("--ramp 1-12", "each bet of a ramp"),
        (f"--ramp {'1,' * 70}", "up to a count of 60"),
        ("--system 1,1,-1", "10 tags"),
        ("--system hi-opt", "did you mean"),
        ("--estimate quarter", "choose from exact"),
        ("--indices 16vT", "'16vt' is not an index play"),
        ("--rule decks=infinite", "infinite deck"),
        ("--rule penetration=0", "nothing to count"),
        ("--spread 8", "depends on the bankroll"),
        ("--spread 8 --ramp 1,2 --bankroll 9", "takes no ramp"),
        ("--kelly 0.5", "give a spread"),
        ("--spread 8 --bankroll 900 --kelly 0.5 --risk 0.1", "give one of them"),
        ("--spread 8 --bankroll 900 --stake 50 --risk 0.01 --rounds 1e6", "no ramp keeps"),
        ("--hours 5", "give a bankroll"),
        ("--count ko", "the default ramp"),
        ("--count zen --ramp 1,2 --indices i18", "on another scale"),
        (["--indices", "13v2 hit -1"], "would hit at high counts"),
        ("--risk 2", "between 0 and 1"),
        ("--bankroll 0", "above zero"),
        ("--rounds 0", "rounds must be"),
        ("--sit-out-below 60 --rounds 100", "never got high enough"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, words):
    done = cli("count", *(arguments.split() if isinstance(arguments, str) else arguments))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert re.search(words, done.stderr)
