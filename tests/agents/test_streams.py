import numpy as np
from hypothesis import given, strategies as st
from scipy.stats import chisquare

from agents.streams import Chances, Purpose, StreamRandom, draw, seeded_rolls, session_key
from games import AmericanRoulette, Outcome
from houseedge.engines.table import compiling


def test_draws_are_splitmix64():
    # The generator's first outputs for the seed 1234567, as widely published.
    assert [draw(1234567, n) for n in (1, 2, 3)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]


def test_keys_follow_the_documented_formula():
    root = draw(draw(draw(7, 1), 1), 1)
    assert session_key(7, Purpose.OUTCOMES, 41) == draw(root, 42)


def test_neighbouring_seeds_and_sessions_share_no_key():
    keys = {session_key(seed, p, n) for seed in range(50) for n in range(50) for p in Purpose}
    assert len(keys) == 50 * 50 * len(Purpose)


@compiling.compiled
def compiled_draws(key, counter):
    return compiling.draw(key, counter), compiling.rough_draw(key, counter, 31)


@given(st.integers(0, 2**64 - 1), st.integers(0, 2**62))
def test_the_compiled_stream_is_the_same(key, counter):
    assert compiled_draws(np.uint64(key), counter) == (draw(key, counter), draw(key, counter) >> 33)


@given(st.lists(st.integers(1, 10**9), min_size=2, max_size=6))
def test_each_outcome_owns_exactly_its_tickets(weights):
    chances = Chances({Outcome(str(n)): weight for n, weight in enumerate(weights)})
    first_end = chances.ends[0]
    assert (first_end - 1) * sum(weights) >> 64 == weights[0] - 1
    assert first_end * sum(weights) >> 64 == weights[0]
    assert [chances.pick(bits).name for bits in (0, first_end - 1, first_end)] == ["0", "0", "1"]
    assert chances.pick(2**64 - 1).name == str(len(weights) - 1)


def test_first_spins_are_uniform_across_sessions():
    game = AmericanRoulette()
    spins = [seeded_rolls(game, 1, session)(None, 1).name for session in range(19_000)]
    assert chisquare([spins.count(pocket.name) for pocket in game.outcomes()]).pvalue > 0.001


def test_a_strategys_generator_is_a_repeatable_random():
    assert StreamRandom(5).sample(range(100), 9) == StreamRandom(5).sample(range(100), 9)
    assert StreamRandom(5).random() != StreamRandom(6).random()
