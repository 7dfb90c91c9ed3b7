"""A store beside its readers, on a network, and among the machine's other users."""

import contextlib
import dataclasses
import shutil
import sqlite3
import stat
from types import SimpleNamespace

import psutil
import pytest

from referee.store.reader import open_store
from referee.store.writer import open_writer
from tests.store.test_store import FORMAT_1


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FORMAT_1 / "yukon", tmp_path / "results")


@pytest.fixture(params=["ext4", "nfs4"])
def file_system(request, monkeypatch, tmp_path):
    mounts = [("/", "ext4"), (str(tmp_path), request.param), (f"{tmp_path}/res", "ext4")]
    listed = [SimpleNamespace(mountpoint=place, fstype=kind) for place, kind in mounts]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: listed)
    return request.param


def rename(store, name):
    with store.transaction():
        store.save_settings(dataclasses.replace(store.settings, name=name))


def name_in_the_file_alone(folder):
    (published := folder.with_name("published")).mkdir(exist_ok=True)
    shutil.copy(folder / "results.sqlite", published)
    with open_store(published) as store:
        return store.settings.name


def test_a_run_leaves_a_whole_file_although_a_reader_is_open(folder, file_system):
    with contextlib.ExitStack() as readers:
        with open_writer(folder) as store:
            rename(store, "early")
            reader = readers.enter_context(open_store(folder))
            rename(store, "late")
        assert name_in_the_file_alone(folder) == "late"
        assert not list(folder.glob("results.sqlite-*"))
        assert (reader.settings.name, len(list(reader.rated_games())) > 0) == ("early", True)


def test_a_run_starts_although_a_reader_is_open_and_neither_disturbs_the_other(folder, file_system):
    with contextlib.ExitStack() as readers:
        reader = readers.enter_context(open_store(folder))
        games = reader.rated_games()
        next(games)
        with open_writer(folder) as store:
            rename(store, "first")
            assert len(list(games)) == reader.count_played() - 1
            readers.close()
            rename(store, "second")
            with open_store(folder) as later:
                assert later.settings.name == "second"
    assert name_in_the_file_alone(folder) == "second"


def test_a_reader_of_another_program_that_leaves_during_the_next_run_takes_no_game_along(folder):
    with open_writer(folder) as store:
        browser = sqlite3.connect(folder / "results.sqlite", isolation_level=None)
        browser.execute("BEGIN").execute("SELECT * FROM plays").fetchone()
        rename(store, "first")
    with open_writer(folder) as store:
        rename(store, "second")
        browser.close()
        with open_store(folder) as later:
            assert later.settings.name == "second"


def test_there_is_no_write_ahead_log_on_a_network(folder, file_system):
    with open_writer(folder) as store:
        rename(store, "new")
        assert (folder / "results.sqlite-wal").exists() is (file_system == "ext4")


@pytest.mark.parametrize("old", [True, False])
def test_the_store_and_its_journal_are_private(folder, old):
    folder = folder if old else folder / "new"
    with open_writer(folder) as store:
        with store.transaction():
            store.table_id(["new"])
        modes = [stat.S_IMODE(file.stat().st_mode) for file in folder.glob("results.sqlite*")]
    assert modes == [0o600] * 3
