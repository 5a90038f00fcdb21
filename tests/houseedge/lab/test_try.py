"""The Try tab and what it exports, in a browser."""

import csv
import json
import shlex

from playwright.sync_api import expect

import houseedge
from houseedge.display.numbers import amount, percent
from tests.support.lab import SMALL, settled


def shown(page, figure, part="b"):
    return page.locator(f'#try [data-figure="{figure}"] {part}').all_inner_texts()


def after(page, words):
    """Waits for figures whose heading or rules have these words."""
    expect(page.locator("#try .summary")).to_contain_text(words)
    return settled(page)


def test_it_opens_on_flat_against_martingale_with_the_commands_figures(blank_page, lab, cli):
    page = blank_page
    page.goto(lab.address)
    results = settled(page)
    expect(results).to_contain_text("Against flat, martingale finishes ahead more often")
    command = page.inner_text('#try [data-export="command"]')
    runs = json.loads(cli(*shlex.split(command)[1:], "--json").stdout)["results"]
    assert [run["sessions"] for run in runs] == [10_000] * 2
    assert shown(page, "p_ahead") == [percent(run["p_ahead"]) for run in runs]
    assert shown(page, "expected_net") == [amount(run["expected_net"]) for run in runs]
    ends = [run["intervals"]["expected_net"] for run in runs]
    assert shown(page, "expected_net", ".interval") == [f"{a:.2f} to {b:.2f}" for a, b in ends]
    # A hundred bets of 1, at an edge of 1/37.
    assert shown(page, "expected_net", ".exact")[0] == f"exact {-100 / 37:.2f}"
    expect(results.locator(".paths polyline")).to_have_count(40)
    expect(results.locator(".bars")).to_have_count(2)

    page.set_viewport_size({"width": 375, "height": 700})
    expect(results.locator(".paths svg").first).not_to_have_attribute("width", "0")
    page.wait_for_timeout(100)
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_the_figures_follow_the_form_and_the_address_brings_them_back(page):
    page.get_by_label("Game", exact=True).select_option("coin")
    page.get_by_label("P", exact=True).fill("0.6")
    page.get_by_role("button", name="Remove martingale").click()
    page.get_by_role("button", name="Add a strategy").click()
    page.get_by_label("Strategy 2").select_option("labouchere")
    page.get_by_text("Adjust").last.click()
    page.get_by_label("Line", exact=True).fill("1,2")
    page.get_by_label("Stake slider").press("ArrowRight")
    page.get_by_label("Bankroll", exact=True).fill("30.5")
    after(page, "Bankroll 30.5")
    # Twenty bets of 2 at even money, each won three times in five. Ruin costs almost nothing.
    assert shown(page, "expected_net", ".exact")[0] == "exact 8.00"
    strategies, options = ["flat", "labouchere(line=[1,2])"], {"stake": 2, "bankroll": 30.5}
    wanted = houseedge.compare(
        "coin", strategies, rule={"p": 0.6}, sessions=200, rounds=20, seed=1, **options
    )
    assert shown(page, "expected_net") == [amount(run.expected_net) for run in wanted]
    names = {}
    exec(page.inner_text('#try [data-export="python"]'), names)
    assert names["comparison"].to_dict() == wanted.to_dict()

    page.reload()
    after(page, "Bankroll 30.5")
    assert shown(page, "expected_net") == [amount(run.expected_net) for run in wanted]
    expect(page.get_by_label("Line", exact=True)).to_have_value("1,2")

    page.get_by_role("button", name="See the odds").click()
    expect(page.get_by_role("dialog")).to_contain_text("-1/5")


def test_the_files_hold_the_same_sessions(page, tmp_path):
    def fetch(name):
        with page.expect_download() as started:
            page.locator("#try").get_by_role("button", name=name).click()
        started.value.save_as(path := tmp_path / started.value.suggested_filename)
        return path

    nets = shown(page, "expected_net")
    rows = csv.DictReader(fetch("Figures").read_text().splitlines())
    assert [amount(float(row["expected_net"])) for row in rows] == nets
    log = houseedge.replay(fetch("Log of"))
    assert log.ok
    assert [amount(each.mean_net) for each in log.players.values()] == nets
    report = fetch("Report").read_text("utf-8")
    assert all(net in report for net in nets)


def test_a_bad_setting_gets_a_message_and_stays_text(page, lab):
    hostile = "<img src=x onerror=alert(1)>"
    for address, words in [
        (f"#game={hostile}", f"has no game '{hostile}'"),
        ("#sessions=1e13", "at most 1,000,000 sessions"),
        (f"{SMALL}&bankroll=lots", "bankroll"),
    ]:
        page.goto(lab.address + address)
        expect(page.get_by_role("alert")).to_contain_text(words)
    assert page.locator("main img").count() == 0
    page.get_by_label("Bankroll", exact=True).fill("7")
    after(page, "Bankroll 7,")
    assert page.get_by_role("alert").count() == 0


def test_a_late_answer_does_not_replace_a_newer_one(page):
    """The first answer has fully arrived, so stopping its request can no longer hide it."""
    page.evaluate("""() => {
        const real = window.fetch;
        window.fetch = async (...asked) => {
            window.fetch = real;
            const answer = await (await real(...asked)).json();
            return { ok: true, json: () => new Promise((go) => (window.late = () => go(answer))) };
        };
    }""")
    page.get_by_label("Bankroll", exact=True).fill("11")
    while not page.evaluate("'late' in window"):
        page.wait_for_timeout(50)
    page.get_by_label("Bankroll", exact=True).fill("22")
    after(page, "Bankroll 22,")
    page.evaluate("() => { late(); return new Promise((go) => setTimeout(go, 50)); }")
    assert "Bankroll 22," in page.inner_text("#try .summary")


def test_a_shared_page_has_figures_and_no_editor(blank_page, shared_lab):
    blank_page.goto(f"{shared_lab.address}{SMALL}&tab=write")
    expect(settled(blank_page)).to_contain_text("Against flat")
    assert blank_page.locator("#tab-write, textarea").count() == 0
