"""What holds for every card game, ours and a user's."""

import json
from collections import Counter
from fractions import Fraction
from unittest import mock

import pytest
from hypothesis import Phase, given, settings, strategies as st

from agents.croupier import Croupier
from agents.dealing import trial_chances
from agents.strategies import BUILT_IN
from games import CardGame
from games.checking import check_game
from houseedge import exact, load_game, odds, simulate
from tests.support.cards import WildCounter
from tests.support.games import QUICK_GAMES
from tests.support.tables import already_tried, assert_share, imbalance

GAMES = {name: name for name in QUICK_GAMES if isinstance(load_game(name), CardGame)}
GENERAL = [
    name for name, kind in BUILT_IN.items() if not kind.__doc__.startswith(("Craps", "Blackjack"))
]
every_game = pytest.mark.parametrize("name", GAMES.values(), ids=GAMES)


def sessions(run):
    return [run.session(number) for number in range(run.sessions)]


@every_game
def test_it_keeps_the_protocol_and_its_settings_build_it_again(name):
    game = load_game(name, {"decks": 2, "penetration": "2/3"})
    check_game(game)
    assert load_game(name, json.loads(json.dumps(game.settings))).settings == game.settings
    assert [game.wager(wager.upper()) for wager in game.wagers] == list(game.wagers)


@every_game
def test_its_outcomes_are_those_that_are_dealt(name):
    game = load_game(name, {"decks": "infinite"})
    trial = trial_chances(game)
    dealt = Counter(dict(zip(trial.outcomes, trial.weights, strict=True)))
    weights = game.outcomes()
    assert dealt.keys() <= weights.keys()
    for outcome, weight in weights.items():
        assert_share(dealt[outcome] / trial.total, weight / sum(weights.values()), trial.total)


@every_game
def test_the_exact_loss_is_the_edge_times_the_first_stakes(name):
    rule = {"decks": "infinite"}
    answer = exact(name, "martingale", rule=rule, rounds=4, bankroll=10_000)
    edge = next(iter(odds(name, rule=rule).wagers.values())).house_edge
    assert answer.mean_net == pytest.approx(-edge * answer.mean_staked, rel=1e-9)


@every_game
def test_every_strategy_plays_it_alike_on_every_engine(name):
    game, options = load_game(name, {"decks": 1}), {"sessions": 3, "rounds": 15, "seed": 4}
    for strategy in GENERAL:
        runs = [simulate(game, strategy, engine=e, **options) for e in ("agents", "loop", "auto")]
        assert sessions(runs[0]) == sessions(runs[1]) == sessions(runs[2]), strategy
        assert runs[0].worst_net >= -100


SHOES = st.sampled_from([{}, {"decks": 1, "penetration": 1}, {"decks": "infinite"}])
BLACKJACK = st.sampled_from(
    [{}, {"surrender": "early", "other_players": 2}, {"peek": False, "hit_split_aces": True}]
)
TABLES = st.fixed_dictionaries(
    {
        "bankroll": st.sampled_from([9, 60]),
        "credit": st.sampled_from([0, 10, "unlimited"]),
        "chip": st.sampled_from([1, Fraction(1, 100)]),
        "table_max": st.sampled_from([6, "unlimited"]),
        "when_short": st.sampled_from(["all-in", "restart", "stop"]),
        "seed": st.integers(0, 2**64 - 1),
    }
)


@pytest.mark.slow
@settings(max_examples=25, phases=[Phase.generate])
@given(st.sampled_from([*GAMES.values(), "blackjack"]), SHOES, BLACKJACK, TABLES)
def test_any_play_gives_the_same_sessions_and_the_ledger_balances(name, shoe, more, options):
    game = load_game(name, shoe | more if name == "blackjack" else shoe)
    options |= {"sessions": 3, "rounds": 25}
    imbalances, open_betting = set(), Croupier._open_betting

    def count_and_open(croupier):
        imbalances.update([imbalance(croupier.casino), croupier.casino._ledger.on_tables])
        open_betting(croupier)

    with already_tried(), mock.patch.object(Croupier, "_open_betting", count_and_open):
        agents = simulate(game, WildCounter(), engine="agents", **options)
    assert imbalances == {0}
    with already_tried():
        assert sessions(agents) == sessions(simulate(game, WildCounter(), engine="loop", **options))
    if options["credit"] != "unlimited":
        assert agents.worst_net >= -options["bankroll"] - options["credit"]


@every_game
def test_a_finite_bank_never_pays_more_than_it_has(name):
    run = simulate(name, WildCounter(), bank=60, bankroll=500, sessions=15, rounds=40, seed=1)
    assert 0 < run.best_net <= 60


@every_game
def test_worker_processes_change_nothing(name):
    options = {"sessions": 6, "rounds": 20, "seed": 5, "engine": "loop"}
    alone = simulate(name, WildCounter(), **options)
    with already_tried():
        assert sessions(simulate(name, WildCounter(), workers=2, **options)) == sessions(alone)
