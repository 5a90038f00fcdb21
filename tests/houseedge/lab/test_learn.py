"""The lessons."""

from math import comb

import pytest

from houseedge import InputError
from houseedge.lab import lessons
from tests.support.lab import settled

SIDES = ({2, 4, 6, 9, 11}, {3, 5, 8, 10, 12})


def answered(lab, name):
    answer = lab.ask("answer", {"lesson": name})[1]
    return answer["right"], [[cell[0] for cell in row] for row in answer["working"][0]["rows"]]


def test_the_answers_are_those_of_the_formulas(lab):
    def ahead(spins, chance, wins):
        terms = (
            comb(spins, k) * chance**k * (1 - chance) ** (spins - k) for k in range(wins, spins + 1)
        )
        return f"{sum(terms):.1%}"

    def goal(stakes):
        return f"{1 / (1 + (20 / 18) ** stakes):.1%}"

    red, number = ahead(100, 18 / 38, 51), ahead(100, 1 / 38, 3)
    expected = {
        "average": (["You win"], ["1/12 (+0.0833)"]),
        "merry-seven": (["6", "8"], ["4/9", "17/36", "1/2", "19/36", "5/9"]),
        "wagers": (["The number 17"], [red, red, number]),
        "zeros": (["European"], [f"{-200 / 38:.2f}", f"{-100 / 37:.2f}"]),
        "martingale": (["The Martingale"], [red]),
        "long-shot": (["On red"], []),
        "longer": (["100 spins"], [red, ahead(200, 18 / 38, 101)]),
        "stakes": (["1 a spin"], [red]),
        "ruin": (["Under 1%"], [goal(50)]),
        "bold": (["All at once"], [goal(50), goal(5), goal(1)]),
    }
    listed = lab.ask("lessons", {})[1]
    assert [lesson["id"] for lesson in listed] == list(expected)
    for lesson, (right, figures) in zip(listed, expected.values(), strict=True):
        found, rows = answered(lab, lesson["id"])
        assert (found, [row[1] for row in rows[: len(figures)]]) == (right, figures)
        assert set(right) < set(lesson["choices"])


def test_a_lesson_asks_first_and_merry_seven_is_played_by_clicking(page):
    tab = page.locator("#learn")
    page.click("#tab-learn")
    tab.get_by_role("button", name="Merry Seven").click()
    assert tab.locator(".notice, table, .activity").count() == 0
    tab.locator(".choices").get_by_role("button", name="7").click()
    assert tab.locator(".told .notice").inner_text().startswith("No. The answer: 6 or 8.")
    balance = 100
    for round, chosen in enumerate((6, 7, 12), 1):
        tab.get_by_label(f"Bet on {chosen}").click()
        tab.locator(".stepper .about", has_text=f"staked {10 * round},").wait_for()
        total = sum(int(die.get_attribute("aria-label")) for die in tab.locator(".die").all())
        same_side = any({chosen, total} <= side for side in SIDES)
        balance += (20 if total == 7 else 10) if total == chosen else 0 if same_side else -10
        assert tab.locator(".balance").inner_text() == str(balance)
    tab.get_by_label("Stake").fill("2.5")
    page.keyboard.press("Tab")
    tab.get_by_label("Bet on 7").click()
    assert "stake" in tab.locator(".activity .failed").inner_text()
    tab.get_by_role("button", name="Change the settings").click()
    assert settled(page).locator(".run h2").all_inner_texts() == [
        f"flat(on={n})" for n in (2, 6, 7)
    ]


def test_the_running_average_closes_in_on_the_exact_value():
    answer = lessons.averages({"sides": "6", "seed": 1}, None)
    # Of the 36 throws, 6 win 2, 4 win 8 and 26 lose 3.
    mean, square = (6 * 2 + 4 * 8 - 26 * 3) / 36, (6 * 4 + 4 * 64 + 26 * 9) / 36
    assert answer["mark"] == pytest.approx(mean)
    for rolls, average in (line["points"][-1] for line in answer["lines"]):
        assert average == pytest.approx(mean, abs=4 * ((square - mean**2) / rolls) ** 0.5)


@pytest.mark.parametrize(
    ("job", "asked", "words"),
    [
        (lessons.averages, {"sides": "1000000", "seed": 1}, "at most 100"),
        (lessons.clicks, {"seed": 1, "bets": [["7", "1"]] * 501}, "at most 500 rounds"),
        (lessons.clicks, {"seed": 1, "bets": [["13", "1"]]}, "from 2 to 12"),
        (lessons.answer, {"lesson": "mine.py"}, "no lesson"),
    ],
)
def test_their_work_is_bounded(job, asked, words):
    with pytest.raises(InputError, match=words):
        job(asked, None)
