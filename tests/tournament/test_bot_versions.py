"""What makes a bot a new version, between runs and during one.

The bots here are real processes that speak no protocol: they run their code once, as a host would
start it, and end.
"""

import contextlib
import json
import os
import shutil
from pathlib import Path

import pytest

from referee import RefereeError
from referee.hosting.limits import Limits
from referee.hosting.process import sandbox
from referee.hosting.process.host import Host
from referee.hosting.program import footprint
from referee.runner.work_source import ProgramsReplaced
from referee.tournament.field import resolve_field
from referee.tournament.file.loading import load_tournament
from referee.tournament.version_guard import VersionGuard
from referee.tournament.versions import EarlierVersion
from tests.cups import PATIENCE, Cup

pytestmark = pytest.mark.slow

SCRIPT = {"path": "bot.py"}
SHELL = {"name": "bot", "command": "sh bot.sh"}
PRELUDE = """
import glob, gzip, importlib, io, os, subprocess, sys
from pathlib import Path
HERE = Path(__file__).resolve().parent
"""


def write(name, text="1"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


class Runs:
    """Keeps versions as a store does, over several runs of the bot that is called "bot"."""

    def __init__(self, host):
        self.folder = Path("results/cup").absolute()
        self.folder.mkdir(parents=True)
        self.kept, self.warnings, self._host = {}, [], host

    def earlier(self, bot):
        return [
            EarlierVersion(v, json.loads(text)) for (b, v), text in self.kept.items() if b == bot
        ][::-1]

    def keep(self, bot, version, inputs):
        self.kept[bot, version] = json.dumps({"inputs": inputs.to_json()})

    def guard(self, *bots, **keys):
        cup = Cup(Path.cwd(), list(bots or [SCRIPT]), game="yukon-solitaire", **keys)
        plan = load_tournament(cup.file)
        field = resolve_field(plan.programs_to_run(self.folder), self.folder, self, plan)
        self.notes = "\n".join(bot.replay_note for bot in field if bot.replay_note)
        return VersionGuard(field, self, self.warnings.append)

    @contextlib.contextmanager
    def running(self, *bots, **keys):
        with (guard := self.guard(*bots, **keys)).watching():
            yield guard

    def start(self, guard):
        """Return what the bot prints."""
        process = self._host.start(guard.programs["bot"], self._host.new_socket(), {})
        status, printed = process.wait(PATIENCE), process.output_tail()
        self._host.kill(process)
        assert status == 0, printed
        return printed.strip()

    def hold_quietly(self, guard):
        before = list(self.warnings)
        try:
            guard.hold_to_versions()
        finally:
            assert self.warnings == before

    def run(self, *bots, **keys):
        with self.running(*bots, **keys) as guard:
            while True:
                printed = self.start(guard)
                with contextlib.suppress(ProgramsReplaced):
                    self.hold_quietly(guard)
                    return printed

    def why(self, *bots, **keys):
        """Return why the next run would play games again."""
        self.guard(*bots, **keys)
        return self.notes


@pytest.fixture
def runs(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "home")
    with Host(Limits()) as host:
        yield Runs(host)


@pytest.mark.parametrize(
    ("code", "file"),
    [
        ("import numpy; numpy.fromfile('w' + str(1))", "w1"),
        ("gzip.open(f'{HERE}/logs/book.gz')", "logs/book.gz"),
        ("os.chdir('..'); Path('far').read_text()", "../far"),
        ("os.open('book', os.O_RDONLY)", "book"),
        ("assert isinstance(open('bot.py', 'rb', 0), io.FileIO); io.FileIO('book')", "book"),
        ("open('book', 'r+')", "book"),
        ("import sqlite3; sqlite3.connect('file:book?mode=ro', uri=True)", "book"),
        ("from lib import brain", "lib/brain.py"),
        ("sys.path.append('../lib'); importlib.import_module('br' + 'ain')", "../lib/brain.py"),
        ("subprocess.run([sys.executable, '-c', 'open(\"book\")'])", "book"),
        ("import threading; threading.Thread(target=open, args=['book']).start()", "book"),
        ("os.system('cat bo*k')", "book"),
        ("subprocess.run(['cat', '../far'])", "../far"),
        ("import psutil", "model.onnx"),
    ],
)
def test_a_change_to_what_a_bot_used_is_named_with_the_line_to_ignore_it(runs, code, file):
    write("bot.py", PRELUDE + code)
    write(file)
    runs.run()
    write("README.md")
    assert runs.why() == ""
    write(file, "2")
    assert f'"bot" plays its games again: {file} has changed.' in runs.why()
    assert runs.notes.endswith(f'ignore = ["{file}"]')
    assert runs.why(SCRIPT | {"ignore": [file]}) == ""
    write(file)
    assert runs.why() == ""


@pytest.mark.parametrize(
    ("code", "file"),
    [
        ("os.path.exists('book')", "book"),
        ("Path('book').is_file()", "book"),
        ("try: open('../book')\nexcept OSError: pass", "../book"),
        ("try: import local\nexcept ImportError: pass", "local.py"),
        ("import statistics", "statistics/__init__.py"),
        ("glob.glob('*.npz')", "2.npz"),
        ("list(HERE.rglob('*.npz'))", "deep/2.npz"),
        ("list(Path('models').glob('[0-9].npz'))", "models/2.npz"),
        ("os.listdir('old')", "old/2"),
        ("list(os.walk('old'))", "old/deep/2"),
    ],
)
def test_a_file_that_a_bot_looked_for_counts_once_it_appears(runs, code, file):
    write("bot.py", PRELUDE + code)
    write("old/deep/1")
    runs.run()
    write("seats.csv")
    assert runs.why() == ""
    write(file)
    assert f"{file} is new" in runs.why()


def test_a_file_that_leaves_a_listing_counts(runs):
    write("bot.py", f"{PRELUDE}glob.glob('*.npz')")
    write("1.npz")
    runs.run()
    Path("1.npz").unlink()
    assert "a file that matched *.npz is gone" in runs.why()
    assert runs.why(SCRIPT | {"ignore": json.loads(runs.notes.partition("ignore = ")[2])}) == ""


@pytest.mark.parametrize("code", ["open('latest')", "open(Path('latest').resolve())"])
def test_a_link_that_leads_elsewhere_counts(runs, code):
    write("bot.py", PRELUDE + code)
    write("1")
    write("2", "2")
    Path("latest").symlink_to("1")
    runs.run()
    Path("latest").unlink()
    Path("latest").symlink_to("2")
    assert "latest has changed" in runs.why()


@pytest.mark.parametrize(("code", "counts"), [("os.path.getmtime", True), ("open", False)])
def test_the_date_of_a_file_counts_only_if_the_bot_asks_for_it(runs, code, counts):
    write("bot.py", f"{PRELUDE}{code}('book')")
    write("book")
    runs.run()
    os.utime("book", (1, 1))
    assert bool(runs.why()) == counts


@pytest.mark.parametrize("code", ["os.getenv('LEVEL')", "'LEVEL' in os.environ"])
def test_only_variables_that_the_bot_reads_by_name_count(runs, monkeypatch, code):
    copies = "dict(os.environ); os.environ.copy(); os.path.expanduser('~')"
    write("bot.py", f"{PRELUDE}import argparse; argparse.ArgumentParser()\n{copies}; {code}")
    monkeypatch.setenv("OTHER", "1")
    runs.run()
    for name in ("OTHER", "HOME", "LANG", "PYTHONPATH"):
        monkeypatch.setenv(name, "2")
    assert runs.why() == ""
    monkeypatch.setenv("LEVEL", "2")
    assert "the variable LEVEL is new" in runs.why()
    assert runs.why(SCRIPT | {"ignore": ["$LEVEL"]}) == ""


def test_a_guess_at_a_variable_cannot_be_tested_without_the_key_beside_the_store(runs, monkeypatch):
    write("bot.py", f"{PRELUDE}os.environ['PIN']")
    monkeypatch.setenv("PIN", "hunter2")
    runs.run()
    assert "hunter2" not in str(runs.kept)
    assert runs.why() == ""
    assert (runs.folder / ".key").stat().st_mode & 0o077 == 0
    (runs.folder / ".key").unlink()
    assert "the variable PIN has changed" in runs.why()


def test_another_pythonpath_counts_for_a_bot_that_imports_through_it(runs, monkeypatch):
    write("bot.py", "import brain")
    write("../one/brain.py")
    monkeypatch.setenv("PYTHONPATH", str(Path("../one").resolve()))
    runs.run()
    monkeypatch.setenv("PYTHONPATH", str(Path("../two").resolve()))
    assert "the variable PYTHONPATH has changed" in runs.why()


def test_an_edit_that_pythons_own_cache_would_miss_is_played(runs, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    write("bot.py", "import brain")
    for level in "12":
        write("brain.py", f"print({level})")
        os.utime("brain.py", (1, 1))
        assert runs.run() == level


@pytest.mark.parametrize(
    "code",
    [
        "with open('notes', 'a+') as f: f.write('x')",
        "N = Path('notes'); N.write_text(N.read_text() + 'x' if N.exists() else '')",
        "os.listdir(); open(f'{os.getpid()}.tmp', 'w')",
        "import psutil; open(f'{os.getpid()}.bin', 'w')",
        "os.path.exists('n') and open('n'); Path('d').write_text(str(os.getpid())); os.rename('d', 'n')",  # noqa: E501
        "import shelve\nwith shelve.open('notes') as s: s[str(os.getpid())] = 1",
        "import sqlite3; sqlite3.connect('notes').execute(f'CREATE TABLE t{os.getpid()} (a)')",
        "import tempfile; d = tempfile.mkdtemp(dir='.'); os.path.exists(d + '/a')",
    ],
)
def test_what_a_bot_writes_itself_changes_nothing(runs, code):
    write("bot.py", PRELUDE + code)
    for _ in range(3):
        runs.run()
        assert (runs.why(), runs.warnings) == ("", [])


def test_somebody_elses_edit_of_a_file_that_the_bot_wrote_counts(runs):
    write("bot.py", f"{PRELUDE}os.path.exists('config') or open('config', 'w')")
    runs.run()
    write("config")
    assert "config has changed" in runs.why()


@pytest.mark.parametrize("code", ["", "import psutil"])
def test_editing_one_of_two_scripts_leaves_the_other_alone(runs, code):
    write("bot.py", code)
    for name in ("rival.py", "helper.py", "games.jsonl", "seats.csv", "results/old/report.html"):
        write(name)
    runs.run(SCRIPT, {"path": "rival.py"})
    for name in ("rival.py", "helper.py", "games.jsonl", "seats.csv", "results/old/report.html"):
        write(name, "2")
    assert '"bot"' not in runs.why(SCRIPT, {"path": "rival.py"})
    assert '"rival" plays its games again: rival.py has changed' in runs.notes


@pytest.mark.parametrize("entry", [SHELL, {"name": "bot", "command": "python -I bot.py"}])
@pytest.mark.parametrize("file", ["lib/book.csv", "logs/best.json", "../model", "../argument"])
def test_a_bot_that_cannot_be_observed_goes_by_its_folder_files_and_arguments(runs, entry, file):
    for name in ("bot.sh", "bot.py", "rival.sh", "../model", "../argument", file):
        write(name, "")
    field = entry | {"files": ["../model"], "args": ["../argument"]}, {"command": "sh rival.sh"}
    runs.run(*field)
    for name in ("README.md", "rival.sh", "run.log", "logs/new.txt", "../far"):
        write(name)
    assert runs.why(field[0]) == ""
    write(file)
    assert f"{file} has changed" in runs.why(field[0])


def test_a_rival_counts_for_an_unobserved_bot_that_names_it(runs):
    write("bot.sh", ". ./rival.sh")
    write("rival.sh", "")
    runs.run(SHELL, {"command": "sh rival.sh"})
    write("rival.sh")
    assert '"bot" plays its games again: rival.sh' in runs.why(SHELL, {"command": "sh rival.sh"})


def test_a_file_that_an_unobserved_bot_may_have_written_stops_nothing_but_is_in_doubt(runs):
    write("bot.sh", "mkdir -p logs; echo $$ >> logs/out.txt; echo $$ > notes")
    runs.run(SHELL)
    (warning,) = runs.warnings
    assert warning.endswith('ignore = ["notes"]')
    assert "notes is new" in runs.why(SHELL)
    for _ in range(2):
        runs.run(SHELL | {"ignore": ["notes"]})
        assert runs.notes == ""


def test_a_folder_with_too_many_files_to_check_is_in_doubt(runs, monkeypatch):
    monkeypatch.setattr(footprint, "MOST_NEIGHBOURS", 3)
    for name in ("bot.sh", "1", "2", "3", "4"):
        write(name, "")
    runs.run(SHELL)
    assert "too many to check" in runs.why(SHELL)


def test_a_sandboxed_script_goes_by_all_that_it_is_shown(runs, monkeypatch):
    monkeypatch.setattr(sandbox, "obstacle", lambda: None)
    for name in ("bot.py", "brain.py", "secret"):
        write(name)
    with runs.running(sandbox=True):
        pass
    write("secret", "2")
    assert runs.why(sandbox=True) == ""
    write("brain.py", "2")
    assert "brain.py has changed" in runs.why(sandbox=True)


def test_a_copied_project_keeps_its_games(runs, monkeypatch):
    write("bot.py", f"{PRELUDE}open(HERE / 'book'); glob.glob('*.npz')")
    write("book")
    runs.run()
    monkeypatch.chdir(shutil.copytree(".", "../copy [1]"))
    assert runs.why() == ""
    write("book", "2")
    write("1.npz")
    assert "book has changed, 1.npz is new" in runs.why()


def test_a_file_that_changes_between_its_first_use_and_its_hash_voids_the_games_in_play(runs):
    write("bot.py", "open('book')")
    write("book")
    with runs.running() as guard:
        runs.start(guard)
        write("book", "22")
        with pytest.raises(ProgramsReplaced):
            runs.hold_quietly(guard)
        runs.start(guard)
        runs.hold_quietly(guard)
    assert runs.why() == ""


def test_an_edit_that_is_undone_at_once_voids_the_games_in_play_too(runs):
    write("bot.py", "")
    with runs.running() as guard:
        write("bot.py", "1")
        runs.start(guard)
        write("bot.py", "")
        with pytest.raises(ProgramsReplaced):
            runs.hold_quietly(guard)


def test_an_edited_bot_goes_on_as_it_was_and_still_finds_what_it_had_yet_to_use(runs):
    code = "print(open('data/w').read(), glob.glob('*.npz'), os.path.exists('flag'))"
    write("bot.py", f"{PRELUDE}{code}; open('notes', 'a').write('x')")
    write("data/w", "old")
    write("../late", "far")
    write("notes", "")
    with runs.running() as guard:
        before = runs.start(guard)
        runs.hold_quietly(guard)
        for name in ("data/w", "1.npz", "flag", "bot.py"):
            write(name)
        with pytest.raises(ProgramsReplaced):
            guard.hold_to_versions()
        assert runs.start(guard) == before == "old [] False"
        runs.hold_quietly(guard)
        assert (guard.programs["bot"].folder / "../late").read_text() == "far"
    assert Path("notes").read_text() == "xx"
    assert 'This run goes on with "bot" as it was' in runs.warnings[0]
    assert "data/w has changed" in runs.why()


@pytest.mark.parametrize("file", ["../far", "book"])
def test_an_edit_that_no_copy_can_undo_stops_the_run(runs, file):
    write("bot.py", f"open({str(Path(file).resolve())!r})")
    write(file)
    with runs.running() as guard:
        runs.start(guard)
        runs.hold_quietly(guard)
        write(file, "2")
        with pytest.raises(RefereeError, match=f"began the run: {file} has changed"):
            with contextlib.suppress(ProgramsReplaced):
                guard.hold_to_versions()
            runs.start(guard)
            guard.hold_to_versions()


def test_an_observed_bot_behaves_as_any_python_program(runs):
    code = """
import pickle, shutil, sitecustomize, traceback
class Holder: opener = open
assert Holder().opener('bot.py') and shutil.rmtree.avoids_symlink_attacks
assert pickle.loads(pickle.dumps([open, os.stat])) == [open, os.stat]
assert not any('startup' in folder for folder in sys.path)
try: open('missing')
except OSError as error: assert len(traceback.extract_tb(error.__traceback__)) == 1
"""
    write("bot.py", PRELUDE + code)
    runs.run()


def as_the_release_stored_it(runs):
    """The version and the fingerprint are those that the release gave to these files."""
    code = 'open("level%d" % 1)\nsdk.run(lambda turn: turn.legal[0])\n'
    write("bot.py", f"import brain, os\nfrom referee import sdk\n{code}")
    write("brain.py")
    write("level1")
    program = {
        "folder": "/elsewhere",
        "paths": ["/elsewhere/bot.py", "/elsewhere/brain.py"],
        "uncounted": {"time_ns": 1, "whole": True, "fingerprints": ["197d207dad33"]},
    }
    runs.kept["bot", "1ed00cce8e77d695"] = json.dumps(program)


@pytest.mark.parametrize(
    ("file", "why"),
    [
        ("README.md", ""),
        ("brain.py", "brain.py is new or has changed"),
        ("level1", "level1 may have changed"),
        ("level2", "level2 may have changed"),
    ],
)
def test_games_from_before_bots_were_observed_are_kept_only_with_proof(runs, file, why):
    as_the_release_stored_it(runs)
    write(file, "2")
    assert (runs.guard().versions["bot"] == "1ed00cce8e77d695") == (not why)
    assert why in runs.notes
