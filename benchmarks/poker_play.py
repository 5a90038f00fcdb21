"""Compiled poker at best play, on two cores, against plain Python loops with simple rules.

phevaluator, which is written in C++, ranks the hands of five cards. It has no hands of three, so
those are looked up in a dict, which is quicker still.
"""

import random
from collections.abc import Iterator
from functools import partial
from itertools import combinations

from phevaluator import evaluate_cards

from benchmarks.measuring import Figure, seconds
from houseedge import odds, simulate

DECK = range(52)
"""As phevaluator numbers them: four of each rank, from the twos up."""
PLAIN_ROUNDS, SESSIONS, ROUNDS = 100_000, 300_000, 100
PAYS = [(1, 800), (10, 50), (166, 25), (322, 9), (1599, 6), (1609, 4), (2467, 3), (3325, 2)]
PAYS += [(4205, 1), (7462, 0)]
"""Jacks or Better, by the worst hand that gets each pay. The best hand is 1."""


def plain_video_poker() -> float:
    """It keeps a straight or better, or else any pairs, or else any court cards and aces."""
    rng, net = random.Random(1), 0
    for _ in range(PLAIN_ROUNDS):
        cards = rng.sample(DECK, 10)
        hand = cards[:5]
        if (place := evaluate_cards(*hand)) > 1609:
            ranks = [card // 4 for card in hand]
            held = [card for card in hand if ranks.count(card // 4) > 1]
            held = held or [card for card in hand if card >= 36]
            place = evaluate_cards(*held, *cards[5 : 10 - len(held)])
        net += next(pay for worst, pay in PAYS if place <= worst) - 1
    return net / PLAIN_ROUNDS


def three_card_rank(cards: tuple[int, ...]) -> tuple[int, ...]:
    low, middle, high = (card // 4 + 2 for card in cards)
    flush = len({card % 4 for card in cards}) == 1
    if low == high:
        return 4, high
    if middle in (low, high):
        return 1, middle, low + high - middle
    if high - low == 2 or (middle, high) == (3, 14):
        return 5 if flush else 3, middle
    return 2 * flush, high, middle, low


THREE_CARD_RANKS = {cards: three_card_rank(cards) for cards in combinations(DECK, 3)}


def plain_three_card_poker() -> float:
    rng, net = random.Random(1), 0
    for _ in range(PLAIN_ROUNDS):
        cards = rng.sample(DECK, 6)
        own = THREE_CARD_RANKS[tuple(sorted(cards[:3]))]
        if own < (0, 12, 6, 4):
            net -= 1
            continue
        theirs = THREE_CARD_RANKS[tuple(sorted(cards[3:]))]
        net += 1 if theirs < (0, 12) else 2 * ((own > theirs) - (own < theirs))
        net += (0, 0, 0, 1, 4, 5)[own[0]]
    return net / PLAIN_ROUNDS


def measure() -> Iterator[Figure]:
    games = {"three-card-poker": plain_three_card_poker, "video-poker": plain_video_poker}
    for game, plain in games.items():
        options = {"rounds": ROUNDS, "credit": "unlimited", "seed": 1}
        play = partial(simulate, game, "flat", **options)
        few = [play(sessions=30, engine=engine).mean_net for engine in ("table", "loop")]
        assert few[0] == few[1]
        run, edge = play(sessions=SESSIONS), next(iter(odds(game).wagers.values())).house_edge
        assert run.engine == "table"
        assert abs(run.mean_net + edge * ROUNDS) < 4 * run.sd_net / SESSIONS**0.5
        assert -0.12 < plain() < 0.02
        *times, slow = seconds(
            *(partial(play, sessions=SESSIONS, workers=n) for n in (1, 2)), plain
        )
        (alone, fast), slow = (SESSIONS * ROUNDS / time for time in times), PLAIN_ROUNDS / slow
        detail = f"{fast:,.0f} rounds a second, {alone:,.0f} on one core, against {slow:,.0f}"
        yield Figure(f"Playing {game}, against plain Python", fast / slow, 100, detail=detail)
