import pytest

from houseedge import compare, simulate, simulate_floor, write_report
from houseedge.report import images
from tests.support import logs


@pytest.fixture
def scales(monkeypatch):
    """Each chart's scale and limits, at the moment that it is saved."""
    found = []
    monkeypatch.setattr(images, "_image", lambda ax: found.append((ax.get_yscale(), *ax.axis())))
    return found


@pytest.mark.parametrize("credit", [0, "unlimited"])
def test_compared_strategies_share_their_scales(tmp_path, scales, credit):
    both = compare("coin", ["flat", "martingale(stake=50)"], credit=credit, sessions=50, seed=1)
    write_report(both, tmp_path / "a.html")
    each = 2 if credit else 3  # without credit, most Martingales are ruined: a chart of lengths
    assert scales[-2 * each : -each] == scales[-each:]
    assert scales[-2 * each][3] <= 0  # flat betting alone comes nowhere near


def test_a_floors_players_with_other_bankrolls_keep_their_own(tmp_path, scales):
    simulate_floor(logs.FLOOR, sessions=1, seed=3, log=tmp_path / "a.jsonl")
    write_report(tmp_path / "a.jsonl", tmp_path / "a.html")
    assert len(set(scales[2::2])) == 2


@pytest.mark.filterwarnings("error", "ignore::DeprecationWarning:matplotlib|pyparsing")
@pytest.mark.parametrize("stake", [10**199, 10**307])
def test_vast_amounts_do_not_overflow_a_chart(tmp_path, stake):
    options = {"chip": 10**9, "bankroll": 0, "credit": "unlimited", "rounds": 5, "sessions": 9}
    simulate("coin", stake=stake, seed=1, log=tmp_path / "a.jsonl", **options)
    write_report(tmp_path / "a.jsonl", tmp_path / "a.html")
