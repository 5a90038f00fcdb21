"""The page, in a real browser where there is one."""

import json
import re
import secrets
import shutil
from pathlib import Path

import pytest

from games import Paytable, Scatter, SlotMachine
from houseedge import Bet, InputError, Strategy, backtest, compare, simulate, write_report
from houseedge.analysis.simulate import page as run_page
from houseedge.display.plots import outline
from tests.support.tables import assert_refused

QUICK = {"rounds": 10, "sessions": 40, "seed": 1, "engine": "agents"}
HOSTILE = "</script><script>document.title='run'</script><img src=x onerror=alert(1)>$\\x$"
FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
).split()


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if (program := next(found, None)) is None:
        pytest.skip("Chromium is not on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def shown(browser, tmp_path):
    """Opens a source's page on a phone. It must ask for nothing, and raise no error."""
    page, trouble = browser.new_page(viewport={"width": 360, "height": 700}, offline=True), []
    path = tmp_path / "page.html"
    page.on(
        "request", lambda r: r.url.startswith(("data:", path.as_uri())) or trouble.append(r.url)
    )
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))

    def show(source):
        page.goto(write_report(source, path, overwrite=True).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        return page

    yield show
    page.close()
    assert not trouble


def facts(page):
    return [page.inner_text(f".{name}") for name in ("round", "outcome", "net", "balance")]


def test_a_run_shows_its_figures_rules_and_sessions(shown):
    run = simulate(strategy="martingale", **QUICK)
    page = shown(run)
    text = page.inner_text("main")
    for words in (f"{run.p_ahead:.1%}", run.rules, "40 sessions, seed 1", "1 to 1", "47.4%"):
        assert words in text
    assert (page.locator("img").count(), page.locator("#audit").count()) == (2, 0)
    page.select_option(".session", label=f"martingale: session {run.worst_session} (worst)")
    for balance in run.replay(run.worst_session).balances:
        assert page.inner_text(".balance") == str(balance)
        page.dispatch_event(".next", "click")


def test_stepping_through_a_log(shown, tmp_path):
    backtest([2, "00", 1], strategy="martingale", table_max=3, sessions=0, log=tmp_path / "log")
    page = shown(tmp_path / "log")
    assert page.inner_text("#audit").startswith("Audit passed")
    page.click(".last")
    assert facts(page) == ["Round 3", "1, red", "+3", "100"]
    assert "4 on red becomes 3" in page.inner_text(".seat .notes")
    page.click(".back")
    assert facts(page) == ["Round 2", "00, green", "-2", "97"]
    assert page.inner_text(".bets tbody").split() == ["red", "2", "-2"]
    page.press(".slider", "ArrowLeft")
    assert facts(page) == ["Round 1", "2, black", "-1", "99"]


def test_compared_strategies_stand_beside_one_roll_with_their_memories(shown):
    both = compare("european-roulette", ["flat", "martingale"], **QUICK)
    page, worst = shown(both), both["martingale"].worst_session
    titles = page.locator(".session option").all_inner_texts()
    page.select_option(".session", label=next(t for t in titles if f"Session {worst} " in t))
    flat, doubler = (each.replay(worst) for each in both)
    page.focus(".next")
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    balances = [str(each.balances[3]) for each in (flat, doubler)]
    assert page.locator(".balance").all_inner_texts() == balances
    assert (page.locator(".felt").count(), page.locator(".recent li").count()) == (1, 2)
    stakes = [str(memory["multiple"]) for memory in doubler.memory[2:4]]
    assert [page.inner_text(f".changed {part}") for part in (".was", "b")] == stakes
    assert f"balance {balances[1]}." in page.get_by_role("status").text_content()
    page.select_option(".speed", "20")
    page.click(".play")
    page.wait_for_selector(".last[aria-disabled=true]")
    assert page.inner_text(".round") == "Round 10"


def test_the_stepper_shows_the_hands(shown):
    page = shown(Path(__file__).parents[2] / "golden" / "format-2-cards.jsonl")
    page.click(".next")
    titles = page.locator(".hands b").all_inner_texts()
    assert titles == ["other player", "hand", "hand-2, split 1", "hand-2, split 2", "dealer"]
    assert page.locator(".hands li").last.text_content().replace("\ufe0e", "") == "dealer5♣10♣4♣19"
    assert (page.locator(".hands .red").count(), facts(page)[1]) == (7, "dealer 19")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert shown(simulate(**QUICK)).locator(".hands").is_hidden()


def test_amounts_past_64_bits_stay_exact(shown, tmp_path):
    options = {"credit": "unlimited", "stake": 1.01, "sessions": 0, "log": tmp_path / "log"}
    backtest([2] * 70, strategy="martingale", **options)
    page, lost = shown(tmp_path / "log"), str(101 * (2**70 - 1))
    page.click(".last")
    assert page.inner_text(".balance") == f"-{int(lost[:-2]) - 100}.{lost[-2:]}"
    assert page.inner_text("tr:has-text('Worst net') td") == f"-{lost[:-2]}.{lost[-2:]}"


@pytest.mark.parametrize("logged", [False, True])
def test_names_stay_text(shown, tmp_path, logged):
    game = Paytable(HOSTILE, {HOSTILE: 1}, {HOSTILE: {HOSTILE: 1}})
    options = QUICK | {"sessions": 2, "log": tmp_path / "log"}
    both = compare(game, {HOSTILE: "flat", "=1+1 [red]x 骰子\x07": "martingale"}, **options)
    page = shown(tmp_path / "log" if logged else both)
    page.click(".next")
    assert page.title().startswith(f"{HOSTILE}, =1+1 [red]x")
    assert page.inner_text(".outcome") == page.inner_text(".bets td") == HOSTILE
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 6)


def test_a_comparison_shows_its_differences(tmp_path):
    both = compare("coin", ["flat", "flat(stake=3)"], **QUICK)
    page = write_report(both, tmp_path / "page.html").read_text("utf-8")
    assert "flat(stake=3) less flat</th><td>0<small>" in page
    assert f"<td>{2 * both['flat'].mean_net:+.3g}<small>" in page


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda lines: lines[:60] + lines[61:], r"Audit failed\.</b>.*line 61"),
        (lambda lines: lines[:8], r"The log is incomplete.*No session was finished.*unfinished"),
        (lambda lines: [lines[0][:80], *lines[1:]], "header cannot be read.*Audit failed"),
    ],
)
def test_a_bad_log_gets_a_page_that_says_so(cli, tmp_path, damage, words):
    simulate(**QUICK | {"sessions": 3, "log": tmp_path / "good.jsonl"})
    lines = (tmp_path / "good.jsonl").read_text().splitlines()
    (tmp_path / "bad.jsonl").write_text("\n".join(damage(lines)) + "\n")
    done = cli("report", tmp_path / "bad.jsonl", "--json")
    assert (done.returncode, json.loads(done.stdout)["ok"]) == (1, False)
    page = (tmp_path / "bad.html").read_text("utf-8")
    assert re.search(words, page, re.DOTALL)
    assert "Audit passed" not in page
    assert str(tmp_path) not in page


def test_a_long_session_is_cut_and_the_page_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(run_page, "EVENTS_A_SESSION", 6000)
    run = simulate(credit="unlimited", rounds=50_000, sessions=1, seed=1, engine="loop")
    page = write_report(run, tmp_path / "page.html").read_text("utf-8")
    assert "Only its first 1,000 rounds are shown" in page
    assert "cut short" in page
    assert len(page) < 250_000


def test_a_thinned_path_keeps_its_extremes():
    path = [0.0] * 100_000
    path[777], path[54_321] = 9, -9
    kept = outline(path, 400)
    assert {0, 777, 54_321, 99_999} <= set(kept)
    assert len(kept) <= 402


def test_sessions_that_cannot_be_played_again_are_left_out(tmp_path):
    class Unrepeatable(Strategy):
        def bet(self, view):
            return Bet("red", 1 + secrets.randbelow(9000) / 100)

    run = simulate(strategy=Unrepeatable, rounds=1, sessions=9, seed=1, engine="loop")
    assert "come out differently" in write_report(run, tmp_path / "page.html").read_text("utf-8")


def test_commands_never_overwrite_unasked(cli, tmp_path):
    run = ["simulate", "--rounds", 3, "--sessions", 3, "--log", "run.jsonl.gz", "--report"]
    (tmp_path / "run.html").write_text("mine")
    assert_refused(cli(*run, "run.html"), "run.html already exists")
    assert_refused(cli(*run, "run.jsonl.gz"), "same file")
    assert_refused(cli(*run, "."), "folder")
    assert not (tmp_path / "run.jsonl.gz").exists()
    assert json.loads(cli(*run, "new.html", "--json").stdout)["sessions"] == 3
    assert "3 sessions" in (tmp_path / "new.html").read_text("utf-8")
    assert_refused(cli("report", "run.jsonl.gz"), "run.html already exists")
    assert_refused(
        cli("report", "run.jsonl.gz", "--report", "run.jsonl.gz", "--overwrite"), "itself"
    )
    assert (tmp_path / "run.html").read_text() == "mine"
    assert cli("report", "run.jsonl.gz", "--overwrite").stdout == "Report: run.html\n"
    assert "Audit passed" in (tmp_path / "run.html").read_text("utf-8")


def test_other_sources_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"give a result of simulate, .* or a log's path"):
        write_report([1, 2], tmp_path / "page.html")


def test_only_a_machine_has_free_spins(tmp_path):
    scatter = Scatter("B", free_spins={3: 2})
    machine = SlotMachine("m", ["A B"] * 3, {"A": {3: 6}}, rows=1, scatter=scatter)
    numbers = Paytable("numbers", {"1-2-3 4": 1}, {"win": {"1-2-3 4": 1}})
    for game, has_them in ((machine, True), (numbers, False)):
        page = write_report(simulate(game, **QUICK), tmp_path / f"{game.name}.html").read_text()
        assert bool(re.search(r"with \d free spin", page)) == has_them
