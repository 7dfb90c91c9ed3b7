"""A final's page, its reports, its grades and its feedback tell of the same ranks."""

import csv
import io
import re
import zipfile
from unittest import mock

import pytest

from referee import load_results
from referee.contest.ladder.final import final_folder
from referee.errors import InputError
from tests.cups import bot, builtin

pytestmark = pytest.mark.slow

ENTRIES = ("ann", "bob", "cy")


@pytest.fixture
def club(django, tmp_path):
    """The house has a bot that is not built in, and `cy` fails until it is put out."""
    from tests.web.clubs import open_club

    keys = {"bots": [builtin("greedy"), bot("spy", name="tutor")], "limits": {"max_faults": 2}}
    with open_club(tmp_path, **keys) as opened:
        opened.entrants = {name: opened.entrant(name) for name in ENTRIES}
        yield opened


def grades_of(club):
    rows = csv.DictReader(io.StringIO(club.organiser.read("grades").lstrip("\ufeff")))
    return {row["entry"]: row for row in rows}


def ranks_on(browser, address):
    page = browser.get(address).getvalue().decode()
    table = re.search(r'<section id="standings">.*?</table>', page, re.S)[0]
    found = re.findall(r"medal[^>]*>(\d+)<.*?<bdi[^>]*>(.*?)<", table, re.S)
    return {name: rank for rank, name in found}


def test_a_withdrawal_during_the_final_changes_no_rank_and_its_reason_stays_private(club):
    ann = club.entrants["ann"]
    club.play_final(meanwhile=lambda: club.organiser.send("withdraw", ann.slug, why="Copied?"))
    grades = grades_of(club)
    ranks = {name: row["final_rank"] for name, row in grades.items()}
    assert sorted(ranks.values()) == ["1", "2", "3"]
    assert (grades["ann"]["state"], grades["ann"]["reason"]) == ("withdrawn", "Copied?")
    for browser in (club.visitor, club.organiser):
        assert ranks_on(browser, "/final/") == ranks_on(browser, "/final/report/") == ranks
    for name, browser in club.entrants.items():
        page = browser.read("feedback", browser.slug)
        assert f"ranks {ranks[name]} of 3 entrants" in page
        assert "Copied?" not in page
    standings = load_results(final_folder(club.folder, club.shared.final.id)).standings
    assert set(standings["bot"][standings["house"]]) == {"greedy", "tutor"}

    club.settle(aliases="on")
    aliased = {grades[name]["alias"]: rank for name, rank in ranks.items()}
    assert ranks_on(club.visitor, "/final/") == ranks_on(club.visitor, "/final/report/") == aliased


def test_an_entry_without_a_rank_in_the_final_has_a_reason_in_the_grades(club):
    club.enter("cy", "raise_error", "1")
    club.organiser.send("withdraw", club.entrants["bob"].slug)
    club.play_final(meanwhile=lambda: club.organiser.send("restore", club.entrants["bob"].slug))
    said = {name: (row["state"], row["reason"]) for name, row in grades_of(club).items()}
    assert said == {
        "ann": ("playing", ""),
        "bob": ("not in the final", "it was not playing when the final started"),
        "cy": ("out of the final", "reached max_faults = 2"),
    }


def test_the_results_wait_for_no_analysis_and_outlast_one_that_fails(club):
    ann = club.entrants["ann"]
    club.play_final(analysis_seconds=30, analysis_against="tutor")
    club.restart()
    assert club.shared.final.analysis == (30, "tutor")
    assert "still being added" in ann.read("entry", ann.slug)
    published = grades_of(club), ann.read("feedback", ann.slug)
    assert published[0]["ann"]["final_rank"]

    analysis = "referee.contest.grading.feedback_analysis.EntrantAnalysis.of"
    with mock.patch(analysis, side_effect=InputError("the tutor is gone")):
        club.ladder.analyse_final(club.shared.final, 1)
    assert club.shared.final.analysis is None
    assert "has stopped: the tutor is gone" in club.organiser.read("organiser")
    assert (grades_of(club), ann.read("feedback", ann.slug)) == published

    club.organiser.send("retry-final")
    with mock.patch(analysis, return_value=None) as asked:
        club.ladder.analyse_final(club.shared.final, 1)
    assert sorted(call.args[0] for call in asked.call_args_list) == list(ENTRIES)
    assert "The feedback names each" in club.organiser.read("organiser")
    assert club.shared.final.analysis is None


def test_a_final_is_analysed_only_on_request(club):
    club.play_final()
    assert club.shared.final.analysis is None


def test_a_blocks_page_says_why_a_forfeit_lost(club):
    club.enter("cy", "raise_error", "1")
    club.play(until=lambda: any(b.ended and "cy v2" in b.table for b in club.blocks()))
    block = next(each for each in club.blocks() if each.ended and "cy v2" in each.table)
    assert "cy v2 forfeited at turn" in club.visitor.read("block", block.number)
    club.settle(aliases="on")
    alias = club.entrants["cy"].entry.alias
    assert f"{alias} v2 forfeited at turn" in club.visitor.read("block", block.number)


def test_a_team_reads_the_message_of_its_withdrawal_and_not_the_reason(club):
    ann = club.entrants["ann"]
    club.organiser.send("withdraw", ann.slug, why="Copied?", tell="Please come and see me.")
    assert "Please come and see me." in ann.read("entry", ann.slug)
    assert "Copied?" not in ann.read("entry", ann.slug)


def test_the_archive_of_a_frozen_board_holds_only_what_a_visitor_sees(club):
    club.play(games=60)
    club.organiser.send("freeze")
    club.entrant("latecomer")
    club.play(games=60)
    club.play_final()
    zipped = club.organiser.get("/organiser/archive.zip").getvalue()
    with zipfile.ZipFile(io.BytesIO(zipped)) as archive:
        assert b"ann" in archive.read("ladder/index.html")
        assert not [name for name in archive.namelist() if b"latecomer" in archive.read(name)]
        assert not [name for name in archive.namelist() if "final" in name]


def test_an_entry_that_is_withdrawn_during_a_freeze_leaves_the_board(club):
    club.play(games=60)
    club.organiser.send("freeze")
    assert "ann v1" in club.visitor.read("leaderboard")
    club.organiser.send("withdraw", club.entrants["ann"].slug)
    assert "ann v1" not in club.visitor.read("leaderboard")
    club.organiser.send("restore", club.entrants["ann"].slug)
    assert "ann v1" in club.visitor.read("leaderboard")


@pytest.mark.parametrize("route", ["grades", "links"])
def test_a_download_has_the_mark_by_which_excel_knows_utf_8(club, route):
    person = club.models.Person.objects.filter(username="ann")
    person.update(name="Zoë 李雷", password="!")
    data = club.organiser.get(f"/organiser/{route}.csv").getvalue()
    assert data.startswith(b"\xef\xbb\xbfname,")
    assert "Zoë 李雷" in data.decode()
