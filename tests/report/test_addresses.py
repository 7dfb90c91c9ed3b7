"""The address names what the viewer shows, and opens it again."""

import pytest

from tests.report.cast import needs_chromium, report_of, with_scene

pytestmark = [pytest.mark.slow, needs_chromium]

# Notes each frame's link and picture, then opens every link and returns those that differ.
OPEN_EVERY_LINK = """async () => {
  const byId = (id) => document.getElementById(id);
  const picture = () => byId("position").value + byId("felt").innerHTML + byId("caption").innerHTML;
  document.body.hidden = true;  // Laying every frame out would take most of the time.
  const frames = new Map();
  for (let step = 0; step <= byId("position").max; step++) {
    frames.set(byId("permalink").href, picture());
    byId("next").click();
  }
  const wrong = [];
  for (const [link, expected] of frames) {
    await new Promise((done) => {
      byId("viewer").addEventListener("opened", done, { once: true });
      location.replace(link);
    });
    if (picture() !== expected) wrong.push(link);
  }
  return { links: frames.size, frames: Number(byId("position").max) + 1, wrong };
}"""


def test_every_frames_link_opens_that_frame(cup, visit):
    found = visit(report_of(cup), "game=1&seat=0").evaluate(OPEN_EVERY_LINK)
    assert found["links"] == found["frames"] > 2
    assert found["wrong"] == []


def test_place_and_view_survive_a_reload_and_going_back(cups, visit):
    tab = visit(report_of(cups("yukon")), "game=1")
    for key in ["ArrowDown", "v"]:
        tab.keyboard.press(key)
    shown = '#viewer[data-game="1"] #permalink[href="#game=1&turn=4&step=1&seat=0"]'
    assert tab.evaluate("location.hash") == "#game=1&turn=4&step=1&seat=0"
    tab.reload()
    tab.wait_for_selector(shown)
    tab.click('#games a[data-game="3"]')
    tab.wait_for_selector('#viewer[data-game="3"]')
    tab.go_back()
    tab.wait_for_selector(shown)
    tab.click('nav a[href="#faults"]')
    tab.wait_for_function("() => history.state")
    tab.reload()
    tab.wait_for_selector(shown)
    assert "took the trick" in tab.inner_text("#caption")


def test_address_catches_up_with_more_steps_than_a_browser_allows_changes(cups, visit):
    tab = visit(report_of(cups("yukon")), "game=1")
    tab.locator("#next").evaluate("next => { for (let n = 0; n < 200; n++) next.click() }")
    tab.wait_for_function("() => location.href === document.getElementById('permalink').href")
    assert "turn=104" in tab.evaluate("location.hash")


def test_rotation_without_that_hand_says_so_and_the_next_one_returns_to_it(cups, visit, tmp_path):
    tab = visit(with_scene(report_of(cups("yukon")), tmp_path / "page.html"), "game=2&hand=2")
    tab.keyboard.press("r")
    tab.wait_for_selector('#viewer[data-game="1"]')
    assert tab.inner_text("#shortfall") == "Game 1 has no hand 2. This is its end, in hand 1."
    tab.keyboard.press("r")
    tab.wait_for_selector('#viewer[data-game="2"]')
    assert "dealt hand 2" in tab.inner_text("#caption")
    assert tab.is_hidden("#shortfall")
