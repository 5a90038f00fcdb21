import pytest

from houseedge import Bet, InputError, Road, Strategy, simulate
from tests.support.tables import already_tried

# The shoe in "Baccarat Score Boards" (wizardofodds.com), from a public transcription of its table
# of the Big Eye Boy. Marks 39 and 41 are as that table places them: it misprints their colours.
DEPTHS = [1, 1, 2, 1, 4, 1, 1, 1, 2, 3, 3, 2, 1, 3, 2, 2, 1, 1, 3, 3, 2, 2, 1, 1, 3, 1, 2, 1, 3, 1]
DEPTHS += [4, 1, 1, 1, 1, 3, 1, 1]
BIG_EYE_BOY = "RBBBBRRBBRRBBRBBRRRRBBBRBRBRRBRBRBRRRRBRRBRBRBBBBBBRBBBRRBBRRRBRBB"
# The same transcription works out the other two roads for the first eleven columns.
SMALL_ROAD, COCKROACH_PIG = "BBRRBRBRBRBBBRBRB", "RBRRBBRBBBBRBBR"


def initials(marks):
    return "".join(mark[0].upper() for mark in marks)


def test_the_roads_of_a_published_shoe():
    road = Road()
    for column, depth in enumerate(DEPTHS):
        for winner in ["tie", *[("banker", "player")[column % 2]] * depth]:
            roads = road.big_eye_boy, road.small_road, road.cockroach_pig
            asked = zip(roads, road.ask(winner), strict=True)
            expected = tuple(marks + [mark] * bool(mark) for marks, mark in asked)
            road.add(winner)
            assert roads == expected
    assert list(map(len, road.big_road)) == DEPTHS
    assert initials(road.big_eye_boy) == BIG_EYE_BOY
    assert initials(road.small_road).startswith(SMALL_ROAD)
    assert initials(road.cockroach_pig).startswith(COCKROACH_PIG)


def test_a_road_takes_only_coups():
    with pytest.raises(InputError, match="takes banker, player, tie"):
        Road().add("red")


class FollowTheBigEyeBoy(Strategy):
    def __init__(self):
        self.road = Road()

    def bet(self, view):
        if not self.road.big_eye_boy:
            return None
        keeps_colour = self.road.ask("banker")[0] == self.road.big_eye_boy[-1]
        return Bet("banker" if keeps_colour else "player", 1)

    def update(self, result):
        self.road.update(result)


def test_a_road_system_runs_compiled():
    options = {"rule": {"decks": 1}, "shoes": 3, "sessions": 30, "seed": 1}
    compiled = simulate("baccarat", FollowTheBigEyeBoy, engine="table", **options)
    with already_tried():
        plain = simulate("baccarat", FollowTheBigEyeBoy, engine="agents", **options)
    assert compiled.engine == "table"
    assert 0 < compiled.mean_staked == plain.mean_staked < plain.mean_rounds - 3 * 3
    assert (compiled.mean_net, compiled.mean_rounds) == (plain.mean_net, plain.mean_rounds)
    with already_tried():  # `auto` keeps to the traces only if they stay few
        long_run = simulate("baccarat", FollowTheBigEyeBoy, shoes=2, sessions=20_000, seed=1)
    assert long_run.engine == "table"
