"""A served ladder outlasts a full disk and a locked store, and can be backed up under load."""

import contextlib
import resource
import sqlite3
import urllib.error
from concurrent.futures import ThreadPoolExecutor

import pytest

from referee import InputError, load_results
from referee.contest.entries import storage
from referee.contest.ladder.backup import back_up
from referee.contest.ladder.plan import ladder_folder
from referee.errors import StorageError
from tests.cups import Cup, needs_sandbox, referee
from tests.ladders import ScriptedLadder
from tests.serving import PASSWORD, Person, Server
from tests.web.test_serving import BOT, eventually, played


@pytest.fixture
def cup(tmp_path):
    keys = {"game": "yukon", "players": 4, "seed": None, "rules": {"hands": 1}}
    return Cup(tmp_path / "class", None, **keys, ladder={"min_deals": 2, "settled_deals": 10**6})


def test_play_goes_on_from_the_store_once_another_program_has_let_it_go(tmp_path, monkeypatch):
    monkeypatch.setattr("referee.store.database._WAIT_SECONDS", 0.01)
    with ScriptedLadder(tmp_path) as club:
        club.enter("ann")
        club.play(games=5)
        club.enter("bob")
        with contextlib.closing(sqlite3.connect(club.folder / "results.sqlite")) as browser:
            browser.execute("BEGIN IMMEDIATE")
            with pytest.raises(StorageError, match="another program has locked"):
                club.play(games=5)
        assert {"ann v1", "bob v1"} <= club.play(games=40).ratings.keys()
        assert not any(block.abandoned for block in club.blocks())
        assert not club.problems()


@pytest.mark.slow
@needs_sandbox
def test_on_a_full_disk_the_site_says_so_and_plays_on_once_there_is_space(cup):
    folder = ladder_folder(cup.file)
    with Server(cup.file, "--workers", 1) as server:
        organiser = Person(server)
        code = organiser.become_organiser()
        ann = Person(server).join(code, "ann")
        ann.upload(BOT)
        eventually(lambda: played(folder))

        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        eventually(lambda: "The disk may be full" in organiser.get("/organiser/"))
        assert "cannot play games just now" in ann.get(ann.home)
        assert "ann" in organiser.get("/organiser/grades.csv")
        with pytest.raises(urllib.error.HTTPError) as refused:
            Person(server).join(code, "bob")
        assert "its disk is full" in refused.value.read().decode()

        kept = played(folder)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        eventually(lambda: played(folder).items() > kept.items())
        eventually(lambda: "The disk may be full" not in organiser.get("/organiser/"))
        Person(server).join(code, "bob")
    referee("verify", folder)


def require_whole(file):
    """Fail unless a copy's accounts, uploads, versions and games all fit each other."""
    folder = ladder_folder(file)
    with contextlib.closing(sqlite3.connect(folder / "site.sqlite")) as site:
        joined = "site_entry JOIN site_{} ON entry_id = site_entry.id"
        people = site.execute(f"SELECT site_entry.name FROM {joined.format('person')}").fetchall()
        query = f"SELECT name, version, state, file FROM {joined.format('upload')}"
        uploads = site.execute(query).fetchall()
    versions = {(each.name, n) for each in storage.entrants(file) for n in each.versions}
    assert {(name,) for name, _ in versions} <= set(people)
    assert versions == {(name, version) for name, version, *_ in uploads if version}
    assert all(version or (folder / "uploads" / sent).exists() for _, version, _, sent in uploads)
    players = {f"{name} v{version}" for name, version in versions} | {"greedy", "random"}
    assert set(load_results(folder).standings["bot"]) <= players


@pytest.mark.slow
@needs_sandbox
def test_backups_under_load_are_whole_and_one_restores(cup, tmp_path):
    names, copies = [f"team-{number}" for number in range(6)], []
    (cup.file.parent / "notes.txt").write_text("kept")
    with Server(cup.file, "--workers", 1) as server, ThreadPoolExecutor() as people:
        code = Person(server).become_organiser()

        def enter_all():
            for name in names:
                person = Person(server).join(code, name)
                upload = person.upload(BOT)
                eventually(lambda: person.state_of(upload) == "accepted")  # noqa: B023

        def take_another():
            target = tmp_path / f"copy-{len(copies)}"
            copies.append(back_up(cup.file, ladder_folder(cup.file), target))
            return entering.done()

        entering = people.submit(enter_all)
        eventually(take_another)
        entering.result()
        ann = Person(server).join(code, "ann")
        upload = ann.upload(BOT)
        assert "referee serve" in referee("backup", cup.file, tmp_path / "last").stdout
    for copy in copies:
        require_whole(copy)

    assert (tmp_path / "last").stat().st_mode & 0o077 == 0
    assert (tmp_path / "last/notes.txt").read_text() == "kept"
    cup.file.parent.rename(tmp_path / "lost")
    with Server(tmp_path / "last/cup.toml", "--workers", 1) as server:
        token, ann = ann.token, Person(server)
        ann.token = token
        ann.submit("/sign-in/", username="ann", password=PASSWORD)
        eventually(lambda: ann.state_of(upload) == "accepted")
        eventually(lambda: ann.get("/").count('class="medal') == len(names) + 1)
    referee("verify", tmp_path / "last/results/cup-ladder")


def test_a_backup_needs_a_ladder_and_a_new_folder_and_leaves_earlier_ones_out(cup, tmp_path):
    folder = ladder_folder(cup.file)
    with pytest.raises(InputError, match="holds no ladder"):
        back_up(cup.file, folder, tmp_path / "copy")
    folder.mkdir(parents=True)
    sqlite3.connect(folder / "site.sqlite").close()
    for target, cause in ((tmp_path, "exists already"), (folder / "copy", "is inside")):
        with pytest.raises(InputError, match=cause):
            back_up(cup.file, folder, target)
    for name in ("monday", "tuesday"):
        copy = back_up(cup.file, folder, cup.file.with_name(name))
    assert sorted(each.name for each in copy.parent.iterdir()) == ["cup.toml", "results"]
