"""The board, the organiser's page, the freeze, the final and what can be downloaded."""

import csv
import io
import re
import zipfile

import pytest

from referee.errors import InputError
from referee.games.deal import seed_hash
from referee.sdk import load_turn

pytestmark = pytest.mark.slow


def test_a_version_is_ranked_only_after_the_minimum_of_deals(club):
    ann = club.entrant("ann")
    assert "ann v1 not ranked yet" in club.visitor.read("leaderboard")
    assert "0 of the 2 deals" in ann.read("entry", ann.slug)
    club.play(games=30)
    assert "1 ann v1" in club.visitor.read("leaderboard")
    club.enter("ann")
    club.play(games=60)
    assert re.search(r"version 2 against 1: [+−]\d+ ± \d+", ann.read("entry", ann.slug))
    assert re.search(r"version 2 .*version 1 ", club.visitor.read("bot", ann.slug))


def test_a_paused_version_says_why_to_its_team_and_offers_the_failed_turn(club, tmp_path):
    ann = club.entrant("ann", "raise_error", "1")
    club.play(games=1000)
    assert "ann v1 paused" in club.visitor.read("leaderboard")
    assert "purpose" not in club.visitor.read("bot", ann.slug)
    assert re.search(r"paused. It failed in \d+ of .* on purpose", ann.read("entry", ann.slug))

    page = ann.get(f"/entries/{ann.slug}/versions/1/").getvalue().decode()
    saved = tmp_path / "failed.turn"
    saved.write_bytes(ann.get(re.search(r'href="([^"]+\.turn)"', page)[1]).getvalue())
    assert load_turn(saved).legal

    for _ in range(3):
        ann.send("play", ann.slug, 1)
    assert club.shared.resumed == {"ann v1"}
    assert "too many attempts to resume" in ann.send("play", ann.slug, 1, status=429)


def test_nobody_sees_a_block_while_it_is_in_play(club):
    ann = club.entrant("ann")
    club.play(games=1, workers=1)
    (block,) = club.blocks()
    assert block.ended is None
    for browser in (ann, club.organiser):
        browser.read("block", block.number, status=404)
        browser.read("game", block.games[0], status=404)
    club.play(until=lambda: club.blocks()[0].ended)
    assert f"Deal {block.deals[0]}" in ann.read("game", block.games[0])
    club.visitor.read("game", 10**30, status=404)


def test_unrated_games_are_few_and_only_for_those_who_asked(club):
    ann, bob = club.entrant("ann"), club.entrant("bob")
    club.settle(challenges_a_day=1)
    ann.send("challenge", ann.slug, opponent=ann.slug, status=400)
    assert "waiting against bob" in ann.send("challenge", ann.slug, opponent=bob.slug)
    club.play(until=lambda: any(block.ended and not block.rated for block in club.blocks()))
    (block,) = (block for block in club.blocks() if not block.rated)
    page = ann.read("block", block.number)
    assert "not rated" in page
    total = re.search(r"ann v1 ((?:\w+ \d+, )+mean score [\d.]+)", page)[1]
    assert sum(map(int, re.findall(r"(\d+),", total))) == len(block.games)
    assert f"against bob {total}" in ann.read("entry", ann.slug)
    bob.read("game", block.games[0], status=404)
    assert "1 time a day" in ann.send("challenge", ann.slug, opponent="house-greedy", status=429)


def test_one_page_says_who_has_not_joined_uploaded_or_passed(club):
    club.organiser.preview_roster("name\nAbsent\n").confirm()
    club.join("idle"), club.entrant("fine"), club.join("broken").upload()
    club.shared.jobs.refuse(club.shared.jobs.lease_upload([]).id, "no bot", "")
    page = club.organiser.read("organiser")
    for row in ("Absent not joined", "idle not uploaded", "broken not passed", "fine playing"):
        assert row in page


@pytest.mark.parametrize("has_a_bot", [True, False])
def test_a_withdrawn_entry_leaves_the_board_and_can_come_back(club, has_a_bot):
    ann = club.entrant("ann") if has_a_bot else club.join("ann")
    club.organiser.send("withdraw", ann.slug, why="copied from bob")
    assert "ann v1" not in club.visitor.read("leaderboard")
    assert "withdrawn" in ann.upload(status=409)
    assert "bob" not in ann.read("entry", ann.slug)
    club.organiser.send("restore", ann.slug)
    assert ("ann v1" in club.visitor.read("leaderboard")) == has_a_bot
    ann.upload()
    assert re.search(
        r'Restored "ann".*Withdrew "ann": copied from bob', club.organiser.read("actions")
    )


def test_withdrawing_an_entry_keeps_its_upload_from_holding_the_final_up(club):
    ann, bob = club.entrant("ann"), club.entrant("bob")
    ann.upload()
    club.shared.jobs.lease_upload([])
    club.organiser.send("withdraw", ann.slug)
    assert "with 1 version" in club.organiser.send("start-final", deals=1)
    assert "stays in this final" in club.organiser.send("withdraw", bob.slug)


def test_a_frozen_board_stays_as_it_was_while_play_goes_on_even_after_a_restart(club):
    ann = club.entrant("ann")
    club.play(games=20)
    club.organiser.send("freeze")
    before, seen = club.visitor.read("leaderboard"), len(club.blocks())
    club.entrant("bob")
    club.play(games=150)
    club.restart()
    assert club.visitor.read("leaderboard") == before
    assert "bob v1" in club.organiser.read("leaderboard")
    ended = [block for block in club.blocks()[seen:] if block.ended]
    for block in ended:
        club.visitor.read("block", block.number, status=404)
        ann.read("block", block.number, status=200 if "ann v1" in block.table else 404)
    assert {"ann v1" in block.table for block in ended} == {True, False}

    club.play_final()
    assert "Standings" not in ann.read("final")
    ann.read("final-report", status=404)
    club.organiser.send("freeze", thaw="")
    assert "bob" in ann.read("final")


def test_the_final_uses_the_seed_whose_hash_was_shown_and_closes_the_ladder(club):
    assert "No entry" in club.organiser.send("start-final", deals=1, status=409)
    ann = club.entrant("ann")
    promised = re.search(r"hash (\w+)", club.visitor.read("final"))[1]
    ann.upload()
    assert "verdict on 1 upload" in club.organiser.send("start-final", deals=1, status=409)
    club.shared.jobs.refuse(club.shared.jobs.lease_upload([]).id, "no bot", "")
    club.enter("bob")
    assert "the limits are" in club.organiser.send("start-final", deals=1_000_000)

    club.play_final()
    assert seed_hash(club.shared.final.seed) == promised != club.ladder.seed_hash
    assert promised in club.visitor.read("final-report")
    assert "The final has started" in ann.upload(status=409)

    club.organiser.send("discard-final")
    page = club.visitor.read("final")
    assert "discarded 1 earlier final" in page
    assert promised not in page
    ann.upload()


def test_grades_have_a_row_for_each_person_and_the_archive_has_no_dead_link(club):
    ann = club.entrant("ann", entry="=1+1")
    club.join("bob", code=ann.entry.team_code), club.join("cy")
    club.play(games=30)
    club.play_final()
    rows = {
        row["username"]: row for row in csv.DictReader(io.StringIO(club.organiser.read("grades")))
    }
    assert [rows[name]["final_rank"] for name in ("ann", "bob", "cy")] == ["1", "1", ""]
    assert (rows["bob"]["entry"], rows["cy"]["state"]) == ("'=1+1", "not uploaded")
    assert float(rows["ann"]["ladder_elo"]) == round(club.shared.board.ratings["=1+1 v1"].elo, 1)
    assert 0 <= float(rows["ann"]["final_win_rate_vs_greedy"]) <= 1

    zipped = club.organiser.get("/organiser/archive.zip").getvalue()
    with zipfile.ZipFile(io.BytesIO(zipped)) as archive:
        files = {
            name.removeprefix("ladder/"): archive.read(name).decode() for name in archive.namelist()
        }
    linked = {
        link
        for page in files.values()
        for link in re.findall(r'<\w+ [^>]*(?:href|src)="([^"#?$]+)', page)
    }
    assert {link for link in linked if not link.startswith("data:")} == files.keys()


def test_only_the_starters_that_this_machine_can_build_are_offered(club, monkeypatch, tmp_path):
    (tmp_path / "node").touch(0o755)
    monkeypatch.setattr("referee.hosting.process.sandbox.search_path", lambda building: tmp_path)
    page = club.visitor.get("/rules/").getvalue().decode()
    assert re.findall(r"/starters/(\w+)", page) == ["python", "javascript"]
    club.visitor.read("starter", "rust", status=404)


def test_the_migrations_lead_to_the_models_and_a_newer_database_is_refused(club):
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.recorder import MigrationRecorder

    from referee.web.configuration import migrate

    call_command("makemigrations", "site", check=True, dry_run=True, verbosity=0)
    MigrationRecorder(connection).record_applied("site", "9999_of_the_future")
    with pytest.raises(InputError, match="written by a newer Referee"):
        migrate(club.folder)
