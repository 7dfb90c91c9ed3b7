"""A ladder, a tournament and their submissions, as release 1.0 stored them.

The ladder is frozen and its final has ended. "cy" was withdrawn while that played, and in the heats
before they did. The zip file is never made anew.
"""

import csv
import io
import re
import shutil
from pathlib import Path

import pytest

from referee import load_results
from referee.contest.entries import storage
from tests.contest.grading.contests import Feedback, words_of
from tests.cups import needs_sandbox, referee, wait_until
from tests.serving import PASSWORD, Person, Server


@pytest.fixture
def released(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("released-contest.zip"), tmp_path)
    return tmp_path


def by_username(text):
    return {row["username"]: row for row in csv.DictReader(io.StringIO(text.lstrip("\ufeff")))}


def test_submissions_keep_their_states_and_a_stored_reason_is_private(released):
    states = {each.name: each.state for each in storage.entrants(released / "heats.toml")}
    assert states == {"ann": "entered", "bob": "entered", "cy": "withdrawn", "di": "refused"}
    feedback = Feedback(released / "results/heats", released / "feedback")
    assert feedback.column("rank") == {"ann": "1", "bob": "2", "cy": "", "di": ""}
    assert feedback.grades["cy"]["reason"] == "A private remark"
    assert "private remark" not in words_of(feedback.pages["cy"])


@pytest.mark.slow
@needs_sandbox
def test_a_tournament_goes_on_with_all_its_games(released):
    before = load_results(released / "results/heats").seats
    assert "Played 0 games, and reused 12" in referee("tournament", released / "heats.toml").stderr
    assert load_results(released / "results/heats").seats.equals(before)


@pytest.mark.slow
@needs_sandbox
def test_a_ladder_opens_whole_and_its_final_is_put_right(released):
    folder = released / "results/class-ladder"
    then, games = by_username((released / "ladder-grades.csv").read_text()), load_results(folder)
    with Server(released / "class.toml", "--workers", 1) as server:
        organiser, ann, cy = people = [Person(server) for _ in range(3)]
        for person, username in zip(people, ("organiser", "ann", "cy"), strict=True):
            person.submit("/sign-in/", username=username, password=PASSWORD)
        home, ann.token = ann.at, (released / "token.txt").read_text()
        assert ann.api("entry")["name"] == "ann"
        assert "version 2 against 1" in ann.get(home)
        assert "has been frozen" in ann.get("/")
        assert "A private remark" in organiser.get("/organiser/log/")

        now = by_username(organiser.get("/organiser/grades.csv"))
        assert now.keys() == then.keys()
        for column in ("name", "id", "entry", "alias", "state", "uploads", "ladder_deals"):
            assert [now[each][column] for each in then] == [row[column] for row in then.values()]
        assert now["ann"]["final_elo"] == then["ann"]["final_elo"]
        assert sorted(now[each]["final_rank"] for each in ("ann", "bob", "cy")) == ["1", "2", "3"]

        organiser.submit("/organiser/", "/organiser/freeze/", thaw="")
        assert "private remark" not in cy.get(cy.at + "feedback/")
        organiser.submit("/organiser/final/discard/")
        wait_until(lambda: len(load_results(folder).seats) > len(games.seats))
        assert re.search(r"Block \d", ann.get(home))
    assert set(load_results(folder).standings["bot"]) == set(games.standings["bot"])
    referee("verify", folder)
