"""Who gets to see what a bot noted."""

import pytest

from referee.match.records import Note, pack_notes
from referee.report.page import write_anonymous_report, write_replay, write_report
from referee.store.reader import open_store
from referee.tournament.verify import Verification
from tests.contest.grading.contests import Feedback, contest, enter_version
from tests.report.cast import altered, everything_in, needs_chromium

NOTES = {name: f"<i>{name}</i> thinks aloud" for name in ("Ann", "Bo", "Cy")}


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    cup = contest(tmp_path_factory.mktemp("notes"), deals=1)
    for name in NOTES:
        enter_version(cup, name, noting=True)
    cup.simulate()
    return cup


def speakers_in(page):
    return [name for name, note in NOTES.items() if note in everything_in(page)]


def test_the_organisers_report_has_every_note_and_the_anonymous_one_has_none(cup):
    assert speakers_in(write_report(cup.results)) == list(NOTES)
    assert speakers_in(write_anonymous_report(cup.results, None, print)) == []


def test_feedback_has_its_own_entrants_notes_alone(cup, tmp_path):
    pages = Feedback(cup.results, tmp_path).pages
    assert {name: speakers_in(pages[name]) for name in NOTES} == {name: [name] for name in NOTES}


def test_a_note_that_was_put_in_a_bots_mouth_fails_verification(cup, tmp_path):
    forged = pack_notes([Note(1, 0, "I cheat")]).hex()
    with open_store(altered(cup, tmp_path, f"UPDATE notes SET notes = x'{forged}'")) as store:
        assert "does not match its checksum" in next(iter(Verification(store)))


@pytest.mark.slow
@needs_chromium
def test_the_viewer_shows_a_note_as_text_and_never_in_another_seats_view(cup, tmp_path, visit):
    game = cup.games()[0]
    first = game["notes"][0]
    page = write_replay(cup.results, game["game"], tmp_path / "game.html")
    tab = visit(page, f"game={game['game']}&turn={first['turn']}")
    assert tab.inner_text("#caption .move-note") == first["text"]
    tab.click("#last")
    assert set(tab.locator(".move-note").all_inner_texts()) == set(NOTES.values())
    for seat, name in enumerate(game["bots"]):
        tab.select_option("#perspective", str(seat))
        assert set(tab.locator(".move-note").all_inner_texts()) == {NOTES[name]}
