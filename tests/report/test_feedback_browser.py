"""The pages with aliases, in a browser."""

import pytest

from referee import sdk
from referee.report.page import write_anonymous_report
from tests.contest.grading.contests import Feedback
from tests.report.cast import HOSTILE_ERROR, SHOWN_NAME, needs_chromium

pytestmark = [pytest.mark.slow, needs_chromium]


def test_entrant_sees_their_fault_and_saves_its_turn(hostile_cup, visit, tmp_path):
    (page,) = Feedback(hostile_cup.results, tmp_path).pages.values()
    tab = visit(page)
    assert SHOWN_NAME in tab.inner_text(".verdict")
    assert HOSTILE_ERROR in tab.inner_text("#faults pre")
    assert "(you)" in tab.inner_text("#scores")
    with tab.expect_download() as saved:
        tab.click("text=save the turn")
    assert f"reproduce {saved.value.suggested_filename} --bot" in tab.inner_text("#faults")
    assert sdk.load_turn(saved.value.path()).rules.name == "zheng-fen"


def test_anonymous_report_offers_no_command_that_would_show_another_game(
    hostile_cup, visit, tmp_path
):
    page = write_anonymous_report(hostile_cup.results, tmp_path / "public.html", pytest.fail)
    tab = visit(page, "game=999")
    assert tab.inner_text("#absent") == "Game 999 is not in this page."
    assert "DIR" not in tab.inner_text("body")
