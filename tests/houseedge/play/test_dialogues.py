"""Every dialogue, through the standard input of the real program."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from houseedge import replay, simulate
from tests.support.tables import assert_refused

ROOT = Path(__file__).parents[3]
WRONG = ["X", "2.5", ""]
EXAMPLE_GAME = 911428
"""The seed whose first throws are 4 + 4, 1 + 4, 1 + 2 and 6 + 4."""


@pytest.fixture
def play(python):
    def run(command, *answers, env=None):
        typed = "".join(f"{answer}\n" for answer in answers)
        done = python("-m", "houseedge", "play", *command.split(), stdin=typed, env=env)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


def assert_in_order(shown, *pieces):
    rest = " ".join(shown.split())
    for piece in pieces:
        assert piece in rest, f"{piece!r} is not in {rest!r}"
        rest = rest.partition(piece)[2]


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def assert_whole(path, net):
    assert records(path)[-1]["status"] == "complete"
    audit = replay(path).to_dict()
    assert (audit["ok"], audit["mean_net"]) == (True, net)


def test_the_dice_experiment(play):
    shown = play("dice --seed 1", *WRONG, 3, -4, " 4 ", *WRONG, "Ada   ", "Jo Ann Smith")
    assert (shown.count("Sides of the second die"), shown.count("Your name")) == (6, 5)
    assert [shown.count(why) for why in ("whole number", "at least 4", "too short")] == [3, 2, 4]
    lines = shown.splitlines()
    start = lines.index("Experiment by: Jo An")
    assert lines[start - 1] == lines[start + 11] == ""
    for n, line in enumerate(lines[start + 1 : start + 11], 1):
        assert re.fullmatch(r"\d+\t-?\d+\t-?\d\.\d{4}", line)
        rolls, total, average = map(float, line.split("\t"))
        assert (rolls, average) == (5000 * n, pytest.approx(total / rolls, abs=5.1e-5))
    same = simulate("dice", rounds=50_000, credit="unlimited", sessions=1, seed=1, engine="loop")
    assert total == same.mean_net
    assert_in_order(shown, "1/12 (0.0833)", "is worth playing", f"Total: {total:.0f}")


def test_every_number_of_the_experiment_is_a_setting(play, tmp_path):
    flags = "--rule sides=6 --rule threshold=99 --rule win_under=-1 --rounds 25 --every 10"
    shown = play(f"dice {flags} --log a.jsonl", "Grace")
    assert "Sides" not in shown
    assert "Grace\n10\t-10\t-1.0000\n20\t-20\t-1.0000\n25\t-25\t-1.0000\n\n" in shown
    assert "not worth playing" in shown
    assert_whole(tmp_path / "a.jsonl", -25)


def test_a_die_of_twenty_sides_and_its_chart(play, tmp_path):
    assert "-143/60 (-2.3833)" in play("dice --rounds 50 --chart a.svg", 20, "Grace")
    assert "Exact: -143/60" in (tmp_path / "a.svg").read_text()


def test_the_merry_seven_example_game(play, tmp_path):
    answers = [10, 3, "y", 20, 6, " Y ", 20, 22, 5, "y", 20, 7, "n"]
    shown = play(f"merry-seven --seed {EXAMPLE_GAME} --log a.jsonl", *answers)
    assert_in_order(
        shown,
        *("Welcome", "| 7 |", "| 2 | 3 |", "| 11 | 12 |"),
        *("Your stake", "Balance: -10", "Your number", "4 + 4 = 8", "10 back", "Balance: 0"),
        *("Play again", "Balance: -20", "1 + 4 = 5", "stake is lost", "Balance: -20"),
        *("Balance: -40", "Your number", "out of range", "Your number", "1 + 2 = 3", "20 back"),
        *("Balance: -20", "Balance: -40", "6 + 4 = 10", "stake is lost", "Balance: -40"),
    )
    assert shown.splitlines()[-1] == "Total: -40"
    assert_whole(tmp_path / "a.jsonl", -40)


def test_merry_seven_asks_again(play):
    answers = [*WRONG, 0, 101, " 100 ", *WRONG, 1, 13, 8, *WRONG, 7, "N"]
    shown = play(f"merry-seven --seed {EXAMPLE_GAME}", *answers)
    assert [shown.count(q) for q in ("Your stake (", "Your number", "Play again")] == [6, 6, 5]
    assert [shown.count(why) for why in ("not a whole", "out of range", "y or n")] == [6, 4, 4]
    assert_in_order(shown, "You get 200 back", "Total: 100")


@pytest.mark.parametrize(("encoding", "dice"), [("utf-8", "Würfel"), ("ascii", "Wuerfel")])
def test_lustige_sieben_with_the_historic_paytable(play, encoding, dice):
    command = f"merry-seven --lang DE --rule pays=historic --seed {EXAMPLE_GAME}"
    shown = play(command, "zehn", 10, 8, "J", 10, 3, "nein", env={"PYTHONIOENCODING": encoding})
    assert_in_order(shown, "Willkommen", "keine ganze Zahl", dice, "erhalten 30", "erhalten 20")
    assert shown.splitlines()[-1] == "Gesamtergebnis: 30"


def test_merry_seven_with_a_bankroll_ends_in_ruin(play):
    shown = play("merry-seven --bankroll 10 --seed 1", 11, 10, 3)
    assert_in_order(shown, "out of range: 1 to 10", "cannot cover", "Total: -10")


def test_roulette(play, tmp_path):
    lines = ["10 even, 5 black; 1 00, 1 0", " 10  BLACK 5 on Even", "again", "2 split 33 36", "Q"]
    shown = play("american-roulette --seed 7 --log a.jsonl", *lines)
    assert_in_order(
        shown,
        *("Balance: 100", "00, green, neither odd nor even", "10 on even loses 10"),
        *("1 on 00 wins 35", "1 on 0 loses 1", "Balance: 119", "22, black, even", "Balance: 134"),
        *("28, black, even", "Balance: 149", "33, black, odd", "wins 34", "Total: 83"),
    )
    assert_whole(tmp_path / "a.jsonl", 83)


def test_a_wrong_line_gets_a_reason_and_no_spin(play):
    reasons = {
        "X": "not a bet",
        "2.5": "not a bet",
        "": "empty",
        "5 37": "1 to 36",
        "5 rde": "did you mean 'red'",
        "5 1-5": "touch",
        "0 red": "above zero",
        "-5 red": "above zero",
        "2,5 red": "not a bet",
        "1 red": "under the table minimum of 2",
        "2.5 red": "not a whole number of chips",
        "40 red, 30 red": "over the table maximum",
        "60 red, 60 odd": "short of money; there is room for 40",
        "5 red, quit": "cannot bet and quit",
        "again": "no bets to repeat",
        "down red": "no bet stands there",
        "9" * 5000: "more than 2,000 characters",
        "help": "STAKE WAGER",
        "wagers": "dozen-2",
    }
    shown = play("european-roulette --chip 1 --table-min 2 --table-max 60", *reasons)
    assert_in_order(
        shown, *(p for why in reasons.values() for p in ("Your bets:", why)), "Total: 0"
    )
    assert "The ball" not in shown


def test_en_prison_is_played_out_after_leaving(play):
    shown = play("french-roulette --rule en_prison=true --seed 37", "10 red", "quit")
    assert_in_order(shown, "moves to red-in-prison", "Balance: 90", "25, red", "back", "Total: 0")


def test_craps(play, tmp_path):
    lines = ["5 come", "10 pass, 6 place 6", "10 pass", "down pass", "100 odds", "10 odds, 5 come"]
    shown = play("craps --seed 3 --log a.jsonl", *lines, "roll", "down all, quit")
    assert_in_order(
        shown,
        *("Come-out roll", "no point yet", "3 + 6 = 9", "The point is 9"),
        *("Standing: 10 on pass, 6 on place-6", "Balance: 84", "the point is on", "contract bet"),
        *("room for 40", "2 + 3 = 5", "moves to come-5", "4 + 5 = 9", "10 on pass wins 10"),
        *("10 on pass-odds wins 15", "6 on place-6 is taken down", "5 + 5 = 10", "1 + 6 = 7"),
        *("5 on come-5 loses 5", "Total: 20"),
    )
    assert_whole(tmp_path / "a.jsonl", 20)


def test_the_coin_to_ruin_and_to_a_stop(play):
    assert_in_order(play("coin --rule p=0", "100 heads"), "tails", "cannot cover", "Total: -100")
    assert_in_order(play("coin --rule p=1 --stop-win 5", "5 heads"), "stop-win", "Total: 5")


def test_a_game_from_a_file(play, tmp_path):
    (tmp_path / "sure.toml").write_text('wheel = ["Gold"]\n[wagers."Big Win"]\nodds = "3:2"')
    assert_in_order(play("sure.toml", "10 big  win"), "comes up Gold", "wins 15", "Total: 15")


@pytest.mark.parametrize(
    ("game", "answers", "net"),
    [("dice", [], 0), ("dice", [8], 0), ("merry-seven", [10, 3, "y", 50], -10)],
)
def test_the_end_of_input_ends_politely(play, tmp_path, game, answers, net):
    shown = play(f"{game} --seed 1 --log a.jsonl", *answers)
    assert shown.splitlines()[-2:] == ["Thank you for playing. Seed: 1", f"Total: {net}"]
    assert_whole(tmp_path / "a.jsonl", net)


def started(tmp_path, command, typed, *options):
    process = subprocess.Popen(
        [sys.executable, *options, "-m", "houseedge", "play", *command.split()],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        bufsize=0,
    )
    process.stdin.write(typed)
    return process


def wait_for(process, text, times=1):
    shown = b""
    while shown.count(text) < times:
        shown += (more := process.stdout.read(1))
        assert more, shown


@pytest.mark.skipif(os.name == "nt", reason="needs SIGINT")
@pytest.mark.parametrize(
    ("game", "typed", "sign"),
    [
        ("craps --seed 3", b"10 pass\n", b"Your bets:"),
        ("dice --rounds 100000000 --every 50", b"4\nGrace\n", b"\t"),
    ],
)
def test_ctrl_c_ends_politely(tmp_path, game, typed, sign):
    with started(tmp_path, f"{game} --log a.jsonl", typed) as process:
        wait_for(process, sign, 2)
        if game.startswith("craps"):
            assert "roll" in [record["event"] for record in records(tmp_path / "a.jsonl")]
        process.send_signal(signal.SIGINT)
        shown = process.stdout.read().decode()
        assert (process.wait(), process.stderr.read()) == (0, b"")
    assert_whole(tmp_path / "a.jsonl", int(shown.rpartition("Total: ")[2]))


def test_stray_bytes_are_one_more_wrong_answer_and_nothing_heavy_loads(tmp_path):
    typed = b"\xff\xfe\x1b[2J\n\xef\xbb\xbf1 small\r\n"
    with started(tmp_path, "sic-bo", typed, "-X", "importtime") as process:
        shown, imports = process.communicate()
    assert_in_order(shown.decode(), "not a bet", "The dice show", "Total")
    assert b"\x1b" not in shown
    assert not re.search(rb"\| +(numpy|matplotlib|numba|rich)$", imports, re.M)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["craps", "--log", "mine.png"], "already exists"),
        (["dice", "--log", "mine.png"], "already exists"),
        (["dice", "--chart", "mine.png"], "already exists"),
        (["dice", "--chart", "a.doc"], ".png"),
        (["dice", "--bankroll", 5], "--bankroll does not apply"),
        (["dice", "--every", 0], "from 1 up"),
        (["dice", "--chip", 2], "whole number of chips"),
        (["coin", "--every", 5], "--every does not apply"),
        (["coin", "--lang", "de"], "only to merry-seven"),
        (["merry-seven", "--lang", "fr"], "en, de"),
        (["merry-seven", "--chip", 0.5], "whole stakes"),
    ],
)
def test_bad_options_are_refused_before_any_question(cli, tmp_path, arguments, words):
    (tmp_path / "mine.png").write_text("mine")
    done = cli("play", *arguments)
    assert_refused(done, words)
    assert (done.stdout, (tmp_path / "mine.png").read_text()) == ("", "mine")


def test_a_line_can_be_played_many_times(play):
    said = play("coin --rule p=1", "2 heads 30 times", "again, 1,000 times", "1 heads 0 times")
    assert_in_order(said, "Balance: 160", "Balance: 2160", "1 to 1,000,000 times", "Total: 2060")
    said = play("coin --rule p=0", "30 heads 5 times", "1 heads")
    assert_in_order(said, "Stopped with 2 rounds to go: 30 on heads", "Balance: 10", "Total: -91")


def test_a_repeated_bet_that_still_stands_is_not_added_to(play):
    said = play("craps --seed 3 --bankroll 1000", "10 pass 40 times")
    assert said.count("The dice show") >= 40
    assert ("Stopped" in said, "20 on pass" in said) == (False, False)
