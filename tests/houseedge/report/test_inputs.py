"""A report states what its result was made from."""

from houseedge import Bet, Strategy, exact, simulate, simulate_casino, simulate_floor
from tests.support.pages import inputs_in, page_of

ONE = {"rounds": 2, "sessions": 1, "seed": 1, "engine": "agents"}


class Patient(Strategy):
    wait = 3

    def __init__(self, size=1):
        self._units = 2 * size

    def bet(self, view):
        return Bet("pass", self._units)


def test_a_classs_settings_and_the_house_rules(tmp_path):
    run = simulate("craps", Patient, param={"size": 4}, rule={"field_12": 3}, **ONE)
    inputs = inputs_in(run, tmp_path)
    for words in "|_units|8|", "|wait|3|", "|field_12|3|", "|winners_stay|false|", run.rules:
        assert words in inputs


def test_a_models_parameters_and_tables_also_from_its_log(tmp_path):
    def model(casino, stake=1):
        casino.open_table("coin", name="den").seat("martingale", stake=stake, rounds=2)

    log = tmp_path / "a.jsonl"
    for source in simulate_casino(model, param={"stake": 7}, sessions=1, seed=1, log=log), log:
        inputs = inputs_in(source, tmp_path)
        for words in "model|stake|7|", "|den|coin; a round takes 30 s", "|factor|2|", "|p|0.5|":
            assert words in inputs


def test_a_floors_arrivals_and_tables(tmp_path):
    floor = {
        "opens": "20:00",
        "hours": 1.25,
        "tables": {"wheel": {"game": "european-roulette", "seats": 4, "count": [1, 2]}},
        "players": {"tourist": {"arrivals": [6, 12, 4], "stay_minutes": [5, 9], "stake": [2, 3]}},
    }
    inputs = inputs_in(simulate_floor(floor, sessions=1, seed=1), tmp_path)
    for words in "|20:00|6|1|20:30|12|1|21:00|4|2|", "|seats|4|", "|5 to 9 minutes|", "|2 to 3|":
        assert words in inputs


def test_an_exact_answer_has_a_page(cli, tmp_path):
    page = page_of(exact("european-roulette", on=17, rounds=1), tmp_path)
    for words in f"<dd>{1 / 37:.1%}</dd>", "35 to 1", "every possible session":
        assert words in page
    assert "95%</th>" in page
    assert "95% interval" not in page
    assert cli("exact", "--rounds", 1, "--report", "a.html").stdout.endswith("Report: a.html\n")
