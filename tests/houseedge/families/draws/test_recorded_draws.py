from datetime import date, timedelta
from random import Random

import pytest
from scipy.stats import kstest

from games import Drum, Lottery
from houseedge import InputError, fairness, load_game


def draws(seed, count, balls=49, size=7):
    rng = Random(seed)
    return [rng.sample(range(1, balls + 1), size) for _ in range(count)]


LOTTO = draws(1, 60)
POWERBALL = [
    [*white, red] for white, [red] in zip(draws(2, 60, 69, 5), draws(3, 60, 26, 1), strict=True)
]


@pytest.fixture
def saved(tmp_path):
    def save(*lines):
        (tmp_path / "draws.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return tmp_path / "draws.csv"

    return save


def joined(balls, mark=","):
    return mark.join(f"{ball:02}" for ball in balls)


def test_fair_keno_draws_give_even_p_values():
    # Treated as single balls, with no allowance for the 20 in a draw, they would crowd near 1.
    results = [fairness(draws(seed, 25, 80, 20), "keno") for seed in range(120)]
    assert kstest([result.p_value for result in results], "uniform").pvalue > 0.01
    assert (results[0].n, results[0].degrees_of_freedom, results[0].runs) == (500, 79, None)


def test_the_statistic_is_pearsons_scaled_for_the_draw():
    result = fairness([[1, 2, 3, 4, 5, 6], [1, 2, 3, 7, 8, 9]], "lotto-6-49")
    pearson = (3 * 2**2 + 6 * 1**2) / (12 / 49) - 12
    assert result.chi_square == pytest.approx(pearson * 48 / 43)


def test_a_heavy_ball_is_found():
    rigged = [d if 7 in d or n % 4 else [7, *d[1:]] for n, d in enumerate(draws(5, 400, 49, 6))]
    assert fairness(rigged, "lotto-6-49").p_value < 1e-6


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ([], lambda n, d: joined(d, " ")),
        ([], lambda n, d: f"{n + 1};{joined(d, ';')}"),
        (
            ["Lotto results, 2024", "", "Date,1,2,3,4,5,6,Bonus"],
            lambda n, d: f"2024-01-01,{joined(d)}",
        ),
        (
            ["Date,Numbers,Bonus,Jackpot"],
            lambda n, d: f"1/2/2024,{joined(d[:6], '-')},{d[6]},{n % 3 + 1} 250 000",
        ),
        (["Draw,Winning numbers"], lambda n, d: f'{900 + n},"{joined(d[:6], ", ")} + {d[6]}"'),
        (
            ["DrawDate,Ball 1,Ball 2,Ball 3,Ball 4,Ball 5,Ball 6,Bonus Ball,Ball Set,Machine"],
            lambda n, d: f"06-Jan-2024,{joined(d)},{n % 4 + 1},Arthur",
        ),
    ],
)
def test_draws_as_lotteries_publish_them(saved, top, row):
    path = saved(*top, *(row(n, draw) for n, draw in enumerate(LOTTO)))
    assert fairness(path, "lotto-6-49").counts == fairness(LOTTO, "lotto-6-49").counts


def test_a_second_drum_has_a_test_of_its_own(saved, cli):
    rows = (f"09/26/2020,{joined(draw, ' ')},{n % 3 + 2}" for n, draw in enumerate(POWERBALL))
    result = fairness(path := saved("Draw Date,Winning Numbers,Multiplier", *rows), "powerball")
    assert (result.n, result.degrees_of_freedom) == (300, 68)
    assert (result.second.n, result.second.degrees_of_freedom) == (60, 25)
    assert result.second.counts["26"] == sum(draw[5] == 26 for draw in POWERBALL)
    assert "The second drum" in cli("fairness", path, "--game", "powerball").stdout
    first = saved("Powerball,a,b,c,d,e", *(joined(d[5:] + d[:5]) for d in POWERBALL))
    assert fairness(first, "powerball").second.counts == result.second.counts
    assert fairness([draw[:5] for draw in POWERBALL], "powerball").second is None


def day(n):
    return date(2023, 12, 30) - timedelta(days=7 * (n // 2) + 3 * (n % 2))


def euros(rng):
    return f"{rng.randrange(10**3, 10**7):,}".replace(",", " ") + ",50"


STARS = Lottery("stars", Drum(50, 5), {"5+2": 1}, second=Drum(12, 2))
SHAPES = {
    # The game, a header, and a row from its number, date, main balls, other balls and a generator.
    "hungarian": (
        "keno",
        "",
        lambda n, d, main, more, rng: (
            "{};{};{};".format(*d.isocalendar()) + f"{d:%Y.%m.%d.};{joined(sorted(main), ';')}"
        ),
    ),
    "prizes first": (
        Lottery("five", Drum(90, 5), {5: 1}),
        "",
        lambda n, d, main, more, rng: (
            f"{d:%Y;%V;%Y.%m.%d.};{rng.randrange(2)};0 Ft;{rng.randrange(9, 60)};{euros(rng)} Ft;"
            + joined(sorted(main), ";")
        ),
    ),
    "french": (
        STARS,
        "jour;date;boule_1;boule_2;boule_3;boule_4;boule_5;etoile_1;etoile_2;boules_en_ordre;"
        "etoiles_en_ordre;gagnants_rang1;rapport_rang1",
        lambda n, d, main, more, rng: (
            f"MARDI;{d:%d/%m/%Y};{joined(main + more, ';')};-{joined(sorted(main), '-')}-;"
            f"-{joined(sorted(more), '-')}-;{rng.randrange(3)};{euros(rng)}"
        ),
    ),
    "german": (
        "lotto-6-49",
        "Tag;Monat;Jahr;Zahl1;Zahl2;Zahl3;Zahl4;Zahl5;Zahl6;Zusatzzahl;Superzahl;Anzahl",
        lambda n, d, main, more, rng: (
            f"{d:%d;%m;%Y};{joined(main + more, ';')};{rng.randrange(10)};{rng.randrange(1, 9)}"
        ),
    ),
    "spanish": (
        "lotto-6-49",
        "FECHA,COMBINACIÓN GANADORA,,,,,,COMP.,R.",
        lambda n, d, main, more, rng: (
            f"{d:%d/%m/%Y},{joined(sorted(main) + more)},{rng.randrange(10)}"
        ),
    ),
    "polish": (
        Lottery("six", Drum(49, 6), {6: 1}),
        "",
        lambda n, d, main, more, rng: f"{n + 1}. {d:%d.%m.%Y} {joined(sorted(main))}",
    ),
    "japanese": (
        "lotto-6-49",
        "開催回,日付,第1数字,第2数字,第3数字,第4数字,第5数字,第6数字,BONUS数字,1等口数,1等賞金",
        lambda n, d, main, more, rng: (
            f"{n + 1},{d:%Y/%m/%d},{joined(sorted(main) + more)},{rng.randrange(4)},200000000"
        ),
    ),
    "texan": (
        "powerball",
        "",
        lambda n, d, main, more, rng: (
            f"Powerball,{d:%m,%d,%Y},{joined(main + more)},{rng.randrange(2, 6)}"
        ),
    ),
    "weekday beside the balls": (
        "lotto-6-49",
        "",
        lambda n, d, main, more, rng: f"{d:%V,%u},{joined(main + more)}",
    ),
}


def published(shape, count, seed):
    """The game, its draws, and the lines of a file of them."""
    game, header, row = SHAPES[shape]
    game, rng, record = load_game(game), Random(seed), []
    lines = [header] * bool(header)
    for n in range(count):
        balls = rng.sample(range(1, game.drum.balls + 1), game.drum.drawn + game.bonus)
        if game.second:
            balls += rng.sample(range(1, game.second.balls + 1), game.second.drawn)
        record.append(balls)
        lines.append(row(n, day(n), balls[: game.drum.drawn], balls[game.drum.drawn :], rng))
    return game, record, lines


@pytest.mark.parametrize("count", [12, 80])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_balls_are_found_by_content_in_any_language(saved, shape, count):
    game, record, lines = published(shape, count, seed=1)
    found, wanted = fairness(saved(*lines), game), fairness(record, game)
    assert found.counts == wanted.counts
    assert (found.second and found.second.counts) == (wanted.second and wanted.second.counts)


def test_two_sets_of_balls_are_asked_about(saved):
    other = draws(9, 60)
    path = saved(
        *(f"{joined(a)},2024-01-01,{joined(sorted(b))}" for a, b in zip(LOTTO, other, strict=True))
    )
    with pytest.raises(InputError, match=r"1-7 or 9-15.*--column"):
        fairness(path, "lotto-6-49")
    assert (
        fairness(path, "lotto-6-49", column="9-15").counts == fairness(other, "lotto-6-49").counts
    )


def test_a_multiplier_is_not_taken_for_a_second_drum_nor_a_rigged_drum_passed_over(saved):
    path = saved(*(f"{joined(d[:5])},{2 + d[0] % 3}" for d in POWERBALL))
    with pytest.raises(InputError, match="--column"):
        fairness(path, "powerball")
    assert fairness(path, "powerball", column="1-5").second is None
    assert fairness(path, "powerball", column="1-6").second.p_value < 0.001


def test_numbered_columns_are_not_taken_for_a_draw(saved):
    with pytest.raises(InputError, match="line 1 could be a draw"):
        fairness(saved("1,2,3,4,5,6,7", *map(joined, LOTTO)), "lotto-6-49")


def test_a_draw_without_balls_is_left_out_and_named(saved):
    rows = [f"2024-01-01,{joined(draw)}" for draw in LOTTO]
    result = fairness(saved(*rows[:5], "2024-01-01,,,,,,,", *rows[5:]), "lotto-6-49")
    assert (result.n, [(f.kind, f.line) for f in result.faults]) == (420, [("missing", 6)])


def test_a_tally_of_balls_is_taken_as_draws(saved):
    whole = fairness([draw[:6] for draw in LOTTO], "lotto-6-49")
    path = saved("Ball,Times drawn", *(f"{ball},{n}" for ball, n in whole.counts.items()))
    assert fairness(path, "lotto-6-49").chi_square == whole.chi_square
    assert fairness(whole.counts, "lotto-6-49").chi_square == whole.chi_square


def test_a_record_of_prizes_is_still_read_as_one(saved):
    prizes = ["nothing"] * 20 + ["red alone"]
    assert fairness(prizes, "powerball").counts["red alone"] == 1
    assert fairness(iter(prizes), "powerball").n == 21
    assert fairness(saved("result", *prizes), "powerball").counts["nothing"] == 20
    assert fairness({"nothing": 900, "red alone": 30}, "powerball").n == 930


def test_a_draw_entered_twice_is_a_likely_fault():
    [fault] = fairness([*LOTTO, LOTTO[3]], "lotto-6-49").faults
    assert (fault.kind, fault.line) == ("copy", 61)


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ("3,9,9,20,31,40,44", "line 31: 9 is drawn twice"),
        ("3,9,12,20,31,40,50", "line 31: 50 is not in a drum of 1 to 49"),
        ("3,9,12,20,31,40", "line 31 has 6 cells"),
        ("3,9,l2,20,31,40,44", "line 31: 'l2' is not a ball"),
    ],
)
def test_a_draw_that_cannot_be_is_refused(saved, bad, words):
    with pytest.raises(InputError, match=words):
        fairness(saved(*map(joined, LOTTO[:30]), bad, *map(joined, LOTTO[30:])), "lotto-6-49")
