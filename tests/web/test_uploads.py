"""Quotas, the queue, and what a kill or a failure of the server leaves of an upload."""

import io
import re
import zipfile
from datetime import timedelta
from unittest import mock

import pytest

from referee.contest.ladder.judging import judge
from referee.errors import RefereeError
from referee.runner.child import Child


@pytest.fixture(autouse=True)
def every_bot_plays(monkeypatch):
    monkeypatch.setattr("referee.contest.intake.trial.Trial._check", lambda trial, program: [])
    monkeypatch.setattr("referee.hosting.process.sandbox.find_obstacle", lambda: None)


def judge_next(club):
    job = club.shared.jobs.lease_upload([])
    announce = judge(job, club.ladder.plan, club.shared.jobs, Child())
    club.shared.refresh(job.entry)
    announce()


def later(**time):
    from django.utils import timezone

    return mock.patch.object(timezone, "now", return_value=timezone.now() + timedelta(**time))


def test_uploads_wait_in_order_and_a_refused_one_leaves_the_old_version_playing(club):
    ann, bob = club.join("ann"), club.join("bob")
    assert "Number 1 in the queue" in ann.upload()
    assert "Number 2 in the queue" in bob.upload(name="../../my bot (2).py")
    assert "still being checked" in ann.upload(status=409)
    judge_next(club)
    assert "Accepted as version 1." in ann.read("entry", ann.slug)
    assert "my-bot-2-.py Number 1 in the queue" in bob.read("entry", bob.slug)
    judge_next(club)

    ann.upload(b"not a zip", "bot.zip")
    judge_next(club)
    assert "bot.zip Refused: " in ann.read("entry", ann.slug)
    assert club.shared.field.playing["ann"] == "ann v1"
    assert not list((club.folder / "uploads").iterdir())


def test_an_empty_or_large_file_is_refused_and_costs_no_quota(club):
    ann = club.join("ann")
    assert "empty" in ann.upload(b"", status=400)
    assert "limit of 20 MB" in ann.upload(bytes(20 * 2**20 + 1), status=413)
    assert "20 uploads left" in ann.read("entry", ann.slug)


def test_the_daily_quota_passes_and_one_entry_can_be_given_more(club):
    ann, bob = club.join("ann"), club.join("bob")
    club.settle(uploads_a_day=1)
    club.organiser.send("manage", bob.slug, uploads_a_day=2)
    for each in (ann, bob):
        each.upload()
        judge_next(club)
    assert "1 upload a day. The next is allowed at" in ann.upload(status=429)
    bob.upload()
    with later(hours=24, minutes=1):
        ann.upload()


def test_versions_may_not_fill_the_disk(club):
    ann = club.join("ann")
    club.settle(storage_mb=1)
    ann.upload(b"#" * 2**20)
    judge_next(club)
    assert "versions fill its 1 MB" in ann.upload(status=409)


def test_after_the_deadline_only_an_extension_lets_a_version_change(club):
    ann = club.entrant("ann")
    club.enter("ann")
    club.settle(deadline="2020-01-31T12:00")
    assert "The deadline was 2020-01-31 12:00 UTC" in ann.upload(status=409)
    ann.send("play", ann.slug, 1, status=409)
    club.organiser.send("manage", ann.slug, extension="2999-01-01T00:00")
    ann.send("play", ann.slug, 1)
    assert club.shared.field.playing["ann"] == "ann v1"
    ann.upload()
    judge_next(club)
    assert club.shared.field.playing["ann"] == "ann v3"


def test_a_failure_of_the_server_is_retried_costs_no_quota_and_keeps_the_file(club):
    ann, jobs = club.join("ann"), club.shared.jobs
    ann.upload()
    for minutes in range(3):
        with later(minutes=minutes):
            jobs.give_back(jobs.lease_upload([]).id)
            assert not jobs.lease_upload([])
    page = ann.read("entry", ann.slug)
    assert "The server failed to check it" in page
    assert "20 uploads left" in page
    club.restart()
    club.organiser.send("recheck", ann.slug)
    with later(minutes=5):
        judge_next(club)
    assert club.shared.field.playing == {"ann": "ann v1"}


def test_a_broken_sandbox_is_not_blamed_on_the_upload(club, monkeypatch):
    monkeypatch.setattr("referee.hosting.process.sandbox.find_obstacle", lambda: "it is gone")
    club.join("ann").upload(b"not a zip", "bot.zip")
    with pytest.raises(RefereeError, match="sandbox has stopped working"):
        judge_next(club)


def test_a_lease_that_runs_out_brings_its_job_back(club):
    club.join("ann").upload()
    jobs = club.shared.jobs
    job = jobs.lease_upload([])
    assert not jobs.lease_upload([])
    with later(minutes=2):
        assert not jobs.lease_upload([job.id])
        assert jobs.lease_upload([]) == job


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    "step",
    [
        "referee.contest.intake.trial.Trial.run",
        "referee.web.jobs.DatabaseJobs.reserve_version",
        "referee.contest.entries.storage.enter",
        "referee.contest.entries.storage.make_current",
        "referee.web.jobs.DatabaseJobs.accept",
    ],
)
def test_an_upload_becomes_exactly_one_version_wherever_the_server_is_killed(club, step):
    ann = club.join("ann")
    ann.upload()
    with mock.patch(step, side_effect=Killed), pytest.raises(Killed):
        judge_next(club)
    club.restart()
    judge_next(club)
    assert club.shared.field.entrants["ann"].versions == (1,)
    assert club.shared.field.playing == {"ann": "ann v1"}
    assert "Accepted as version 1." in ann.read("entry", ann.slug)


def test_endless_output_is_cut_and_stays_text(club):
    ann = club.join("ann")
    ann.upload()
    job = club.shared.jobs.lease_upload([])
    for _ in range(3):
        club.shared.jobs.renew(job.id, "<b>\x1b[2J" + "x" * 40_000)
    page = ann.read("upload", ann.slug, job.id)
    assert r"<b>\x1b[2J" in page
    assert "further output was dropped" in page
    assert len(page) < 70_000


def zipped(**files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for name, text in files.items():
            opened.writestr(name.replace("_", "."), text)
    return archive.getvalue()


def test_the_same_code_is_the_same_player(club):
    ann = club.join("ann")

    def plays_after(code, name="bot.py"):
        ann.upload(code, name)
        judge_next(club)
        return club.shared.field.playing["ann"]

    assert plays_after(b"# one\n# two\n") == "ann v1"
    rating = club.play(games=20).ratings["ann v1"]
    assert plays_after(b"# another") == "ann v2"
    assert plays_after(b"# one\r\n# two\r\n", "bot (1).py") == "ann v1"
    assert plays_after(zipped(bot_py="# one\n# two", README_md="Mine."), "bot.zip") == "ann v1"
    page = ann.read("entry", ann.slug)
    assert "Accepted as version 1: it is the same code as that version" in page
    assert f"Version 1 has an Elo of {rating.elo:.0f}" in page.replace("≥ ", "").replace("≤ ", "")
    assert club.shared.field.entrants["ann"].versions == (1, 2)


def test_data_of_any_kind_makes_a_new_version(club):
    ann = club.join("ann")
    for files in ({"a_md": "1", "b_md": "2"}, {"a_md": "2", "b_md": "1"}, {"a_md": "3"}):
        ann.upload(zipped(bot_py="# a bot", **files), "bot.zip")
        judge_next(club)
    assert club.shared.field.playing["ann"] == "ann v3"


def test_a_version_from_before_player_digests_were_kept_is_known_again(club):
    ann = club.join("ann")
    for code in (b"# one", b"# two"):
        ann.upload(code)
        judge_next(club)
    record = club.shared.field.home_of("ann") / "record.json"
    record.write_text(re.sub(r'"player_digest": "\w+",', "", record.read_text()))
    ann.upload(b"# one")
    judge_next(club)
    assert club.shared.field.playing["ann"] == "ann v1"
