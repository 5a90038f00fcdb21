"""The Write tab, in a browser."""

import json
import shlex

from playwright.sync_api import expect

from houseedge.display.numbers import amount
from tests.support.lab import SMALL, settled

STEADY = """from houseedge import Bet, Strategy

class Steady(Strategy):
    def bet(self, view):
        return Bet("red", 3)
"""


def editor(page):
    return page.get_by_label("Strategy code")


def run(page, code):
    editor(page).fill(code)
    editor(page).press("Control+Enter")


def own(page, figure):
    return page.locator(f'#write .own [data-figure="{figure}"] b')


def test_a_built_in_is_changed_run_saved_and_opened(page, cli, tmp_path):
    page.get_by_role("tab", name="Try").press("ArrowRight")
    page.get_by_label("Start from").select_option("martingale")
    expect(page.locator(".filename")).to_have_text("my_martingale.py")
    code = editor(page).input_value().replace("factor: Amount = 2", "factor: Amount = 1")
    run(page, code)
    expect(page.locator("#write .own h2")).to_have_text("MyMartingale")
    nets = settled(page, "write").locator('[data-figure="expected_net"] b').all_inner_texts()
    assert nets[2] == nets[0] != nets[1]  # it never doubles, and so is flat
    assert "MyMartingale" not in page.url

    with page.expect_download() as started:
        page.get_by_role("button", name="Save").click()
    started.value.save_as(saved := tmp_path / started.value.suggested_filename)
    command = page.inner_text('#write [data-export="command"]')
    runs = json.loads(cli(*shlex.split(command)[1:], "--json").stdout)["results"]
    assert [amount(each["expected_net"]) for each in runs] == nets

    editor(page).fill("# unsaved")
    page.once("dialog", lambda question: question.accept())
    saved.write_bytes(b"\xef\xbb\xbf" + code.replace("\n", "\r\n").encode())
    page.locator("#write input[type=file]").set_input_files(saved)
    expect(editor(page)).to_have_value(code)


def test_typing_indents_and_the_keyboard_can_leave(page):
    page.get_by_role("tab", name="Write").click()
    editor(page).fill("")
    editor(page).press_sequentially("if a:\nb\n")
    for key in ("Backspace", "c", "Enter", "Tab", "d", "Enter", "e", "Shift+Tab"):
        page.keyboard.press(key)
    assert editor(page).input_value() == "if a:\n    b\nc\n    d\ne"
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(editor(page)).not_to_be_focused()

    page.once("dialog", lambda question: question.dismiss())
    with page.expect_event("dialog"):
        page.get_by_label("Start from").select_option("flat")
    page.reload()
    expect(editor(page)).to_have_value("if a:\n    b\nc\n    d\ne")


def test_bad_code_gets_a_message_at_its_line_and_the_lab_goes_on(page):
    page.get_by_role("tab", name="Write").click()
    alert = page.locator(".desk").get_by_role("alert")
    for code, words, line in [
        (STEADY.replace("view):", "view)"), "expected ':'", 4),
        (STEADY.replace("3", "1 / 0"), "ZeroDivisionError", 5),
        (STEADY + "print('<b>hi</b>')\nexit('<i>bye</i>')", "<i>bye</i>", 7),
    ]:
        run(page, code)
        expect(alert).to_contain_text(words)
        expect(page.locator(".stripe")).to_have_attribute("data-line", str(line))
    expect(page.locator(".printed")).to_have_text("<b>hi</b>")

    run(page, STEADY.replace('return Bet("red", 3)', "while True: pass"))
    page.locator("#write").get_by_role("button", name="Stop").click()
    expect(alert).to_contain_text("You stopped this run")
    run(page, STEADY)
    expect(own(page, "mean_staked")).to_have_text("60")
    expect(page.locator(".stripe")).to_be_hidden()


def test_a_file_is_followed_and_the_text_outlasts_a_restart(blank_page, start_lab, tmp_path):
    page, file = blank_page, tmp_path / "steady.py"
    file.write_text(STEADY)
    first = start_lab(file.name)
    page.goto(first.address + SMALL)
    expect(own(page, "mean_staked")).to_have_text("60")
    file.write_text(STEADY.replace("3", "2"))
    expect(own(page, "mean_staked")).to_have_text("40")
    assert "--strategy steady.py:Steady " in page.inner_text('#write [data-export="command"]')

    with page.expect_response("**/api/draft"):
        editor(page).fill("# an idea")
    second = start_lab(file.name)  # while the first still holds its port
    first.close()
    page.goto(second.address + SMALL)
    expect(page.locator(".desk")).to_contain_text("has changes that are not in steady.py")
    expect(editor(page)).to_have_value("# an idea")
    assert file.read_text() == STEADY.replace("3", "2")
