"""The report and the viewer in Debian's Firefox, driven by Mozilla's Marionette."""

import shutil

import pytest
from marionette_driver import By
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.cups import PATIENCE, needs, wait_until
from tests.report.cast import report_of

pytestmark = [pytest.mark.slow, needs(shutil.which("firefox-esr"), "firefox-esr on the PATH")]

# Keeps Firefox from calling its maker's services. A page in a file needs no network.
OFFLINE = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0}


@pytest.fixture
def firefox(tmp_path):
    driver = Marionette(
        bin=shutil.which("firefox-esr"),
        app="fxdesktop",
        port=0,
        headless=True,
        prefs=OFFLINE,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "gecko.log"),
        startup_timeout=PATIENCE,
    )
    try:
        driver.start_session()
        driver.timeout.implicit = PATIENCE
        yield driver
    finally:
        driver.cleanup()


def test_report_sorts_and_its_viewer_steps_and_keeps_its_place(cups, firefox):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def texts(selector):
        return [node.text for node in firefox.find_elements(By.CSS_SELECTOR, selector)]

    def press(key):
        firefox.actions.sequence("key", "keyboard").send_keys(key).perform()

    cup = cups("yukon")
    firefox.navigate(f"{report_of(cup).as_uri()}#game=1&seat=1")
    assert len(texts("#felt [data-card]")) == 5
    find("#next").click()
    press(Keys.ARROW_DOWN)
    wait_until(lambda: firefox.get_url().endswith("#game=1&turn=4&step=1&seat=1"))
    firefox.refresh()
    assert "took the trick" in find("#caption .words").text

    find("#first").click()
    press(Keys.SPACE)
    assert find("#play").get_attribute("aria-pressed") == "true"
    press(Keys.END)
    assert list(map(int, texts("#scores td"))) == cup.games()[0]["scores"]
    press("r")
    assert find('#viewer[data-game="2"] #perspective').get_property("value") == "1"
    firefox.go_back()
    assert find('#viewer[data-game="1"] #score-heading').text == "Final score"

    ranked = texts("#standings tbody .name")
    find("#standings .rank button").click()
    assert texts("#standings tbody .name") == ranked[::-1] != ranked
