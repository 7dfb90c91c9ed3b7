"""Which files count towards a bot's version, and which are only warned of."""

import json
import os
import time

import pytest

from referee.config.loading import load_tournament
from referee.hosting.process import sandbox
from referee.hosting.program import surroundings
from referee.results.store.reader import StoredBot
from referee.tournament import staleness
from referee.tournament.roster import Roster
from referee.tournament.work_source import ProgramsReplaced
from tests.cups import Cup

SCRIPT = {"path": "bot.py"}
COMMAND = {"command": "python bot.py"}
PRELUDE = """
import gzip, importlib, os, shelve, subprocess, sys
import numpy as np
from pathlib import Path
HERE = Path(__file__).resolve().parent
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "home")
    return tmp_path / "home"


@pytest.fixture
def write(home):
    def write(name, text="1"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)

    return write


@pytest.fixture
def roster(home):
    def roster(*bots, **keys):
        cup = Cup(home, list(bots or [SCRIPT]), game="yukon-solitaire", **keys)
        return Roster(load_tournament(cup.file), cup.results)

    return roster


def counted(roster):
    return {os.path.relpath(file) for file in roster.contents["bot"].files} - {"bot.py"}


class Played:
    """As much of a store as a roster reads, in which these bots have games."""

    def __init__(self, roster):
        entries = json.loads(json.dumps(roster.entries(), default=str))
        self.bots = {key: StoredBot(*entry, True, "") for key, entry in enumerate(entries)}

    def bots_that_played(self):
        return self.bots


@pytest.mark.parametrize("entry", [SCRIPT, COMMAND])
@pytest.mark.parametrize(
    ("code", "file"),
    [
        ("np.load('weights.npz')", "weights.npz"),
        ("W = HERE / 'data' / 'w.npz'\nif W.exists(): np.load(W)", "data/w.npz"),
        ("open(os.path.join(os.path.dirname(__file__), 'book'), 'rb')", "book"),
        ("Path(__file__).with_name('book').open(encoding='ascii')", "book"),
        ("gzip.open(f'{HERE}/book.gz', 'rt')", "book.gz"),
        ("open('book'); open(f'{os.getpid()}.tmp', 'w')", "book"),
        ("os.listdir('books')", "books/a"),
        ("from lib import brain; getLogger('lib')", "lib/brain.py"),
        ("import lib.deep.brain; open(sys.argv[1], 'w')", "lib/deep/brain.py"),
        ("import fast", "fast.cpython-313-x86_64-linux-gnu.so"),
        ("importlib.import_module('lib.brain')", "lib/brain.py"),
        ("sys.path.insert(0, str(HERE / 'lib')); import brain", "lib/brain.py"),
    ],
)
def test_what_a_script_is_seen_to_use_counts(write, roster, entry, code, file):
    write("bot.py", PRELUDE + code)
    write(file)
    write("lib/unused.py")
    assert counted(roster(entry)) == {file}


def test_imports_are_followed_from_a_module_that_a_command_runs(write, roster):
    write("lib/main.py", "from . import brain")
    write("lib/brain.py", "open('book')")
    write("book")
    entry = {"name": "bot", "command": "python -m lib.main"}
    assert counted(roster(entry)) == {"lib/main.py", "lib/brain.py", "book"}


@pytest.mark.parametrize(
    "code",
    [
        "open('notes', 'a')",
        "open('notes', mode=sys.argv[1])",
        "N = HERE / 'notes'\nN.write_text('x')",
        "(HERE / sys.argv[1]).write_text('x')",
        "(HERE / 'notes').open('w')",
        "def keep(path): open(path, 'w')",
        "open('no' + sys.argv[1], 'w')",
        "np.save(sys.argv[1], table)",
        "np.load('notes', mmap_mode='r+')",
        "shelve.open('notes')",
        "Cache(directory='notes')",
        "os.replace(draft, target)",
        "subprocess.run(['make'])",
    ],
)
def test_a_file_that_the_bot_may_write_does_not_count(write, roster, code):
    write("bot.py", f"{PRELUDE}open('notes')\n{code}")
    write("notes")
    assert counted(roster()) == set()


def test_the_organisers_files_and_rivals_never_count(write, roster):
    files = ["rival.py", "other/bot.py", "results/cup/a", "submissions/cup/a", "old/a.log"]
    for file in files:
        write(file)
    names = [*files, "cup.toml", "results", "submissions", ".", "..", "../far"]
    write("../far")
    write("bot.py", "\n".join(f"load({name!r})" for name in names))
    assert counted(roster(SCRIPT, {"path": "rival.py"}, {"path": "other"})) == set()


def test_a_sandboxed_script_gains_no_file_by_naming_it(write, roster, monkeypatch):
    monkeypatch.setattr(sandbox, "obstacle", lambda: None)
    write("bot.py", "open('secret')")
    write("secret")
    assert counted(roster(sandbox=True)) == set()


def test_a_bot_that_uses_nothing_more_keeps_its_stored_version(write, roster):
    write("bot.py", "import brain, lobes")
    write("brain.py")
    write("lobes/__init__.py")
    write("lobes/table")
    write("unused")
    assert roster().contents["bot"].version == "39a4a53c209bbd8e"


def test_an_uncounted_file_is_warned_of_until_it_is_as_it_was_or_ignored(write, roster):
    write("bot.py", "open(f'level{n}')")
    write("level1")
    store = Played(roster())
    write("level1", "2")
    write("more/level2")
    for _ in range(2):
        (warning,) = (again := roster()).compare_with(store)
        assert all(word in warning for word in ("level1", "more/level2", "`files`", "`ignore`"))
        store = Played(again)
    assert "level" not in json.dumps(store.bots)
    write("level1")
    assert roster(SCRIPT | {"ignore": "more/"}).compare_with(store) == []


@pytest.mark.parametrize("entry", [SCRIPT, {"path": "."}])
def test_a_module_outside_the_bots_folder_is_warned_of(write, roster, entry):
    write("bot.py", f"{PRELUDE}sys.path.append(str(HERE.parent / 'common')); import brain")
    write("../common/brain.py")
    store = Played(roster(entry))
    write("../common/brain.py", "2")
    assert "common/brain.py" in roster(entry).compare_with(store)[0]


def test_rivals_results_and_caches_are_not_warned_of(write, roster):
    files = ["bot.py", "gone.py", "other/bot.py", "weights", "results/cup/a", "__pycache__/a"]
    files += ["submissions/cup/a", "results/old/results.sqlite", "results/old/a", "nohup.out"]
    for file in files:
        write(file)
    write("rival.py", "open('weights')")
    field = [SCRIPT, {"path": "rival.py"}, {"path": "other"}]
    store = Played(roster(*field, {"path": "gone.py"}))
    for file in files[1:]:
        write(file, "2")
    assert roster(*field, deals=9).compare_with(store) == []


def test_without_a_record_files_newer_than_the_store_are_warned_of(write, roster):
    for file in ("bot.py", "older", "results/cup/results.sqlite", "newer"):
        write(file)
    os.utime("newer", (time.time() + 9,) * 2)
    store = Played(roster())
    del store.bots[0].program[staleness.KEY]
    for _ in range(2):
        (warning,) = (again := roster()).compare_with(store)
        assert ("home/newer" in warning, "home/older" in warning) == (True, False)
        store = Played(again)
        os.utime("results/cup/results.sqlite", (time.time() + 99,) * 2)


def test_a_huge_folder_is_searched_in_part_and_never_counts(write, roster, monkeypatch):
    monkeypatch.setattr(surroundings, "MOST_ENTRIES", 10)
    write("bot.py", "os.listdir('data')")
    for number in range(30):
        write(f"data/{number}")
    store = Played(first := roster())
    assert counted(first) == set()
    assert 0 < len(store.bots[0].program[staleness.KEY]["fingerprints"]) <= 10
    monkeypatch.setattr(surroundings, "MOST_ENTRIES", 100)
    assert roster().compare_with(store) == []


@pytest.mark.parametrize("entry", [SCRIPT, COMMAND, {"path": "."}])
def test_files_added_during_a_run_are_named_once_and_stop_nothing(
    write, roster, monkeypatch, entry
):
    now = [0]
    monkeypatch.setattr(staleness, "monotonic", lambda: now[0])
    write("bot.py")
    running = roster(entry)
    write("first")
    assert running.new_files() == []
    now[0] += 60
    assert "home/first" in running.new_files()[0]
    write("second")
    now[0] += 60
    assert running.new_files() == []
    (warning,) = running.new_files(last=True)
    assert ("home/first" in warning, "home/second" in warning) == (False, True)
    running.hold_to_versions(pytest.fail)


def test_a_spare_copy_has_the_old_weights_and_finds_uncounted_files(write, roster):
    write("bot.py", "open('weights'); open('notes', 'r+')")
    write("weights", "old")
    write("notes", "kept")
    running = roster()
    write("weights", "newer")
    with pytest.raises(ProgramsReplaced):
        running.hold_to_versions(print)
    copy = running.programs["bot"].folder
    assert [(copy / name).read_text() for name in ("weights", "notes")] == ["old", "kept"]
    running.close()
