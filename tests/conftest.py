import contextlib
import shutil
import subprocess
import sys

import pytest

from tests.cups import PATIENCE

_QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@pytest.fixture(autouse=True)
def keep_quick_tests_quick(request, monkeypatch):
    """A test that starts a bot, a worker or the command must be marked `slow`."""
    start = subprocess.Popen.__init__

    def start_if_harmless(popen, command, *arguments, **options):
        if command[0] == sys.executable:
            pytest.fail("this test starts another Python, so mark it with pytest.mark.slow")
        start(popen, command, *arguments, **options)

    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr(subprocess.Popen, "__init__", start_if_harmless)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if the page complains, shows a dialog or asks for anything."""
    problems = []

    def open_page(file, link="", **options):
        tab = tabs.enter_context(browser.new_page(**options))
        tab.set_default_timeout(PATIENCE * 1000)
        tab.on("console", lambda message: problems.append(message.text))
        tab.on("pageerror", problems.append)
        tab.on("dialog", lambda dialog: problems.append(dialog.message) or dialog.dismiss())
        tab.on("request", lambda r: r.url.startswith(file.as_uri()) or problems.append(r.url))
        tab.goto(f"{file.as_uri()}#{link}")
        if tab.locator("#viewer").count():
            tab.wait_for_selector("#viewer[data-game]")
        return tab

    with contextlib.ExitStack() as tabs:
        yield open_page
    assert not problems
