import shutil
from contextlib import ExitStack, closing

import pytest

from tests.support.lab import SMALL, Lab, settled

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
).split()
PATIENCE = 180_000
"""In milliseconds: a first run compiles kernels, on a busy machine."""


@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    with closing(Lab(tmp_path_factory.mktemp("lab"))) as lab:
        yield lab


@pytest.fixture(scope="package")
def shared_lab(tmp_path_factory):
    with closing(Lab(tmp_path_factory.mktemp("shared"), "--host", "127.0.0.1")) as lab:
        yield lab


@pytest.fixture
def start_lab(tmp_path):
    """Starts a lab of the test's own, in its folder."""
    with ExitStack() as labs:
        yield lambda *arguments: labs.enter_context(closing(Lab(tmp_path, *arguments)))


@pytest.fixture(scope="package")
def browser():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if (program := next(found, None)) is None:
        pytest.skip("Chromium is not on the PATH")
    api = pytest.importorskip("playwright.sync_api")
    api.expect.set_options(timeout=PATIENCE)
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def blank_page(browser):
    """It must raise no error, break no security policy, and ask for nothing from elsewhere."""
    page, trouble = browser.new_page(viewport={"width": 1280, "height": 900}), []
    page.set_default_timeout(PATIENCE)
    ours = ("http://127.0.0.1:", "blob:")
    page.on("request", lambda asked: asked.url.startswith(ours) or trouble.append(asked.url))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda m: m.text.startswith("Failed to load") or trouble.append(m.text))
    yield page
    page.close()
    assert trouble == []


@pytest.fixture
def page(blank_page, lab):
    """The Try tab, with a small run done and nothing in the editor's drafts."""
    shutil.rmtree(lab.folder / "state", ignore_errors=True)
    blank_page.goto(lab.address + SMALL)
    settled(blank_page)
    return blank_page
