import dataclasses
import shutil

import pytest

from referee.hosting.process.build import build_if_changed
from referee.hosting.program.contents import Contents, visible_paths
from referee.hosting.program.manifest import command_program, program_at
from referee.hosting.program.snapshot import Snapshot


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "bot/bot.py", "import brain")
    write(tmp_path / "bot/bot.toml", 'ignore = ["notes/", "*.tmp"]\nfiles = ["../model.bin"]')
    write(tmp_path / "model.bin", "1")
    return tmp_path / "bot"


def write(file, text="new"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def version(path):
    return Contents(program_at(path)).version


@pytest.mark.parametrize("file", ["bot.py", "data/table.json", "../model.bin"])
def test_a_bots_files_make_its_version(folder, file):
    before = version(folder)
    write(folder / file)
    assert version(folder) != before


@pytest.mark.parametrize(
    "file",
    [
        "__pycache__/a.pyc",
        "run.log",
        ".git/HEAD",
        "notes/a",
        "x/y.tmp",
        "cup/results.sqlite",
        "../z",
    ],
)
def test_caches_logs_results_and_ignored_files_do_not(folder, file):
    before = version(folder)
    write(folder / file)
    assert version(folder) == before


def test_arguments_count_and_the_place_on_disk_does_not(folder, tmp_path_factory):
    moved = shutil.copytree(folder.parent, tmp_path_factory.mktemp("moved"), dirs_exist_ok=True)
    program = program_at(folder)
    assert version(moved / "bot") == version(folder)
    deeper = dataclasses.replace(program, command=(*program.command, "--deep"))
    assert Contents(deeper).version != version(folder)


def test_a_sandbox_shows_a_lone_script_the_modules_beside_it_but_no_other_bot(folder):
    for name in ("brain.py", "lobes/__init__.py", "rival.py", "secret.txt", "notes/a.py"):
        write(folder / name)
    program = dataclasses.replace(program_at(folder / "bot.py"), hidden=(folder / "rival.py",))
    assert [path.name for path in visible_paths(program)] == ["bot.py", "brain.py", "lobes"]


def test_a_commands_files_are_those_that_it_names(folder):
    program = command_program(["python", "bot/bot.py", "--model=model.bin", "-v"], folder.parent)
    assert [file.name for file in Contents(program).files] == ["bot.py", "model.bin"]


def test_a_snapshot_keeps_files_outside_the_folder_where_the_bot_expects_them(folder, tmp_path):
    snapshot = Snapshot.pack(program_at(folder))
    snapshot.unpack(tmp_path / "root")
    moved = snapshot.program_under(tmp_path / "root")
    assert moved.folder != folder
    assert version(moved.folder) == version(folder)


@pytest.mark.slow
def test_a_folder_is_built_again_only_when_it_has_changed(folder):
    write(folder / "bot.toml", "build = ['sh', '-c', 'echo built >> output']")
    for _ in range(2):
        build_if_changed(program_at(folder), print)
    write(folder / "bot.py")
    build_if_changed(program_at(folder), print)
    assert (folder / "output").read_text() == "built\n" * 2
