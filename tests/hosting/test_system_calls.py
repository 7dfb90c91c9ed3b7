"""What the sandbox's filter takes away, and what still works."""

import dataclasses
import json
import os
import shutil
import sys

import pytest

from referee.hosting.faults import BotFault
from referee.hosting.process import sandbox
from referee.hosting.process.build import build
from referee.hosting.process.host import Host
from referee.hosting.process.sandbox_advice import cure
from referee.hosting.program.manifest import program_at
from tests.cups import BOTS, needs, needs_sandbox
from tests.hosting.test_sandbox import PATIENT, confined, printed_by, started

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
OLD_BUBBLEWRAP = """#!/bin/sh
for word; do
    case $word in
    --help) {real} --help | grep -v -e --size -e userns; exit ;;
    --size | --disable-userns) echo "bwrap: Unknown option $word" >&2; exit 1 ;;
    esac
done
exec {real} "$@"
"""


@pytest.fixture
def bubblewrap_0_6(tmp_path, monkeypatch):
    """Today's, without the two options that version 0.6 lacks."""
    (old := tmp_path / "old").mkdir()
    (old / "bwrap").write_text(OLD_BUBBLEWRAP.format(real=shutil.which("bwrap")))
    (old / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{old}:{os.environ['PATH']}")
    caches = (sandbox.obstacle, sandbox._help)
    for cache in caches:
        cache.cache_clear()
    yield
    for cache in caches:
        cache.cache_clear()


@pytest.mark.slow
@needs_sandbox
@pytest.mark.parametrize("sandboxed", [True, False])
def test_two_processes_of_a_bot_cannot_signal_through_the_file_that_they_share(tmp_path, sandboxed):
    program = program_at(shutil.copy(BOTS / "signalling.py", tmp_path / "bot.py"))
    sender, looker = (
        dataclasses.replace(program, command=(*program.command, role), sandboxed=sandboxed)
        for role in ("send", "look")
    )
    with Host(PATIENT) as host:
        started(host, sender)
        assert len(json.loads(printed_by(looker))) == (0 if sandboxed else 8)


@pytest.mark.slow
@needs_sandbox
@pytest.mark.skipif(os.cpu_count() < 2, reason="needs a second core")
def test_it_stays_on_its_core_and_at_its_priority(tmp_path):
    code = """
import os
os.sched_setaffinity(0, range(os.cpu_count()))
print(len(os.sched_getaffinity(0)), os.nice(0) - os.nice(5))
"""
    with Host(PATIENT, [min(os.sched_getaffinity(0))]) as host:
        link = started(host, confined(tmp_path, code))
        link.close()
    assert link.output_tail().split() == ["1", "0"]


@pytest.mark.slow
@needs_sandbox
def test_only_a_build_can_set_a_files_date(tmp_path):
    code = """
import os, pathlib, shutil, subprocess
pathlib.Path("/tmp/a").touch()
subprocess.check_call(["touch", shutil.copy2("/tmp/a", "/tmp/b")])
os.utime("/tmp/b", (5, 5))
print(int(os.path.getmtime("/tmp/b")))
"""
    program = confined(tmp_path, code, build=("touch", "--date=@5", "dated"))
    build(program, print)
    assert (tmp_path / "dated").stat().st_mtime == 5 != int(printed_by(program))


@pytest.mark.slow
@needs_sandbox
def test_sqlite_threads_and_process_pools_work(tmp_path):
    code = """
import multiprocessing, sqlite3
for journal in ("DELETE", "WAL"):
    writer = sqlite3.connect(f"/tmp/{journal}", isolation_level=None)
    writer.executescript(f"PRAGMA journal_mode = {journal}; CREATE TABLE t AS SELECT 7")
    print(*sqlite3.connect(f"/tmp/{journal}").execute("SELECT * FROM t").fetchone())
print(*sqlite3.connect("file:book.sqlite?mode=ro", uri=True).execute("SELECT * FROM t").fetchone())
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(*pool.map(abs, [-8]))
"""
    make = "import sqlite3; sqlite3.connect('book.sqlite').execute('CREATE TABLE t AS SELECT 9')"
    program = confined(tmp_path, code, build=("python", "-c", make))
    build(program, print)
    assert printed_by(program).split() == ["7", "7", "9", "8"]


@pytest.mark.slow
@needs_sandbox
@pytest.mark.parametrize(
    ("file", "source", "compile", "run"),
    [
        pytest.param(
            "a.c",
            'int puts(const char *); int main() { puts("built"); }',
            "gcc a.c",
            "./a.out",
            marks=needs(shutil.which("gcc", path=SYSTEM_PATH), "gcc"),
        ),
        pytest.param(
            "A.java",
            'class A { public static void main(String[] a) { System.out.println("built"); } }',
            "javac A.java",
            "java A",
            marks=needs(shutil.which("javac", path=SYSTEM_PATH), "a JDK"),
        ),
    ],
    ids=["C", "Java"],
)
def test_compilers_and_the_jvm_work(tmp_path, file, source, compile, run):
    (tmp_path / file).write_text(source)
    program = confined(tmp_path, f"import os\nos.system({run!r})", build=tuple(compile.split()))
    build(program, print)
    assert printed_by(program) == "built\n"


@pytest.mark.slow
@needs_sandbox
def test_it_has_a_user_name(tmp_path):
    code = "import getpass, os, pwd\nprint(getpass.getuser(), *pwd.getpwuid(os.getuid())[::5])"
    assert printed_by(confined(tmp_path, code)).split() == ["bot", "bot", "/tmp"]


@pytest.mark.slow
@needs_sandbox
def test_a_signal_that_kills_it_is_named(tmp_path):
    with pytest.raises(BotFault, match=r"killed by signal 11 \(Segmentation fault\)"):
        printed_by(confined(tmp_path, "import ctypes\nctypes.string_at(0)"))


@pytest.mark.slow
@needs_sandbox
def test_with_bubblewrap_0_6_it_still_gets_no_user_namespace(tmp_path, bubblewrap_0_6):
    code = "import subprocess\nprint(subprocess.run(['unshare', '--user', 'true']).returncode)"
    assert sandbox.obstacle() is None
    assert printed_by(confined(tmp_path / "bot", code)).endswith("Operation not permitted\n1\n")


@pytest.mark.slow
@needs_sandbox
@pytest.mark.parametrize("folder", ["/tmp", "/dev/shm"])
def test_with_bubblewrap_0_6_filling_its_temporary_folders_ends_it(
    tmp_path, bubblewrap_0_6, folder
):
    code = f"for name in 'abc': open('{folder}/' + name, 'wb').write(bytes(30 * 2**20))"
    with pytest.raises(BotFault) as fault:
        printed_by(confined(tmp_path / "bot", code))
    assert f"kept more than 64 MB in {folder}" in fault.value.message


@pytest.mark.parametrize(
    ("file", "content", "advice"),
    [
        (".dockerenv", "", "--security-opt systempaths=unconfined"),
        ("run/.containerenv", "", "--security-opt unmask=ALL"),
        ("proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n", "sudo apparmor_parser"),
        ("proc/sys/kernel/apparmor_restrict_unprivileged_userns", "0\n", "version 0.6 or later"),
        ("proc/sys/user/max_user_namespaces", "0\n", "sysctl -w user.max_user_namespaces="),
    ],
)
def test_the_cure_fits_the_system(tmp_path, file, content, advice):
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text(content)
    assert advice in cure(sys.executable, root=tmp_path)
