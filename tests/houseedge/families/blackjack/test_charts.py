"""Charts: reading them as people keep them, playing by them, and what they cost."""

import math

import pytest

from games import Blackjack
from games.blackjack.charts import read_chart
from games.blackjack.rules import BlackjackRules, hand_of
from houseedge import (
    CardCounter,
    Casino,
    Charted,
    Flat,
    InputError,
    advise,
    count,
    odds,
    rehearse,
    replay,
    simulate,
    simulate_floor,
)

BLOCKS = """My chart; six decks, dealer stands on soft 17

Hard totals;Dealer's up card
;2;3;4;5;6;7;8;9;10;A
17+;S;S;S;S;S;S;S;S;S;S
13-16;s;s;s;s;s;h;h;h;h;h
12;H;H;S;S;S;H;H;H;H;H
11;D;D;D;D;D;D;D;D;D;H
10;D;D;D;D;D;D;D;D;H;H
9;H;Dh;Dh;D/H;DH;H;H;H;H;H
8 or less;H;H;H;H;H;H;H;H;H;H
;;;;;;;;;;
SOFT;2;3;4;5;6;7;8;9;T;Ace
19+;S;S;S;S;S;S;S;S;S;S
soft 18;S;Ds;Ds;Ds;Ds;S;S;H;H;H
A,6;H;D;D;D;D;H;H;H;H;H
A4-A5;H;H;D;D;D;H;H;H;H;H
A,2-3;H;H;H;D;D;H;H;H;H;H
Pair splitting
A,A;Y;Y;Y;Y;Y;Y;Y;Y;Y;Y
10,10;N;N;N;N;N;N;N;N;N;N
9-9;Y;Y;Y;Y;Y;N;Y;Y;N;N
8s;P;P;P;P;P;P;SP;SP;SP;SP
77;Y;Y;Y;Y;Y;Y;N;N;N;N
6;Y/N;Y;Y;Y;Y;N;N;N;N;N
4,4;H;H;H;Ph;Ph;H;H;H;H;H
2-3;Y/N;Y/N;Y;Y;Y;Y;N;N;N;N
Surrender;2;3;4;5;6;7;8;9;10;A
16;;;;;;;;SUR;SUR;SUR
15;;;;;;;;;SUR;

Key
H;Hit
Ds;Double, else stand
"""
STANDS_ON_16 = BLOCKS.replace("13-16;", "16;S;S;S;S;S;S;S;S;S;S\n13-15;")


@pytest.fixture
def saved(tmp_path):
    def save(text, name="chart.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def plays(text, cards, up, **rule):
    rules, hand = BlackjackRules(**rule), hand_of(cards)
    return read_chart(text).ranking(rules, hand, up, rules.allowed(hand))[0]


@pytest.mark.parametrize(
    ("cards", "up", "rule", "action"),
    [
        ([11, 7], 4, {}, "double"),
        ([11, 4, 3], 4, {}, "stand"),
        ([11, 2, 4], 4, {}, "hit"),
        ([5, 5], 9, {}, "double"),
        ([6, 6], 2, {}, "split"),
        ([6, 6], 2, {"double_after_split": False}, "hit"),
        ([8, 8], 10, {"surrender": "late"}, "split"),
        ([8, 8], 6, {"split_hands": 1}, "stand"),
        ([10, 6], 10, {"surrender": "late"}, "surrender"),
        ([10, 6], 10, {}, "hit"),
    ],
)
def test_the_letters_mean_what_they_usually_do(cards, up, rule, action):
    assert plays(BLOCKS, cards, up, **rule) == action


@pytest.mark.parametrize("separator", [",", "\t", " | "])
def test_any_separator_will_do_even_with_commas_in_the_hands(separator):
    chart = read_chart(BLOCKS)
    assert read_chart(BLOCKS.replace(";", separator)) == chart == read_chart(str(chart))


def test_the_printout_of_advise_can_be_pasted(capsys):
    advise(rule={"surrender": "late"}).show()
    assert plays(capsys.readouterr().out, [10, 4, 2], 10) == "stand"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("12;H;H;S;S;S;H;H;H;H;H\n", "", "no row for hard 12"),
        ("77;Y;Y;Y;Y;Y;Y;N;N;N;N\n", "", "no row for 7,7"),
        ("12;H;H;S", "12;H;H;X", "line 7, hard 12 against 4: 'X' is no play"),
        ("12;H;H;S", "12;H;;S", "hard 12 against 3: the cell is empty"),
        ("12;H;H;S", "12;H;P;S", "hard 12 against 3: 'P' is for a pair"),
        ("12;H;H;S", "12-13;H;H;S", "line 7, hard 13 against 2: an earlier line"),
        ("12;H;H;S", "12;H;H;H;S", "line 7 has more plays"),
        ("12;H;H;S", "10,2;H;H;S", "line 7: '10,2' is not a hand"),
        ("13-16", "16-13", "'16-13' is not a hand"),
        ("S;Ds;Ds", "S;D;Ds", "soft 18 against 3: .* Write Ds or Dh"),
        ("SP;SP\n", "SP;R\n", "8,8 against A: .* Write Rp or Rh"),
        ("15;;;", "15;H;;", "hard 15 against 2: under Surrender"),
        ("9;T;Ace", "9;T", "no column for a dealer's A"),
        (BLOCKS, "16,S\n", "no line has the dealer's cards"),
    ],
)
def test_a_gap_or_an_ambiguity_is_named(saved, old, new, message):
    with pytest.raises(InputError, match=f"chart.csv: .*{message}"):
        odds("blackjack", play=saved(BLOCKS.replace(old, new)))


def test_the_usual_chart_and_our_own_are_basic_strategy(saved, tmp_path):
    for path in saved(BLOCKS), advise().to_csv(tmp_path / "ours.csv"):
        hand = odds("blackjack", play=path)["hand"]
        assert hand.departures == ()
        assert hand.house_edge == pytest.approx(0.00406, abs=0.00001)


def test_a_departure_costs_its_chance_times_what_it_gives_up(saved):
    hand = odds("blackjack", play=saved(BLOCKS.replace("D;D;H\n10", "D;D;D\n10")))["hand"]
    [found] = hand.departures
    assert (found.hand, found.dealer, found.plays, found.basic) == (
        *("11", "A"),
        *("double, else hit", "hit"),
    )
    chance = 24 / 312 * 2 * 24 / 311 * 24 / 310 * (1 - 96 / 309)
    values = [advise(cards, "A").values for cards in ("9,2", "8,3", "7,4", "6,5")]
    dealt = chance * sum(each["hit"] - each["double"] for each in values)
    assert dealt < found.cost < 1.15 * dealt  # some hands of 11 come from a split
    assert hand.house_edge - hand.house_edge_basic == pytest.approx(found.cost)


def test_a_chart_is_priced_as_it_is_dealt(saved):
    """It splits tens, which changes the spread as well."""
    path = saved(STANDS_ON_16.replace("10,10;N;N;N;N;N", "10,10;Y;Y;Y;Y;Y"))
    rule, rounds = {"penetration": 0}, 2_000_000
    hand = odds("blackjack", rule=rule, play=path)["hand"]
    options = {"credit": "unlimited", "rounds": 10, "sessions": rounds // 10, "seed": 1}
    run = simulate("blackjack", rule=rule, play=path, **options)
    assert run.engine == "table"
    assert hand.house_edge > 0.02
    assert -run.mean_net / 10 == pytest.approx(hand.house_edge, abs=4 * hand.sd / rounds**0.5)
    assert run.sd_net / math.sqrt(10) == pytest.approx(hand.sd, rel=0.01)
    assert sum(each.cost for each in hand.departures) == pytest.approx(
        hand.house_edge - hand.house_edge_basic, rel=0.05
    )


def test_indices_depart_from_the_chart_and_not_from_basic_strategy(saved):
    """16 against a ten, which hits into a 5 or else loses to 20."""
    path, rule = saved(STANDS_ON_16.partition("Surrender")[0]), {"surrender": "late"}

    def net(indices, cards="T T 6 T"):
        counter = CardCounter([2], indices)
        return rehearse(counter, cards, "blackjack", rule=rule, play=path).net

    assert (net("12v2 stand 3"), net("16vT surrender -9")) == (-2, -1)
    assert net("16vT stand 9", "T T 6 T 5") == 2


def test_count_plays_the_chart(saved):
    flat = {"ramp": [1], "rounds": 2_000_000, "seed": 1, "workers": 1}
    basic, usual = count(**flat), count(**flat, play=saved(BLOCKS))
    worse = count(**flat, play=saved(STANDS_ON_16.replace("17+;S;S;S", "17+;H;H;H")))
    assert usual.mean == basic.mean > worse.mean + 0.02
    assert "17,H,H,H,S" in worse.strategy.chart


def test_a_log_replays_without_the_file(saved, tmp_path):
    path, log = saved(STANDS_ON_16), tmp_path / "play.jsonl"
    options = {"sessions": 3, "rounds": 40, "seed": 2}
    run = simulate("blackjack", "paroli", play=path, mistakes="10%", log=log, **options)
    path.unlink()
    found = replay(log)
    assert found.ok
    assert found.play().mean_net == run.mean_net
    again = found.play(play=saved(BLOCKS), mistakes=0)
    assert again.mean_net == simulate("blackjack", "paroli", engine="loop", **options).mean_net
    assert again.mean_net != run.mean_net
    assert "\n" not in again.strategy


def test_a_what_if_with_another_strategy_keeps_the_chart_and_the_mistakes(saved, tmp_path):
    class Mine(Flat):
        pass

    log, options = tmp_path / "play.jsonl", {"sessions": 3, "rounds": 40, "seed": 2}
    play = {"play": saved(STANDS_ON_16), "mistakes": "10%"}
    run = simulate("blackjack", Mine, log=log, **play, **options)
    found = replay(log)
    again = found.play(Mine)
    assert (again.strategy, again.mean_net) == ("Mine", run.mean_net)
    nets = [
        simulate("blackjack", "paroli", engine="loop", **each, **options).mean_net
        for each in (play, {"play": play["play"]}, {})
    ]
    assert len(set(nets)) == 3
    assert found.play("paroli").mean_net == nets[0]
    assert found.play("paroli", mistakes=0).mean_net == nets[1]
    assert found.play("charted(paroli)").mean_net == nets[2]


def test_mistakes_come_at_the_stated_rate():
    hits = []

    class Watched(Charted):
        def act(self, hand, view):
            action = super().act(hand, view)
            hits.append(action != hand.ranking[0])
            assert action in hand.ranking[:2]
            return action

    casino = Casino(seed=1)
    casino.open_table(Blackjack()).seat(Watched(mistakes=0.2), rounds=1500, credit="unlimited")
    casino.run()
    assert sum(hits) / len(hits) == pytest.approx(0.2, abs=4 * math.sqrt(0.16 / len(hits)))


def test_a_floor_earns_more_from_visitors_who_play_badly(saved):
    saved(BLOCKS.replace("17+;S;S;S;S;S;S;S;S;S;S", "17+;H;H;H;H;H;H;H;H;H;H"))
    floor = """
        hours = 2
        [tables.cards]
        game = "blackjack"
        seats = 7
        [tables.wheel]
        game = "american-roulette"
        seats = 1
        [players.guest]
        arrivals = 20
        stay_minutes = 60
        """
    wins = [
        simulate_floor(saved(floor + line, "floor.toml"), sessions=1, seed=1).mean_win
        for line in ("", 'play = "chart.csv"', 'mistakes = "90%"')
    ]
    assert min(wins[1:]) > wins[0] + 80
    with pytest.raises(InputError, match=r"players.guest.play: .*no hands to play"):
        simulate_floor(saved(floor + 'tables = ["wheel"]\nplay = "chart.csv"', "floor.toml"))


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("craps", {"mistakes": 0.1}, "craps has no hands to play"),
        ("blackjack", {"mistakes": 5}, "a share of the decisions"),
        ("blackjack", {"play": "missing.csv"}, "cannot read missing.csv"),
        ("blackjack", {"strategy": "charted(chart=my.csv)"}, "--play FILE"),
        ("blackjack", {"strategy": "capped(charted)", "mistakes": 0.1}, "charted already"),
    ],
)
def test_bad_options_are_refused(game, options, message):
    with pytest.raises(InputError, match=message):
        simulate(game, **options)
