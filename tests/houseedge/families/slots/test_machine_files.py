from fractions import Fraction
from itertools import zip_longest

import pytest

from games.slots.machine import LoggedMachine, SlotMachine
from houseedge import InputError, load_game, odds, replay, simulate
from tests.support.machines import TINY
from tests.support.tables import assert_refused

STRIPS = '["A B W S B C", "B A S C W", "A C B B S A W"]'
ROWS = [",".join(row) for row in zip_longest("ABWSBC", "BASCW", "ACBBSAW", fillvalue="")]
HEAD, NUMBERED = "Reel 1,Reel 2,Reel 3", [f"{row},{n}" for n, row in enumerate(ROWS, 1)]
FROM_CSV = TINY.replace(STRIPS, '"reels.csv"')
KENO = "[draw]\nballs = 80\ndrawn = 20\npicked = 6\n[pays]\n3 = 3\n6 = 1600\n"


@pytest.fixture
def file(tmp_path):
    def write(text, *rows):
        (tmp_path / "mine").mkdir(exist_ok=True)
        (tmp_path / "mine/reels.csv").write_text("\r\n".join(rows), encoding="utf-8-sig")
        (tmp_path / "mine/game.toml").write_text(text)
        return tmp_path / "mine/game.toml"

    return write


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        ["Reel 1,Reel 2,Reel 3", *ROWS],
        ["1,2,3", *ROWS],
        [f"{HEAD},Stop", *NUMBERED[:4], f"{HEAD},Stop", *NUMBERED[4:]],
        [f"{HEAD},,Count", *map(",,".join, zip_longest(ROWS, "1231", fillvalue=""))],
        ["Left,Middle,Right", *(row.lower() for row in ROWS)],
        ["Base game, version 2", ",,", "R1;R2;R3", *(row.replace(",", ";") for row in ROWS), ";;"],
        [
            "Stop,reel_1,reel_2,reel_3,Notes",
            *(f"{n},{r}" for n, r in enumerate(ROWS)),
            "Total,6,5,7",
        ],
        [f"\t{n}\t" + row.replace(",", "\t") for n, row in enumerate(ROWS, 1)],
        [*(row.replace(",", " , ") for row in ROWS[:3]), "", *ROWS[3:]],
        ["Reel 3,Reel 2,Reel 1", *(",".join(row.split(",")[::-1]) for row in ROWS)],
    ],
)
def test_strips_as_a_spreadsheet_saves_them(file, rows):
    strips = load_game(file(FROM_CSV, *rows)).mechanism.design.strips
    assert ["".join(strip).upper() for strip in strips] == ["ABWSBC", "BASCW", "ACBBSAW"]


def test_a_blank_may_be_a_dash_and_may_end_a_strip(file):
    rows = [row.replace("C", "-") for row in [*ROWS[:5], "C,,A", ",,C"]]
    strips = load_game(file(FROM_CSV, HEAD, *rows)).mechanism.design.strips
    assert ["".join(strip) for strip in strips] == ["ABWSB-", "BAS-W", "A-BBSA-"]


def test_weights_in_the_file_or_beside_the_strips(file):
    text = "[reels]\nrows = 1\nstrips = {}\n[pays]\n7 = {{ 3 = 10 }}\nx = {{}}"
    listed = text.format('[[7, "Blank space"], "7 x", "7,x"]\nweights = [[1, 3], "2 3", "1 1"]')
    rows = ["Reel 1,Weight,Reel 2,Weighting,Reel 3,wt 3", "7,1,7.0,2,7,1", "x,3,x,3.0,x,1"]
    for game in (lambda: file(listed), lambda: file(text.format('"reels.csv"'), *rows)):
        assert str(odds(game())["spin"].return_to_player) == "1/2"


def machine(*strips, **pays):
    return SlotMachine("m", strips, {"Bar": {3: 8}, "Cherry": {3: 1}, "H1": {3: 1}} | pays, rows=1)


@pytest.mark.parametrize("slip", ["Bars", "Bra", "Cherries", "Chery", "H-1", "BarH1", "\uff22ar"])
def test_a_near_miss_of_a_paying_symbol_is_refused_unless_it_is_listed(slip):
    strips = ["Bar Cherry H1 X", "Bar X", f"Bar {slip}"]
    with pytest.raises(InputError, match=f"strips.3. has '{slip}', which pays nothing"):
        machine(*strips)
    assert machine(*strips, **{slip: {}}).parts["lines"] == Fraction(8, 4 * 2 * 2)


@pytest.mark.parametrize("blank", ["H2", "Blank", "BL", "Bonus", "-", "Bar2"])
def test_other_blanks_need_no_listing(blank):
    assert machine("Bar Cherry H1 X", "Bar X", f"Bar {blank}").parts["lines"] == Fraction(1, 2)


@pytest.mark.parametrize(
    ("paying", "slip"),
    [("Seven", "7"), ("7", "Sevens"), ("Red Seven", "Red 7"), ("K", "King"), ("Cherry", "CH")],
)
def test_another_way_to_write_a_paying_symbol_is_refused(paying, slip):
    strips = [[paying, slip], [paying, slip], [paying, "X"]]
    with pytest.raises(InputError, match=f"has '{slip}', which pays nothing but is very like"):
        SlotMachine("m", strips, {paying: {3: 8}}, rows=1)


@pytest.mark.parametrize(
    "strips",
    [
        ["Seven X W", "Seven X W", "Sept X W"],
        ["Seven X W", "Seven Sept X", "Sept X"],
    ],
)
def test_a_blank_where_a_paying_symbol_is_lacking_is_refused(strips):
    with pytest.raises(InputError, match=r"'Sept'.* on the reels that lack 'Seven'"):
        SlotMachine("m", strips, {"Seven": {3: 8}}, rows=1, wild="W")
    SlotMachine("m", strips, {"Seven": {3: 8}, "Sept": {}}, rows=1, wild="W")


def test_a_symbol_may_be_left_off_the_reels_on_which_it_does_not_pay():
    game = SlotMachine("m", ["Cherry X", "Cherry X", "Lemon X"], {"Cherry": {2: 2}}, rows=1)
    assert game.parts["lines"] == Fraction(1, 2)


@pytest.mark.parametrize(
    "rows",
    [
        [HEAD, "A,A,A", "B,B,B", "Blank,Blank,Blank"],
        ["Blank,Blank,Blank", "A,A,A", "B,B,B"],
        ["Symbol,Symbol,Symbol", "A,A,A", "Leer,Leer,Leer", "B,B,B"],
    ],
)
def test_the_only_blanks_may_be_one_row(file, rows):
    text = '[reels]\nrows = 1\nstrips = "reels.csv"\n[pays]\nA = { 3 = 20 }\nB = { 3 = 10 }'
    assert odds(file(text, *rows))["spin"].return_to_player == Fraction(20 + 10, 27)


def test_a_logged_machine_is_played_as_it_was(tmp_path):
    logged = LoggedMachine("m", ["Bar Bars"] * 3, {"Bar": {3: 8}}, rows=1)
    run = simulate(logged, sessions=2, rounds=5, seed=1, log=tmp_path / "a.jsonl")
    assert replay(tmp_path / "a.jsonl").play("flat").mean_net == run.mean_net


def test_letter_case_does_not_matter(file):
    shouted = TINY.replace("[reels]", "[Reels]").replace("free_spins", "Free-Spins")
    shouted = shouted.replace('wild = "W"', 'Wild = "w"').replace('"B A S C W"', '"b a s c w"')
    expected = odds(file(TINY)).wagers
    assert odds(file(shouted)).wagers == expected


def test_the_file_of_strips_is_never_overwritten(cli, file):
    game = file(FROM_CSV, *ROWS)
    done = cli("odds", game, "--csv", game.with_name("reels.csv"), "--overwrite")
    assert "itself an input" in done.stderr
    assert game.with_name("reels.csv").read_text("utf-8-sig").split() == ROWS


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("[2, 1, 2]", "[2, 3, 2]", ["reels.lines[4] leaves the window", "1 (the top) to 2"]),
        ("[2, 1, 2]", "[0, 1, 0]", ["reels.lines[4] leaves the window"]),
        ("[2, 1, 2]", "[2, 1]", ["reels.lines[4] has 2 rows"]),
        ("B = {", "Z = {", ["pays.Z", "on no strip"]),
        ('wild = "W"', 'wild = "Wild"', ["reels.wild", "on no strip"]),
        ('symbol = "S"', 'symbol = "X"', ["scatter.symbol", "on no strip"]),
        ('symbol = "S"', 'symbol = "A"', ["pays.A is the scatter"]),
        ('"B A S C W"', '"B AA S C W"', ["reels.strips[2] has 'AA'", "very like 'A'"]),
        ('"B A S C W"', '"B"', ["reels.strips[2] is shorter than the window"]),
        ('"B A S C W", ', "", ["reels.strips has 2 reels", "3 to 8"]),
        ("{ 3 = 4 }", "{ 2 = 5 }", ["scatter.retrigger never ends on average"]),
        ("{ 3 = 4 }", "{ 3 = 1.5 }", ["scatter.free_spins.3", "whole number"]),
        ("{ 3 = 2 }", "{ 4 = 2 }", ["a count in pays.B", "at most 3"]),
        ("{ 3 = 2 }", "{ 3 = -2 }", ["pays.B.3 is -2"]),
        ("{ 3 = 2 }", "[0, 0, 2]", ["pays.B", "for each count"]),
        ("true", '"yes"', ["scatter.retrigger", "true or false"]),
        ("rows = 2", "rows = 2\nweights = [[1], [1], [1]]", ["reels.weights[1] has 1 weights"]),
        ("lines = [[1, 1, 1], ", "lines = 4 #", ["reels.lines", '"ways"']),
        ("[pays]", "[wagers]", ["wagers goes with"]),
        (STRIPS, '"missing.csv"', ["reels.strips: cannot read", "missing.csv"]),
        (STRIPS, '"A B C"', ["reels.strips must list a strip for each reel"]),
    ],
)
def test_a_fault_in_a_machine_names_its_key(cli, file, old, new, words):
    assert old in TINY
    assert_refused(cli("odds", file(TINY.replace(old, new))), "game.toml", *words)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([ROWS[0], "B,,C", *ROWS[2:]], ["line 2 has an empty cell in column 2"]),
        ([*ROWS, "6,5,7"], ["line 8", "remove the line"]),
        (["Reel 1,Reel 2,Reel 4", *ROWS], ["skips or repeats"]),
        (
            ["Reel 1,Reel 2,Reel 3,Real 4", *(f"{row},A" for row in ROWS)],
            ["column 4 holds symbols"],
        ),
        (["Reel 1,Reel 2,Reel 3,Weight", *(f"{row},1" for row in ROWS)], ["1 columns of weights"]),
        ([HEAD, *ROWS[:5], ",,", HEAD, *ROWS[:5]], ["line 8", "second set of strips"]),
        ([HEAD, *NUMBERED[:5], *NUMBERED[:5]], ["column 4", "one set of strips"]),
        ([HEAD, *ROWS[:5], "C,0,A", "0,0,W"], ["line 8 has '0' in column 1", "empty"]),
        ([HEAD, *ROWS[:5], "C,-,A", ",-,W"], ["line 7 has '-' in column 2", "empty"]),
        ([HEAD, "A,#REF!,A", "A,#REF!,A", *ROWS], ["line 2 has '#REF!' in column 2"]),
        (["Reel 1,A,B,W,S", "Reel 2,B,A,S,W", "Reel 3,A,B,S,W"], ["transpose"]),
        ([f"Symbol,{HEAD}", "A,1,1,2", "B,2,1,2", "W,1,,1"], ["a table of counts"]),
        ([f"{HEAD},Gewicht", *(f"{row},2" for row in ROWS)], ["column 4 ('Gewicht')", "Weight"]),
        (["L,M,R,Poids", *(f"{row},2" for row in ROWS)], ["column 4 ('Poids')", "Weight"]),
        ([f"{HEAD},,Cum weight", *(f"{row},,2" for row in ROWS)], ["column 5 ('Cum weight')"]),
        (["Leer,Leer,Leer", *ROWS], ["line 1 could be headings or blanks"]),
        ([*ROWS[:5], "END,END,END"], ["line 6", "remove the line"]),
        (["nothing here"], ["a column for each reel"]),
    ],
)
def test_a_sheet_that_is_unclear_is_refused(cli, file, rows, words):
    assert_refused(cli("odds", file(FROM_CSV, *rows)), "reels.strips", "reels.csv", *words)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("drawn = 20", "drawn = 81", ["draw.drawn is 81", "only 80 balls exist"]),
        ("picked = 6", "picked = 99", ["draw.picked is 99"]),
        ("drawn = 20", "drawn = 80\nbonus = 1", ["draw.bonus", "only 80 exist"]),
        ("drawn = 20", "drawn = 20\nsecond = { balls = 2, drawn = 3 }", ["draw.second.drawn"]),
        ("6 = 1600", "7 = 1600", ["pays.7 can never be caught"]),
        ("6 = 1600", '"5+1" = 1600', ["pays.'5+1' can never be caught"]),
        ("6 = 1600", "six = 1600", ["pays.'six' is no catch"]),
        ("6 = 1600", "6 = { prize = 5, pays = 5 }", ["pays.6 needs either"]),
        ("3 = 3\n6 = 1600", "4 = { 4 = 90 }", ["pays has no table for 6 picked"]),
        ("balls = 80\n", "", ["draw.balls is missing"]),
    ],
)
def test_a_fault_in_a_draw_names_its_key(cli, file, old, new, words):
    assert_refused(cli("odds", file(KENO.replace(old, new))), "game.toml", *words)


def test_reels_headed_by_letters_that_are_partly_symbols(file):
    def renamed(text):
        return text.replace("C", "K")

    rows = [renamed(row) for row in ROWS]
    plain = odds(file(renamed(FROM_CSV), *rows))["spin"]
    assert odds(file(renamed(FROM_CSV), "A,B,C", *rows))["spin"] == plain


def test_an_accent_stored_as_a_separate_mark_makes_no_other_symbol(tmp_path):
    joined, apart = "Caf\u00e9", "Cafe\u0301"
    strips = f"{apart},{apart},{apart}\nB,B,B\n{joined},{joined},{joined}\n"
    (tmp_path / "reels.csv").write_text(strips, encoding="utf-8")
    machine = f'[reels]\nstrips = "reels.csv"\nrows = 1\n[pays]\n"{joined}" = {{ 3 = 3 }}\nB = {{}}'
    (tmp_path / "a.toml").write_text(machine, encoding="utf-8")
    assert odds(tmp_path / "a.toml")["spin"].return_to_player == 3 * Fraction(2, 3) ** 3
