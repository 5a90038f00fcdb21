"""How long the lab's page makes a person wait, and its memory. It needs Chromium."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.measuring import Figure, seconds
from houseedge import compare, replay, simulate
from houseedge.display.numbers import amount

HOUSEEDGE = [sys.executable, "-m", "houseedge"]
COMPARE = "compare european-roulette --strategy flat --strategy martingale --seed 2"
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
PAGES = 30
_HAS_NET = """(net) => [...document.querySelectorAll('#try [data-figure="expected_net"] b')]
    .at(-1)?.textContent.replace(/[~*]/, "") === net"""


@contextmanager
def _lab(*arguments: str) -> Iterator[tuple[str, int]]:
    """Its address, and its server's process."""
    command = [*HOUSEEDGE, "lab", "--no-browser", "--port=0", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().split()[-1], process.pid
        finally:
            process.terminate()
            process.wait()


def _net(**options: int) -> str:
    both = compare("european-roulette", ["flat", "martingale"], **options)
    return amount(both["martingale"].expected_net)


def _wait_for(page: Page, net: str) -> None:
    page.wait_for_function(_HAS_NET, arg=net, polling=10)


def _first_figures(page: Page) -> Figure:
    net, waits, commands = _net(seed=2), [], []
    for _ in range(3):
        commands += seconds(
            partial(subprocess.check_output, HOUSEEDGE + COMPARE.split()), repeats=1
        )
        page.goto("about:blank")
        started = time.perf_counter()
        with _lab() as (address, _):
            page.goto(address)
            _wait_for(page, net)
            waits.append(time.perf_counter() - started)
    lab, command = min(waits), min(commands)
    detail = f"{lab:.2f} s against {command:.2f} s"
    return Figure(
        "The lab's first figures, against houseedge compare", lab / command, 1.5, True, detail
    )


def _changed_setting(page: Page) -> Figure:
    """Each key moves the stake's slider between 1 and 2."""
    moves = cycle([("ArrowRight", _net(seed=2, stake=2)), ("ArrowLeft", _net(seed=2))])
    waits, calls = [], []
    with _lab() as (address, _):
        page.goto(address)
        page.get_by_label("Stake slider").focus()
        for key, net in (next(moves) for _ in range(8)):
            page.wait_for_selector('#try [data-state="done"]')
            calls += seconds(partial(_net, seed=2), repeats=1)
            started = time.perf_counter()
            page.keyboard.press(key)
            _wait_for(page, net)
            waits.append(time.perf_counter() - started)
    lab, bare = min(waits), min(calls)
    name, detail = (
        "A changed setting, against twice compare plus 0.2 s",
        f"{lab:.2f} s; {bare:.2f} s",
    )
    return Figure(name, lab / (2 * bare + 0.2), 1, True, detail)


def _peaks(server: int) -> list[float]:
    """Of the server and of each of its workers, in megabytes."""
    workers = Path(f"/proc/{server}/task/{server}/children").read_text().split()
    statuses = (Path(f"/proc/{each}/status").read_text() for each in [server, *workers])
    return [int(status.split("VmHWM:")[1].split()[0]) / 1024 for status in statuses]


def _large_log(page: Page) -> Figure:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "large.jsonl.zst")
        simulate(strategy="martingale", sessions=3000, seed=1, log=log)
        events = replay(log).events
        assert events >= 1_000_000
        with _lab(str(log)) as (address, server):
            page.goto(address)
            page.wait_for_selector("#watch .passed")
            page.wait_for_selector("#watch .stepper")
            peaks = _peaks(server)
    detail = f"{events:,} events; " + " + ".join(f"{peak:.0f}" for peak in peaks)
    return Figure(
        "Megabytes of the whole lab, with a large log open", sum(peaks), 500, True, detail
    )


def _shared_pages(browser: Browser) -> Figure:
    nets = [_net(seed=seed) for seed in range(PAGES)]
    context = browser.new_context()
    context.set_default_timeout(600_000)
    pages = [context.new_page() for _ in nets]
    with _lab("--host", "127.0.0.1") as (address, _):
        started = time.perf_counter()
        for seed, page in enumerate(pages):
            page.goto(f"{address}#seed={seed}", wait_until="commit")
        for page in pages:
            page.wait_for_selector('#try :is([data-state="failed"], [data-state="done"] .exact)')
        took = time.perf_counter() - started
        right = sum(page.evaluate(_HAS_NET, net) for page, net in zip(pages, nets, strict=True))
    return Figure(
        "Shared pages that got their own figures", right, PAGES, detail=f"in {took:.0f} s"
    )


def measure() -> Iterator[Figure]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 900}, bypass_csp=True)
        page.set_default_timeout(300_000)
        yield _first_figures(page)
        yield _changed_setting(page)
        yield _large_log(page)
        yield _shared_pages(browser)
