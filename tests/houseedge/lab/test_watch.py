"""The Watch tab, and the jobs behind it."""

from pathlib import Path

import pytest

from houseedge import InputError, compare, replay, simulate, simulate_casino, simulate_floor
from houseedge.lab import watching
from houseedge.lab.jobs import Workspace
from tests.support.lab import settings

GOLDEN = Path(__file__).parents[2] / "golden"
FLOOR = """\
opens = "23:30"
hours = 1
[tables.wheel]
game = "european-roulette"
seats = 2
[players.tourist]
arrivals = 20
stay_minutes = 15
patience_minutes = 5
"""
MODEL = """\
from houseedge import Croupier

class Skimmer(Croupier):
    def payout(self, player, bet):
        return bet.net - 1 if bet.net > 0 else bet.net

def helper(casino, name):
    pass

def evening(casino, guests=2):
    table = casino.open_table("coin", croupier=Skimmer if casino.session == 1 else Croupier)
    table.seat("martingale", name="ann", rounds=12, stake=2)
    table.seat("flat", name="bob", rounds=5, stake=2)
"""


def opened(path, kind, **asked):
    return watching.recording(asked, Workspace(path.parent, False, path, kind))


def test_the_worst_session_plays_as_the_run_had_it(page):
    seed = int(page.url.partition("seed=")[2].partition("&")[0])
    both = compare("european-roulette", ["flat", "martingale"], sessions=200, rounds=20, seed=seed)
    worst = both["martingale"].worst_session
    flat, doubler = (run.replay(worst) for run in both)
    page.emulate_media(reduced_motion="reduce")
    page.locator("#try .run").last.get_by_role("button", name="worst").click()
    tab = page.locator("#watch")
    assert tab.locator(".session").text_content() == f"Session {worst}, the worst for martingale"
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    balances = [flat.balances[3], doubler.balances[3]]
    assert tab.locator(".balance").all_inner_texts() == list(map(str, balances))
    assert tab.locator(".takings").inner_text() == str(200 - sum(balances))
    chips = tab.locator('.box:has(> span:text-is("red")) .chip').all_inner_texts()
    assert chips == ["1", str(doubler.memory[2]["multiple"])]
    assert tab.locator(".hit").inner_text() == tab.locator(".wheel .token").inner_text()
    assert tab.locator(".moving").count() == 0

    page.emulate_media(reduced_motion="no-preference")
    page.keyboard.press("ArrowRight")
    assert tab.locator(".moving .flying").count() == 2
    # However many rounds are played, a screen reader hears that play starts, and how it ends.
    tab.locator(".stepper [role=status]").evaluate(
        "e => { heard = []; new MutationObserver(() => heard.push(e.textContent))"
        ".observe(e, {childList: true}) }"
    )
    for key in "+++++ ":
        page.keyboard.press(key)
    tab.locator(".last[aria-disabled=true]").wait_for()
    *_, speed, playing, end = page.evaluate("heard")
    assert (speed, playing) == ("Speed: 100 a second.", "Playing.")
    assert end.startswith("Round 20.")
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_an_uploaded_log_shows_its_verdict_and_a_floors_players_can_be_clicked(page, tmp_path):
    (tmp_path / "floor.toml").write_text(FLOOR)
    log, tab = tmp_path / "night.jsonl", page.locator("#watch")
    run = simulate_floor(tmp_path / "floor.toml", sessions=1, seed=1, log=log)
    lines = log.read_text().splitlines(keepends=True)
    (tmp_path / "torn.jsonl").write_text("".join(lines[:40] + lines[41:]))
    (tmp_path / "poem.txt").write_text("Faites vos jeux\n")
    page.click("#tab-watch")

    def upload(name, then):
        tab.locator("[type=file]").set_input_files(tmp_path / name)
        return tab.locator(f".notice{then}").first.inner_text()

    assert upload("poem.txt", ".failed").startswith("poem.txt is not a houseedge log")
    assert tab.locator(".theatre").is_hidden()
    assert "torn.jsonl, line 41" in upload("torn.jsonl", ":has-text('Audit failed')")
    assert upload("night.jsonl", ".passed").startswith("Audit passed")
    assert tab.locator(".clock").inner_text() == "23:30:00"
    tab.locator(".last").click()
    assert float(tab.locator(".takings").inner_text()) == run.wins[0]
    tab.locator(".slider").fill("160")
    assert tab.locator(".clock").inner_text() == "00:10:00"
    name = tab.locator("button.person span").first.inner_text()
    tab.locator("button.person").first.click()
    assert tab.locator(".seat .name").first.inner_text() == name
    tab.locator(".session").select_option(index=0)
    assert tab.locator(".clock").inner_text() == "00:10:00"


def test_a_model_opens_from_the_command_line(tmp_path):
    (path := tmp_path / "model.py").write_text(MODEL)
    run = simulate_casino(f"{path}:evening", sessions=10, seed=1)
    best = opened(path, "model", session="best", by=1)
    assert (best["number"], best["models"]) == (run["bob"].best_session, ["evening", "helper"])
    _, table = opened(path, "model", player="bob")["sessions"]
    assert [player["name"] for player in table["players"]] == ["bob", "ann"]
    assert dict(table["players"][1]["memory"])["multiple"] == "1"
    titles = [each["title"] for each in opened(path, "model", session=1)["sessions"]]
    assert titles == ["Session 1 (fails the audit)", "ann at the table (fails the audit)"]
    path.write_text(MODEL + "def (")
    with pytest.raises(InputError, match=r"model\.py, line 14"):
        opened(path, "model")


def test_a_floor_opens_from_the_command_line(tmp_path):
    (path := tmp_path / "floor.toml").write_text(FLOOR)
    wins = simulate_floor(path, sessions=3, seed=5).wins
    asked = {"sessions": "3", "seed": "5", "session": "worst"}
    [night] = opened(path, "floor", **asked)["sessions"]
    assert float(night["frames"][-1]["bank"]) == min(wins)
    name = night["people"][0][0]
    _, table = opened(path, "floor", **asked, player=name)["sessions"]
    assert (table["players"][0]["name"], len(table["felts"][0]["wheel"])) == (name, 37)
    with pytest.raises(InputError, match="at most 2"):
        opened(path, "floor", sessions="3", session=3)


@pytest.mark.parametrize("log", sorted(GOLDEN.glob("*.jsonl*")), ids=lambda path: path.name)
def test_every_released_log_opens(log):
    if log.is_file():
        answer = opened(log, "log")
        assert answer["sessions"]
        assert (answer["verdict"]["tone"] != "failed", answer["number"]) == (
            True,
            next(replay(log).session_numbers),
        )


def test_a_log_opens_at_its_fault_and_refuses_a_session_that_it_lacks(tmp_path):
    simulate("coin", rule={"p": 1}, rounds=2, sessions=3, seed=1, log=(log := tmp_path / "a.jsonl"))
    text = log.read_text()
    with pytest.raises(InputError, match=r"^a\.jsonl has no session 7; the whole ones are: 0-2"):
        opened(log, "log", session=7)
    start, _, rest = text.rpartition('"net":100')
    log.write_text(f'{start}"net":1000{rest}')
    answer = opened(log, "log")
    assert (answer["verdict"]["tone"], answer["number"]) == ("failed", 2)
    assert any("faults" in scene for scene in answer["sessions"][0]["scenes"])
    for damaged in text[:80] + "\n" + text, text.partition("\n")[0] + "\n":
        log.write_text(damaged)
        assert opened(log, "log")["sessions"] == []


def test_a_shared_lab_opens_no_recording_and_bounds_a_session(shared_lab, lab):
    assert shared_lab.ask("recording", {"upload": "upload-00"})[0] == 403
    assert "no longer has" in lab.ask("recording", {"upload": "../a.jsonl"})[1]["error"]
    long = settings("coin", ["flat"], sessions=1, rounds=50_000, credit="unlimited")
    [session] = shared_lab.ask("session", {"settings": long})[1]["sessions"]
    assert (len(session["rounds"]), session["note"]) == (
        1000,
        "Only its first 1,000 rounds are shown.",
    )
