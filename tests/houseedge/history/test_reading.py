import itertools

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from games import Paytable
from houseedge import InputError, load_game
from houseedge.history import reading
from houseedge.history.notation import notation_of

SPINS = ["17", "0", "00", "32", "5", "9"]
THROWS = ["3+4", "1+6", "2+2", "5+6"]
GAMES = {name: load_game(name) for name in ("american-roulette", "european-roulette", "craps")}


def read_history(source, game, outcome=None, **options):
    return reading.read_history(source, notation_of(game, outcome), **options)[0]


@pytest.fixture
def read(tmp_path):
    def history(text, game="american-roulette", encoding="utf-8", **options):
        (tmp_path / "h.txt").write_bytes(text.encode(encoding))
        return read_history(tmp_path / "h.txt", GAMES.get(game) or load_game(game), **options)

    return history


def names(history):
    return [outcome.name for outcome in history.outcomes]


def table(row, top="", values=SPINS):
    """`{n}` counts the rows, `{v}` is the result and `{m}` a number that is not."""
    others = itertools.cycle([8, 3, 30, 12, 6, 1])
    rows = [row.format(n=n, v=v, m=next(others)) for n, v in enumerate(values, 1)]
    return top + "\n".join(rows) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        "17\n0\n00\n32\n5\n9",
        "17, 0, 00, 32, 5, 9",
        "17, 0, 00, 32, 5, 9.",
        "17.\n0.\n00.\n32\n5.\n9.\n",
        "day,numbers,extra\nMon,17 0 00,4\nTue,32 5 9,2\n",
        table("{n},{v}", "count,number\n"),
        "spin,x,y\n1,17B,black\n2,0,green\n3,00,green\n4,32R,red\n5,5R,red\n6,9R,black\n",
        "17 0  00\t32;5,9\n",
        "17,0\n00,32,5\n9\n",
        "17,0,,\n00,32,5,\n9,,,\n,,,\n",
        "[17, 0, '00', 32, 5, 9]",
        '17.0\n0.0\n="00"\n3.2E+01\n5\n\uff19\n',
        "17 black, 0 green, 00 green, 32R, red 5, 9",
        "# table 3, 12 May\n17\n0\n\n00  # 36 seconds late\n#7\n32\n5\n9\n",
        "```\n17,0,00\n32\n5,9\n```\n",
        "Spins\n17,0\n00,32,5\n9\n",
        "Roulette results\n17 0\n00 32 5\n9\n",
        "25 December 2026\n17\n0\n00\n32\n5\n9\n",
        "2026-12-25\n17 0 00 32 5 9\n",
        "Wiesbaden, Tisch 3\n17,0,00,32,5,9\n",
        "2026-05-01,17,0,00,32,5\n2026-05-02,9\n",
        "N,Z,R\n17,,\n,0,\n,00,\n,,32\n,,5\n,,9\n",
        "spin,number\n1,17\n2,0\n3,00\nspin,number\n1,32\n2,5\n3,9\n",
        table("{v}", "number\n"),
        table("{v}", "resultado\n"),
        table("{v}", "Winning number\n"),
        table("{v}", "Table 3, 14 March\n"),
        table("{n},{v}", "Table 3, 14 March\nspin,number\n"),
        table("Anna,{v}", "Casino Baden\ndealer,number\n"),
        table("{v}", 'Results\nFriday evening\n""\nNumber\n'),
        table("{n},{v}"),
        table("{v}\t{n}"),
        table("{n}. {v}"),
        table("10{n} {v}"),
        table("{n},{v}", ",0\n"),
        table("{n};{v};5", "hand;Ergebnis;x\n"),
        "17\nzero\ndouble zero\n32\n5\n9\n",
        table("{n}   20:1{n}   {v}", "Spin No   Time   Winning number\n"),
        table("{n};2026-05-01 20:1{n};{v};12,50", "Nr;Zeit;Zahl;Einsatz\n"),
        table("{n},{v}", "number,result\n"),
        table("{n},{v}", "#,number\n"),
        table("{m},{v}", "# table,number\n"),
        table("{m},{v}", "stake,Winning_Number\n"),
        table('"{n}","{v}",""', '"spin","number","note"\n').replace('""', '"late,\nslow"', 1),
        "17\n0\n00 32\n5\n9\n",
        "6 spins at night\n17\n0\n00\n32\n5\n9\n",
        table("{n},{v}", "Exported,2026-05-01\nRows,6\n\nspin,number\n(count),(pocket)\n"),
        table("| {n} | {v} |", "| spin | number |\n|---|---:|\n"),
        table("{n};{v}", "sep=;\nspin;number\n"),
        table("Anna,{v},100", "dealer,pocket,balance\n"),
    ],
)
def test_spins_as_people_keep_them(read, text):
    assert names(read(text)) == SPINS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings_and_line_ends(read, encoding):
    text = table("{n}\t{v}", "Spielbank Köln\nCoup\tNuméro\n").replace("\n", "\r\n")
    history = read(text, encoding=encoding)
    assert (names(history), history.lines) == (SPINS, [3, 4, 5, 6, 7, 8])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("17\n37\n5\n", "line 2: '37' is not on the wheel"),
        ("37\n17\n5\n", "line 1: '37'"),
        ("l7\n17\n5\n", "line 1: 'l7'"),
        ("O\n17\n5\n", "line 1: 'O'"),
        ("Void\n17\nVoid\n5\n", "line 1: 'Void'"),
        ("Seventeen\n17\n5\n", "line 1: 'Seventeen'"),
        ("Zéro\n17\n5\n", "line 1: 'Zéro'"),
        ("17rouge\n17\n5\n", "line 1: '17rouge'"),
        ("blak 17\n17\n5\n", "line 1: 'blak 17'"),
        ("Anna,void\nAnna,17\nAnna,5\n", "line 1: 'void'"),
        ("17 late\n5\n8\n", "line 1: '17 late'"),
        ("17 new dealer\nno spin\n5\n8\n", "line 1: '17 new dealer'"),
        ("17 maybe\n5\n8\n", "line 1: '17 maybe'"),
        ("Spins: 17 4\n5\n8\n", "line 1: 'Spins: 17 4'"),
        ("dealer,number\nAnna,void\nBob,5\nCarl,8\n", "line 2: 'void'"),
        ("2026-05-01 void\n2026-05-02 5\n2026-05-03 8\n", "line 1: 'void'"),
        ("17\n5\noops\n", "line 3: 'oops'"),
        ("a;b\n1;17,0\n2;5,0\n3;8,0\n", "decimal commas"),
        ("17\n-5\n", "line 2: '-5'"),
        ("17\n5.5\n", "line 2: '5.5'"),
        ("17\n000\n", "line 2: '000'"),
        ("17,oops,5\n3,4\n8,9,1,2\n", "line 1: 'oops'"),
        ("oops,17,5,8,9\n3,4\n8,9,1,2\n", "line 1: 'oops'"),
        ("17,99\n5\n8,44\n3\n", "line 1: '99'"),
        ("about 1,20:01,17\n2,20:02,5\n3,20:03,8\n4,20:04,9\n", "line 1: 'about 1'"),
        ("day,spins\nMon,17\nTue,5,8,9\nWed,3\n", "--column"),
        ("17,5,99,3", "line 1: '99'"),
        ("17,5\nDay 2\n3,4,8\n", "line 2: 'Day'"),
        ("17 red, 5 red, 3 red", "line 1: 'red'"),
        ("number\noops\n17\n5\n", "line 2: 'oops'"),
        ("spin,number\n1,oops\n2,5\n3,8\n", "line 2: 'oops'"),
        ("1,oops\n2,5\n3,8\n4,9\n", "line 1: 'oops'"),
        ("spin,time,number\n1,20:01,17\n2,5\n3,20:03,8\n4,20:04,9\n", "line 3 has 2 cells"),
        ("time number stake\n20:01 17 5\n20:02 5\n20:03 8 5\n20:04 9 5\n", "line 3"),
        ("2026-05-01,17,0,4,8,9\n5,9,3\n2026-05-02,1\n2026-05-03,1,2\n", "line 2: '5'"),
        (table("{n} {v}", "Table 1\n"), "line 1: 'Table'"),
        ("101,oops\n102,5\n103,8\n", "line 1: 'oops'"),
        ("table,number\n3,41\n3,55\n3,8\n", "line 2: '41'"),
        ("table,number\n3,\n3,\n3,\n", "line 2: the result is missing"),
        (table("{n},{v}") + "Summa,6\n", "line 7: 'Summa'"),
        (table("{n},{v}", "spin,number\n") + "7,3,12\n", "line 8 has 3 cells"),
        ('spin,number,note\n1,17,"\n2,5,"\n3,8,\n', "line 2 opens a quote"),
        (table("{m},{v}"), "unclear which column holds the result: 1 or 2? Give --column"),
        (table("{n},{m},{v}"), "--column"),
        (table("{m},{v}", "left,right\n"), "1 ('left') or 2 ('right')"),
        (table("{v},{m}", "number,result\n"), "--column"),
        (table("{n},Anna", "spin,dealer\n"), "only counts"),
        (table("{n},{m},red", "spin,stake,bet\n"), "--column"),
        (table("{n},{m}", "number,wins\n"), "1 ('number') or 2 ('wins')"),
        (table("{m},x{v}", "lane,result\n"), "line 2: 'x17'"),
        (table("{v},{m}", "spin,stake\n"), "1 ('spin') or 2 ('stake')"),
        (table("{v} 1 2,{m}", "drawn,extra\n"), "1 ('drawn') or 2 ('extra')"),
        (table("20:1{n},{v} 1 2,{m}"), "unclear"),
        ("numbers,extra\n1 2 3,4\n5 6 77,8\n9 3 1,2\n", "line 3: '5 6 77'"),
        ("1. 17 2. 5 3. 8", "line 1: '1.'"),
        ("red\nblack\nblak\nred\n", "line 3: 'blak'"),
        ("number,colour\n17,black\n99,red\n5,red\n", "line 3: '99'"),
        ("", "no results"),
        ("spin,number\n", "no results"),
        ("# nothing\n", "no results"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_line(read, text, words):
    with pytest.raises(InputError) as refusal:
        read(text)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("winners,drawn\n", lambda n, spin: f"{n % 4},{spin}"),
        ("number,drawn\n", lambda n, spin: f"{n * 5 % 37},{spin}"),
        ("stake,drawn\n", lambda n, spin: f"{n % 3 + 1},{spin if n % 4 else 'void'}"),
        ("", lambda n, spin: f"{n // 2 + 1},{spin}" + ",5" * (n % 2)),
        ("", lambda n, spin: f"{n % 2 + 1},{n * 5 % 12 + 1},{n % 3 + 1},{n * 7 % 24},{spin}"),
    ],
)
def test_stakes_days_and_winners_are_not_taken_for_spins(read, top, row):
    spins = [8, 36, 4, 16, 7, 31, 28, 30, 24, 13, 6, 31]
    with pytest.raises(InputError, match="unclear which column"):
        read(top + "\n".join(row(n, spin) for n, spin in enumerate(spins)))


@pytest.mark.parametrize(
    ("first", "meaning", "rest", "game"),
    [
        ("17 (dealer change)", "17", "4 5 32", "european-roulette"),
        ("17 new dealer", "17", "4 5 32", "european-roulette"),
        ("Void", "0", "4 5 32", "european-roulette"),
        ("snake eyes", "2", "7 8 11", "craps"),
        ("yo", "11", "7 8 11", "craps"),
        ("hard 8", "8", "7 8 11", "craps"),
        ("Natural 9", "player", "banker tie player", "baccarat"),
    ],
)
def test_a_first_line_that_could_be_a_result_is_asked_about(read, first, meaning, rest, game):
    text = "\n".join([first, *rest.split()])
    for unclear in (text, f"{first}\n{rest} {rest}\n{rest} {rest}", f"Table 3\n{text}"):
        with pytest.raises(InputError, match=r"line [12]: .* with #"):
            read(unclear, game)
    assert names(read(f"# {text}", game)) == rest.split()
    assert names(read(text, game, outcome={first: meaning})) == [meaning, *rest.split()]


def test_double_zero_is_not_on_a_european_wheel(read):
    with pytest.raises(InputError, match=r"line 3: '00' is not on the wheel.*american-roulette"):
        read(table("{v}"), "european-roulette")


@pytest.mark.parametrize("column", [2, "2", "RIGHT"])
def test_a_column_by_name_or_number(read, column):
    assert names(read(table("{m},{v}", "left,right\n"), column=column)) == SPINS


@pytest.mark.parametrize("column", ["2,3", "2-3", ["a", "B"], ["2", "b"], range(2, 4)])
def test_several_columns_are_read_row_by_row(read, column):
    assert names(read("x,a,b\n8,17,0\n3,00,32\n8,5,9\n", column=column)) == SPINS


def test_several_columns_of_throws_or_totals(read):
    assert names(read("3+4,6+1\n2+2,5+6\n", "craps", column="1,2")) == THROWS
    assert names(read("3,4\n6,2\n", "craps", column="1,2", dice="totals")) == ["3", "4", "6", "2"]


@pytest.mark.parametrize(
    ("stamps", "backwards"),
    [
        (["3/30/24,21:00", "3/31/24,20:15", "4/1/24,19:40"], False),
        (["30.03.2024,21:00", "31.03.2024,20:15", "01.04.2024,19:40"], False),
        (["21:00,30 Mar 2024", "20:15,31 Mar 2024", "19:40,1 Apr 2024"], False),
        (["Mon,22:00", "Tue,17:15", "Wed,11:40"], False),
        (["x,23:58", "x,23:59", "x,00:01"], False),
        (["4/1/24,10:00", "3/31/24,11:00", "3/30/24,12:00"], True),
        (["2024-04-01T10:00,x", "2024-03-31T10:01,x", "2024-03-30T10:02,x"], True),
        (['"April 1, 2024",x', '"March 31, 2024",x', '"March 30, 2024",x'], True),
        (["2024-04-01 10:05,x", "2024-04-01 10:03,x", "2024-04-01 9:59,x"], True),
        (["x,00:01", "x,23:59", "x,23:58"], True),
    ],
)
def test_dates_come_before_clock_times(read, stamps, backwards):
    rows = [f"{stamp},{spin}" for stamp, spin in zip(stamps, [17, 4, 30], strict=True)]
    played = names(read("\n".join(["a,b,number", *rows]), reverse=None))
    assert played == ["17", "4", "30"][:: -1 if backwards else 1]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Red\nblack\ngreen\nred\n", {}),
        ("red\nblack\n0\nred\n", {}),
        ("red, black, 00, red.", {}),
        ("RBGR", {}),
        ("spin,colour\n1,R\n2,B\n3,G\n4,R\n", {}),
        ("number,colour\n1,red\n8,black\n0,green\n9,red\n", {"column": "colour"}),
        ("rouge\nnoir\n0\nrouge\n", {"outcome": {"Rouge": "red", "noir": "black"}}),
    ],
)
def test_colours_alone(read, text, options):
    assert names(read(text, **options)) == ["red", "black", "green", "red"]


@pytest.mark.parametrize(
    "text", ["1001", "10\n01\n", "1 0 0 1", "1.0\n0.0\n0\n1\n", "who,side\nx,10\ny,01"]
)
def test_a_records_own_signs(read, text):
    history = read(text, "coin", outcome={1: "H", "0": "tails"})
    assert names(history) == ["heads", "tails", "tails", "heads"]


def test_signs_come_before_names_and_are_read_once(read):
    assert names(read("37\n1\n2\n11\n", outcome={37: "00", 1: 2, 2: 1})) == ["00", "2", "1", "11"]
    assert names(read("yo\n3+4\n", "craps", outcome={"yo": "6+5"})) == ["5+6", "3+4"]


@pytest.mark.parametrize(
    ("game", "outcome", "words"),
    [
        ("coin", None, "--outcome"),
        ("coin", {1: "heads"}, "line 1: '10'"),
        ("coin", {1: "edge"}, "an outcome of coin"),
        ("coin", {"": "heads"}, "must give a sign"),
        ("coin", "1=heads", "must map"),
        ("craps", {1: "1+1"}, "on dice"),
    ],
)
def test_bad_signs(read, game, outcome, words):
    with pytest.raises(InputError, match=words):
        read("10\n01\n", game, outcome=outcome)


def test_every_cell_on_request(read):
    assert names(read("17,0\n00,32\n5,9\n", column="all")) == SPINS
    assert names(read("1,17,0\n2,00,32\n3,5,9\n", column="all")) == SPINS


@pytest.mark.parametrize("column", ["rihgt", 0, 3, "1,1", "1-3", []])
def test_a_column_that_is_not_there(read, column):
    with pytest.raises(InputError, match="column"):
        read(table("{m},{v}", "left,right\n"), column=column)


def test_a_lone_column_that_counts_is_still_the_results(read):
    assert names(read("1\n2\n3\n")) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("17,0,00,32,5\n9,3,3,1,8\n", "row by row"),
        ("Table 1\n17\n5\n", "under 'Table 1'"),
        ("Table 1\nspin,number\n1,17\n2,5\n", "as a title or total: line 1 ('Table 1')"),
        ("Zahl\n17\nZahl\n5\n", "as a title or total: lines 1 ('Zahl'), 3 ('Zahl')"),
        (table("{n},{v}") + "Total,6\n", "or total: line 7 ('Total 6')"),
        ('number\n""\n17\n5\n', "missing result: line 2"),
        ("17,,5,8\n3,4\n", "missing result: line 1"),
        ("n/a\n17\n#N/A\n5\n", "missing result: lines 1, 3"),
        ("spin,number\n1,17\n2,\n3,8\n", "missing result: line 3"),
        ("spin,number\n-,\n1,17\n2,5\n", "missing result: line 2"),
    ],
)
def test_every_line_that_gives_no_result_is_named(read, text, words):
    assert words in read(text).reading


def test_padded_zeros_are_asked_about(read):
    with pytest.raises(InputError, match=r"line 2: numbers are padded.*--outcome 00=0"):
        read("07\n00\n17\n")
    for zero in ("0", "00"):
        assert names(read("07\n00\n17\n", outcome={"00": zero})) == ["7", zero, "17"]
    assert names(read("07\n00\n", "european-roulette", outcome={"00": 0})) == ["7", "0"]


@pytest.mark.parametrize("reverse", [True, None])
def test_reverse(read, reverse):
    history = read("3,17\n2,5\n1,8\n", reverse=reverse)
    assert (names(history), history.entries.faults) == (["8", "5", "17"], [])


@pytest.mark.parametrize(
    "text",
    [
        "2024-05-02,17\n2024-05-02,5\n2024-05-01,8\n2024-05-01,9\n",
        "2024-05-02,17 5\n2024-05-01,8 9\n",
        "01/02/2024,17\n02/01/2024,5\n",
    ],
)
def test_an_order_that_is_unclear_is_asked_about(read, text):
    with pytest.raises(InputError, match=r"--reverse.*--as-listed"):
        read(text, reverse=None)
    assert names(read(text))[:2] == ["17", "5"]


def test_columns_are_found_by_content_in_any_language(read):
    spins = SPINS * 2
    text = table("{n};20:{n}5;{v};5;1{m}0", "kör;idő;nyerőszám;tét;egyenleg\n", spins)
    assert names(read(text)) == spins


@pytest.mark.parametrize(
    "text",
    [
        "3+4\n6+1\n2+2\n5+6\n",
        "3-4, 6-1, 2-2, 5-6",
        "3 + 4\n6 + 1\n2 + 2\n5 + 6\n",
        "[(3, 4), (6, 1), (2, 2), (5, 6)]",
        "3 4, 6 1, 2 2, 5 6",
        "34 61 22 56",
        "34.\n61\n22.\n56.\n",
        "3+4.\n6+1.\n2+2.\n5+6.\n",
        "3,4\n6,1\n2,2\n5,6\n",
        "3 4\n6 1\n2 2\n5 6\n",
        "d1 d2\n3 4\n6 1\n2 2\n5 6\n",
        "3\n4\n6\n1\n2\n2\n5\n6\n",
        "3,4,6\n1,2,2,5,6\n",
        "1,3,4\n2,6,1\n3,2,2\n4,5,6\n",
        "3,4,7\n6,1,7\n2,2,4\n5,6,11\n",
        "roll,d1,d2,total\n1,3,4,7\n2,6,1,7\n3,2,2,4\n4,5,6,11\n",
        "red;white;sum\n3;4;7\n6;1;7\n2;2;4\n5;6;11\n",
        'time,dice\n20:01,"3,4"\n20:02,"6,1"\n20:03,"2,2"\n20:04,"5,6"\n',
    ],
)
def test_dice_as_faces_or_pairs(read, text):
    assert names(read(text, "craps")) == THROWS


def test_totals_and_faces_are_told_apart_or_asked_about(read):
    assert names(read("7 7 4 11", "craps")) == ["7", "7", "4", "11"]
    with pytest.raises(InputError, match="--dice faces or --dice totals"):
        read("3 4 6 2", "craps")
    assert names(read("3 4 6 2", "craps", dice="faces")) == ["3+4", "2+6"]
    assert names(read("3 4 6 2", "craps", dice="totals")) == ["3", "4", "6", "2"]


@pytest.mark.parametrize(
    ("text", "game", "words"),
    [
        ("1\n4\n6\n", "craps", "line 3: 3 faces"),
        ("1\n1\n7\n2\n", "craps", "line 3: '7' is not the face"),
        ("7\n8\n1\n9\n", "craps", "line 3: '1' is no throw"),
        ("3+4\n3+7\n", "craps", "line 2: '3+7'"),
        ("3+4\n7\n1+1\n", "craps", "line 2: '7'"),
        ("3,4\n6,\n2,2\n5,6\n1,1\n", "craps", "line 2: '6+'"),
        ("d1,d2\n3,4\n6,\n1,1\n", "craps", "line 3: '6+' lacks a die"),
        ("red,white\n3,4\n6,\n", "craps", "line 3: '6+' lacks a die"),
        ("d1,d2\n,6\n3,4\n1,1\n", "craps", "line 2: '+6' lacks a die"),
        ("d1,d2\n3,4\n6\n1,1\n", "craps", "line 3"),
        ("snake eyes\n3 4\n6 1\n", "craps", "line 1: 'snake eyes'"),
        ("yo,boxcars\n7,8,11,4,9\n", "craps", "line 1: 'yo boxcars'"),
        ("1,4\n2,5\n3,1\n", "craps", "--column"),
        ("6,4\n2,5\n", "dice", "line 2: '2+5'"),
        ("1\n0\n1\n", "coin", "line 1: '1' is no outcome of coin"),
    ],
)
def test_bad_throws(read, text, game, words):
    with pytest.raises(InputError) as refusal:
        read(text, game)
    assert words in str(refusal.value)


def test_unlike_dice_keep_their_order(read):
    assert names(read("1,4\n4,1\n6,2\n", "dice")) == ["1+4", "4+1", "6+2"]


@pytest.mark.parametrize(
    "text",
    ["HTTH", "H T\nt h\n", "heads\nTAILS\ntail\nHead\n", table("{n},{v}", "toss,side\n", "HTTH")],
)
def test_coin(read, text):
    assert names(read(text, "coin", column="all" if text[1] == " " else None)) == [
        "heads",
        "tails",
        "tails",
        "heads",
    ]


def test_any_game_by_its_outcomes_names(tmp_path):
    game = Paytable("reel", {"three bells": 1, "blank": 9}, {"spin": {"three bells": 8}})
    (tmp_path / "h").write_text("blank\nThree Bells\nblank\n")
    assert names(read_history(tmp_path / "h", game)) == ["blank", "three bells", "blank"]


def test_lists():
    wheel, craps = GAMES["american-roulette"], GAMES["craps"]
    assert names(read_history([17, 0, "00", np.int64(32), 5.0, "9"], wheel)) == SPINS
    assert names(read_history(np.array([[3, 4], [6, 1], [2, 2], [5, 6]]), craps)) == THROWS
    for items, words in [([1, None], "item 2"), ([], "empty"), ({1, 2}, "set"), ([True], "item 1")]:
        with pytest.raises(InputError, match=words):
            read_history(items, wheel)


def test_limits(read, monkeypatch):
    with pytest.raises(InputError, match="lines"):
        read("\n" * 2_000_001)
    monkeypatch.setattr(reading, "MAX_RESULTS", 5)
    with pytest.raises(InputError, match="at most 5"):
        read_history(itertools.repeat(1), GAMES["european-roulette"])


@settings(max_examples=150)
@given(st.text('0123456789,;\t \n"#+-.ax', max_size=40), st.sampled_from(list(GAMES)))
def test_any_text_is_read_or_refused(tmp_path_factory, text, game):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text(text)
    try:
        history = read_history(path, GAMES[game])
    except InputError as error:
        assert "\n" not in str(error)  # noqa: PT017
    else:
        assert len(history.lines) == len(history.outcomes) > 0
