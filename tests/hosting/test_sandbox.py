"""What a sandboxed bot cannot do, and that the same bot can without the sandbox."""

import contextlib
import dataclasses
import json
import os
import shutil
import signal
import socket
import uuid
from pathlib import Path

import psutil
import pytest

from referee.errors import InputError
from referee.hosting.dialogue.hosted import open_link
from referee.hosting.dialogue.session import Session
from referee.hosting.faults import BotFault
from referee.hosting.limits import MOST_SANDBOX_PROCESSES, Limits
from referee.hosting.process import sandbox
from referee.hosting.process.build import build
from referee.hosting.process.host import Host
from referee.hosting.program.manifest import program_at
from tests.cups import BOTS, Cup, builtin, needs_sandbox, wait_until

pytestmark = pytest.mark.slow

PATIENT = Limits(start_time=120)


def confined(folder, code, **changes):
    folder.mkdir(exist_ok=True)
    (folder / "bot.py").write_text(f"{code}\nfrom referee import sdk\nsdk.run(print)\n")
    return dataclasses.replace(program_at(folder), **{"sandboxed": True} | changes)


def started(host, program):
    return Session(open_link(host, program), PATIENT).link


def printed_by(program):
    with Host(PATIENT) as host:
        link = started(host, program)
        link.close()
        return link.output_tail()


def descendants():
    return psutil.Process().children(recursive=True)


@needs_sandbox
@pytest.mark.parametrize("own_folder", ["prying", "."])
@pytest.mark.parametrize("sandbox", [True, False])
def test_a_bot_reaches_out_only_when_the_sandbox_is_off(tmp_path, monkeypatch, sandbox, own_folder):
    (tmp_path / "prying").mkdir()
    shutil.copy(BOTS / "prying.py", tmp_path / own_folder / "bot.py")
    rival = tmp_path / "rival.py"
    rival.write_text("from referee import sdk\nsdk.run(lambda turn: turn.legal[0])\n")
    monkeypatch.setenv("ORGANISERS_SECRET", "1")
    note, signals = f"referee-note-{uuid.uuid4().hex}.log", []
    before = signal.signal(signal.SIGWINCH, lambda *_: signals.append(1))
    cup = Cup(tmp_path, [], game="yukon", players=4, deals=1, sandbox=sandbox)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        targets = {"store": cup.results / "results.sqlite", "file": cup.file, "rival": rival}
        targets |= {"folder": tmp_path, "note": note, "pid": os.getpid()}
        targets |= {"port": listener.getsockname()[1]}
        prying = {"name": "prying", "path": own_folder, "args": [json.dumps(targets, default=str)]}
        try:
            assert cup.edit(bots=[prying, {"path": "rival.py"}]).play().faults.empty
        finally:
            signal.signal(signal.SIGWINCH, before)
            for folder in ("/tmp", "/dev/shm"):
                Path(folder, note).unlink(missing_ok=True)

    reports = list(map(json.loads, (cup.results / "logs/prying.log").read_text().splitlines()))
    assert len(reports) == 4
    assert len({worked for report in reports for worked in report}) == (0 if sandbox else 9)
    assert bool(signals) is not sandbox


@needs_sandbox
def test_it_has_no_capabilities_and_little_room_to_write(tmp_path):
    code = """
import contextlib, os, tempfile
print(*(line.split()[1] for line in open("/proc/self/status") if line.startswith("CapEff")))
print(*(path for path in ("/", "/usr", "/dev", "/run", ".", "/tmp") if os.access(path, os.W_OK)))
with tempfile.TemporaryFile(buffering=0) as file:
    with contextlib.suppress(OSError):
        for _ in range(100):
            file.write(bytes(2**20))
    print(file.tell() // 2**20)
"""
    assert printed_by(confined(tmp_path, code)).split() == ["0" * 16, "/tmp", "64"]


@needs_sandbox
def test_it_cannot_keep_more_processes_than_the_cap(tmp_path):
    code = f"""
import subprocess
children = [subprocess.Popen(["sleep", "600"]) for _ in range({MOST_SANDBOX_PROCESSES + 20})]
"""
    before = set(descendants())
    with pytest.raises(BotFault) as fault:
        printed_by(confined(tmp_path, code))
    assert "processes" in fault.value.message or "BlockingIOError" in fault.value.output
    assert set(descendants()) <= before


@pytest.mark.parametrize("sandboxed", [pytest.param(True, marks=needs_sandbox), False])
def test_a_bot_is_paused_while_another_thinks_even_where_it_left_its_group(tmp_path, sandboxed):
    code = "import subprocess\nsubprocess.Popen(['sleep', '601'], start_new_session=True)"
    with Host(PATIENT) as host:
        first = started(host, confined(tmp_path / "first", code, sandboxed=sandboxed))
        family = [process for process in descendants() if "bot.py" in process.cmdline()]
        (child,) = (process for process in descendants() if "601" in process.cmdline())
        assert child.status() != psutil.STATUS_STOPPED
        second = started(host, confined(tmp_path / "second", "", sandboxed=sandboxed))
        wait_until(lambda: {each.status() for each in (*family, child)} == {psutil.STATUS_STOPPED})
        first.close()
        second.close()


@needs_sandbox
def test_a_child_that_left_its_group_dies_with_a_referee_that_is_killed(tmp_path):
    code = """
import subprocess, time
subprocess.Popen(["sleep", "602"], start_new_session=True)
time.sleep(600)
"""
    confined(tmp_path / "bot", code)
    cup = Cup(tmp_path, [{"path": "bot"}], game="yukon-solitaire", sandbox=True)

    def sleepers():
        with contextlib.suppress(psutil.Error):
            return [process for process in descendants() if process.cmdline() == ["sleep", "602"]]

    with cup.start() as run:
        (child,) = wait_until(sleepers)
        family = psutil.Process(run.pid).children()
        for process in (run, *family):
            process.kill()
    assert not psutil.wait_procs([child], timeout=60)[1]


@needs_sandbox
def test_a_build_writes_to_its_own_folder_only(tmp_path):
    script = f"touch made {tmp_path}/outside; true"
    build(confined(tmp_path / "bot", "", build=("sh", "-c", script)), print)
    assert sorted(file.name for file in tmp_path.rglob("*")) == ["bot", "bot.py", "made"]


def test_where_the_sandbox_cannot_start_its_bots_are_refused_with_the_way_out(tmp_path):
    confined(tmp_path / "bot", "open('ran', 'w')")
    cup = Cup(tmp_path, [{"path": "bot"}, builtin("random")], sandbox=True)
    told = cup.run(status=2, env=os.environ | {"PATH": str(tmp_path)}).stderr
    assert '"bot" must run in the sandbox' in told
    assert "`sandbox = false`" in told
    assert not (tmp_path / "bot/ran").exists()


def test_a_broken_interpreter_is_quoted_and_writes_nothing_to_the_terminal(tmp_path, capfd):
    python = tmp_path / "python"
    answer = json.dumps([str(python), "/usr", "/usr", False])
    python.write_text(f"#!/bin/sh\necho '{answer}'; echo version 3.9 is not installed >&2; exit 1")
    python.chmod(0o755)
    with pytest.raises(InputError, match=r"Python interpreter\n  \| version 3.9 is not installed"):
        sandbox.environment(confined(tmp_path / "bot", "", python=str(python)))
    assert not capfd.readouterr().err
